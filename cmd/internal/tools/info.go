package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms"
)

// InfoArgs are the arguments of room_info.
type InfoArgs struct {
	Who
	View string `json:"view,omitempty" enum:"status activity audit"`
}

// InfoResult holds the one view that was asked for.
type InfoResult struct {
	*rooms.Info
	*rooms.Activity
	*rooms.Audit
}

var roomInfo = define(Operation{
	Name: "room_info", Toolset: ToolsetBoard, Effect: reads,
	Traits:      Traits{OnlyLooks: true},
	Description: "Why the room is quiet: who never started, who waits on whom, who is behind; also time left and counts.",
}, func(_ context.Context, c *call, args *InfoArgs) (*InfoResult, error) {
	const recentEvents = 50
	switch args.View {
	case "activity":
		return &InfoResult{Activity: c.Recent(recentEvents)}, nil
	case "audit":
		return &InfoResult{Audit: c.Audit()}, nil
	}
	return &InfoResult{Info: c.Info()}, nil
}, func(out *text, _ *InfoArgs, result *InfoResult) {
	switch {
	case result.Activity != nil:
		out.activity(result.Activity)
	case result.Audit != nil:
		out.audit(result.Audit)
	default:
		out.info(result.Info)
	}
})

func (t *text) info(info *rooms.Info) {
	t.raw(info.Verdict)
	t.gap()
	t.room(info.Room)
	t.line("Board: %s.", entryCounts(info.Sections, "empty"))
	t.heading("Members (%d)", len(info.Members))
	writeList(t, TroubledFirst(info.Members, 50), 14_000, func(member rooms.MemberView) string { return memberLine(member, info.You) })
	if len(info.Behind) > 0 {
		t.heading("Behind on what they read")
		writeList(t, info.Behind, 17_000, func(behind rooms.Behind) string { return postLabel(&behind.Post, 100) + ": " + joinFew(behind.Readers) })
	}
	if len(info.Alerts) > 0 {
		t.heading("Alerts")
		writeList(t, info.Alerts, 18_000, alertLine)
	}
	t.unpublished(info.Unpublished)
	if len(info.Claims) > 0 {
		t.heading("Claims")
		writeList(t, info.Claims, 20_000, claimLine)
	}
	if len(info.Problems) > 0 {
		t.heading("Files that cannot be read")
		writeList(t, info.Problems, 23_000, func(problem rooms.Problem) string { return quote(problem.Path) + ": " + quoteStart(problem.Cause, 300) })
	}
}

func alertLine(alert rooms.AlertSeen) string {
	words := postLabel(&alert.Post, 100) + ": seen by " + cmp.Or(joinFew(alert.Seen), "nobody")
	if len(alert.Sent) > 0 {
		words += "; sent with a result to " + joinFew(alert.Sent)
	}
	if len(alert.Unseen) > 0 {
		words += "; not yet by " + joinFew(alert.Unseen)
	}
	return words
}

// TroubledFirst reorders more members than fit, so that those in trouble are not the ones left out.
func TroubledFirst(members []rooms.MemberView, fit int) []rooms.MemberView {
	if len(members) <= fit {
		return members
	}
	order := []string{"never-started", "silent", "blocked", "waiting", "expected", "idle", "left", "working", "done"}
	return slices.SortedStableFunc(slices.Values(members), func(a, b rooms.MemberView) int {
		return slices.Index(order, a.State) - slices.Index(order, b.State)
	})
}

func (t *text) room(room rooms.RoomView) {
	closers := ""
	if room.ModeratorOnlyClose && room.Mode != rooms.Archive {
		closers = ", who alone can close it"
	}
	t.line("Room %s: %s. Moderator: %s%s.", room.Name, lifetimeOf(room), room.Moderator, closers)
	if room.Description != "" {
		t.line("About: %s", quoteStart(room.Description, 300))
	}
	if room.Trouble != "" {
		t.line("Trouble: %s", room.Trouble)
	}
}

// entryCounts lists the number of entries in each section or channel.
func entryCounts(all []rooms.Count, ifEmpty string) string {
	var parts []string
	for _, one := range all {
		words := fmt.Sprintf("%s %d", one.Name, one.Entries)
		if one.Open > 0 {
			words += fmt.Sprintf(" (%d open)", one.Open)
		}
		parts = append(parts, words)
	}
	if len(parts) == 0 {
		return ifEmpty
	}
	return strings.Join(parts, ", ")
}

