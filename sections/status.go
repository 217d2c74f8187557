package sections

import (
	"iter"
	"slices"
)

// deriveStatus works out a post's status from the posts that point at it.
func (b *Board) deriveStatus(post *Post) Status {
	switch {
	case b.isSuperseded(post):
		return Superseded
	case b.isWithdrawn(post):
		return Withdrawn
	case b.isContested(post):
		return Contested
	case post.Type == Question && post.IsEntry():
		return b.questionStatus(post)
	}
	return Current
}

// questionStatus returns the status that a question gets from its answers and resolves.
func (b *Board) questionStatus(question *Post) Status {
	answered, resolved := false, false
	for _, reply := range b.answersAndResolves[question.ID] {
		switch {
		case reply.Type == Resolve:
			if len(reply.Resolves) == 0 || slices.Contains(reply.Resolves, question.ID) {
				resolved = true
			}
		case !b.stands(reply): // A superseded or withdrawn answer does not count.
		case b.isContested(reply):
			return Contested
		default:
			answered = true
		}
	}
	switch {
	case resolved:
		return Resolved
	case answered:
		return Answered
	}
	return Pending
}

// stands reads the links and not the stored status, so it is right while statuses are being refreshed.
func (b *Board) stands(post *Post) bool { return !b.isSuperseded(post) && !b.isWithdrawn(post) }

func (b *Board) isSuperseded(post *Post) bool { return len(b.Successors(post)) > 0 }

func (b *Board) isWithdrawn(post *Post) bool {
	if post.Type == Withdraw || post.Type == Resolve {
		return false // These cannot be withdrawn.
	}
	return slices.ContainsFunc(b.objections[post.ID], func(reply *Post) bool {
		return reply.Type == Withdraw && reply.Thread == post.Entry()
	})
}

func (b *Board) isContested(post *Post) bool {
	for range b.rivals(post) {
		return true // One rival is enough.
	}
	return len(b.Disputes(post)) > 0
}

// Rivals returns the standing posts that contest a standing post, oldest first. They are
// entries with the same title, other revisions of the same post, or answers by other authors.
func (b *Board) Rivals(post *Post) []*Post {
	if !b.stands(post) {
		return nil
	}
	return slices.Compact(slices.SortedFunc(b.rivals(post), Compare))
}

// rivals yields the rivals one at a time, so that a caller can stop at the first. It may yield one twice.
func (b *Board) rivals(post *Post) iter.Seq[*Post] {
	return func(yield func(*Post) bool) {
		if post.Type == Answer {
			for _, other := range b.answersAndResolves[post.Thread] {
				if other.Author != post.Author && b.competes(post, other) && !yield(other) {
					return
				}
			}
		}
		if post.Type.Revisable() {
			for _, other := range b.sameTitle(post) {
				if b.competes(post, other) && !yield(other) {
					return
				}
			}
		}
		for _, older := range post.Supersedes {
			for _, other := range b.successors[older] {
				if b.competes(post, other) && !yield(other) {
					return
				}
			}
		}
	}
}

// competes reports whether other stands and could take the place of post.
// A resolve ends that between two answers, but never between two entries.
func (b *Board) competes(post, other *Post) bool {
	if !Replaces(other, post) || !b.stands(other) {
		return false
	}
	return post.IsEntry() || !b.resolvedTogether(post, other)
}

// Disputes returns the disputes of a post that are neither withdrawn nor resolved.
func (b *Board) Disputes(post *Post) []*Post {
	var open []*Post
	for _, reply := range b.objections[post.ID] {
		isDispute := reply.Type == Dispute && reply.Thread == post.Entry()
		if isDispute && !b.isWithdrawn(reply) && !b.isResolved(reply) {
			open = append(open, reply)
		}
	}
	return open
}

func (b *Board) isResolved(reply *Post) bool { return b.resolvedTogether(reply, reply) }

// resolvedTogether reports whether one resolve covers both replies.
func (b *Board) resolvedTogether(one, other *Post) bool {
	return slices.ContainsFunc(b.answersAndResolves[one.Thread], func(reply *Post) bool {
		return reply.Type == Resolve && covers(reply, one) && covers(reply, other)
	})
}

// covers reports whether a resolve settles a reply. A resolve usually names what it
// settles, so an older reply that a git merge brings in later is not settled unseen.
func covers(resolve, reply *Post) bool {
	if len(resolve.Resolves) == 0 {
		return Compare(reply, resolve) < 0
	}
	return slices.Contains(resolve.Resolves, reply.ID)
}

// sameTitle returns the standing entries with a post's title. One on the board has that folded already.
func (b *Board) sameTitle(post *Post) []*Post {
	if known := b.nodes[post.ID]; known != nil && known.post == post {
		return b.byTitle[known.titleKey()]
	}
	return b.Titled(post.Type, post.Title)
}
