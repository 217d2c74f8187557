package sections

import "slices"

// deriveStatus works out a post's status from the posts that point at it.
func (b *Board) deriveStatus(n *node) Status {
	post := n.post
	switch {
	case b.isRevised(post), b.isPassedOver(post.ID):
		return Superseded
	case b.isWithdrawn(post):
		return Withdrawn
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
	case len(b.blanketResolves[question.ID]) > 0, len(b.namingResolves[question.asTarget()]) > 0:
		return Resolved
	case len(answers) > 0:
		return Answered
	}
	return Pending
}

// isLive reports whether a post is neither revised nor withdrawn. Such a post stands, unless a choice passes it over.
// It reads the links and not the stored status, so it is right while statuses are being refreshed.
func (b *Board) isLive(post *Post) bool { return !b.isRevised(post) && !b.isWithdrawn(post) }

func (b *Board) isRevised(post *Post) bool {
	return slices.ContainsFunc(b.successors[post.lineage(post.ID)], func(newer *Post) bool { return Replaces(newer, post) })
}

func (b *Board) isWithdrawn(post *Post) bool {
	if post.Type == Withdraw || post.Type == Resolve {
		return false // These cannot be withdrawn.
	}
	return len(b.withdrawals[post.asTarget()]) > 0
}

// isContested reports whether a standing post has a rival or an open dispute.
func (b *Board) isContested(n *node) bool {
	return b.hasRival(n) || slices.ContainsFunc(b.disputes[n.post.asTarget()], b.isOpenDispute)
}

// Disputes returns the disputes of a post that are neither withdrawn nor resolved.
func (b *Board) Disputes(post *Post) []*Post {
	var open []*Post
	for _, dispute := range b.disputes[post.asTarget()] {
		if b.isOpenDispute(dispute) {
			open = append(open, dispute)
		}
	}
	return open
}

func (b *Board) isOpenDispute(dispute *Post) bool {
	settled := len(b.resolvesOf(dispute)) > 0 || len(b.namingChoices[dispute.asTarget()]) > 0
	return !settled && !b.isWithdrawn(dispute)
}

// resolvesOf returns the resolves that cover a reply. Of those that name no post it
// returns only the latest, which covers all that the earlier ones do.
func (b *Board) resolvesOf(reply *Post) []*Post {
	naming := b.namingResolves[reply.asTarget()]
	blankets := b.blanketResolves[reply.Thread]
	if len(blankets) == 0 {
		return naming
	}
	latest := blankets[len(blankets)-1]
	if !b.covers(latest, reply) {
		return naming
	}
	return append([]*Post{latest}, naming...)
}

// covers reports whether a resolve settles a reply. A resolve usually names what it
// settles, so an older reply that a git merge brings in later is not settled unseen.
func (b *Board) covers(resolve, reply *Post) bool {
	if len(resolve.Resolves) == 0 {
		return Compare(reply, resolve) < 0
	}
	return b.namingResolves.has(reply.asTarget(), resolve)
}

// coveredByAny reports whether one of these resolves settles a reply.
func (b *Board) coveredByAny(resolves []*Post, reply *Post) bool {
	return slices.ContainsFunc(resolves, func(resolve *Post) bool { return b.covers(resolve, reply) })
}
