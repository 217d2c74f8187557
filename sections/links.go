package sections

import "slices"

// links holds which posts point at which, and answers what follows from that alone.
// A link is kept even if the post that it points at is not on the board.
type links struct {
	successors         index[lineageKey] // by the post superseded
	replies            index[ID]         // by thread, without the repins
	repins             index[ID]         // by thread
	confirms           index[targetKey]
	pinners            index[targetKey] // confirmations and repins that have pins
	namingConfirms     index[targetKey] // by each dispute that they name
	answersAndResolves index[ID]        // by thread
	disputes           index[targetKey]
	withdrawals        index[targetKey]
	namingResolves     index[targetKey] // resolves that choose nothing, by each post that they name
	namingChoices      index[targetKey] // resolves that choose, by each post that they name
	blanketResolves    index[ID]        // resolves that name no post, by thread
	takeovers          index[ID]        // by the task or question that changed hands
	records            *Records
}

func newLinks() *links {
	return &links{
		successors:         index[lineageKey]{},
		replies:            index[ID]{},
		repins:             index[ID]{},
		confirms:           index[targetKey]{},
		pinners:            index[targetKey]{},
		namingConfirms:     index[targetKey]{},
		answersAndResolves: index[ID]{},
		disputes:           index[targetKey]{},
		withdrawals:        index[targetKey]{},
		namingResolves:     index[targetKey]{},
		namingChoices:      index[targetKey]{},
		blanketResolves:    index[ID]{},
		takeovers:          index[ID]{},
		records:            newRecords(),
	}
}

// targetKey names a post within a thread. A reply has no effect on a post of another thread.
type targetKey struct{ thread, post ID }

func (p *Post) asTarget() targetKey { return targetKey{p.Entry(), p.ID} }

// lineageKey names a superseded post, with the type and thread that it must share with its successors.
type lineageKey struct {
	older    ID
	postType Type
	thread   ID
}

func (p *Post) lineage(older ID) lineageKey { return lineageKey{older, p.Type, p.Thread} }

// set adds a post to every index that it belongs in, or removes it from them.
func (l *links) set(post *Post, present bool) {
	for _, older := range post.superseded() {
		l.successors.set(post.lineage(older), post, present)
	}
	for _, taken := range post.takenOver() {
		l.takeovers.set(taken, post, present)
	}
	if post.IsEntry() {
		return
	}
	target := targetKey{post.Thread, post.Target()}
	if post.Type.PinsItsTarget() && post.Pins != nil {
		l.pinners.set(target, post, present)
	}
	if post.Type == Repin {
		l.repins.set(post.Thread, post, present)
		return
	}
	l.replies.set(post.Thread, post, present)
	switch post.Type {
	case Answer:
		l.answersAndResolves.set(post.Thread, post, present)
	case Resolve:
		l.answersAndResolves.set(post.Thread, post, present)
		l.setResolve(post, present)
	case Dispute:
		l.disputes.set(target, post, present)
	case Withdraw:
		l.withdrawals.set(target, post, present)
	case Confirm:
		l.confirms.set(target, post, present)
		for _, named := range post.Resolves {
			l.namingConfirms.set(targetKey{post.Thread, named}, post, present)
		}
	}
}

func (l *links) setResolve(resolve *Post, present bool) {
	naming := l.namingResolves
	if resolve.isChoice() {
		naming = l.namingChoices
	} else if len(resolve.Resolves) == 0 {
		l.blanketResolves.set(resolve.Thread, resolve, present)
	}
	for _, named := range resolve.Resolves {
		naming.set(targetKey{resolve.Thread, named}, resolve, present)
	}
}

// revisers returns the posts whose supersedes link to this one counts.
func (l *links) revisers(post *Post) []*Post {
	var found []*Post
	for _, newer := range l.successors[post.lineage(post.ID)] {
		if Replaces(newer, post) {
			found = append(found, newer)
		}
	}
	return found
}

