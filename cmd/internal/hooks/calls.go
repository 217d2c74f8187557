package hooks

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// prepareCall fills in what a whiteboard call lacks: its token, its pins and the worktree's report.
// What the model wrote of the last two is removed, even if nothing can be filled in.
func (h *hook) prepareCall(ctx context.Context, op *tools.Operation) *Answer {
	args, err := client.ParseArguments(op, h.ToolInput)
	if err != nil {
		return nil
	}
	before := args.JSON()
	args.RemoveReport()
	note := ""
	if h.Seat != nil && !h.projectHasOtherServer() {
		note, err = h.fillIn(ctx, args)
	}
	if err != nil {
		return h.deny(err.Error())
	}
	specific := &Specific{Event: h.Name}
	if note != "" {
		specific.Context = signed(note)
	}
	if after := args.JSON(); !bytes.Equal(before, after) {
		specific.UpdatedInput = after
	}
	if specific.Context == "" && specific.UpdatedInput == nil {
		return nil
	}
	return &Answer{Specific: specific}
}

// fillIn completes a call's arguments. It returns what the agent should know about that, or "".
// Its error is a refusal that the server could not give.
func (h *hook) fillIn(ctx context.Context, args *client.Arguments) (string, error) {
	supplied, err := h.Prepare(ctx, args)
	if client.IsFileRefusal(err) {
		return "", err
	}
	if rooms.CodeOf(err) == rooms.CodeInvalid {
		return err.Error(), nil
	}
	// No hook runs after a call that is refused, so this is where a dead token is found.
	if m := supplied.Membership; m != nil && !m.Archive && !m.Dead {
		ctx, cancel := context.WithTimeout(ctx, timeLimit)
		defer cancel()
		if _, err := h.Peek(ctx, m.Who()); client.IsTokenDead(err) {
			h.RecordEnd(m.Token)
		}
	}
	return supplied.Note, nil
}

// projectHasOtherServer reports whether the project has registered another server under our name.
func (h *hook) projectHasOtherServer() bool {
	if h.server != nil && !h.server.Reaches(h.URL) {
		return true
	}
	if strings.HasPrefix(h.Tool, PluginToolPrefix) { // That name is the plugin's alone.
		return false
	}
	dirs := slices.Compact([]string{h.Dir, h.Workspace.Root})
	if h.startDir != "" { // Its servers were chosen there, wherever its shell is now.
		dirs = []string{h.startDir}
	}
	return slices.ContainsFunc(dirs, func(dir string) bool { return h.dialect.hasOtherServer(dir, h.URL) })
}

// learnFromCall takes the agent's identity from a call of its own that succeeded.
func (h *hook) learnFromCall(ctx context.Context, op *tools.Operation) {
	args, err := client.ParseArguments(op, h.ToolInput)
	if err != nil || h.projectHasOtherServer() {
		return
	}
	_ = h.Workspace.KeepSnapshot(ctx, args.Snapshot()) // git keeps the commit for weeks without a ref
	h.WatchFile(ctx, args)
	who := args.Who()
	if op.EndsMembership(args.JSON()) {
		h.RecordClose(who.Token)
		return
	}
	if issued := issuedToken(op.Traits, who, h.use.result); issued != "" {
		who = tools.Who{Token: issued}
	}
	namesMember := client.IsMemberToken(who.Token) || sections.Slug(who.Author) != ""
	if namesMember {
		_ = h.Learn(ctx, who) // the agent's next call tries again
	}
	if len(h.OwnMemberships()) > 0 {
		h.updateMemory(func(m *memory) { m.Waiter = 0 })
	}
}

var memberTokenShape = regexp.MustCompile(`\bwbm_[a-z2-7]{26}\b`)

// issuedToken returns the member token that a result gives to its caller, or "".
//
// A member's text can hold a token too, since a file that is placed by hand is not
// masked. So the token is taken only from a part that has no such text: a new room
// has no posts, and any other result says whom it admitted in a paragraph of its own, the first.
func issuedToken(traits tools.Traits, caller tools.Who, result string) string {
	if !traits.IssuesToken {
		return ""
	}
	if traits.CreatesRoom {
		return memberTokenShape.FindString(result)
	}
	firstParagraph, _, hasParagraphs := strings.Cut(result, "\n\n")
	// A caller that has a member token is never given another.
	if !hasParagraphs || client.IsMemberToken(caller.Token) {
		return ""
	}
	return memberTokenShape.FindString(firstParagraph)
}
