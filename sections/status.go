package sections

import "slices"

// deriveStatus works out a post's status from the posts that point at it.
func (b *Board) deriveStatus(n *node) Status {
	post := n.post
	switch {
	case b.links.isRevised(post), b.isPassedOver(post.ID), b.links.records.isSuperseded(post):
		return Superseded
	case b.links.isWithdrawn(post):
		return Withdrawn
	case post.isRetired(), post.isProposed():
		return post.Declared()
	case b.isContested(n):
		return Contested
	case post.Type == Question && post.IsEntry():
		return b.questionStatus(post)
	}
	return Current
}

// questionStatus returns the status that a question gets from its answers and resolves.
func (b *Board) questionStatus(question *Post) Status {
	answers := b.standingAnswers(question.ID)
	for _, answer := range answers {
		if b.isContested(b.nodes[answer.ID]) {
			return Contested
		}
	}
	switch {
	case len(b.choicesInForce[question.ID]) > 0:
		return Resolved
	case len(b.links.blanketResolves[question.ID]) > 0, len(b.links.namingResolves[question.asTarget()]) > 0:
		return Resolved
	case len(answers) > 0:
		return Answered
	}
	return Pending
}

// isContested reports whether a standing post has a rival or an open dispute.
func (b *Board) isContested(n *node) bool {
	return b.hasRival(n) || slices.ContainsFunc(b.links.disputes[n.post.asTarget()], b.links.isOpenDispute)
}

// Disputes returns the disputes of a post that are neither withdrawn nor resolved.
func (b *Board) Disputes(post *Post) []*Post {
	var open []*Post
	for _, dispute := range b.links.disputes[post.asTarget()] {
		if b.links.isOpenDispute(dispute) {
			open = append(open, dispute)
		}
	}
	return open
}
