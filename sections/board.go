package sections

import (
	"strings"

	"whiteboard/sections/search"
)

// Board holds posts and derives their statuses. It is not safe for concurrent
// use. A slice that it returns is valid until the next change, and must not be
// modified.
type Board struct {
	nodes map[ID]*node

	// These links are kept even if the post that they point at is not on the board.
	successors         index[ID] // by the post superseded
	replies            index[ID] // by thread
	answersAndResolves index[ID] // by thread
	objections         index[ID] // disputes and withdrawals, by target
	takeovers          index[ID] // by the task or question that changed hands

	entries    map[Section]*timeline
	byTitle    index[titleKey]  // standing entries
	byGist     index[uint64]    // standing entries, by the gist of their title
	pending    index[string]    // pending questions, by addressee
	addressees map[*node]string // the key of each question in pending
	counts     map[Tally]int
	orphans    map[ID]bool // threads that have replies and no entry

	text *search.Index[*node]
}

// node is a post with what the board has derived from it.
type node struct {
	post         *Post
	foldedTitle  string
	status       Status // empty until first derived
	titleIndexed bool   // true if the post is in byTitle and byGist
	doc          search.Doc
}

type titleKey struct {
	entryType Type
	folded    string
}

func (n *node) titleKey() titleKey { return titleKey{n.post.Type, n.foldedTitle} }

// Tally is a group of entries that the board counts.
type Tally struct {
	Section Section
	Channel string
	Status  Status
}

func (n *node) tally() Tally {
	return Tally{Section: n.post.Type.Section(), Channel: n.post.Channel, Status: n.status}
}

// NewBoard returns an empty board.
func NewBoard() *Board {
	entries := map[Section]*timeline{}
	for _, section := range All() {
		entries[section] = &timeline{}
	}
	return &Board{
		nodes:              map[ID]*node{},
		successors:         index[ID]{},
		replies:            index[ID]{},
		answersAndResolves: index[ID]{},
		objections:         index[ID]{},
		takeovers:          index[ID]{},
		entries:            entries,
		byTitle:            index[titleKey]{},
		byGist:             index[uint64]{},
		pending:            index[string]{},
		addressees:         map[*node]string{},
		counts:             map[Tally]int{},
		orphans:            map[ID]bool{},

		text: search.NewIndex(func(a, b *node) int { return Compare(a.post, b.post) }),
	}
}

// Put adds a post, in place of any with its id. It returns the posts whose
// status or successors may have changed.
func (b *Board) Put(post *Post) []ID {
	touched := b.Remove(post.ID)
	added := &node{post: post, foldedTitle: FoldTitle(post.Title)}
	ofALesson := post.Type == Lesson || strings.HasPrefix(string(post.Thread), Lesson.Letter()+"-")
	added.doc = b.text.Add(added, search.Text{Title: post.Title, Body: post.Body, More: post.Sources, Featured: ofALesson})
	b.nodes[post.ID] = added
	b.setLinks(post, true)
	return append(touched, b.refreshAround(added)...)
}

// Remove takes a post off the board, and returns what Put does.
func (b *Board) Remove(id ID) []ID {
	removed := b.nodes[id]
	if removed == nil {
		return nil
	}
	b.setTitleIndexed(removed, false)
	b.setStatus(removed, "")
	b.text.Remove(removed.doc)
	delete(b.nodes, id)
	b.setLinks(removed.post, false)
	return b.refreshAround(removed)
}

// setLinks adds a post to every index that it belongs in, or removes it from them.
func (b *Board) setLinks(post *Post, present bool) {
	for _, older := range post.Supersedes {
		b.successors.set(older, post, present)
	}
	for _, taken := range post.takenOver() {
		b.takeovers.set(taken, post, present)
	}
	if post.IsEntry() {
		section := b.entries[post.Type.Section()]
		if present {
			section.add(post)
		} else {
			section.remove(post)
		}
		return
	}
	b.replies.set(post.Thread, post, present)
	switch post.Type {
	case Answer, Resolve:
		b.answersAndResolves.set(post.Thread, post, present)
	case Dispute, Withdraw:
		b.objections.set(post.Target(), post, present)
	}
}

// Len returns the number of posts.
func (b *Board) Len() int { return len(b.nodes) }

// Post returns the post with this id, or nil.
func (b *Board) Post(id ID) *Post {
	if found := b.nodes[id]; found != nil {
		return found.post
	}
	return nil
}

// Status returns a post's status, or "" if it is not on the board.
func (b *Board) Status(id ID) Status {
	if found := b.nodes[id]; found != nil {
		return found.status
	}
	return ""
}
