package sections

import "slices"

// Replaces reports whether a supersedes link from newer to older counts. Only an answer or an
// entry of a known type can be superseded, and only by a post with the same Type and Thread.
func Replaces(newer, older *Post) bool {
	if newer.ID == older.ID || newer.Type != older.Type || newer.Thread != older.Thread {
		return false
	}
	return newer.canSupersede()
}

func (p *Post) canSupersede() bool {
	isKnownEntry := p.IsEntry() && p.Type.Section() != Other
	return p.Type == Answer || isKnownEntry
}

// superseded returns the ids in Supersedes, or none if this kind of post cannot supersede another.
func (p *Post) superseded() []ID {
	if !p.canSupersede() {
		return nil
	}
	return p.Supersedes
}

// Successors returns the posts that directly supersede this one: its revisions, or the answers chosen over it.
func (b *Board) Successors(post *Post) []*Post {
	if post.Type == Answer && b.PassedOver(post.ID) {
		chosen := slices.SortedFunc(slices.Values(b.nodes[post.ID].passedOverFor), Compare)
		return slices.Compact(chosen)
	}
	return b.links.revisers(post)
}

// Predecessors returns the posts that this one directly supersedes.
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
// included, oldest first.
func (b *Board) Revisions(post *Post) []*Post {
	return reachable(post, func(from *Post) []*Post {
		return append(b.links.revisers(from), b.Predecessors(from)...)
	})
}

// Latest returns the newest post that has taken this one's place, or the post itself.
// It prefers a post that stands to one that does not.
func (b *Board) Latest(post *Post) *Post {
	candidates := reachable(post, b.Successors)
	for _, candidate := range slices.Backward(candidates) {
		if b.Status(candidate.ID).Stands() {
			return candidate
		}
	}
	for _, candidate := range slices.Backward(candidates) {
		if len(b.Successors(candidate)) == 0 {
			return candidate
		}
	}
	return post // All are superseded, so links that were written by hand form a cycle.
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
