package sections

import "slices"

// Replaces reports whether a supersedes link from newer to older counts. Only an answer or an
// entry of a known type can be superseded, and only by a post with the same Type and Thread that is no mere proposal.
func Replaces(newer, older *Post) bool {
	if newer.ID == older.ID || newer.Type != older.Type || newer.Thread != older.Thread {
		return false
	}
	return newer.canSupersede()
}

func (p *Post) canSupersede() bool {
	isKnownEntry := p.IsEntry() && p.Type.Section() != Other
	return (p.Type == Answer || isKnownEntry) && !p.onlyProposesRevision()
}

// superseded returns the ids in Supersedes, or none if this post cannot supersede another.
func (p *Post) superseded() []ID {
	if !p.canSupersede() {
		return nil
	}
	return p.Supersedes
}

// Successors returns the posts that directly supersede this one: its revisions, the
// records that take its place, or the answers chosen over it.
func (b *Board) Successors(post *Post) []*Post {
	if post.Type == Answer && b.PassedOver(post.ID) {
		chosen := slices.SortedFunc(slices.Values(b.nodes[post.ID].passedOverFor), Compare)
		return slices.Compact(chosen)
	}
	successors := append(b.links.revisers(post), b.links.records.successors[post.ID]...)
	slices.SortFunc(successors, Compare)
	return slices.Compact(successors)
}

// Predecessors returns the posts that this one directly revises.
func (b *Board) Predecessors(post *Post) []*Post {
	var found []*Post
	for _, id := range post.Supersedes {
		if older := b.Post(id); older != nil && Replaces(post, older) {
			found = append(found, older)
		}
	}
	return found
}

// Revisions returns every post linked to this one by supersedes, itself
// included, oldest first. Records that supersede each other are not revisions.
func (b *Board) Revisions(post *Post) []*Post {
	return reachable(post, func(from *Post) []*Post {
		return append(b.links.revisers(from), b.Predecessors(from)...)
	})
}

// Latest returns the newest post that has taken this one's place, or the post itself.
// It prefers a post that is in force, and then one that is proposed.
func (b *Board) Latest(post *Post) *Post {
	latest := b.latestAlongChain(post)
	if latest == nil {
		return post // All are superseded, so links that were written by hand form a cycle.
	}
	return latest
}

// latestAlongChain is newestReachable with a memory. Until the board next changes, it
// walks a chain of revisions once, wherever in the chain each question starts.
func (b *Board) latestAlongChain(post *Post) *Post {
	passed := map[ID]bool{}
	at := post
	latest, known := b.latest[at.ID]
	for !known {
		successors := b.Successors(at)
		if len(successors) == 0 && len(passed) == 0 {
			return post // Most posts were never revised, and need no memory.
		}
		passed[at.ID] = true
		if len(successors) != 1 || passed[successors[0].ID] { // the end, a fork or a cycle
			latest = b.newestReachable(at)
			break
		}
		at = successors[0]
		latest, known = b.latest[at.ID]
	}
	if b.latest == nil {
		b.latest = map[ID]*Post{}
	}
	for id := range passed {
		b.latest[id] = latest
	}
	return latest
}

// newestReachable returns the newest post that is in force, or else stands, or else has no successor, among
// a post and all that have followed it. It returns nil if there is none.
func (b *Board) newestReachable(post *Post) *Post {
	candidates := reachable(post, b.Successors)
	for _, isGoodEnough := range []func(Status) bool{Status.InForce, Status.Stands} {
		for _, candidate := range slices.Backward(candidates) {
			if isGoodEnough(b.Status(candidate.ID)) {
				return candidate
			}
		}
	}
	for _, candidate := range slices.Backward(candidates) {
		if len(b.Successors(candidate)) == 0 {
			return candidate
		}
	}
	return nil
}

// reachable returns start and every post that next leads to in any number of steps, oldest first.
func reachable(start *Post, next func(*Post) []*Post) []*Post {
	return reachableFromAll([]*Post{start}, next)
}

// reachableFromAll is reachable for several starts. They must differ from each other.
func reachableFromAll(starts []*Post, next func(*Post) []*Post) []*Post {
	found := slices.Clone(starts)
	seen := setOf(starts)
	for i := 0; i < len(found); i++ {
		for _, post := range next(found[i]) {
			if !seen[post.ID] {
				seen[post.ID] = true
				found = append(found, post)
			}
		}
	}
	slices.SortFunc(found, Compare)
	return found
}