func memberLine(member rooms.MemberView, you string) string {
	var roles []string
	if member.Alias == you {
		roles = append(roles, "you")
	}
	if member.Moderator {
		roles = append(roles, "moderator")
	}
	if member.Person {
		roles = append(roles, "person")
	}
	if member.ReadOnly {
		roles = append(roles, "read-only")
	}
	words := member.Alias
	if len(roles) > 0 {
		words += " (" + strings.Join(roles, ", ") + ")"
	}
	return words + ": " + memberState(member)
}

func memberState(member rooms.MemberView) string {
	words := member.State
	switch {
	case member.Invited:
		return "invited, and has not come yet"
	case member.State == "expected":
		return words + " within " + rooms.Spell(time.Until(member.Due))
	case member.State == "never-started":
		return words + ", was due " + ago(member.Due)
	case member.WaitsFor != "":
		if member.State != "waiting" {
			words += ", was waiting"
		}
		words += " for " + member.WaitsFor
		if member.WaitsOn != "" {
			words += " from " + member.WaitsOn
		}
	case member.State == "waiting":
		words += " for news"
	}
	words += "; contact " + ago(member.LastContact)
	if member.LastProgress.IsZero() {
		words += ", no progress yet"
	} else {
		words += ", progress " + ago(member.LastProgress)
	}
	if member.Branch != "" || member.Commit != "" {
		words += "; at " + quoteStart(strings.Trim(fmt.Sprintf("%s@%.9s", member.Branch, member.Commit), "@"), 100)
	}
	if member.Note != "" {
		words += "; note " + quote(member.Note)
	}
	return words
}

func claimLine(claim rooms.ClaimView) string {
	words := fmt.Sprintf("%s by %s, %s left", quoteStart(claim.Path, 200), claim.Holder, rooms.Spell(time.Until(claim.Until)))
	if claim.HolderSilent {
		words += " (silent)"
	}
	if claim.Note != "" {
		words += ": " + quoteStart(claim.Note, 100)
	}
	return words
}

func (t *text) activity(activity *rooms.Activity) {
	if len(activity.Events) == 0 {
		t.line("Nothing has happened yet.")
	}
	if activity.Missed > 0 {
		t.line("%s before these are no longer kept.", pluralize(int(activity.Missed), "event"))
	}
	writeList(t, activity.Events, textBudget-100, EventLine)
}

// EventLine words one event of a room's activity.
func EventLine(event rooms.EventView) string {
	words := event.At.UTC().Format(time.TimeOnly) + " " + strings.TrimSpace(event.Member+" "+EventVerb(event.Event))
	if event.Heading != nil {
		words += " " + postLabel(event.Heading, 100)
		if event.Heading.ThreadStatus.InDoubt() {
			words += ", in a " + string(event.Heading.ThreadStatus) + " thread"
		}
	} else if event.Post != "" {
		words += " " + string(event.Post)
	}
	if event.Text != "" {
		words += " " + quote(event.Text)
	}
	return words
}

// EventVerb returns the words that follow an event's member.
func EventVerb(event rooms.Event) string {
	switch event.Kind {
	case "edited", "removed":
		return "someone " + event.Kind + " the file of"
	case "working", "blocked", "done", "silent":
		return "is " + event.Kind
	case "never-started":
		return "never started"
	case "touched":
		return "edited"
	case "rejoined":
		return "rejoined, taking the alias over"
	case "revoked":
		return "had its token revoked"
	case "extended":
		return "extended the room"
	}
	return event.Kind
}

func (t *text) audit(audit *rooms.Audit) {
	if len(audit.Findings) == 0 {
		t.line("Nothing needs tidying.")
	}
	t.findings(audit.Findings, 16_000)
	t.heading("Calls, and bytes of results")
	writeList(t, audit.Costs, textBudget-100, func(cost rooms.Cost) string {
		return fmt.Sprintf("%s: %s, %d bytes", cost.Alias, pluralize(int(cost.Calls), "call"), cost.Bytes)
	})
}

func (t *text) findings(findings []rooms.Finding, size int) {
	writeList(t, findings, size, func(finding rooms.Finding) string { return finding.What + " " + finding.Next })
}
