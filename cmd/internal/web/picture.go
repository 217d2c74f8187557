package web

import (
	"slices"

	"whiteboard/rooms"
)

// waitTree is a member, with those who wait on it. The page's layout draws it, so that it fits any names on any screen.
type waitTree struct {
	Alias, State string
	Waiters      []waitTree
	// CircleTo is set on the root of a deadlock: the member below it that it waits on in turn.
	CircleTo string
}

// picture shows who waits on whom.
type picture struct {
	Trees []waitTree
	// Sentences say the same in words.
	Sentences []string
}

// waitGraph holds who waits on whom. A member's blocker is the member that it waits on.
type waitGraph struct {
	states   map[string]string
	blockers map[string]string
	waiters  map[string][]string
}

// draw returns nil if nobody waits on anybody.
func draw(members []rooms.MemberView) *picture {
	graph := waitGraph{states: map[string]string{}, blockers: map[string]string{}, waiters: map[string][]string{}}
	drawn := &picture{}
	var waiting []string
	for _, member := range members {
		graph.states[member.Alias] = member.State
		hasFinished := member.State == "done" || member.State == "left"
		if member.WaitsOn != "" && !hasFinished {
			graph.blockers[member.Alias] = member.WaitsOn
			graph.waiters[member.WaitsOn] = append(graph.waiters[member.WaitsOn], member.Alias)
			waiting = append(waiting, member.Alias)
			drawn.Sentences = append(drawn.Sentences, member.Alias+" waits for "+member.WaitsFor)
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	placed := map[string]bool{}
	for _, alias := range waiting {
		if !placed[alias] {
			root := graph.endOfChain(alias)
			tree := graph.treeOf(root, placed)
			tree.CircleTo = graph.blockers[root]
			drawn.Trees = append(drawn.Trees, tree)
		}
	}
	return drawn
}

// endOfChain follows the blockers to one that waits on nobody, or to the first that comes twice.
func (g waitGraph) endOfChain(alias string) string {
	var chain []string
	for g.blockers[alias] != "" && !slices.Contains(chain, alias) {
		chain = append(chain, alias)
		alias = g.blockers[alias]
	}
	return alias
}

func (g waitGraph) treeOf(alias string, placed map[string]bool) waitTree {
	placed[alias] = true
	tree := waitTree{Alias: alias, State: g.states[alias]}
	for _, waiter := range g.waiters[alias] {
		if !placed[waiter] {
			tree.Waiters = append(tree.Waiters, g.treeOf(waiter, placed))
		}
	}
	return tree
}
