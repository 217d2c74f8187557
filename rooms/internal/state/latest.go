package state

import "whiteboard/sections"

// Latest is Board.Latest for a question that is asked for many members. Until the board
// next changes, it walks a chain of revisions once, wherever in the chain each question starts.
func (r *Room) Latest(post *sections.Post) *sections.Post {
	var passed []sections.ID
	at := post
	for r.latest[at.ID] == nil {
		successors := r.Board.Successors(at)
		// Each step leads to a newer post, so links that form a cycle cannot keep the walk going.
		if len(successors) == 1 && sections.Compare(at, successors[0]) < 0 {
			passed = append(passed, at.ID)
			at = successors[0]
		} else {
			r.latest[at.ID] = r.Board.Latest(at)
		}
	}
	latest := r.latest[at.ID]
	if r.Board.Status(latest.ID) == sections.Superseded {
		return post // The chain ends in a cycle, so nothing has taken its place.
	}
	for _, id := range passed {
		r.latest[id] = latest
	}
	return latest
}
