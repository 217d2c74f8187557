package sections

import "slices"

// Replies returns a thread's replies, oldest first. Repins are not among them, since they say nothing.
func (b *Board) Replies(entry ID) []*Post { return b.links.replies[entry] }

// Orphans returns the replies whose thread is no entry of this board, in no order.
func (b *Board) Orphans() []*Post {
	var orphans []*Post
	for thread := range b.orphans {
		orphans = append(orphans, b.links.replies[thread]...)
		orphans = append(orphans, b.links.repins[thread]...)
	}
	return orphans
}

// Answers returns a question's standing answers, oldest first.
func (b *Board) Answers(question ID) []*Post {
	b.refresh()
	return b.standingAnswers(question)
}

func (b *Board) standingAnswers(question ID) []*Post {
	return slices.DeleteFunc(b.links.liveAnswers(question), func(answer *Post) bool { return b.isPassedOver(answer.ID) })
}

// Resolution returns a thread's latest resolve, leaving out choices that are no longer in force.
// It returns nil if there is none, or if the thread is open again.
func (b *Board) Resolution(entry ID) *Post {
	status := b.Status(entry)
	if status.Open() || (status == Proposed && len(b.Disputes(b.Post(entry))) > 0) {
		return nil
	}
	for _, reply := range slices.Backward(b.links.answersAndResolves[entry]) {
		lapsed := reply.isChoice() && !b.choicesInForce.has(entry, reply)
		if reply.Type == Resolve && !lapsed {
			return reply
		}
	}
	return nil
}

// Takeovers returns the posts by which a task or a question changed hands, oldest first.
func (b *Board) Takeovers(id ID) []*Post { return b.links.takeovers[id] }

// Referral returns the post that says who a question is for: the last comment
// or takeover that passed it on, or else the question. Its To is empty for the
// whole room.
func (b *Board) Referral(question *Post) *Post {
	referral := question
	for _, reply := range slices.Backward(b.links.replies[question.ID]) {
		passesItOn := reply.Type == Comment && reply.To != ""
		if passesItOn && b.links.isLive(reply) {
			referral = reply
			break
		}
	}
	for _, takeover := range b.links.takeovers[question.ID] {
		if takeover.Data.From == referral.To && Compare(referral, takeover) < 0 {
			referral = takeover
		}
	}
	return referral
}
