package rooms

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/format"
	"whiteboard/sections"
)

// Problem is a file that cannot be read, and why.
type Problem = format.Problem

// Info is how a room stands.
type Info struct {
	Room RoomView `json:"room"`
	You  string   `json:"you"`
	// Verdict says why the room is quiet. Holdups are those of its sentences that name a cause.
	Verdict  string       `json:"verdict"`
	Holdups  []string     `json:"holdups,omitempty"`
	Members  []MemberView `json:"members"`
	Sections []Count      `json:"sections"`
	Channels []Count      `json:"channels,omitempty"`
	Claims   []ClaimView  `json:"claims,omitempty"`
	Behind   []Behind     `json:"behind,omitempty"`
	Problems []Problem    `json:"problems,omitempty"`
}

// Behind names the members that have not seen the present text of something they read.
type Behind struct {
	Post    PostView `json:"post"`
	Readers []string `json:"readers"`
}

// Info returns how the room stands.
func (s *Session) Info() *Info {
	l := s.live
	info := &Info{Room: l.view(), You: s.Alias()}
	defer l.lock()()
	l.review()
	info.Members = l.memberViews()
	holdups, others := l.verdict(info.Members)
	info.Holdups = holdups
	info.Verdict = strings.Join(append([]string{cmp.Or(strings.Join(holdups, " "), "Nobody is stuck.")}, others...), " ")
	info.Sections, info.Channels = l.counts()
	info.Claims, info.Problems = l.claimViews(l.claims), l.catalog.Problems()
	places := map[sections.ID]int{}
	for _, member := range info.Members {
		for _, post := range l.changedFor(member.Alias) {
			if _, listed := places[post.ID]; !listed {
				places[post.ID] = len(info.Behind)
				info.Behind = append(info.Behind, Behind{Post: l.heading(post)})
			}
			behind := &info.Behind[places[post.ID]]
			behind.Readers = append(behind.Readers, member.Alias)
		}
	}
	return info
}

func (l *live) memberViews() []MemberView {
	roster := l.roster.Load()
	views := make([]MemberView, len(roster.Members))
	for i := range roster.Members {
		views[i] = l.memberView(&roster.Members[i])
	}
	return views
}

// changedFor returns the present texts of what a member read and is behind on.
func (l *live) changedFor(alias string) []*sections.Post {
	var changed []*sections.Post
	for _, id := range l.Members[alias].Behind {
		if older := l.board.Post(id); older != nil {
			latest := l.board.Latest(older)
			if l.marks[alias][latest.ID] != latest.Digest() && !slices.Contains(changed, latest) {
				changed = append(changed, latest)
			}
		}
	}
	return changed
}

// Audit is what needs tidying in a room, and what each member has cost.
type Audit struct {
	Findings []Finding `json:"findings"`
	Costs    []Cost    `json:"costs"`
}

// Finding is one thing to tidy.
type Finding struct {
	What string `json:"what"`
	Next string `json:"next"`
}

// Cost is a member's calls, and the bytes of their results.
type Cost struct {
	Alias string `json:"alias"`
	Calls int64  `json:"calls"`
	Bytes int64  `json:"bytes"`
}

// What an audit takes exception to.
const (
	largeNoteBytes    = 8 << 10
	staleNoteAge      = 12 * time.Hour
	oldQuestionAge    = 30 * time.Minute
	archivePatience   = 60 // an archive's notes and questions age this much more slowly
	findingsOfOneKind = 10
)

// Audit looks the room over.
func (s *Session) Audit() *Audit {
	l := s.live
	defer l.lock()()
	audit := &Audit{Findings: l.findings(), Costs: []Cost{}}
	for _, alias := range l.roster.Load().Aliases() {
		audit.Costs = append(audit.Costs, Cost{alias, l.Members[alias].Calls, l.Members[alias].Bytes})
	}
	slices.SortStableFunc(audit.Costs, func(a, b Cost) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return audit
}

func (l *live) findings() []Finding {
	patience := time.Duration(1)
	if l.isArchive() {
		patience = archivePatience
	}
	var files, open, notes []Finding
	for _, problem := range l.catalog.Problems() {
		files = append(files, Finding{fmt.Sprintf("The file %q %s.", problem.Path, clip(problem.Cause, 300)), "Mend or remove it; the board follows by itself."})
	}
	for entry := range l.board.Entries(sections.Filter{Statuses: []sections.Status{sections.Pending, sections.Contested}}, nil) {
		name, age := fmt.Sprintf("%s %q", entry.ID, clip(entry.Title, 100)), time.Since(entry.Created)
		if l.board.Status(entry.ID) == sections.Contested {
			open = append(open, Finding{name + " is contested.", fmt.Sprintf("Read both sides with board_read(id=%q), then supersede or resolve.", entry.ID)})
		} else if age >= oldQuestionAge*patience {
			open = append(open, Finding{fmt.Sprintf("%s has been open for %s.", name, Spell(age)),
				fmt.Sprintf("Answer it, or pass it on with board_reply(id=%q, to=…).", entry.ID)})
		}
	}
	for note := range l.board.Entries(sections.Filter{Section: sections.Note.Section(), Statuses: sections.Standing()}, nil) {
		name, age := fmt.Sprintf("The note %s %q", note.ID, clip(note.Title, 100)), time.Since(note.Created)
		if len(note.Body) > largeNoteBytes {
			notes = append(notes, Finding{fmt.Sprintf("%s has %d KiB.", name, len(note.Body)>>10), "Write it again shorter, and cite files for the detail."})
		} else if age >= staleNoteAge*patience {
			notes = append(notes, Finding{fmt.Sprintf("%s is %s old.", name, Spell(age)),
				fmt.Sprintf("Write it again if it has changed, or board_reply(id=%q, kind=\"withdraw\").", note.ID)})
		}
	}
	findings := []Finding{}
	for _, kind := range [][]Finding{files, open, notes} {
		if findings = append(findings, head(kind, findingsOfOneKind)...); len(kind) > findingsOfOneKind {
			findings = append(findings, Finding{fmt.Sprintf("There are %d more like these.", len(kind)-findingsOfOneKind), "Audit again afterwards."})
		}
	}
	return findings
}
