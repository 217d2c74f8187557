package sections

import (
	"slices"
	"strings"

	"whiteboard/sections/search"
)

// Board holds posts and derives their statuses. It is not safe for concurrent
// use. The slices that it returns are its own: valid until the next change, and
// not to be modified.
type Board struct {
	nodes map[ID]*node

	// Links, kept whether or not the post that they point at is here.
	successors index[ID] // by the post superseded
	replies    index[ID] // by thread
	verdicts   index[ID] // answers and resolves, by thread
	objections index[ID] // disputes and withdrawals, by target
	takeovers  index[ID] // by the task or question that changed hands

	entries    map[Section]*timeline
	titled     index[titleKey]  // standing entries
	alike      index[uint64]    // standing entries, by the gist of their title
	pending    index[string]    // pending questions, by addressee
	addressees map[*node]string // their keys in pending
	counts     map[Tally]int
	orphans    map[ID]bool // threads that have replies and no entry

	text *search.Index[*node]
}

type node struct {
	post   *Post
	title  string // folded
	status Status // empty until first derived
	listed bool   // in titled and alike
	doc    search.Doc
}

type titleKey struct {
	entryType Type
	folded    string
}

func (n *node) titleKey() titleKey { return titleKey{n.post.Type, n.title} }

// Tally is a group of entries that the board counts.
type Tally struct {
	Section Section
	Channel string
	Status  Status
}

// index keeps lists of posts, oldest first.
type index[K comparable] map[K][]*Post

func (x index[K]) set(key K, post *Post, present bool) {
	list := x[key]
	at, found := slices.BinarySearchFunc(list, post, Compare)
	switch {
	case present && !found:
		x[key] = slices.Insert(list, at, post)
	case !present && found && len(list) == 1:
		delete(x, key)
	case !present && found:
		x[key] = slices.Delete(list, at, at+1)
	}
}

// NewBoard returns an empty board.
func NewBoard() *Board {
	entries := map[Section]*timeline{}
	for _, section := range All() {
		entries[section] = &timeline{}
	}
	return &Board{
		nodes:      map[ID]*node{},
		successors: index[ID]{}, replies: index[ID]{}, verdicts: index[ID]{}, objections: index[ID]{}, takeovers: index[ID]{},
		entries: entries, titled: index[titleKey]{}, alike: index[uint64]{}, pending: index[string]{},
		addressees: map[*node]string{}, counts: map[Tally]int{}, orphans: map[ID]bool{},
		text: search.NewIndex(func(a, b *node) int { return Compare(a.post, b.post) }),
	}
}

// Put adds a post, in place of any with its id. It returns the posts whose
// status or successors may have changed.
func (b *Board) Put(post *Post) []ID {
	touched := b.Remove(post.ID)
	added := &node{post: post, title: FoldTitle(post.Title)}
	ofALesson := post.Type == Lesson || strings.HasPrefix(string(post.Thread), Lesson.Letter()+"-")
	added.doc = b.text.Add(added, search.Text{Title: post.Title, Body: post.Body, More: post.Sources, Featured: ofALesson})
	b.nodes[post.ID] = added
	b.link(post, true)
	return append(touched, b.refreshAround(added)...)
}

// Remove takes a post off the board, and returns what Put does.
func (b *Board) Remove(id ID) []ID {
	removed := b.nodes[id]
	if removed == nil {
		return nil
	}
	b.list(removed, false)
	b.setStatus(removed, "")
	b.text.Remove(removed.doc)
	delete(b.nodes, id)
	b.link(removed.post, false)
	return b.refreshAround(removed)
}

func (b *Board) link(post *Post, present bool) {
	for _, older := range post.Supersedes {
		b.successors.set(older, post, present)
	}
	for _, taken := range post.taken() {
		b.takeovers.set(taken, post, present)
	}
	if post.IsEntry() {
		if line := b.entries[post.Type.Section()]; present {
			line.add(post)
		} else {
			line.remove(post)
		}
		return
	}
	b.replies.set(post.Thread, post, present)
	switch post.Type {
	case Answer, Resolve:
		b.verdicts.set(post.Thread, post, present)
	case Dispute, Withdraw:
		b.objections.set(post.Target(), post, present)
	}
}

