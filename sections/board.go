package sections

import (
	"strings"

	"whiteboard/sections/search"
)

// Board holds posts and derives their statuses. It is not safe for concurrent
// use, even by readers alone. A slice that it returns is valid until the next
// change, and must not be modified.
type Board struct {
	nodes map[ID]*node

	// These links are kept even if the post that they point at is not on the board.
	successors         index[lineageKey] // by the post superseded
	standingSuccessors index[lineageKey] // those of successors that are live
	replies            index[ID]         // by thread
	answersAndResolves index[ID]         // by thread
	disputes           index[targetKey]
	withdrawals        index[targetKey]
	namingResolves     index[targetKey] // resolves that choose nothing, by each post that they name
	namingChoices      index[targetKey] // resolves that choose, by each post that they name
	blanketResolves    index[ID]        // resolves that name no post, by thread
	takeovers          index[ID]        // by the task or question that changed hands

	// A change only marks what it may affect, and refresh derives that when a status is next read.
	staleNodes   []*node
	staleThreads map[ID]bool // threads in which every reply is stale

	entries    map[Section]*timeline
	byTitle    index[titleKey]  // standing entries
	byGist     index[uint64]    // standing entries, by the gist of their title
	pending    index[string]    // pending questions, by addressee
	addressees map[*node]string // the key of each question in pending
	counts     map[Tally]int
	orphans    map[ID]bool // threads that have replies and no entry

	choicesInForce index[ID] // by thread

	text *search.Index[*node]
}

// node is a post with what the board has derived from it.
type node struct {
	post        *Post
	foldedTitle string
	status      Status // empty until first derived
	stale       bool   // true if the node is in staleNodes
	standing    bool   // true if the post is in the indexes of standing posts
	rivalled    bool   // true if the post is an answer that has a rival
	doc         search.Doc

	// These are set on answers, by the choices in force.
	chosen        bool
	favoured      bool    // true if it is chosen or revises a chosen answer; no choice passes it over
	passedOverFor []*Post // the chosen answers that supersede it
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

func (n *node) tally() Tally { return tallyOf(n.post, n.status) }

func tallyOf(entry *Post, status Status) Tally {
	return Tally{Section: entry.Type.Section(), Channel: entry.Channel, Status: status}
}

// NewBoard returns an empty board.
func NewBoard() *Board {
	entries := map[Section]*timeline{}
	for _, section := range All() {
		entries[section] = &timeline{}
	}
	return &Board{
		nodes:              map[ID]*node{},
		successors:         index[lineageKey]{},
		standingSuccessors: index[lineageKey]{},
		replies:            index[ID]{},
		answersAndResolves: index[ID]{},
		disputes:           index[targetKey]{},
		withdrawals:        index[targetKey]{},
		namingResolves:     index[targetKey]{},
		namingChoices:      index[targetKey]{},
		choicesInForce:     index[ID]{},
		blanketResolves:    index[ID]{},
		takeovers:          index[ID]{},
		staleThreads:       map[ID]bool{},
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
// status or successors may have changed. Of a run of changes with no status
// read between them, only the first to affect a post is sure to return it.
func (b *Board) Put(post *Post) []ID {
	touched := b.Remove(post.ID)
	added := &node{post: post, foldedTitle: FoldTitle(post.Title)}
	ofALesson := post.Type == Lesson || strings.HasPrefix(string(post.Thread), Lesson.Letter()+"-")
	added.doc = b.text.Add(added, search.Text{Title: post.Title, Body: post.Body, More: post.Sources, Featured: ofALesson})
	b.nodes[post.ID] = added
	b.setLinks(post, true)
	return append(touched, b.markAround(added)...)
}

// Remove takes a post off the board, and returns what Put does.
func (b *Board) Remove(id ID) []ID {
	removed := b.nodes[id]
	if removed == nil {
		return nil
	}
	b.setStatus(removed, "")
	b.text.Remove(removed.doc)
	delete(b.nodes, id)
	b.setLinks(removed.post, false)
	return b.markAround(removed)
}

// setLinks adds a post to every index that it belongs in, or removes it from them.
func (b *Board) setLinks(post *Post, present bool) {
	for _, older := range post.superseded() {
		b.successors.set(post.lineage(older), post, present)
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
	case Answer:
		b.answersAndResolves.set(post.Thread, post, present)
	case Resolve:
		b.answersAndResolves.set(post.Thread, post, present)
		b.setResolveLinks(post, present)
	case Dispute:
		b.disputes.set(targetKey{post.Thread, post.Target()}, post, present)
	case Withdraw:
		b.withdrawals.set(targetKey{post.Thread, post.Target()}, post, present)
	}
}

func (b *Board) setResolveLinks(resolve *Post, present bool) {
	naming := b.namingResolves
	if resolve.isChoice() {
		naming = b.namingChoices
	} else if len(resolve.Resolves) == 0 {
		b.blanketResolves.set(resolve.Thread, resolve, present)
	}
	for _, named := range resolve.Resolves {
		naming.set(targetKey{resolve.Thread, named}, resolve, present)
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
	b.refresh()
	if found := b.nodes[id]; found != nil {
		return found.status
	}
	return ""
}
