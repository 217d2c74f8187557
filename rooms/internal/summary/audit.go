package summary

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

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

// AuditOf looks the room over.
func AuditOf(room *state.Room, voice reason.Voice, now time.Time) *Audit {
	audit := &Audit{Findings: Findings(room, voice, now), Costs: []Cost{}}
	for _, alias := range room.Roster.Aliases() {
		member := room.Member(alias)
		audit.Costs = append(audit.Costs, Cost{alias, member.Calls, member.Bytes})
	}
	slices.SortStableFunc(audit.Costs, func(a, b Cost) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return audit
}

// Findings returns the first few things of each kind that need tidying.
func Findings(room *state.Room, voice reason.Voice, now time.Time) []Finding {
	findings := []Finding{}
	for _, kind := range [][]*reason.Statement{unreadableFiles(room), openEntries(room, now), neglectedNotes(room, now)} {
		if more := len(kind) - findingsOfOneKind; more > 0 {
			kind = append(kind[:findingsOfOneKind], reason.MoreFindings.With(reason.Facts{Count: more}))
		}
		for _, found := range kind {
			findings = append(findings, Finding{found.What(voice), found.Next(voice)})
		}
	}
	return findings
}

func unreadableFiles(room *state.Room) (found []*reason.Statement) {
	for _, problem := range room.Catalog.Problems() {
		found = append(found, reason.FileUnreadable.With(reason.Facts{Path: problem.Path, Cause: words.Clip(problem.Cause, 300)}))
	}
	return found
}

func openEntries(room *state.Room, now time.Time) (found []*reason.Statement) {
	for entry := range room.Board.Entries(sections.Filter{Statuses: []sections.Status{sections.Pending, sections.Contested}}, nil) {
		facts := factsOf(entry, now)
		if room.Board.Status(entry.ID) == sections.Contested {
			found = append(found, reason.EntryContested.With(facts))
		} else if isOlder(room, facts.Span, oldQuestionAge) {
			found = append(found, reason.QuestionOld.With(facts))
		}
	}
	return found
}

func neglectedNotes(room *state.Room, now time.Time) (found []*reason.Statement) {
	for note := range room.Board.Entries(sections.Filter{Section: sections.Note.Section(), Statuses: sections.Standing()}, nil) {
		facts := factsOf(note, now)
		facts.Status = room.Board.Status(note.ID)
		if len(note.Body) > largeNoteBytes {
			found = append(found, reason.NoteLarge.With(facts))
		} else if isOlder(room, facts.Span, staleNoteAge) {
			found = append(found, reason.NoteOld.With(facts))
		}
	}
	return found
}

func factsOf(entry *sections.Post, now time.Time) reason.Facts {
	return reason.Facts{ID: entry.ID, Title: words.Clip(entry.Title, 100), Span: now.Sub(entry.Created), Count: len(entry.Body) >> 10}
}

func isOlder(room *state.Room, age, limit time.Duration) bool {
	if room.IsArchive() {
		limit *= archivePatience
	}
	return age >= limit
}
