package work

import (
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// staff checks the owner and the reviewer that a new task names.
func staff(room *state.Room, caller access.Caller, draft *sections.Post) error {
	data := draft.Data
	if data.Owner != "" {
		data.Owner = posting.MemberCalled(room.Roster, data.Owner)
		if err := access.Check(room.Access(), caller, access.AssignTask, access.OfMember(data.Owner)); err != nil {
			return err
		}
	}
	if data.Owner == caller.Alias {
		data.Owner = ""
	}
	if data.Owner != "" {
		data.Worktree = nil // it is the caller's, and says nothing of the owner's work
	}
	if data.Reviewer == "" {
		return nil
	}
	data.Reviewer = posting.MemberCalled(room.Roster, data.Reviewer)
	return posting.CheckReviewer(room, tasks.Of(room.Board, draft), data.Reviewer)
}

// needsNamed finds the tasks that a new one needs. A title stands for the newest task that has it.
// Only tasks that exist can be needed, so the one circle that a call can ask for is a task that needs itself.
func needsNamed(room *state.Room, title string, names []string) ([]sections.ID, error) {
	const mostNeeds = 100
	if len(names) > mostNeeds {
		return nil, reason.TooManyNeeds.Refuse(reason.Facts{Limit: mostNeeds})
	}
	var ids []sections.ID
	for _, name := range names {
		if sections.FoldTitle(name) == sections.FoldTitle(title) {
			return nil, reason.NeedsItself.Refuse(reason.Facts{Given: name})
		}
		found := entriesNamed(room, name, sections.Task)
		if len(found) == 0 {
			return nil, reason.NoNeededTask.Refuse(reason.Facts{Given: name})
		}
		if id := slices.MaxFunc(found, sections.Compare).ID; !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

func tellOfTask(room *state.Room, alias string, task *tasks.Task, why reason.Reason, facts reason.Facts, now time.Time) {
	facts.ID = task.Entry.ID
	facts.Title = words.Clip(task.Entry.Title, 200)
	room.Tell(alias, state.Item{Kind: state.Notice, About: task.Entry.ID, Notice: why.With(facts)}, now)
}

// TellOwner tells a member of a task that was assigned to it. One that is ready is a duty, and needs no notice.
func TellOwner(room *state.Room, task *tasks.Task, now time.Time) {
	RelyOn(room, task.Owner, task, now)
	open, _ := task.Needs()
	if len(open) == 0 {
		return
	}
	facts := reason.Facts{Alias: task.Entry.Author}
	for _, id := range open {
		facts.Names = append(facts.Names, string(id))
	}
	tellOfTask(room, task.Owner, task, reason.TaskAssigned, facts, now)
}

// TellDependents tells those whose tasks need one that has ended. It returns the owners of the tasks that are now ready.
func TellDependents(room *state.Room, ended *tasks.Task, now time.Time) (owners []string) {
	for _, task := range room.Plan.Dependents(ended.Entry.ID) {
		if !ended.Done() {
			facts := reason.Facts{OtherID: ended.Entry.ID}
			tellOfTask(room, task.Owner, task, reason.NeedAbandoned, facts, now)
			if task.Assigned() && task.Entry.Author != ended.Ended.Author {
				tellOfTask(room, task.Entry.Author, task, reason.NeedAbandoned, facts, now)
			}
		}
		if room.Plan.FirstNeed(task) != nil {
			continue
		}
		owners = append(owners, task.Owner)
		if ended.Done() && !task.AwaitsOwner() {
			tellOfTask(room, task.Owner, task, reason.TaskReady, reason.Facts{}, now)
		}
	}
	return owners
}
