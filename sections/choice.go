package sections

import "slices"

// A choice is a resolve whose Chooses names an answer. Its Resolves lists the answers that
// it passes over, the disputes that it settles and the earlier choices that it replaces.

func (p *Post) isChoice() bool { return p.Type == Resolve && p.Chooses != "" }

// Chosen reports whether an answer stands and a choice in force names it.
func (b *Board) Chosen(answer ID) bool {
	b.refresh()
	n := b.nodes[answer]
	return n != nil && n.chosen && n.status.InForce()
}

// PassedOver reports whether an answer is superseded only because another was chosen.
func (b *Board) PassedOver(answer ID) bool {
	b.refresh()
	return b.isPassedOver(answer)
}

func (b *Board) isPassedOver(answer ID) bool {
	n := b.nodes[answer]
	return n != nil && len(n.passedOverFor) > 0
}

// Choices returns the choices of a thread that no other has replaced, oldest first.
func (b *Board) Choices(thread ID) []*Post {
	var choices []*Post
	for _, reply := range b.links.answersAndResolves[thread] {
		isOther := func(choice *Post) bool { return choice != reply }
		if reply.isChoice() && !slices.ContainsFunc(b.links.namingChoices[reply.asTarget()], isOther) {
			choices = append(choices, reply)
		}
	}
	return choices
}

// Alternatives returns the answers that a choice of this one passes over, oldest first.
// They are those that would be its rivals if the thread had no resolve.
func (b *Board) Alternatives(answer *Post) []*Post {
	isShared := func(older ID) bool { return slices.Contains(answer.Supersedes, older) }
	return slices.DeleteFunc(b.links.liveAnswers(answer.Thread), func(other *Post) bool {
		competes := other.Author != answer.Author || slices.ContainsFunc(other.Supersedes, isShared)
		return other.ID == answer.ID || !competes
	})
}

// favouredAnswers returns the standing answers that were chosen, or that revise a chosen one.
func (b *Board) favouredAnswers(thread ID) []*Post {
	return slices.DeleteFunc(b.links.liveAnswers(thread), func(answer *Post) bool { return !b.nodes[answer.ID].favoured })
}

func setOf(posts []*Post) map[ID]bool {
	set := make(map[ID]bool, len(posts))
	for _, post := range posts {
		set[post.ID] = true
	}
	return set
}
