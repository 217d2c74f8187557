package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// StatusArgs are the arguments of board_status.
type StatusArgs struct {
	Who
	State  string `json:"state" arg:"required" enum:"working blocked done left" also:"status"`
	Note   string `json:"note,omitempty" also:"content message" doc:"on what, or why"`
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	IfFree bool   `json:"if_free,omitempty" arg:"unlisted" doc:"with done: only if no task, review or question still needs the caller"`
}

var boardStatus = define(Operation{
	Name: "board_status", Toolset: ToolsetBoard, Effect: repeats,
	Description: "Check in. Your lead is told when you are blocked, done or have left.",
}, func(_ context.Context, c *call, args *StatusArgs) (*rooms.CheckedIn, error) {
	if args.IfFree && args.State == "done" {
		return c.CheckOut(args.Note)
	}
	return c.CheckIn(rooms.CheckIn{State: args.State, Note: args.Note, Branch: args.Branch, Commit: args.Commit})
}, func(out *text, args *StatusArgs, me *rooms.CheckedIn) {
	if len(me.WorkLeft) > 0 {
		out.line("Not checked out. Still yours: %s. Afterwards, board_status(state=\"done\").", joinFew(me.WorkLeft))
		return
	}
	out.line("%s: %s.", me.Alias, args.State)
	if len(me.Unfinished) > 0 {
		out.line("Not finished, as your lead is told: %s. Call task_advance, or handover_prepare.", joinFew(me.Unfinished))
	}
	if args.State == "done" && len(me.Claims) > 0 {
		out.line("You still hold %s. board_claim(release=true) lets others have it.", claimedPaths(me.Claims))
	}
	if args.State == "blocked" {
		out.line("Wait with board_pending(wait_seconds=50), and check in as working when you can go on.")
	}
})

type waitArgs struct {
	Who
	Title       string   `json:"title,omitempty" arg:"stored" doc:"of an entry that may not exist yet"`
	Section     string   `json:"section,omitempty"`
	ID          string   `json:"id,omitempty" also:"question_id" doc:"question or task"`
	Member      string   `json:"member,omitempty" doc:"alias to be done"`
	From        string   `json:"from,omitempty" doc:"who should deliver"`
	After       string   `json:"after,omitempty" doc:"with title: id that you have; waits for a newer revision"`
	WaitSeconds *float64 `json:"wait_seconds,omitempty" also:"wait" doc:"default 50"`
}

var boardWait = define(Operation{
	Name: "board_wait", Toolset: ToolsetBoard, Effect: Effect{ReadOnly: true},
	Traits:      Traits{WaitsUnasked: true},
	Description: "Wait for one of title, id or member, and get it. You show as waiting on it. Returns early for your inbox, a near match or a deadlock.",
}, func(ctx context.Context, c *call, args *waitArgs) (*rooms.Awaited, error) {
	const defaultSeconds = 50
	section, sectionErr := parseSection(args.Section)
	id, idErr := parseOptionalID(args.ID)
	after, afterErr := parseOptionalID(args.After)
	if err := cmp.Or(sectionErr, idErr, afterErr); err != nil {
		return nil, err
	}
	seconds := toDurationOr(args.WaitSeconds, defaultSeconds, time.Second).Seconds()
	gate := rooms.Gate{
		Title: args.Title, Section: section, ID: id, Member: args.Member, From: args.From,
		After: after, SkipsSent: !c.request.CountsOnly,
	}
	awaited, err := c.Wait(ctx, gate, c.wait(seconds))
	c.remind = err == nil && !awaited.Found
	return awaited, err
}, func(out *text, args *waitArgs, awaited *rooms.Awaited) {
	interruption := interruptionLine(awaited.Waited)
	switch {
	case awaited.Found && args.Member != "":
		out.addressee(awaited.Member)
		writeList(out, awaited.Posts, textBudget, postLine)
	case awaited.Found:
		out.line("The wait for %s is over.", awaited.For)
		out.awaitedPosts(awaited)
	case awaited.Inbox != nil:
		out.line("Still waiting for %s, but this needs you first. If you still need it afterwards, call board_wait again.", awaited.For)
		out.inbox(awaited.Inbox, true)
		if awaited.InArchive != nil {
			out.successorDiff(awaited.InArchive)
		}
	case interruption != "":
		out.raw(interruption)
	default:
		out.line("Still waiting for %s. Call again to go on waiting.", awaited.For)
		out.addressee(awaited.Member)
	}
})

// awaitedPosts writes what a wait was for: as a diff if its caller has an earlier text, and otherwise whole.
func (t *text) awaitedPosts(awaited *rooms.Awaited) {
	for i, post := range awaited.Posts {
		at := slices.IndexFunc(awaited.Revisions, func(news rooms.News) bool { return news.Diff != "" && news.Post.ID == post.ID })
		if at >= 0 {
			t.news(awaited.Revisions[at])
		} else {
			t.postAlone(&awaited.Posts[i])
		}
	}
}

