package sections

import (
	"iter"
	"slices"
)

func (b *Board) derive(n *node) Status {
	post := n.post
	switch {
	case len(b.Successors(post)) > 0:
		return Superseded
	case b.withdrawn(post):
		return Withdrawn
	case b.contested(post):
		return Contested
	case post.Type != Question || !post.IsEntry():
		return Current
	}
	status := Pending
	for _, reply := range b.verdicts[post.ID] {
		switch {
		case reply.Type == Resolve:
			if len(reply.Resolves) == 0 || slices.Contains(reply.Resolves, post.ID) {
				status = Resolved
			}
		case !b.stands(reply):
		case b.contested(reply):
			return Contested
		case status == Pending:
			status = Answered
		}
	}
	return status
}

func (b *Board) stands(post *Post) bool { return len(b.Successors(post)) == 0 && !b.withdrawn(post) }

func (b *Board) withdrawn(post *Post) bool {
	return post.Type != Withdraw && post.Type != Resolve &&
		slices.ContainsFunc(b.objections[post.ID], func(reply *Post) bool {
			return reply.Type == Withdraw && reply.Thread == post.Entry()
		})
}

func (b *Board) contested(post *Post) bool {
	for range b.rivals(post) {
		return true
	}
	return len(b.Disputes(post)) > 0
}

// Replaces reports whether a supersedes link from newer to older counts: only
// an entry or an answer is revised, and only by its like.
func Replaces(newer, older *Post) bool {
	return newer.ID != older.ID && newer.Type == older.Type && newer.Thread == older.Thread &&
		(newer.Type == Answer || (newer.IsEntry() && newer.Type.Section() != Other))
}

// Successors returns the posts that directly supersede this one.
func (b *Board) Successors(post *Post) []*Post {
	var found []*Post
	for _, newer := range b.successors[post.ID] {
		if Replaces(newer, post) {
			found = append(found, newer)
		}
	}
	return found
}

// Rivals returns the standing posts that contest a standing one: entries with
// its title or its predecessor, or other authors' unsettled answers.
func (b *Board) Rivals(post *Post) []*Post {
	if !b.stands(post) {
		return nil
	}
	return slices.Compact(slices.SortedFunc(b.rivals(post), Compare))
}

func (b *Board) rivals(post *Post) iter.Seq[*Post] {
	return func(yield func(*Post) bool) {
		offer := func(candidates []*Post, differ func(*Post) bool) bool {
			for _, other := range candidates {
				if Replaces(other, post) && b.stands(other) && differ(other) && !yield(other) {
					return false
				}
			}
			return true
		}
		unsettled := func(other *Post) bool { return post.IsEntry() || !b.settled(post, other) }
		otherAuthor := func(other *Post) bool { return other.Author != post.Author && unsettled(other) }
		if post.Type == Answer && !offer(b.verdicts[post.Thread], otherAuthor) {
			return
		}
		if post.Type.Revisable() && !offer(b.titled[titleKey{post.Type, FoldTitle(post.Title)}], unsettled) {
			return
		}
		for _, older := range post.Supersedes {
			if !offer(b.successors[older], unsettled) {
				return
			}
		}
	}
}

// Disputes returns the disputes of a post that are neither withdrawn nor resolved.
func (b *Board) Disputes(post *Post) []*Post {
	var open []*Post
	for _, reply := range b.objections[post.ID] {
		if reply.Type == Dispute && reply.Thread == post.Entry() && !b.withdrawn(reply) && !b.settled(reply, reply) {
			open = append(open, reply)
		}
	}
	return open
}

// settled reports whether one resolve covers both replies. A resolve names
// what it settles, so dissent that a merge brings in later stays visible.
func (b *Board) settled(one, other *Post) bool {
	return slices.ContainsFunc(b.verdicts[one.Thread], func(resolve *Post) bool {
		return resolve.Type == Resolve && covers(resolve, one) && covers(resolve, other)
	})
}

func covers(resolve, reply *Post) bool {
	if len(resolve.Resolves) == 0 {
		return Compare(reply, resolve) < 0
	}
	return slices.Contains(resolve.Resolves, reply.ID)
}

// Answers returns a question's standing answers, oldest first.
func (b *Board) Answers(question ID) []*Post {
	var answers []*Post
	for _, reply := range b.verdicts[question] {
		if reply.Type == Answer && b.stands(reply) {
			answers = append(answers, reply)
		}
	}
	return answers
}

// Resolution returns the reply that last resolved a thread that is not open again, or nil.
func (b *Board) Resolution(entry ID) *Post {
	for _, reply := range slices.Backward(b.verdicts[entry]) {
		if reply.Type == Resolve && !b.Status(entry).Open() {
			return reply
		}
	}
	return nil
}

// Referral returns the post that says who a question is for: the last comment
// or takeover that passed it on, or else the question. Its To is empty for the
// whole room.
func (b *Board) Referral(question *Post) *Post {
	referral := question
	for _, reply := range slices.Backward(b.replies[question.ID]) {
		if reply.Type == Comment && reply.To != "" && !b.withdrawn(reply) {
			referral = reply
			break
		}
	}
	for _, takeover := range b.takeovers[question.ID] {
		if takeover.Data.From == referral.To && Compare(referral, takeover) < 0 {
			referral = takeover
		}
	}
	return referral
}

// Revisions returns every post linked to this one by supersedes, itself
// included, oldest first.
func (b *Board) Revisions(post *Post) []*Post {
	return b.walk(post, func(from *Post) []*Post {
		linked := b.Successors(from)
		for _, id := range from.Supersedes {
			if older := b.Post(id); older != nil && Replaces(from, older) {
				linked = append(linked, older)
			}
		}
		return linked
	})
}

// Latest returns the newest post that has taken this one's place, or the post itself.
func (b *Board) Latest(post *Post) *Post {
	later := b.walk(post, b.Successors)
	for _, wanted := range []func(Status) bool{Status.Stands, func(s Status) bool { return s != Superseded }} {
		for _, candidate := range slices.Backward(later) {
			if wanted(b.Status(candidate.ID)) {
				return candidate
			}
		}
	}
	return post // hand-made links form a circle
}

func (b *Board) walk(start *Post, next func(*Post) []*Post) []*Post {
	found, seen := []*Post{start}, map[ID]bool{start.ID: true}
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
