package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// CloseArgs are the arguments of room_close.
type CloseArgs struct {
	Who
	Reason       string   `json:"reason,omitempty"`
	Archive      string   `json:"archive,omitempty" doc:"archive to save the record to, if none is linked"`
	ArchiveToken string   `json:"archive_token,omitempty" arg:"secret"`
	Preview      bool     `json:"preview,omitempty" doc:"only show what is saved and lost"`
	Omit         []string `json:"omit,omitempty" arg:"split" doc:"ids of threads not to save"`
}

var roomClose = define(Operation{
	Name: "room_close", Toolset: ToolsetBoard, Effect: destroys,
	Traits:      Traits{ClosesRoom: true},
	Description: "Delete a volatile room for everyone, after saving its " + archivedSections() + " to its archive if it has one. A worker that is finished calls board_status instead.",
}, func(_ context.Context, c *call, args *CloseArgs) (*rooms.Closed, error) {
	omit, err := parseIDs("omit", args.Omit)
	if err != nil {
		return nil, err
	}
	archive := rooms.ArchiveLink{Name: args.Archive, Token: CleanToken(args.ArchiveToken)}
	closed, err := rooms.CloseRoom(c.Session, rooms.Closing{Why: args.Reason, Archive: archive, Omit: omit, Preview: args.Preview})
	// A client of the first release forgets a token after any room_close that succeeds.
	if err == nil && closed.Preview && c.request.Voice != reason.Page && c.table.firstRelease.holds(c.caller.Token) {
		out := &text{voice: c.request.Voice}
		out.closePreview(closed)
		return nil, reason.PreviewAsRefusal.Refuse(reason.Facts{Cause: out.String()})
	}
	return closed, err
}, func(out *text, _ *CloseArgs, closed *rooms.Closed) {
	if closed.Preview {
		out.closePreview(closed)
		return
	}
	out.line("closed %s. Its files are deleted, and its tokens are dead.", closed.Room)
	if closed.Archive != "" {
		out.line("Saved %s to the archive %s first.", pluralize(closed.Saved, "post"), closed.Archive)
	}
	if closed.Outcome != "" {
		out.line("Its tasks and unfinished work are there in one more, the finding %s.", closed.Outcome)
	}
	if len(closed.Lost) > 0 {
		out.line("Not saved: %s.", entryCounts(closed.Lost, ""))
	}
})

// EndsMembership reports whether a call with these arguments, if it succeeds, has closed its caller's room.
func (op *Operation) EndsMembership(arguments json.RawMessage) bool {
	if !op.Traits.ClosesRoom {
		return false
	}
	value, err := (&decoder{op: op}).decode(arguments)
	if err != nil { // the next refusal shows whether the token is dead
		return false
	}
	args, isClose := reflect.TypeAssert[*CloseArgs](value)
	return isClose && !args.Preview
}

// FateGroup is the threads of a preview that share a fate.
type FateGroup struct {
	Fate    rooms.Fate
	Heading string
	Threads []rooms.ThreadFate
}

// FateGroups sorts a preview's threads by their fate, with what is lost first.
func FateGroups(preview *rooms.Closed) []FateGroup {
	groups := []FateGroup{
		{Fate: rooms.FateLost, Heading: "Lost"},
		{Fate: rooms.FateOmitted, Heading: "Left out, with their revisions"},
		{Fate: rooms.FateInOutcome, Heading: "Saved in one finding, the room's outcome"},
		{Fate: rooms.FateSaved, Heading: "Saved, with their replies and revisions"},
	}
	for _, thread := range preview.Threads {
		at := slices.IndexFunc(groups, func(group FateGroup) bool { return group.Fate == thread.Fate })
		groups[at].Threads = append(groups[at].Threads, thread)
	}
	return slices.DeleteFunc(groups, func(group FateGroup) bool { return len(group.Threads) == 0 })
}

func (t *text) closePreview(preview *rooms.Closed) {
	const forEachGroup = textBudget / 5
	if preview.Archive == "" {
		t.line("preview: nothing has changed. A close deletes %s, and saves it to no archive.", preview.Room)
	} else {
		t.line("preview: nothing has changed. A close saves %s to the archive %s, and deletes %s.", pluralize(preview.Saved, "post"), preview.Archive, preview.Room)
	}
	if slices.ContainsFunc(preview.Threads, func(thread rooms.ThreadFate) bool { return thread.Fate == rooms.FateLost }) {
		advice := reason.KeepAsAFinding
		if preview.Archive == "" {
			advice = reason.KeepInAnArchive
		}
		t.raw(advice.With(reason.Facts{}).Words(t.voice))
	}
	for _, group := range FateGroups(preview) {
		t.heading("%s (%d)", group.Heading, len(group.Threads))
		writeList(t, group.Threads, len(t.buffer)+forEachGroup, func(thread rooms.ThreadFate) string {
			return fmt.Sprintf("%s %s %s%s", thread.ID, sections.Slug(string(thread.Type)), quoteStart(thread.Title, 80), thread.Status.Warning())
		})
	}
}
