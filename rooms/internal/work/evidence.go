package work

import (
	"cmp"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// DraftEvidence checks a run of a check. output is the end of what it printed.
func DraftEvidence(checker limits.Checker, caller access.Caller, run sections.Run, worktree sections.Worktree, output string) (*sections.Post, error) {
	draft, draftErr := posting.Draft(checker, caller, sections.Evidence, "", posting.Text{Body: output})
	commandErr := limits.Length("command", strings.Join(run.Command, " "), limits.BriefChars)
	if err := cmp.Or(draftErr, validateCheckName(run.Check), validateWorktree(worktree), commandErr); err != nil {
		return nil, err
	}
	if worktree.Fingerprint == "" || len(run.Command) == 0 || run.Seconds < 0 {
		return nil, reason.EvidenceIncomplete.Err()
	}
	draft.Data = &sections.Data{Run: &run, Worktree: &worktree}
	return draft, nil
}

// DecideEvidence notes under which plan and contracts a run was made. ended is when it was reported.
func DecideEvidence(room *state.Room, caller access.Caller, id sections.ID, draft sections.Post, ended time.Time) (*sections.Post, error) {
	const longestRun = 1e6 // seconds, so that the duration cannot overflow
	task, taskErr := findOpen(room, id)
	if err := cmp.Or(access.Check(room.Access(), caller, access.TakePart, access.Target{}), taskErr); err != nil {
		return nil, err
	}
	run, worktree := draft.Data.Run, draft.Data.Worktree
	member := room.ChangeMember(caller.Alias)
	member.MoveTo(*worktree, ended)
	if _, looked := member.LookedAt[task.Entry.ID]; looked {
		member.LookedAt[task.Entry.ID] = worktree.Fingerprint
	}
	// What changed while the check ran cannot have been tested by it.
	began := ended.Add(-time.Duration(min(run.Seconds, longestRun) * float64(time.Second)))
	cameBefore := func(post *sections.Post) bool { return !post.Created.After(began.Add(time.Millisecond)) }
	draft.Thread = task.Entry.ID
	draft.Data = &sections.Data{Run: run, Worktree: worktree, Sponsors: caller.Sponsors(room.Roster)}
	if task.Freeze != nil && cameBefore(task.Freeze) {
		draft.Data.Under = task.Spec.ID
	}
	for _, contract := range task.Contracts() {
		if cameBefore(room.Board.Post(contract)) {
			draft.Data.Contracts = append(draft.Data.Contracts, contract)
		}
	}
	for _, contract := range draft.Data.Contracts {
		if isBehind(room, task.Owner, contract) {
			draft.Data.Unread = append(draft.Data.Unread, contract)
		}
	}
	draft.Data.ContractTexts = tasks.Texts(room.Board, draft.Data.Contracts)
	return &draft, nil
}
