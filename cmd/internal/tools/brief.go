package tools

import (
	"context"
	"slices"
	"unicode/utf8"

	"whiteboard/rooms"
)

// maxBriefChars leaves room, within 6,000, for the line about what awaits the caller.
const maxBriefChars = 5850

var roomBrief = define(Operation{
	Name: "room_brief", Toolset: ToolsetBoard, Effect: reads,
	Traits:      Traits{Resumes: true},
	Description: "All you need to carry on, after a start, a crash or a compaction: your role, duties, what changed, and the board by title.",
}, func(_ context.Context, c *call, _ *Who) (*rooms.Brief, error) {
	if !c.readsNews() { // A client that only wants a fact of the brief must not make its member a reader.
		return c.Brief(), nil
	}
	return c.BriefWithTexts(), nil
}, func(out *text, _ *Who, brief *rooms.Brief) { out.brief(brief) })

// briefList is one list of a brief. The lists take turns to add a line until the brief is full.
type briefList struct {
	heading string
	lines   []string
	total   int
	shown   int
}

func (t *text) brief(b *rooms.Brief) {
	intro := &text{}
	role := "a member"
	if b.Moderator {
		role = "the moderator"
	}
	switch {
	case b.Me == nil && b.Alias == rooms.Anonymous:
		intro.line("You gave no alias, so you have no inbox. Add author, or call room_join.")
	case b.Me == nil:
		intro.line("The room is full, so %s is no member: you can only read and search.", b.Alias)
	default:
		intro.line("You are %s, %s.", b.Alias, role)
	}
	intro.room(b.Room)
	if b.Assignment != "" {
		intro.line("Your brief from %s:", b.Lead)
		// A text with a long run of backticks needs fences that would crowd out the rest.
		const longestFence = 100
		if len(rooms.Fence(b.Assignment)) > longestFence {
			intro.raw(quoteStart(b.Assignment, 500))
		} else {
			intro.fenced("", b.Assignment)
		}
	}
	if b.Dispatched {
		intro.raw(Role{Lead: b.Lead}.loop())
	}
	if b.Me != nil && (b.Me.Note != "" || b.Me.WaitsFor != "") {
		intro.line("Your state: %s.", memberState(*b.Me))
	}
	for i := range b.Named {
		intro.post(&b.Named[i])
	}
	lists := briefLists(b)
	fitLists(lists, maxBriefChars-utf8.RuneCount(intro.buffer))
	t.buffer = append(t.buffer, intro.buffer...)
	for _, one := range lists {
		if one.total > 0 {
			t.line("%s (%d):", one.heading, one.total)
		}
		for _, line := range one.lines[:one.shown] {
			t.line("- %s", line)
		}
	}
}

// fitLists decides how many lines of each list are shown, within space characters.
func fitLists(lists []*briefList, space int) {
	const (
		headingChars = 12 // for the count and the punctuation
		bulletChars  = 3  // for the dash, the space and the line end
	)
	for _, one := range lists {
		if one.total > 0 {
			space -= len(one.heading) + headingChars
		}
	}
	for added := true; added; {
		added = false
		for _, one := range lists {
			if one.shown == len(one.lines) {
				continue
			}
			cost := utf8.RuneCountInString(one.lines[one.shown]) + bulletChars
			if cost <= space {
				space -= cost
				one.shown++
				added = true
			}
		}
	}
}

func briefLists(b *rooms.Brief) []*briefList {
	titles := func(heading string, posts rooms.Titles) *briefList {
		isShown := func(post rooms.PostView) bool {
			return slices.ContainsFunc(b.Named, func(named rooms.PostView) bool { return named.ID == post.ID })
		}
		others := slices.DeleteFunc(slices.Clone(posts.Posts), isShown)
		one := newBriefList(heading, others, func(post rooms.PostView) string { return postLabel(&post, 80) + " by " + post.Author })
		one.total += posts.Total - len(posts.Posts)
		return one
	}
	others := slices.DeleteFunc(slices.Clone(b.Members), func(member rooms.MemberView) bool { return member.Alias == b.Alias })
	return []*briefList{
		titles("For you to deal with; board_pending shows them", b.Duties),
		titles("Changed since you read them; board_read(id) again", b.Changed),
		newBriefList("Your tasks", b.Tasks, taskBriefLine),
		titles("Your open questions", b.Asked),
		newBriefList("Your claims", b.Claims, claimLine),
		newBriefList("Others here", others, func(member rooms.MemberView) string { return member.Alias + ": " + member.State }),
		titles("Contracts", b.Contracts), titles("Decisions", b.Decisions), titles("Notes", b.Notes), titles("Alerts, newest first", b.Alerts),
		newBriefList("Lessons that bear on your work", b.Lessons, func(hit rooms.Hit) string { return postLabel(&hit.Entry, 80) + ": " + quoteStart(hit.Snippet, 160) }),
	}
}

func newBriefList[T any](heading string, items []T, line func(T) string) *briefList {
	const most = 40
	one := &briefList{heading: heading, total: len(items)}
	for _, item := range items[:min(most, len(items))] {
		one.lines = append(one.lines, line(item))
	}
	return one
}
