package sections

import "slices"

// refreshAround derives again every status that can change when one post is added
// or removed. It returns the ids of those posts.
func (b *Board) refreshAround(changed *node) []ID {
	b.updateOrphans(changed.post.ID)
	b.updateOrphans(changed.post.Entry())

	// Statuses depend on the title indexes, so those are updated first.
	linked := b.linkedNodes(changed)
	for _, n := range linked {
		isOnBoard := b.nodes[n.post.ID] == n
		if isOnBoard {
			b.setTitleIndexed(n, n.post.IsEntry() && b.stands(n.post))
		}
	}
	affected := b.affectedIDs(changed.post, linked)
	for _, id := range affected {
		n := b.nodes[id]
		b.setStatus(n, b.deriveStatus(n.post))
	}
	return affected
}

// updateOrphans records whether a thread has replies but no entry.
func (b *Board) updateOrphans(thread ID) {
	entry := b.Post(thread)
	hasEntry := entry != nil && entry.IsEntry()
	if len(b.replies[thread]) > 0 && !hasEntry {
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

// affectedIDs returns, sorted, the posts on the board whose status can depend on the changed one.
func (b *Board) affectedIDs(changed *Post, linked []*node) []ID {
	var ids []ID
	for _, n := range linked {
		ids = append(ids, n.post.ID)
		if changed.Type != Comment { // A comment changes nothing beyond what it points at.
			ids = append(ids, b.dependents(n)...)
		}
	}
	for _, id := range changed.Resolves {
		if resolved := b.Post(id); resolved != nil {
			ids = append(ids, resolved.Target())
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	return slices.DeleteFunc(ids, func(id ID) bool { return b.nodes[id] == nil })
}

// dependents lists the posts whose status can depend on whether this one stands.
func (b *Board) dependents(n *node) []ID {
	post := n.post
	ids := []ID{post.Thread, post.ReplyTo}
	if post.Type.Revisable() {
		ids = append(ids, IDs(b.byTitle[n.titleKey()])...)
	}
	for _, older := range post.Supersedes {
		ids = append(ids, IDs(b.successors[older])...)
	}
	if post.Type == Resolve {
		return append(ids, IDs(b.replies[post.Thread])...)
	}
	return append(ids, IDs(b.answersAndResolves[post.Entry()])...)
}

// setTitleIndexed adds an entry to byTitle and byGist, or removes it from them.
func (b *Board) setTitleIndexed(entry *node, present bool) {
	if entry.titleIndexed == present {
		return
	}
	entry.titleIndexed = present
	b.byTitle.set(entry.titleKey(), entry.post, present)
	if gist := b.text.GistKey(entry.post.Title); gist != 0 {
		b.byGist.set(gist, entry.post, present)
	}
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
