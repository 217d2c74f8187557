package sections_test

import (
	"path"
	"slices"

	"whiteboard/sections"
)

// model states the rules of a board in the slowest and plainest way. It is a list
// of posts, oldest first, and it reads the whole list to answer each question.
type model []*sections.Post

func (m model) where(test func(*sections.Post) bool) []*sections.Post {
	var found []*sections.Post
	for _, post := range m {
		if test(post) {
			found = append(found, post)
		}
	}
	return found
}

func (m model) has(test func(*sections.Post) bool) bool { return slices.ContainsFunc(m, test) }

// interchangeable reports whether one post could be a revision of the other.
func interchangeable(one, other *sections.Post) bool {
	if one == other || one.Type != other.Type || one.Thread != other.Thread {
		return false
	}
	return one.Type == sections.Answer || (one.IsEntry() && one.Type.Section() != sections.Other)
}

func (m model) revisers(post *sections.Post) []*sections.Post {
	return m.where(func(newer *sections.Post) bool {
		counts := !proposed(newer) || newer.Record.IsImported()
		return counts && interchangeable(newer, post) && slices.Contains(newer.Supersedes, post.ID)
	})
}

func isAbout(reply, post *sections.Post) bool {
	return reply.Thread == post.Entry() && reply.Target() == post.ID
}

func (m model) withdrawn(post *sections.Post) bool {
	if post.Type == sections.Withdraw || post.Type == sections.Resolve {
		return false
	}
	return m.has(func(reply *sections.Post) bool { return reply.Type == sections.Withdraw && isAbout(reply, post) })
}

func (m model) live(post *sections.Post) bool {
	return !m.ended(post) && !proposed(post)
}

func (m model) ended(post *sections.Post) bool {
	return len(m.revisers(post)) > 0 || m.withdrawn(post) || saysItIsOver(post) || m.supersededAsRecord(post)
}

func proposed(post *sections.Post) bool {
	return post.OwnStatus == "proposed" && post.IsEntry() && post.Type.Asserts()
}

func saysItIsOver(post *sections.Post) bool {
	isFinal := post.Type == sections.Withdraw || post.Type == sections.Resolve
	return !isFinal && (post.OwnStatus == "superseded" || post.OwnStatus == "withdrawn")
}

func (m model) stands(post *sections.Post) bool {
	return m.live(post) && len(m.chosenOver(post)) == 0
}

func (m model) successors(post *sections.Post) []*sections.Post {
	successors := slices.Concat(m.revisers(post), m.chosenOver(post), m.recordsOver(post))
	return m.where(func(other *sections.Post) bool { return slices.Contains(successors, other) })
}

// withRevisions returns a post and all that revise it, directly or not.
func (m model) withRevisions(post *sections.Post) []*sections.Post {
	found := []*sections.Post{post}
	for i := 0; i < len(found); i++ {
		for _, newer := range m.revisers(found[i]) {
			if !slices.Contains(found, newer) {
				found = append(found, newer)
			}
		}
	}
	return found
}

func isChoice(post *sections.Post) bool { return post.Type == sections.Resolve && post.Chooses != "" }

func choiceNames(choice, post *sections.Post) bool {
	return isChoice(choice) && choice != post && choice.Thread == post.Thread && slices.Contains(choice.Resolves, post.ID)
}

// choicesOf returns the choices in force that choose an answer.
func (m model) choicesOf(answer *sections.Post) []*sections.Post {
	return m.where(func(choice *sections.Post) bool {
		if choice.Chooses != answer.ID || !isChoice(choice) || answer.Type != sections.Answer || choice.Thread != answer.Thread {
			return false
		}
		replaced := m.has(func(other *sections.Post) bool { return choiceNames(other, choice) })
		return !replaced && slices.ContainsFunc(m.withRevisions(answer), m.live)
	})
}

func (m model) favoured(post *sections.Post) bool {
	return m.has(func(answer *sections.Post) bool {
		return len(m.choicesOf(answer)) > 0 && slices.Contains(m.withRevisions(answer), post)
	})
}

func (m model) chosenOver(post *sections.Post) []*sections.Post {
	if post.Type != sections.Answer || !m.live(post) || m.favoured(post) {
		return nil
	}
	return m.where(func(answer *sections.Post) bool {
		return slices.ContainsFunc(m.choicesOf(answer), func(choice *sections.Post) bool { return choiceNames(choice, post) })
	})
}

func (m model) chosen(post *sections.Post) bool { return len(m.choicesOf(post)) > 0 && m.stands(post) }

func settles(resolve, reply *sections.Post) bool {
	if resolve.Type != sections.Resolve || resolve.Thread != reply.Thread {
		return false
	}
	if isChoice(resolve) {
		return reply.Type == sections.Dispute && choiceNames(resolve, reply)
	}
	if len(resolve.Resolves) == 0 {
		return sections.Compare(reply, resolve) < 0
	}
	return slices.Contains(resolve.Resolves, reply.ID)
}

func (m model) disputes(post *sections.Post) []*sections.Post {
	return m.where(func(reply *sections.Post) bool {
		if reply.Type != sections.Dispute || !isAbout(reply, post) || !m.live(reply) {
			return false
		}
		return !m.has(func(resolve *sections.Post) bool { return settles(resolve, reply) }) && !m.confirmedAway(reply, post)
	})
}

