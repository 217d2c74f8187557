// Package summary sums a room up: for one member in a brief, for all in its info, and in an audit.
package summary

import (
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/life"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Brief is all that a member needs to carry on. Posts come without their bodies.
type Brief struct {
	Room      life.RoomView `json:"room"`
	Alias     string        `json:"alias"`
	Moderator bool          `json:"moderator,omitempty"`
	// Assignment is the brief that Lead gave when it expected this member.
	Assignment string               `json:"assignment,omitempty"`
	Lead       string               `json:"lead,omitempty"`
	Me         *presence.MemberView `json:"me,omitempty"`
	// Dispatched is set if Lead expected this member, whose prompt then only sends it to the brief.
	Dispatched bool `json:"dispatched,omitempty"`
	// Named are the only posts with a body. ShowNamed adds them.
	Named []view.PostView `json:"named,omitempty"`

	Duties  Titles             `json:"duties"`
	Asked   Titles             `json:"asked"`   // its own questions that are still pending
	Changed Titles             `json:"changed"` // since it read them
	Tasks   []TaskBrief        `json:"tasks,omitempty"`
	Claims  []claims.ClaimView `json:"claims,omitempty"`

	Members   []presence.MemberView `json:"members"`
	Contracts Titles                `json:"contracts"`
	Decisions Titles                `json:"decisions"`
	Notes     Titles                `json:"notes"`
	Alerts    Titles                `json:"alerts"`
	Lessons   []view.Hit            `json:"lessons,omitempty"`
}

// Titles is the first few of some posts.
type Titles struct {
	Total int             `json:"total"`
	Posts []view.PostView `json:"posts,omitempty"`
}

// TaskBrief is an open task, and the step that it is at.
type TaskBrief struct {
	ID     sections.ID     `json:"id"`
	Title  string          `json:"title"`
	Step   string          `json:"step"`
	Status sections.Status `json:"status"`
	// WaitsFor is an open task that it needs. It is empty if the task is ready.
	WaitsFor sections.ID `json:"waits_for,omitempty"`
	// BuiltOn lists, with commas, the revisions of its contracts that the work is known to follow.
	BuiltOn string `json:"built_on,omitempty"`
}

func briefOf(room *state.Room, task *tasks.Task) TaskBrief {
	brief := TaskBrief{ID: task.Entry.ID, Title: words.Clip(task.Entry.Title, 200), Step: string(task.Step()), Status: task.Status()}
	if need := room.Plan.FirstNeed(task); need != nil {
		brief.WaitsFor = need.Entry.ID
	}
	var revisions []string
	for _, id := range task.BuiltOn() {
		revisions = append(revisions, string(id))
	}
	brief.BuiltOn = strings.Join(revisions, ", ")
	return brief
}

// BriefFor derives an alias's brief, without the room's description and the lessons. It marks nothing as read.
func BriefFor(room *state.Room, caller access.Caller, now time.Time) *Brief {
	const mostAlerts = 5
	brief := &Brief{
		Alias: caller.Name(), Members: presence.Views(room, now),
		Contracts: newest(room, sections.Contract, limits.ListItems), Decisions: newest(room, sections.Decision, limits.ListItems),
		Notes: newest(room, sections.Note, limits.ListItems), Alerts: newest(room, sections.Alert, mostAlerts),
	}
	listed := room.Roster.Member(caller.Alias)
	if listed == nil {
		return brief
	}
	brief.Me = new(presence.View(room, listed, now))
	brief.Moderator = brief.Me.Moderator
	brief.Assignment = listed.Brief
	brief.Lead = listed.Sponsor
	brief.Dispatched = !listed.Expected.IsZero() && !listed.Person
	brief.Duties = titles(room, inbox.Duties(room, listed.Alias))
	brief.Asked = titles(room, openQuestionsOf(room, listed.Alias))
	brief.Changed = titles(room, room.ChangedFor(listed.Alias))
	brief.Claims = claims.Views(room, claims.HeldBy(room, listed.Alias, now), now)
	for _, task := range words.First(room.TasksOf(listed.Alias), limits.ListItems) {
		brief.Tasks = append(brief.Tasks, briefOf(room, task))
	}
	return brief
}

// WorkOf returns the words by which the lessons of a brief are searched for.
func WorkOf(brief *Brief) string {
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
	return strings.Join(append(work, brief.Room.Description), " ")
}

func openQuestionsOf(room *state.Room, alias string) []*sections.Post {
	var asked []*sections.Post
	for _, to := range room.Board.Addressees() {
		for _, question := range room.Board.PendingFor(to) {
			if room.Asker(question) == alias {
				asked = append(asked, question)
			}
		}
	}
	slices.SortFunc(asked, sections.Compare)
	return asked
}

func titles(room *state.Room, posts []*sections.Post) Titles {
	return Titles{len(posts), view.Of(room).Headings(posts, limits.ListItems)}
}

func newest(room *state.Room, entryType sections.Type, most int) Titles {
	filter := sections.Filter{Section: entryType.Section(), Statuses: sections.Standing()}
	total := room.Board.Count(filter)
	return Titles{total, view.Of(room).Headings(view.Newest(room.Board, filter, min(most, total)), most)}
}
