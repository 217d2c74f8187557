package sections

import "slices"

// markAround marks as stale every status that can change when one post is added
// or removed. It returns the ids of those posts, sorted.
func (b *Board) markAround(changed *node) []ID {
	b.latest = nil
	b.updateOrphans(changed.post.ID)
	b.updateOrphans(changed.post.Entry())
	b.citers.updateAround(changed.post)

	var affected []*Post
	for _, n := range b.updateRecords(b.linkedNodes(changed)) {
		affected = append(affected, n.post)
		affected = append(affected, b.updateStanding(n)...)
	}
	thread := changed.post.Thread
	if affectsOtherReplies(changed.post) && !b.staleThreads[thread] {
		b.staleThreads[thread] = true
		affected = append(affected, b.links.replies[thread]...)
		affected = append(affected, b.links.repins[thread]...)
	}
	return b.markStale(IDs(affected))
}

func affectsOtherReplies(post *Post) bool {
	return !post.IsEntry() && slices.Contains([]Type{Answer, Dispute, Resolve, Withdraw, Confirm}, post.Type)
}

// markStale marks the posts that are on the board, and returns their ids, sorted.
func (b *Board) markStale(ids []ID) []ID {
	slices.Sort(ids)
	ids = slices.Compact(ids)
	ids = slices.DeleteFunc(ids, func(id ID) bool { return b.nodes[id] == nil })
	for _, id := range ids {
		n := b.nodes[id]
		if !n.stale {
			n.stale = true
			b.staleNodes = append(b.staleNodes, n)
		}
	}
	return ids
}

// refresh derives each stale status once. Whatever reads a status, counts or pending must call it first.
func (b *Board) refresh() {
	if len(b.staleNodes) == 0 && len(b.staleThreads) == 0 {
		return
	}
	for thread := range b.staleThreads {
		marker{b, thread}.markAnswers()
	}
	for _, n := range b.staleNodes {
		n.stale = false
		if b.holds(n) {
			b.setStatus(n, b.deriveStatus(n))
		}
	}
	b.staleNodes = nil
	b.staleThreads = map[ID]bool{}
}

// holds reports whether a node is on the board, and so was neither removed nor replaced.
func (b *Board) holds(n *node) bool { return b.nodes[n.post.ID] == n }

// updateOrphans records whether a thread has replies but no entry.
func (b *Board) updateOrphans(thread ID) {
	entry := b.Post(thread)
	hasEntry := entry != nil && entry.IsEntry()
	hasReplies := len(b.links.replies[thread]) > 0 || len(b.links.repins[thread]) > 0
	if hasReplies && !hasEntry {
		b.orphans[thread] = true
	} else {
		delete(b.orphans, thread)
	}
}

// linkedNodes returns a node, and the nodes that its post points at.
func (b *Board) linkedNodes(changed *node) []*node {
	post := changed.post
	nodes := []*node{changed}
	for _, id := range slices.Concat([]ID{post.Thread, post.ReplyTo}, post.Supersedes, post.takenOver()) {
		if linked := b.nodes[id]; linked != nil {
			nodes = append(nodes, linked)
		}
	}
	return nodes
}

// updateRecords resolves again the links to and from the records among some nodes.
// It returns those nodes, and the records whose successors may have changed.
func (b *Board) updateRecords(nodes []*node) []*node {
	var affected []*node
	for _, n := range nodes {
		for _, record := range b.links.updateRecord(n.post, b.holds(n)) {
			if held := b.nodes[record.ID]; held != nil {
				affected = append(affected, held)
			}
		}
	}
	return append(nodes, affected...)
}

// updateStanding keeps a node in the indexes of standing posts only until it has ended.
// It returns the posts that may have gained their first rival or lost their last by that.
func (b *Board) updateStanding(n *node) []*Post {
	post := n.post
	standing := b.holds(n) && !b.links.hasEnded(post)
	if n.standing == standing {
		return nil
	}
	n.standing = standing
	for _, older := range post.forkedFrom() {
		b.standingSuccessors.set(post.lineage(older), post, standing)
	}
	if !post.IsEntry() {
		return nil // The rivals of a reply are marked with its thread.
	}
	if post.contestsItsTitle() {
		b.byTitle.set(n.titleKey(), post, standing)
	} else {
		b.namesakes.set(n.titleKey(), post, standing)
	}
	if gist := b.text.GistKey(post.Title); gist != 0 {
		b.byGist.set(gist, post, standing)
	}
	var affected []*Post
	for _, group := range b.rivalGroups(n) {
		if len(group) <= 2 { // In a larger group, the others contest each other with or without this entry.
			affected = append(affected, group...)
		}
	}
	return affected
}

// setStatus stores a status, and keeps counts and pending in step with it.
func (b *Board) setStatus(n *node, status Status) {
	if n.isCounted() {
		b.removeFromCounts(n)
	}
	n.status = status
	if n.isCounted() {
		b.addToCounts(n)
	}
}

func (n *node) isCounted() bool { return n.post.IsEntry() && n.status != "" }

func (b *Board) addToCounts(entry *node) {
	b.counts[entry.tally()]++
	if entry.status == Pending {
		addressee := b.Referral(entry.post).To
		b.addressees[entry] = addressee
		b.pending.add(addressee, entry.post)
	}
}

func (b *Board) removeFromCounts(entry *node) {
	tally := entry.tally()
	b.counts[tally]--
	if b.counts[tally] == 0 {
		delete(b.counts, tally)
	}
	if entry.status == Pending {
		b.pending.remove(b.addressees[entry], entry.post)
		delete(b.addressees, entry)
	}
}