func (m model) confirmations(post *sections.Post) []*sections.Post {
	return m.where(func(reply *sections.Post) bool {
		return reply.Type == sections.Confirm && isAbout(reply, post) && m.live(reply)
	})
}

func (m model) confirmedAway(dispute, post *sections.Post) bool {
	namesIt := func(confirm *sections.Post) bool { return slices.Contains(confirm.Resolves, dispute.ID) }
	return dispute.Data != nil && dispute.Data.Drift != "" && slices.ContainsFunc(m.confirmations(post), namesIt)
}

// citers takes each source for a plain path, and every path for one that is two names deep.
func (m model) citers(name string) []*sections.Post {
	meets := func(cited string) bool { return cited == name || path.Dir(cited) == name }
	return m.where(func(post *sections.Post) bool {
		if !post.IsEntry() && post.Type != sections.Answer && (post.Type != sections.Dispute || post.Data != nil) {
			return false
		}
		pinsIt := func(pinner *sections.Post) bool {
			renews := (pinner.Type == sections.Confirm || pinner.Type == sections.Repin) && isAbout(pinner, post) && m.live(pinner)
			if pinner.Pins == nil || (pinner != post && !renews) {
				return false
			}
			pin := pinner.Pins.Places[0]
			return slices.Contains(post.Sources, pin.Cited) && meets(pin.Path)
		}
		return slices.ContainsFunc(post.Sources, meets) || m.has(pinsIt)
	})
}

func (m model) rivals(post *sections.Post) []*sections.Post {
	return m.where(func(other *sections.Post) bool {
		if !interchangeable(post, other) || !m.stands(post) || !m.stands(other) {
			return false
		}
		forked := slices.ContainsFunc(post.Supersedes, func(id sections.ID) bool { return slices.Contains(other.Supersedes, id) })
		if post.IsEntry() {
			sameTitle := sections.FoldTitle(post.Title) == sections.FoldTitle(other.Title) && knownByTitle(post) && knownByTitle(other)
			return forked || (sameTitle && post.Type.Revisable())
		}
		settled := m.has(func(resolve *sections.Post) bool { return settles(resolve, post) && settles(resolve, other) })
		bothChosen := m.favoured(post) && m.favoured(other)
		return !settled && (forked || bothChosen || post.Author != other.Author)
	})
}

func (m model) answers(thread sections.ID) []*sections.Post {
	return m.where(func(reply *sections.Post) bool {
		return reply.Type == sections.Answer && reply.Thread == thread && m.stands(reply)
	})
}

func (m model) contested(post *sections.Post) bool {
	return len(m.rivals(post)) > 0 || len(m.disputes(post)) > 0
}

func (m model) status(post *sections.Post) sections.Status {
	resolvesIt := func(reply *sections.Post) bool {
		namesIt := len(reply.Resolves) == 0 || slices.Contains(reply.Resolves, post.ID)
		isPlainResolve := reply.Type == sections.Resolve && !isChoice(reply)
		return reply.Thread == post.ID && ((isPlainResolve && namesIt) || len(m.choicesOf(reply)) > 0)
	}
	switch {
	case len(m.successors(post)) > 0, m.supersededAsRecord(post):
		return sections.Superseded
	case m.withdrawn(post):
		return sections.Withdrawn
	case saysItIsOver(post), proposed(post):
		return sections.Status(post.OwnStatus)
	case m.contested(post):
		return sections.Contested
	case post.Type != sections.Question || !post.IsEntry():
		return sections.Current
	case slices.ContainsFunc(m.answers(post.ID), m.contested):
		return sections.Contested
	case m.has(resolvesIt):
		return sections.Resolved
	case len(m.answers(post.ID)) > 0:
		return sections.Answered
	}
	return sections.Pending
}

func (m model) addressee(question *sections.Post) string {
	referral := question
	for _, reply := range m {
		if reply.Type == sections.Comment && reply.Thread == question.ID && reply.To != "" && m.live(reply) {
			referral = reply
		}
	}
	for _, post := range m {
		takesIt := post.IsTakeover() && slices.Contains(post.Data.Questions, question.ID)
		if takesIt && post.Data.From == referral.To && sections.Compare(referral, post) < 0 {
			referral = post
		}
	}
	return referral.To
}

func (m model) pendingFor(alias string) []*sections.Post {
	return m.where(func(post *sections.Post) bool {
		return m.status(post) == sections.Pending && m.addressee(post) == alias
	})
}

func (m model) counts() map[sections.Tally]int {
	counts := map[sections.Tally]int{}
	for _, entry := range m.where((*sections.Post).IsEntry) {
		counts[sections.Tally{Section: entry.Type.Section(), Channel: entry.Channel, Status: m.status(entry)}]++
	}
	return counts
}

func (m model) titled(entryType sections.Type, title string) []*sections.Post {
	return m.where(func(post *sections.Post) bool {
		sameTitle := sections.FoldTitle(post.Title) == sections.FoldTitle(title)
		return post.IsEntry() && post.Type == entryType && sameTitle && !m.ended(post)
	})
}

func (m model) orphans() []*sections.Post {
	return m.where(func(reply *sections.Post) bool {
		return !reply.IsEntry() && !m.has(func(entry *sections.Post) bool { return entry.IsEntry() && entry.ID == reply.Thread })
	})
}
