package tools

import (
	"cmp"
	"context"
	"fmt"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// WriteArgs are the arguments of board_write.
type WriteArgs struct {
	Who
	Section    string       `json:"section" arg:"required" also:"type" doc:"$SECTIONS; alerts wake everyone, notes are key-value"`
	Title      string       `json:"title" arg:"required" also:"key"`
	Content    string       `json:"content" arg:"required" unless:"file old_text" also:"body text value" doc:"Markdown"`
	File       string       `json:"file,omitempty" doc:"tracked file to publish instead of content"`
	Sources    []string     `json:"sources,omitempty" also:"source" doc:"path:line[-line][@commit], URL, post id or words"`
	Supersedes []string     `json:"supersedes,omitempty" arg:"split" doc:"ids that this replaces"`
	Channel    string       `json:"channel,omitempty" doc:"topic label"`
	OldText    string       `json:"old_text,omitempty" also:"old_string" arg:"unscreened" doc:"instead of content: exact text, found once in the entry, that new_text replaces"`
	NewText    *string      `json:"new_text,omitempty" also:"new_string"`
	Alert      bool         `json:"alert,omitempty" doc:"also wake everyone"`
	Exact      *rooms.Exact `json:"exact,omitempty" arg:"unlisted" doc:"{keep_both}; a page adds it, so that an empty field means none and a title in use is refused"`
	Pinned
}

// replacement returns new_text. A deletion needs an empty one, so that a forgotten one deletes nothing.
func (args *WriteArgs) replacement() (string, error) {
	switch {
	case args.NewText != nil:
		return *args.NewText, nil
	case args.OldText != "" && args.Content == "":
		return "", reason.NewTextMissing.Err()
	}
	return "", nil
}

var boardWrite = define(Operation{
	Name: "board_write", Toolset: ToolsetBoard, Effect: repeats,
	Description: "Publish an entry. Your own title again revises it; to revise another's, give supersedes. Its readers get the diff.",
}, func(_ context.Context, c *call, args *WriteArgs) (*rooms.Written, error) {
	section, sectionErr := parseSection(args.Section)
	supersedes, idErr := parseIDs("supersedes", args.Supersedes)
	newText, newTextErr := args.replacement()
	if err := cmp.Or(sectionErr, idErr, args.checkFile(), newTextErr); err != nil {
		return nil, err
	}
	return c.Write(rooms.Entry{
		Section: section, Title: args.Title, Text: rooms.Text{Body: args.Content, Sources: args.Sources, Pins: args.Pins},
		Supersedes: supersedes, Channel: args.Channel, OldText: args.OldText, NewText: newText, Alert: args.Alert, Exact: args.Exact,
	})
}, func(out *text, args *WriteArgs, written *rooms.Written) {
	out.written(written)
	if args.File != "" { // such a call may come from a notice, and have no title
		out.line("It is published as %s.", quoteStart(written.Title, 200))
	}
	if args.Alert && !written.IsAlert() {
		out.line("Nobody was alerted, since nothing changed. To wake everyone all the same, write to alerts.")
	}
	for _, near := range written.Near {
		out.line("Nearly the same title: %s. If you meant that one, write again with supersedes=[%q, %q].", postLine(near), near.ID, written.ID)
	}
	for _, namesake := range written.Namesakes {
		out.line("The same title: %s. Both stand. To replace that one, write again with supersedes=[%q, %q].", postLine(namesake), namesake.ID, written.ID)
	}
	for _, archived := range written.InArchive {
		otherwise := "both stand"
		if archived.ContestsItsTitle() {
			otherwise = "the two end up contested"
		}
		out.line("The archive has this title: %s. Write again with supersedes=%q to replace it at close; otherwise %s.", postLine(archived), archived.ID, otherwise)
	}
})

// written says what a write did, its own id first.
func (t *text) written(written *rooms.Written) {
	words := fmt.Sprintf("%s %s", written.Outcome, written.ID)
	if !written.IsEntry() {
		words = fmt.Sprintf("%s %s, your %s on %s", written.Outcome, written.ID, written.Type, written.Target())
	}
	if len(written.Rivals) == 0 { // rivals get a line of their own
		words += written.Status.Warning()
	}
	switch written.Outcome {
	case rooms.OutcomeRevised:
		words += " (replaces " + joinFew(written.Supersedes) + ")."
	case rooms.OutcomeUnchanged:
		words += ": it is on the board already."
	default:
		words += "."
	}
	if len(written.Told) > 0 && written.Outcome == rooms.OutcomeRevised && !written.IsAlert() {
		words += " Told its readers: " + joinFew(written.Told) + "."
	} else if len(written.Told) > 0 {
		words += " Told: " + joinFew(written.Told) + "."
	}
	if written.Chooses != "" {
		words += fmt.Sprintf(" It chooses %s.", written.Chooses)
	}
	if written.ThreadStatus != "" && written.ThreadStatus != sections.Current {
		words += fmt.Sprintf(" %s is %s.", written.Thread, written.ThreadStatus)
	}
	if written.SourcesDropped {
		words += " The text that it replaces had sources, and it has none; if they still hold, write it again with them."
	}
	if written.Unlinked != "" {
		words += fmt.Sprintf(" It is no longer the text of %s, and changes of that file are not followed until it is published again.", quoteStart(written.Unlinked, 200))
	}
	t.raw(words)
	if len(written.Rivals) == 0 {
		return
	}
	rival := written.Rivals[0]
	t.line("It is contested: %s.", postLine(rival))
	if !written.IsEntry() {
		t.line("Read both with board_read(id=%q). The asker or the moderator chooses one with a resolve on it, or one side withdraws.", written.Thread)
		return
	}
	ids := []string{string(written.ID)}
	for _, other := range written.Rivals {
		ids = append(ids, string(other.ID))
	}
	t.line("Read it with board_read(id=%q), then write the agreed text with supersedes=[%s].", rival.ID, joinFew(quoteEach(ids)))
}

// ReplyArgs are the arguments of board_reply.
type ReplyArgs struct {
	Who
	ID      string   `json:"id" arg:"required" also:"question_id" doc:"the entry or answer"`
	Content string   `json:"content" arg:"required" also:"body text"`
	Kind    string   `json:"kind,omitempty" enum:"comment dispute resolve withdraw revert confirm" also:"type"`
	Sources []string `json:"sources,omitempty" also:"source"`
	To      string   `json:"to,omitempty" doc:"alias to pass a question on to"`
	Pinned
}

var boardReply = define(Operation{
	Name: "board_reply", Toolset: ToolsetBoard, Effect: repeats,
	Description: "Comment on a post, dispute it (it shows as contested), resolve its thread (on an answer, this chooses it), withdraw your own, revert a revision, confirm that it still holds, or pass a question on.",
}, func(_ context.Context, c *call, args *ReplyArgs) (*rooms.Replied, error) {
	id, err := parseID("id", args.ID)
	if err != nil {
		return nil, err
	}
	return c.Reply(rooms.Reply{ID: id, Kind: sections.Type(args.Kind), Text: rooms.Text{Body: args.Content, Sources: args.Sources, Pins: args.Pins}, To: args.To})
}, func(out *text, _ *ReplyArgs, replied *rooms.Replied) {
	out.written(&replied.Written)
	out.leftSuperseded(&replied.Written)
	out.confirmation(&replied.Written)
	out.addressee(replied.Addressee)
})

// leftSuperseded tells whoever withdrew a revision that the earlier text has not come back.
func (t *text) leftSuperseded(written *rooms.Written) {
	if written.LeftSuperseded == "" {
		return
	}
	call := fmt.Sprintf(`board_reply(id=%q, kind="revert", content=…)`, written.Target())
	revert := t.step(call, fmt.Sprintf("reply %s WHY --kind revert", written.Target()))
	t.line("Nothing stands in its place: %s stays superseded. To bring that text back: %s.", written.LeftSuperseded, revert)
}

// confirmation says what a confirmation has settled, and what it has left undone.
func (t *text) confirmation(written *rooms.Written) {
	if written.Type == sections.Confirm && len(written.Resolves) > 0 {
		t.line("It settles %s.", joinFew(written.Resolves))
	}
	if written.NothingPinned {
		t.line("Nothing was pinned, so lines that have changed still count as changed. To pin them, run `whiteboard reply %s TEXT --kind confirm` in a worktree that has them, with `-s PATH:LINES` if `verify` asks for their place.", written.Target())
	}
}
