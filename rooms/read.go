package rooms

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"whiteboard/sections"
)

// cursor is a place in a listing: an entry, a post of its thread, and a byte of that post's body.
type cursor struct {
	entry, post sections.ID
	offset      int
}

func (c cursor) String() string { return fmt.Sprintf("%s.%s.%d", c.entry, c.post, c.offset) }

var errCursor = Errorf(CodeInvalid, "That cursor does not fit this call, or its post is gone. Call again without cursor.")

// resume returns the entry at which a cursor stands, which is nil for no cursor.
func (l *live) resume(text string) (*sections.Post, cursor, error) {
	if text == "" {
		return nil, cursor{}, nil
	}
	parts := strings.Split(strings.TrimSpace(text), ".")
	if len(parts) != 3 {
		return nil, cursor{}, errCursor
	}
	offset, err := strconv.Atoi(parts[2])
	at := cursor{sections.ID(parts[0]), sections.ID(parts[1]), offset}
	entry := l.board.Post(at.entry)
	if err != nil || offset < 0 || entry == nil || !entry.IsEntry() {
		return nil, cursor{}, errCursor
	}
	return entry, at, nil
}

// Page is a part of what was asked for.
type Page struct {
	Posts []PostView `json:"posts"`
	// Total counts the entries that match; Left, what is not finished on this page.
	Total int `json:"total"`
	Left  int `json:"left,omitempty"`
	// Cursor is where the next page starts, if there is one.
	Cursor string `json:"cursor,omitempty"`
	// Revisions is the chain that a thread's entry belongs to, oldest first, and Readers are its readers.
	Revisions []PostView `json:"revisions,omitempty"`
	Readers   []string   `json:"readers,omitempty"`
	// Instead is set if nothing matches: entries with nearly that title, and those of the archive.
	Instead []PostView `json:"instead,omitempty"`
}

// standingUnlessAsked fills in the default of a filter, and folds its channel.
func standingUnlessAsked(filter sections.Filter) sections.Filter {
	if filter.Channel = sections.Slug(filter.Channel); len(filter.Statuses) == 0 {
		filter.Statuses = sections.Standing()
	}
	return filter
}

// Read returns the entries that match, each with its standing answers and open disputes.
// With after, it returns only those that were written or replied to after that post.
func (s *Session) Read(filter sections.Filter, after sections.ID, from string) (*Page, error) {
	page, err := s.readPage(filter, after, from)
	if err == nil && len(page.Posts) == 0 && after == "" && filter.Since.IsZero() && len(filter.Statuses) == 0 {
		const most = 5
		archived := s.archived(filter)
		defer s.live.lock()()
		page.Instead = append(s.live.headings(s.live.nearest(filter, most), most), archived...)
	}
	return page, err
}

// nearest returns some standing entries that a filter picks, and those that nearly have its title.
func (l *live) nearest(filter sections.Filter, most int) (entries []*sections.Post) {
	for entry := range l.board.Entries(standingUnlessAsked(filter), nil) {
		if entries = append(entries, entry); len(entries) == most {
			break
		}
	}
	for _, section := range sections.All() {
		if filter.Section == "" || filter.Section == section {
			entries = append(entries, l.board.NearlyTitled(section.Type(), filter.Title)...)
		}
	}
	return entries
}

func (s *Session) readPage(filter sections.Filter, after sections.ID, from string) (*Page, error) {
	l := s.live
	defer l.lock()()
	start, at, err := l.resume(from)
	if err != nil {
		return nil, err
	}
	if post := l.board.Post(after); post != nil {
		filter.Since = post.Created.Add(time.Microsecond)
	} else if after != "" {
		return nil, errNoPost(after)
	}
	filter = standingUnlessAsked(filter)
	page := &Page{Posts: []PostView{}, Total: l.board.Count(filter)}
	budget, finished := pageBudget, 0
	for entry := range l.board.Entries(filter, start) {
		if !page.fill(l.gist(entry), at, &budget, s.show) {
			page.Left = l.remaining(filter, entry, page.Total, finished, start == nil)
			break
		}
		finished++
	}
	return page, nil
}

// remaining counts the entries from next on. A first page needs no walk for that.
func (l *live) remaining(filter sections.Filter, next *sections.Post, total, finished int, firstPage bool) int {
	if firstPage {
		return total - finished
	}
	left := 0
	for range l.board.Entries(filter, next) {
		left++
	}
	return left
}

// gist returns what a reader of an entry must see with it.
func (l *live) gist(entry *sections.Post) []*sections.Post {
	posts := append([]*sections.Post{entry}, l.outcome(entry.ID)...)
	for _, post := range slices.Clone(posts) {
		posts = append(posts, l.board.Disputes(post)...)
	}
	return posts
}

// outcome returns a thread's standing answers, after the resolve that chose between them.
func (l *live) outcome(entry sections.ID) []*sections.Post {
	if resolution := l.board.Resolution(entry); resolution != nil {
		return append([]*sections.Post{resolution}, l.board.Answers(entry)...)
	}
	return l.board.Answers(entry)
}

type shower func(post *sections.Post, offset int, budget *int, must bool) (PostView, bool)

