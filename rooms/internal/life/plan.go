package life

import (
	"maps"
	"slices"

	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Fate is what a close does with a thread.
type Fate string

// The fates.
const (
	Saved     Fate = "saved"   // it goes to the archive as it is
	InOutcome Fate = "outcome" // its text goes into the room's outcome
	Omitted   Fate = "omitted" // the closer leaves it out
	Lost      Fate = "lost"    // no archive keeps it
)

// ThreadFate is a thread, with all its earlier revisions, and what a close does with it.
type ThreadFate struct {
	ID     sections.ID     `json:"id"`
	Type   sections.Type   `json:"type"`
	Title  string          `json:"title"`
	Status sections.Status `json:"status"`
	Fate   Fate            `json:"fate"`
}

// Plan is what a close saves and loses.
type Plan struct {
	// Record holds the posts that go to the archive as they are.
	Record []*sections.Post
	// Threads are oldest first.
	Threads []ThreadFate
	// Dropped counts, by section, the standing entries that are not in the record. Lost counts those that are not in the outcome either.
	Dropped, Lost []view.Count

	omitted omitted
	outcome outcome
}

// PlanClose works out a close into an archive that leaves some threads out.
func PlanClose(room *state.Room, omit []sections.ID) (*Plan, error) {
	record, err := Record(room)
	if err != nil {
		return nil, err
	}
	plan := &Plan{omitted: omittedBy(room.Board, omit)}
	plan.Record = plan.omitted.removeFrom(record)
	var summed []*sections.Post
	for _, entry := range latestEntries(room.Board) {
		fate := Lost
		switch {
		case plan.omitted[entry.ID]:
			fate = Omitted
		case isKept(room.Board, entry):
			fate = Saved
		case belongsInOutcome(room.Board, entry):
			fate = InOutcome
			summed = append(summed, entry)
		}
		plan.add(room.Board, entry, fate)
	}
	plan.outcome = outcomeOf(room, summed)
	plan.Dropped = LeftOut(room, plan.Record)
	plan.Lost = LeftOut(room, slices.Concat(plan.Record, summed))
	return plan, nil
}

// PlanDeletion works out a close into no archive.
func PlanDeletion(room *state.Room) *Plan {
	all := LeftOut(room, nil)
	plan := &Plan{Dropped: all, Lost: all}
	for _, entry := range latestEntries(room.Board) {
		plan.add(room.Board, entry, Lost)
	}
	return plan
}

func (p *Plan) add(board *sections.Board, entry *sections.Post, fate Fate) {
	p.Threads = append(p.Threads, ThreadFate{ID: entry.ID, Type: entry.Type, Title: words.Clip(entry.Title, 200), Status: board.Status(entry.ID), Fate: fate})
}

// latestEntries returns the entries that no revision has replaced, oldest first.
func latestEntries(board *sections.Board) []*sections.Post {
	entries := slices.SortedFunc(board.Entries(sections.Filter{}, nil), sections.Compare)
	return slices.DeleteFunc(entries, func(entry *sections.Post) bool {
		isRevised := func(successor *sections.Post) bool { return slices.Contains(successor.Supersedes, entry.ID) }
		return board.Status(entry.ID) == sections.Superseded && slices.ContainsFunc(board.Successors(entry), isRevised)
	})
}

// Intake returns the posts to commit to an archive, and the id of the outcome among them if there is one.
func (p *Plan) Intake(archive *state.Room) (posts []*sections.Post, outcomeID sections.ID, err error) {
	for _, id := range slices.Sorted(maps.Keys(p.omitted)) {
		if present := archive.Board.Post(id); present != nil && present.Origin == p.outcome.origin {
			return nil, "", reason.OmitsSaved.Refuse(reason.Facts{ID: id, OtherRoom: archive.Name()})
		}
	}
	thread := p.outcome.threadFor(archive.Board)
	if len(thread) > 0 {
		outcomeID = thread[0].ID
	}
	posts = slices.Concat(p.Record, thread)
	return posts, outcomeID, CheckIntake(archive, posts)
}
