package state

import (
	"maps"
	"slices"

	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Plan holds a room's open tasks by what they wait for, so that no call has to look at all of them.
type Plan struct {
	open map[sections.ID]*tasks.Task
	// dependents holds, for each task, the open ones that need it.
	dependents map[sections.ID]map[sections.ID]*tasks.Task
	// assigned holds each owner's tasks that are ready and await it, oldest first.
	assigned map[string][]*tasks.Task
	atReview map[sections.ID]*tasks.Task
}

func newPlan() *Plan {
	return &Plan{
		open: map[sections.ID]*tasks.Task{}, dependents: map[sections.ID]map[sections.ID]*tasks.Task{},
		assigned: map[string][]*tasks.Task{}, atReview: map[sections.ID]*tasks.Task{},
	}
}

func oldestFirst(a, b *tasks.Task) int { return sections.Compare(a.Entry, b.Entry) }

// set records the open task that has an id, or with nil that there is none.
func (p *Plan) set(id sections.ID, task *tasks.Task) {
	before := p.open[id]
	if before != nil {
		p.remove(before)
	}
	if task != nil {
		p.add(task)
	}
	if (before == nil) == (task == nil) {
		return
	}
	for _, dependent := range p.Dependents(id) {
		p.setAssigned(dependent, p.isDuty(dependent))
	}
}

func (p *Plan) remove(task *tasks.Task) {
	delete(p.open, task.Entry.ID)
	delete(p.atReview, task.Entry.ID)
	for _, need := range task.Entry.Data.Needs {
		delete(p.dependents[need], task.Entry.ID)
	}
	p.setAssigned(task, false)
}

func (p *Plan) add(task *tasks.Task) {
	id := task.Entry.ID
	p.open[id] = task
	if task.AtReview() {
		p.atReview[id] = task
	}
	for _, need := range task.Entry.Data.Needs {
		if p.dependents[need] == nil {
			p.dependents[need] = map[sections.ID]*tasks.Task{}
		}
		p.dependents[need][id] = task
	}
	p.setAssigned(task, p.isDuty(task))
}

func (p *Plan) isDuty(task *tasks.Task) bool { return task.AwaitsOwner() && p.FirstNeed(task) == nil }

func (p *Plan) setAssigned(task *tasks.Task, wanted bool) {
	list := p.assigned[task.Owner]
	at, found := slices.BinarySearchFunc(list, task, oldestFirst)
	if wanted && !found {
		p.assigned[task.Owner] = slices.Insert(list, at, task)
	} else if found && !wanted {
		p.assigned[task.Owner] = slices.Delete(list, at, at+1)
	}
}

// FirstNeed returns an open task that this one waits for, or nil if it is ready.
func (p *Plan) FirstNeed(task *tasks.Task) *tasks.Task {
	for _, id := range task.Entry.Data.Needs {
		if need := p.open[id]; need != nil {
			return need
		}
	}
	return nil
}

// Dependents returns the open tasks that need a task, oldest first.
func (p *Plan) Dependents(id sections.ID) []*tasks.Task {
	return slices.SortedFunc(maps.Values(p.dependents[id]), oldestFirst)
}

// AssignedTo returns the tasks that are ready and await a member, oldest first. The slice must not be changed.
func (p *Plan) AssignedTo(alias string) []*tasks.Task { return p.assigned[alias] }

// AtReview returns the tasks that may await a review, oldest first.
func (p *Plan) AtReview() []*tasks.Task {
	return slices.SortedFunc(maps.Values(p.atReview), oldestFirst)
}

// Circle returns tasks that each need the next, ending with the first again, or nil. Only an edit to their files makes one.
func (p *Plan) Circle() []sections.ID {
	onPath, cleared := map[sections.ID]int{}, map[sections.ID]bool{}
	var path []sections.ID
	var follow func(id sections.ID) []sections.ID
	follow = func(id sections.ID) []sections.ID {
		if p.open[id] == nil || cleared[id] {
			return nil
		}
		if at, again := onPath[id]; again {
			return append(path[at:], id)
		}
		onPath[id] = len(path)
		path = append(path, id)
		for _, need := range p.open[id].Entry.Data.Needs {
			if circle := follow(need); circle != nil {
				return circle
			}
		}
		path = path[:len(path)-1]
		cleared[id] = true
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(p.dependents)) {
		if circle := follow(id); circle != nil {
			return circle
		}
	}
	return nil
}