// fill adds the posts of one thread, and reports whether all of them fitted.
func (p *Page) fill(posts []*sections.Post, at cursor, budget *int, show shower) bool {
	start := max(0, slices.IndexFunc(posts, func(post *sections.Post) bool { return post.ID == at.post }))
	for i, post := range posts[start:] {
		offset := 0
		if post.ID == at.post {
			offset = at.offset
		}
		view, fits := show(post, offset, budget, len(p.Posts) == 0)
		if p.Left = len(posts) - start - i; !fits {
			p.Cursor = cursor{posts[0].ID, post.ID, 0}.String()
			return false
		}
		if p.Posts, p.Cursor = append(p.Posts, view), view.Rest; p.Cursor != "" {
			return false
		}
	}
	p.Left = 0
	return true
}

// ReadThread returns the thread that holds a post, from the room or else from its archive.
func (s *Session) ReadThread(id sections.ID, from string) (page *Page, err error) {
	if s.live.has(id) {
		return s.live.readThread(id, from, func(post *sections.Post, offset int, budget *int, must bool) (PostView, bool) {
			view, fits := s.show(post, offset, budget, must)
			if fits && view.Rest == "" && !post.IsEntry() {
				s.tickOff(post.ID)
			}
			return view, fits
		})
	}
	err = errNoPost(id)
	s.inArchive(func(archive *live) {
		page, err = archive.readThread(id, from, func(post *sections.Post, offset int, budget *int, must bool) (PostView, bool) {
			view, fits := archive.excerpt(post, offset, budget, must)
			view.Archive = archive.name
			return view, fits
		})
	})
	if page != nil && len(page.Posts) > 0 {
		s.live.markReplaced(&page.Posts[0])
	}
	return page, err
}

func (l *live) has(id sections.ID) bool {
	defer l.lock()()
	return l.board.Post(id) != nil
}

func (l *live) readThread(id sections.ID, from string, show shower) (*Page, error) {
	const mostRevisions = 20
	defer l.lock()()
	entry, _, err := l.thread(id)
	start, at, cursorErr := l.resume(from)
	if err = cmp.Or(err, cursorErr); err != nil {
		return nil, err
	}
	if start != nil && start != entry {
		return nil, errCursor
	}
	page := &Page{Posts: []PostView{}, Total: 1}
	budget := pageBudget
	if revisions := l.board.Revisions(entry); len(revisions) > 1 && start == nil {
		page.Revisions = l.headings(revisions[max(0, len(revisions)-mostRevisions):], mostRevisions)
		for _, revision := range page.Revisions {
			budget -= 60 + len(revision.Author)
		}
	}
	page.fill(append([]*sections.Post{entry}, l.board.Replies(entry.ID)...), at, &budget, show)
	page.Readers = l.marks.Readers(entry.ID)
	return page, nil
}

// Thread is a whole thread, for a reader that needs no pages.
type Thread struct {
	Entry   PostView   `json:"entry"`
	Replies []PostView `json:"replies,omitempty"`
	// Revisions is the entry's chain, oldest first, and Rivals contest it. Both have their bodies.
	Revisions []PostView `json:"revisions,omitempty"`
	Rivals    []PostView `json:"rivals,omitempty"`
	Readers   []string   `json:"readers,omitempty"`
	// Path is that of the entry's file, within its room.
	Path string `json:"path"`
}

// Thread returns the whole thread that holds a post, from the room or else from its archive.
func (s *Session) Thread(id sections.ID) (thread *Thread, err error) {
	if s.live.has(id) {
		return s.live.wholeThread(id, s.alias, "")
	}
	err = errNoPost(id)
	s.inArchive(func(archive *live) { thread, err = archive.wholeThread(id, "", archive.name) })
	return thread, err
}

func (l *live) wholeThread(id sections.ID, reader, archive string) (*Thread, error) {
	defer l.lock()()
	entry, _, err := l.thread(id)
	if err != nil {
		return nil, err
	}
	views := func(posts []*sections.Post) []PostView {
		var all []PostView
		for _, post := range posts {
			view := l.whole(post)
			view.Archive = archive
			all = append(all, view)
		}
		return all
	}
	l.markRead(reader, entry)
	return &Thread{
		Entry: views([]*sections.Post{entry})[0], Replies: views(l.board.Replies(entry.ID)),
		Revisions: views(l.board.Revisions(entry)), Rivals: views(l.board.Rivals(entry)),
		Readers: l.marks.Readers(entry.ID), Path: l.catalog.File(entry.ID).Path,
	}, nil
}

// File returns a post's file as it is on disk.
func (s *Session) File(id sections.ID) (data []byte, err error) {
	if s.live.has(id) {
		return s.live.readFile(id)
	}
	err = errNoPost(id)
	s.inArchive(func(archive *live) { data, err = archive.readFile(id) })
	return data, err
}

func (l *live) readFile(id sections.ID) ([]byte, error) {
	l.mu.Lock()
	file := l.catalog.File(id)
	l.mu.Unlock()
	if file == nil {
		return nil, errNoPost(id)
	}
	data, err := l.store.folder.Read(l.path(file.Path))
	if err != nil {
		return nil, Errorf(CodeStorage, "The file of %s %s.", id, predicate(err))
	}
	return data, nil
}