// isLive reports whether a post has not ended and is no proposal. Such a post is in force, unless a choice passes it over.
// It reads the links and not the stored status, so it is right while statuses are being refreshed.
func (l *links) isLive(post *Post) bool { return !l.hasEnded(post) && !post.isProposed() }

// hasEnded reports whether a post is revised, withdrawn, superseded as a record or retired by its own words.
func (l *links) hasEnded(post *Post) bool {
	return l.ending(post) != "" || post.isRetired() || l.records.isSuperseded(post)
}

// updateRecord brings the records up to date with one post, which may have left the board.
// It returns the posts whose successors may have changed.
func (l *links) updateRecord(post *Post, onBoard bool) []*Post {
	if !post.isRecord() {
		return nil
	}
	isImported := func(newer *Post) bool { return newer.Record.IsImported() }
	isHead := onBoard && !slices.ContainsFunc(l.revisers(post), isImported)
	return l.records.update(post, isHead, l.isOrWasInForce(post))
}

// isOrWasInForce reports whether a record is neither proposed, withdrawn nor removed.
func (l *links) isOrWasInForce(post *Post) bool {
	return !post.isProposed() && post.Declared() != Withdrawn && !post.Record.Removed && !l.isWithdrawn(post)
}

// ending returns Superseded for a post that is revised, Withdrawn for one that a reply withdraws, and otherwise "".
func (l *links) ending(post *Post) Status {
	switch {
	case l.isRevised(post):
		return Superseded
	case l.isWithdrawn(post):
		return Withdrawn
	}
	return ""
}

func (l *links) isRevised(post *Post) bool {
	return slices.ContainsFunc(l.successors[post.lineage(post.ID)], func(newer *Post) bool { return Replaces(newer, post) })
}

func (l *links) isWithdrawn(post *Post) bool {
	if post.Type == Withdraw || post.Type == Resolve {
		return false // These cannot be withdrawn.
	}
	return len(l.withdrawals[post.asTarget()]) > 0
}

func (l *links) isOpenDispute(dispute *Post) bool {
	settled := len(l.resolvesOf(dispute)) > 0 || len(l.namingChoices[dispute.asTarget()]) > 0
	return !settled && !l.isConfirmedAway(dispute) && l.isLive(dispute)
}

// isConfirmedAway reports whether a drift dispute is named by a live confirmation of the post that it disputes.
func (l *links) isConfirmedAway(dispute *Post) bool {
	settlesIt := func(confirm *Post) bool { return confirm.Target() == dispute.Target() && l.isLive(confirm) }
	return dispute.IsDrift() && slices.ContainsFunc(l.namingConfirms[dispute.asTarget()], settlesIt)
}

// resolvesOf returns the resolves that cover a reply. Of those that name no post it
// returns only the latest, which covers all that the earlier ones do.
func (l *links) resolvesOf(reply *Post) []*Post {
	naming := l.namingResolves[reply.asTarget()]
	blankets := l.blanketResolves[reply.Thread]
	if len(blankets) == 0 {
		return naming
	}
	latest := blankets[len(blankets)-1]
	if !l.covers(latest, reply) {
		return naming
	}
	return append([]*Post{latest}, naming...)
}

// covers reports whether a resolve settles a reply. A resolve usually names what it
// settles, so an older reply that a git merge brings in later is not settled unseen.
func (l *links) covers(resolve, reply *Post) bool {
	if len(resolve.Resolves) == 0 {
		return Compare(reply, resolve) < 0
	}
	return l.namingResolves.has(reply.asTarget(), resolve)
}

// coveredByAny reports whether one of these resolves settles a reply.
func (l *links) coveredByAny(resolves []*Post, reply *Post) bool {
	return slices.ContainsFunc(resolves, func(resolve *Post) bool { return l.covers(resolve, reply) })
}

func (l *links) liveAnswers(question ID) []*Post {
	var answers []*Post
	for _, reply := range l.answersAndResolves[question] {
		if reply.Type == Answer && l.isLive(reply) {
			answers = append(answers, reply)
		}
	}
	return answers
}
