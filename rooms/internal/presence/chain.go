package presence

import (
	"slices"

	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// link is one step in a chain of waits: a member, and one thing that holds it up.
type link struct {
	alias string
	wait  state.Wait
}

// chain follows waits from a member to the root blocker. The path starts with the member.
// Where a task needs several others, it takes a way that leads into a cycle, or else the first.
// In a cycle, it ends with the alias whose wait comes again.
func chain(room *state.Room, alias string) (path []string, cycle bool) {
	wait := waitOf(room, alias)
	if wait == nil || room.Member(alias).Declared.Stopped() {
		return []string{alias}, false
	}
	start := link{alias, *wait}
	search := cycleSearch{room: room, onPath: map[link]bool{}, cleared: map[sections.ID]bool{}}
	if path = search.from(start); path != nil {
		slices.Reverse(path)
		return slices.Compact(path), true
	}
	return slices.Compact(pathToRoot(room, start)), false
}

// pathToRoot follows the first link behind each. No cycle may lie behind the start.
func pathToRoot(room *state.Room, at link) []string {
	path := []string{at.alias}
	for behind := linksBehind(room, at); len(behind) > 0; behind = linksBehind(room, at) {
		at = behind[0]
		path = append(path, at.alias)
	}
	if root := Blocker(room, &at.wait); root != "" {
		path = append(path, root)
	}
	return path
}

type cycleSearch struct {
	room *state.Room
	// onPath holds each link that has been visited, and is true while the search is behind it.
	onPath map[link]bool
	// cleared holds the tasks behind which lies no cycle, whoever waits for them.
	cleared map[sections.ID]bool
}

// from returns the aliases on a way from a link into a cycle, last first, or nil.
func (s cycleSearch) from(at link) []string {
	if s.cleared[at.wait.ID] {
		return nil
	}
	onPath, visited := s.onPath[at]
	if onPath {
		return []string{at.alias}
	}
	if visited {
		return nil
	}
	s.onPath[at] = true
	for _, next := range linksBehind(s.room, at) {
		if path := s.from(next); path != nil {
			return append(path, at.alias)
		}
	}
	s.onPath[at] = false
	if task := s.room.OpenTasks[at.wait.ID]; task != nil && task.Owner != at.alias {
		s.cleared[at.wait.ID] = true
	}
	return nil
}

// linksBehind returns what keeps the blocker of a link from ending that wait.
func linksBehind(room *state.Room, at link) (links []link) {
	alias := Blocker(room, &at.wait)
	blocker := room.Member(alias)
	if blocker == nil || blocker.Declared.Stopped() {
		return nil
	}
	isOther := alias != at.alias
	if isOther && blocker.Wait != nil {
		links = append(links, link{alias, *blocker.Wait})
	}
	if task := room.OpenTasks[at.wait.ID]; task != nil { // what the blocker's other tasks need is no matter
		for _, need := range task.Entry.Data.Needs {
			if room.OpenTasks[need] != nil {
				links = append(links, link{alias, state.Wait{ID: need}})
			}
		}
		return links
	}
	if isOther && blocker.Wait == nil && !isQuestion(room, at.wait.ID) { // it can answer while its tasks wait
		if wait := waitOf(room, alias); wait != nil {
			links = append(links, link{alias, *wait})
		}
	}
	return links
}

func isQuestion(room *state.Room, id sections.ID) bool {
	post := room.Board.Post(id)
	return post != nil && post.Type == sections.Question
}
