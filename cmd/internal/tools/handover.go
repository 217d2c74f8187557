package tools

import (
	"context"
	"strings"

	"whiteboard/rooms"
	"whiteboard/sections"
)

// PrepareArgs are the arguments of handover_prepare.
type PrepareArgs struct {
	Who
	To         string `json:"to,omitempty" doc:"alias; default anyone"`
	LastOutput string `json:"last_output" arg:"required" doc:"where you got to"`
	NextSteps  string `json:"next_steps" arg:"required"`
	Blockers   string `json:"blockers,omitempty"`
	Notes      string `json:"notes,omitempty"`
	Reported
}

var handoverPrepare = define(Operation{
	Name: "handover_prepare", Toolset: ToolsetTasks, Effect: repeats,
	Traits:      Traits{Worktree: NeedsSnapshot},
	Description: "Offer your tasks, claims and open questions to another member before you stop.",
}, func(_ context.Context, c *call, args *PrepareArgs) (*rooms.Offered, error) {
	return c.PrepareHandover(rooms.Offer{To: args.To, LastOutput: args.LastOutput, NextSteps: args.NextSteps, Blockers: args.Blockers, Notes: args.Notes})
}, func(out *text, _ *PrepareArgs, offered *rooms.Offered) {
	out.written(&offered.Written)
	out.work("On offer", offered.Work)
	out.addressee(offered.Addressee)
	worktree := offered.Work.Worktree
	if worktree == nil || !canSnapshot(worktree) {
		out.line("Your worktree was not at hand, or has no commit yet, so uncommitted work has no snapshot. Commit it, or run there: `whiteboard call handover_prepare '{\"last_output\": \"…\", \"next_steps\": \"…\"}'`.")
	} else if worktree.Snapshot != "" {
		out.line("Your uncommitted work is saved under refs/whiteboard/handover/.")
	}
})

// TakeoverArgs are the arguments of handover_takeover.
type TakeoverArgs struct {
	Who
	ID   string `json:"id,omitempty" doc:"of the handover"`
	From string `json:"from,omitempty" doc:"alias that has left; needs no offer"`
}

// TakeoverResult is the result of handover_takeover.
type TakeoverResult struct {
	*rooms.TakenOver
	// Restore is the command that puts the work into the caller's worktree.
	Restore string `json:"restore,omitempty"`
}

var handoverTakeover = define(Operation{
	Name: "handover_takeover", Toolset: ToolsetTasks, Effect: repeats,
	Description: "Take over another member's work. Returns its notes, your brief and the command that restores its files.",
}, func(_ context.Context, c *call, args *TakeoverArgs) (*TakeoverResult, error) {
	id, err := parseOptionalID(args.ID)
	if err != nil {
		return nil, err
	}
	taken, err := c.TakeOver(id, args.From)
	if err != nil {
		return nil, err
	}
	return &TakeoverResult{taken, restoreCommand(taken.Work.Worktree)}, nil
}, func(out *text, _ *TakeoverArgs, taken *TakeoverResult) {
	out.line("%s %s: the work of %s is yours.", taken.Outcome, taken.ID, quoteStart(taken.Work.From, 64))
	out.work("Taken over", taken.Work)
	if taken.Restore != "" {
		out.line("In that worktree, its files are there already. In another, clean one, restore them with:\n    %s", taken.Restore)
	}
	if worktree := taken.Work.Worktree; worktree != nil && worktree.Snapshot != "" {
		out.line("A separate clone first fetches its branch and refs/whiteboard/handover/* from that repository.")
	} else if worktree != nil && !canSnapshot(worktree) {
		out.line("There is no snapshot, so any uncommitted work is only in that worktree.")
	}
	if taken.Handover != nil {
		out.postAlone(taken.Handover)
	}
	out.heading("Brief")
	out.brief(taken.Brief)
	if len(taken.Findings) > 0 {
		out.heading("Audit")
		out.findings(taken.Findings, textBudget-100)
	}
})

// canSnapshot reports whether a worktree's content was reported, and it has a commit to base a snapshot on.
func canSnapshot(worktree *sections.Worktree) bool {
	return worktree.Fingerprint != "" && worktree.Commit != ""
}

// restoreCommand returns the git command that restores a worktree's work, or "".
// It is built from hashes alone, so nothing that a member wrote can reach a shell.
func restoreCommand(worktree *sections.Worktree) string {
	if worktree == nil || !sections.IsHash(worktree.Commit) {
		return ""
	}
	command := "git merge --no-edit " + worktree.Commit
	if sections.IsHash(worktree.Snapshot) {
		command += " && git cherry-pick --no-commit " + worktree.Snapshot
	}
	return command
}

func (t *text) work(label string, work *sections.Data) {
	var parts []string
	if ids := joinFew(work.Tasks); ids != "" {
		parts = append(parts, "tasks "+ids)
	}
	if ids := joinFew(work.Questions); ids != "" {
		parts = append(parts, "questions "+ids)
	}
	if len(work.Claims) > 0 {
		parts = append(parts, "claims "+joinFew(quoteEach(work.Claims)))
	}
	if len(parts) == 0 {
		parts = []string{"no tasks, questions or claims"}
	}
	t.line("%s: %s.", label, strings.Join(parts, "; "))
	if worktree := work.Worktree; worktree != nil {
		t.line("Worktree %s, branch %s, commit %s.", quoteStart(worktree.Path, 200), quoteStart(worktree.Branch, 100), quoteStart(worktree.Commit, 64))
		if worktree.Unsaved != "" {
			t.line("Not saved, and so only in that worktree: %s.", quoteStart(worktree.Unsaved, 500))
		}
	}
}
