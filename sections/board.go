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
	links *links

	standingSuccessors index[lineageKey] // live posts, by the post that they supersede

	// A change only marks what it may affect, and refresh derives that when a status is next read.
	staleNodes   []*node
	staleThreads map[ID]bool // threads in which every reply is stale

	entries    map[Section]*timeline
	byTitle    index[titleKey]  // standing entries that contest their title
	namesakes  index[titleKey]  // the other standing entries
	byGist     index[uint64]    // standing entries, by the gist of their title
	pending    index[string]    // pending questions, by addressee
	addressees map[*node]string // the key of each question in pending
	counts     map[Tally]int
	orphans    map[ID]bool // threads that have replies and no entry

	choicesInForce index[ID] // by thread

	latest map[ID]*Post // the answers of latestAlongChain since the last change

	text   *search.Index[*node]
	citers *Citers // nil until first asked for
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
		links:              newLinks(),
		standingSuccessors: index[lineageKey]{},
		choicesInForce:     index[ID]{},
		staleThreads:       map[ID]bool{},
		entries:            entries,
		byTitle:            index[titleKey]{},
		namesakes:          index[titleKey]{},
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
	b.links.set(post, true)
	if post.IsEntry() {
		b.entries[post.Type.Section()].add(post)
	}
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
	b.links.set(removed.post, false)
	if removed.post.IsEntry() {
		b.entries[removed.post.Type.Section()].remove(removed.post)
	}
	return b.markAround(removed)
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