// refreshAround derives again every status that the coming or going of one post can change.
func (b *Board) refreshAround(changed *node) []ID {
	post := changed.post
	b.noteOrphans(post.ID)
	b.noteOrphans(post.Entry())
	seeds := []*node{changed}
	for _, id := range slices.Concat([]ID{post.Thread, post.ReplyTo}, post.Supersedes, post.taken()) {
		if linked := b.nodes[id]; linked != nil {
			seeds = append(seeds, linked)
		}
	}
	for _, seed := range seeds {
		if b.nodes[seed.post.ID] == seed {
			b.list(seed, seed.post.IsEntry() && b.stands(seed.post))
		}
	}
	var touched []ID
	for _, seed := range seeds {
		touched = append(touched, seed.post.ID)
		if post.Type != Comment {
			touched = append(touched, b.dependents(seed)...)
		}
	}
	for _, id := range post.Resolves {
		if settled := b.Post(id); settled != nil {
			touched = append(touched, settled.Target())
		}
	}
	slices.Sort(touched)
	touched = slices.DeleteFunc(slices.Compact(touched), func(id ID) bool { return b.nodes[id] == nil })
	for _, id := range touched {
		b.setStatus(b.nodes[id], b.derive(b.nodes[id]))
	}
	return touched
}

func (b *Board) noteOrphans(thread ID) {
	if entry := b.Post(thread); len(b.replies[thread]) > 0 && (entry == nil || !entry.IsEntry()) {
		b.orphans[thread] = true
	} else {
		delete(b.orphans, thread)
	}
}

// dependents lists the posts whose status can depend on this one's standing.
func (b *Board) dependents(of *node) []ID {
	post := of.post
	ids := []ID{post.Thread, post.ReplyTo}
	if post.Type.Revisable() {
		ids = append(ids, IDs(b.titled[of.titleKey()])...)
	}
	for _, older := range post.Supersedes {
		ids = append(ids, IDs(b.successors[older])...)
	}
	if post.Type == Resolve {
		return append(ids, IDs(b.replies[post.Thread])...)
	}
	return append(ids, IDs(b.verdicts[post.Entry()])...)
}

func (b *Board) list(entry *node, standing bool) {
	if entry.listed == standing {
		return
	}
	entry.listed = standing
	b.titled.set(entry.titleKey(), entry.post, standing)
	if gist := b.text.GistKey(entry.post.Title); gist != 0 {
		b.alike.set(gist, entry.post, standing)
	}
}

func (b *Board) setStatus(n *node, status Status) {
	if n.post.IsEntry() {
		b.count(n, -1)
	}
	n.status = status
	if n.post.IsEntry() {
		b.count(n, +1)
	}
}

func (b *Board) count(entry *node, delta int) {
	if entry.status == "" {
		return
	}
	tally := Tally{entry.post.Type.Section(), entry.post.Channel, entry.status}
	if b.counts[tally] += delta; b.counts[tally] == 0 {
		delete(b.counts, tally)
	}
	if entry.status == Pending {
		if delta > 0 {
			b.addressees[entry] = b.Referral(entry.post).To
		}
		b.pending.set(b.addressees[entry], entry.post, delta > 0)
		if delta < 0 {
			delete(b.addressees, entry)
		}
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

// Replies returns a thread's replies, oldest first.
func (b *Board) Replies(entry ID) []*Post { return b.replies[entry] }

// Orphans returns the replies whose thread is no entry of this board, in no order.
func (b *Board) Orphans() []*Post {
	var orphans []*Post
	for thread := range b.orphans {
		orphans = append(orphans, b.replies[thread]...)
	}
	return orphans
}

// Takeovers returns the posts by which a task or a question changed hands, oldest first.
func (b *Board) Takeovers(id ID) []*Post { return b.takeovers[id] }
