package rooms

import (
	"slices"
	"strings"

	"whiteboard/sections"
)

// briefItems bounds each list of a brief.
const briefItems = 20

// Brief is all that a member needs to carry on. Posts come without their bodies.
type Brief struct {
	Room      RoomView `json:"room"`
	Alias     string   `json:"alias"`
	Moderator bool     `json:"moderator,omitempty"`
	// Assignment is the brief that Lead gave when it expected this member.
	Assignment string      `json:"assignment,omitempty"`
	Lead       string      `json:"lead,omitempty"`
	Me         *MemberView `json:"me,omitempty"`

	Duties  Titles      `json:"duties"`
	Asked   Titles      `json:"asked"`   // its own questions that are still pending
	Changed Titles      `json:"changed"` // since it read them
	Tasks   []TaskBrief `json:"tasks,omitempty"`
	Claims  []ClaimView `json:"claims,omitempty"`

	Members   []MemberView `json:"members"`
	Contracts Titles       `json:"contracts"`
	Decisions Titles       `json:"decisions"`
	Notes     Titles       `json:"notes"`
	Alerts    Titles       `json:"alerts"`
	Lessons   []Hit        `json:"lessons,omitempty"`
}

// Titles is the first few of some posts.
type Titles struct {
	Total int        `json:"total"`
	Posts []PostView `json:"posts,omitempty"`
}

// TaskBrief is an open task, and the step that it is at.
type TaskBrief struct {
	ID    sections.ID `json:"id"`
	Title string      `json:"title"`
	Step  string      `json:"step"`
}

// Brief derives the caller's brief from the board. It marks nothing as read.
func (s *Session) Brief() *Brief {
	brief := &Brief{Room: s.live.view(), Alias: s.Alias()}
	s.fillBrief(brief)
	work := []string{brief.Assignment, brief.Alias}
	for _, task := range brief.Tasks {
		work = append(work, task.Title)
	}
	for _, claim := range brief.Claims {
		work = append(work, claim.Path)
	}
	if brief.Me != nil {
		work = append(work, brief.Me.Note)
	}
	brief.Lessons = s.lessons(strings.Join(append(work, brief.Room.Description), " "))
	return brief
}

func (s *Session) fillBrief(brief *Brief) {
	l := s.live
	defer l.lock()()
	brief.Members = l.memberViews()
	brief.Contracts, brief.Decisions = l.newest(sections.Contract, briefItems), l.newest(sections.Decision, briefItems)
	brief.Notes, brief.Alerts = l.newest(sections.Note, briefItems), l.newest(sections.Alert, 5)
	known := l.roster.Load().Member(s.alias)
	if known == nil {
		return
	}
	me := l.memberView(known)
	brief.Me, brief.Moderator, brief.Assignment, brief.Lead = &me, me.Moderator, known.Brief, known.Sponsor
	var owed, asked []*sections.Post
	for _, duty := range l.duties(s.alias) {
		owed = append(owed, duty.entry)
	}
	for _, to := range append(l.roster.Load().Aliases(), "", Human) {
		for _, question := range l.board.PendingFor(to) {
			if l.askedBy(question) == s.alias {
				asked = append(asked, question)
			}
		}
	}
	slices.SortFunc(asked, sections.Compare)
	brief.Duties, brief.Asked, brief.Changed = l.titles(owed), l.titles(asked), l.titles(l.changedFor(s.alias))
	brief.Claims = l.claimViews(l.claimsOf(s.alias))
	for _, task := range head(l.tasksOf(s.alias), briefItems) {
		brief.Tasks = append(brief.Tasks, TaskBrief{task.Entry.ID, clip(task.Entry.Title, 200), string(task.Step())})
	}
}

func (l *live) titles(posts []*sections.Post) Titles {
	return Titles{len(posts), l.headings(posts, briefItems)}
}

func (l *live) newest(entryType sections.Type, most int) Titles {
	filter := sections.Filter{Section: entryType.Section(), Statuses: sections.Standing()}
	titles := Titles{Total: l.board.Count(filter)}
	for entry := range l.board.Entries(filter, nil) {
		if titles.Posts = append(titles.Posts, l.heading(entry)); len(titles.Posts) == min(most, titles.Total) {
			break
		}
	}
	return titles
}