type claimArgs struct {
	Who
	Paths   []string `json:"paths,omitempty" also:"path files" doc:"repository-relative files or folders"`
	Minutes float64  `json:"minutes,omitempty" doc:"from your last call; default 60"`
	Note    string   `json:"note,omitempty"`
	Release bool     `json:"release,omitempty"`
	Force   bool     `json:"force,omitempty" doc:"moderator only"`
}

var boardClaim = define(Operation{
	Name: "board_claim", Toolset: ToolsetBoard, Effect: repeats,
	Description: "Take or release an advisory lease on paths before you edit them. A refusal names the holder.",
}, func(_ context.Context, c *call, args *claimArgs) (*rooms.Leased, error) {
	const defaultMinutes = 60
	duration := toDuration(cmp.Or(args.Minutes, defaultMinutes), time.Minute)
	return c.Claim(rooms.Lease{Paths: args.Paths, Duration: duration, Note: args.Note, Release: args.Release, Force: args.Force})
}, func(out *text, _ *claimArgs, leased *rooms.Leased) {
	if len(leased.Claimed) > 0 {
		out.line("claimed %s, until %s after your last call. board_claim(release=true) gives it back.", claimedPaths(leased.Claimed), rooms.Spell(time.Until(leased.Claimed[0].Until)))
	}
	out.citedClaims(leased)
	if len(leased.Released) > 0 {
		out.line("released %s.", claimedPaths(leased.Released))
	} else if len(leased.Claimed) == 0 {
		out.line("unchanged: you hold no claim on that path or below it.")
	}
})

// citedClaims names, on one line, the entries that cite what was claimed.
func (t *text) citedClaims(leased *rooms.Leased) {
	const mostPaths = 3
	var parts []string
	for _, claim := range leased.Cited[:min(mostPaths, len(leased.Cited))] {
		posts := joinFew(claim.Posts)
		if more := claim.Total - len(claim.Posts); more > 0 {
			posts += fmt.Sprintf(" and %d more", more)
		}
		parts = append(parts, posts+", with "+t.readByPath(claim.Path))
	}
	if more := len(leased.Cited) - mostPaths; more > 0 {
		parts = append(parts, "and likewise for "+pluralize(more, "other path"))
	}
	if len(parts) > 0 {
		t.line("Read what cites it before you edit: %s.", strings.Join(parts, "; "))
	}
	if leased.ArchiveUnread {
		t.line("The archive is still loading. %s shows what cites it there.", t.readByPath(leased.Claimed[0].Path))
	}
}

// readByPath spells the call that shows what cites a path. A command gets no path, since a shell would need it quoted.
func (t *text) readByPath(path string) string {
	if t.voice == reason.Terminal {
		return "`whiteboard why` on " + quoteStart(path, 250)
	}
	return nextCall("board_read", "path", path)
}

func claimedPaths(claims []rooms.ClaimView) string {
	var all []string
	for _, claim := range claims {
		all = append(all, claim.Path)
	}
	return joinFew(quoteEach(all))
}

type expectArgs struct {
	Who
	Aliases       []string `json:"aliases" arg:"required split" also:"members"`
	WithinMinutes float64  `json:"within_minutes,omitempty" doc:"default 5"`
	Brief         string   `json:"brief,omitempty" doc:"shown to each on arrival"`
}

var roomExpect = define(Operation{
	Name: "room_expect", Toolset: ToolsetBoard, Effect: changes,
	Description: "Declare the workers that you are about to launch. Returns a prompt with its own token for each; you are told if one never starts.",
}, func(_ context.Context, c *call, args *expectArgs) (*rooms.Expectation, error) {
	const defaultMinutes = 5
	within := toDuration(cmp.Or(args.WithinMinutes, defaultMinutes), time.Minute)
	return c.Expect(args.Aliases, within, args.Brief)
}, func(out *text, _ *expectArgs, expected *rooms.Expectation) {
	out.line("Expected within %s. Give each its prompt.", rooms.Spell(time.Until(expected.Due)))
	for _, invitation := range expected.Invitations {
		switch {
		case invitation.MemberToken == "":
			out.heading("%s is here already, and keeps its token", invitation.Alias)
			continue
		case invitation.Replaced:
			out.heading("Prompt for %s (its earlier token is dead)", invitation.Alias)
		default:
			out.heading("Prompt for %s", invitation.Alias)
		}
		out.raw(Role{Room: expected.Room, Alias: invitation.Alias, Token: invitation.MemberToken, Lead: expected.Lead}.dispatched())
	}
})
