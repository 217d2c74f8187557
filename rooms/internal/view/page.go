package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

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
	// Resolution is the resolve that settled a question. It is set on the first page of a thread, and may be cut short.
	Resolution *PostView `json:"resolution,omitempty"`
	// Standing is the text in place of the superseded post that was asked for. It is set and cut as Resolution is.
	Standing *PostView `json:"standing,omitempty"`
	// Instead is set if nothing matches: entries with nearly that title, and those of the archive.
	Instead []PostView `json:"instead,omitempty"`
}

// cursor is a place in a listing: an entry, a post of its thread, and a byte of that post's body.
type cursor struct {
	entry, post sections.ID
	offset      int
}

func (c cursor) String() string { return fmt.Sprintf("%s.%s.%d", c.entry, c.post, c.offset) }

// resume returns the entry at which a cursor stands, which is nil for no cursor.
func (v Viewer) resume(text string) (*sections.Post, cursor, error) {
	if text == "" {
		return nil, cursor{}, nil
	}
	parts := strings.Split(strings.TrimSpace(text), ".")
	if len(parts) != 3 {
		return nil, cursor{}, reason.BadCursor.Err()
	}
	offset, err := strconv.Atoi(parts[2])
	at := cursor{sections.ID(parts[0]), sections.ID(parts[1]), offset}
	entry := v.Post(at.entry)
	if err != nil || offset < 0 || entry == nil || !entry.IsEntry() {
		return nil, cursor{}, reason.BadCursor.Err()
	}
	return entry, at, nil
}

// standingUnlessAsked fills in the default of a filter, and folds its channel.
func standingUnlessAsked(filter sections.Filter) sections.Filter {
	filter.Channel = sections.Slug(filter.Channel)
	if len(filter.Statuses) == 0 {
		filter.Statuses = sections.Standing()
	}
	return filter
}

// Read returns the entries that match, each with its standing answers and open disputes.
// With after, it returns only those that were written or replied to after that post.
func (v Viewer) Read(filter sections.Filter, after sections.ID, from string, budget *Budget) (*Page, error) {
	start, at, err := v.resume(from)
	if err != nil {
		return nil, err
	}
	filter, err = v.After(after, filter)
	if err != nil {
		return nil, err
	}
	filter = standingUnlessAsked(filter)
	page := &Page{Posts: []PostView{}, Total: v.room.Board.Count(filter)}
	finished := 0
	for entry := range v.room.Board.Entries(filter, start) {
		if !v.fill(page, withContext(v.room.Board, entry), at, budget) {
			page.Left = page.Total - finished
			if start != nil {
				page.Left = v.countFrom(filter, entry)
			}
			break
		}
		finished++
	}
	return page, nil
}

// After narrows a filter to what was written or replied to after a post, if one is named.
func (v Viewer) After(id sections.ID, filter sections.Filter) (sections.Filter, error) {
	if id == "" {
		return filter, nil
	}
	post := v.Post(id)
	if post == nil {
		return filter, reason.NoPost.Refuse(reason.Facts{ID: id})
	}
	filter.Since = post.Created.Add(time.Microsecond)
	return filter, nil
}

func (v Viewer) countFrom(filter sections.Filter, from *sections.Post) int {
	count := 0
	for range v.room.Board.Entries(filter, from) {
		count++
	}
	return count
}

// fill adds the posts of one thread to a page, and reports whether all of them fitted.
func (v Viewer) fill(page *Page, posts []*sections.Post, at cursor, budget *Budget) bool {
	start := max(0, slices.IndexFunc(posts, func(post *sections.Post) bool { return post.ID == at.post }))
	for i, post := range posts[start:] {
		offset := 0
		if post.ID == at.post {
			offset = at.offset
		}
		page.Left = len(posts) - start - i
		view, fits := v.Show(post, offset, budget, len(page.Posts) == 0)
		if !fits {
			page.Cursor = cursor{posts[0].ID, post.ID, 0}.String()
			return false
		}
		page.Posts = append(page.Posts, view)
		page.Cursor = view.Rest
		if page.Cursor != "" {
			return false
		}
	}
	page.Left = 0
	return true
}

// Nearest returns the first few standing entries that a filter picks, and then those that nearly have its title.
func (v Viewer) Nearest(filter sections.Filter, most int) []PostView {
	entries := Newest(v.room.Board, standingUnlessAsked(filter), most)
	for _, section := range sections.All() {
		if filter.Section == "" || filter.Section == section {
			entries = append(entries, v.room.Board.NearlyTitled(section.Type(), filter.Title)...)
		}
	}
	return v.Headings(entries, most)
}

// ReadThread returns a page of the thread that holds a post. The first page
// also names the entry's revisions. A reply that is shown whole is news no longer.
func (v Viewer) ReadThread(id sections.ID, from string, revisions []PostView, budget *Budget, now time.Time) (*Page, error) {
	entry, asked, err := v.room.Thread(id)
	if err != nil {
		return nil, err
	}
	start, at, err := v.resume(from)
	if err != nil {
		return nil, err
	}
	if start != nil && start != entry {
		return nil, reason.BadCursor.Err()
	}
	page := &Page{Posts: []PostView{}, Total: 1}
	if len(revisions) > 1 && start == nil {
		const perRevision = 60
		for _, revision := range revisions {
			page.Revisions = append(page.Revisions, withoutText(revision))
			budget.Spend(perRevision+len(revision.Author), true)
		}
	}
	if _, replaced := v.overlay.successorOf(entry); replaced {
		budget.Spend(MaxDiffBytes, true) // for AddDiffs
	}
	if start == nil {
		v.addAsides(page, entry, asked, budget)
	}
	v.fill(page, append([]*sections.Post{entry}, v.room.Board.Replies(entry.ID)...), at, budget)
	for _, shown := range page.Posts {
		if shown.Rest == "" && !shown.IsEntry() {
			v.room.MarkShown(v.reader, shown.ID, now)
		}
	}
	page.Readers = v.room.Readers(entry.ID)
	return page, nil
}

// resolutionOf returns the resolve that a reader of a question must see before its answers, or nil.
func (v Viewer) resolutionOf(entry *sections.Post) *sections.Post {
	if entry.Type != sections.Question || !v.room.Board.Status(entry.ID).Stands() {
		return nil
	}
	return v.room.Board.Resolution(entry.ID)
}

// addAsides sets the Resolution and the Standing of a thread's first page.
func (v Viewer) addAsides(page *Page, entry, asked *sections.Post, budget *Budget) {
	if resolution := v.resolutionOf(entry); resolution != nil {
		page.Resolution = aside(v.Heading(resolution), resolution, budget.Size/10, budget)
	}
	standing, found := v.standingInPlaceOf(entry)
	if !found {
		standing, found = v.standingInPlaceOf(asked)
	}
	if found {
		page.Standing = aside(standing.heading, standing.post, budget.Size/5, budget)
		v.room.MarkRead(v.reader, standing.post)
	}
}

// aside returns a post to show beside those of a page, in about so many bytes of the page's budget.
func aside(heading PostView, post *sections.Post, bytes int, budget *Budget) *PostView {
	share := NewBudget(bytes)
	view, _ := excerpt(heading, post, 0, share, true)
	budget.Spend(share.Size-share.Left, true)
	return &view
}

// Thread is a whole thread, or a part of one if it has Paging.
type Thread struct {
	Entry   PostView   `json:"entry"`
	Replies []PostView `json:"replies,omitempty"`
	// Resolution is the reply that settled a question.
	Resolution *PostView `json:"resolution,omitempty"`
	// Standing is the text in place of a superseded entry.
	Standing *PostView `json:"standing,omitempty"`
	// Revisions is the entry's chain, oldest first, and Rivals contest it. Both have their bodies.
	Revisions []PostView `json:"revisions,omitempty"`
	Rivals    []PostView `json:"rivals,omitempty"`
	Readers   []string   `json:"readers,omitempty"`
	// Path is that of the entry's file, within its room.
	Path   string  `json:"path"`
	Paging *Paging `json:"paging,omitempty"`
	// Context comes with Paging.
	Context *Context `json:"context,omitempty"`
}

// Thread returns the whole thread that holds a post, with the revisions that it is given.
func (v Viewer) Thread(id sections.ID, revisions []PostView) (*Thread, error) {
	entry, _, err := v.room.Thread(id)
	if err != nil {
		return nil, err
	}
	thread := v.openThread(entry)
	thread.Replies = v.wholes(v.room.Board.Replies(entry.ID))
	thread.Revisions = revisions
	thread.Rivals = v.wholes(v.standingRivals(thread.Entry, entry))
	return thread, nil
}

// openThread returns a thread without its lists. The reader has then read its entry.
func (v Viewer) openThread(entry *sections.Post) *Thread {
	v.room.MarkRead(v.reader, entry)
	thread := &Thread{Entry: v.Whole(entry), Readers: v.room.Readers(entry.ID), Path: v.room.Catalog.File(entry.ID).Path}
	if resolution := v.resolutionOf(entry); resolution != nil {
		thread.Resolution = new(v.Whole(resolution))
	}
	if standing, found := v.standingInPlaceOf(entry); found {
		thread.Standing = &standing.heading
		thread.Standing.Post = *standing.post
	}
	return thread
}

// standingRivals returns none for an entry that is shown as superseded, which its own board may not know.
func (v Viewer) standingRivals(shown PostView, entry *sections.Post) []*sections.Post {
	if !shown.Status.Stands() {
		return nil
	}
	return v.room.Board.Rivals(entry)
}

// ShowAnswers returns a question's outcome, and takes it out of the reader's news.
func (v Viewer) ShowAnswers(question sections.ID, budget *Budget, now time.Time) []PostView {
	var views []PostView
	for _, answer := range Outcome(v.room.Board, question) {
		view, fits := v.Show(answer, 0, budget, len(views) == 0)
		if !fits {
			break
		}
		views = append(views, view)
		v.room.MarkShown(v.reader, answer.ID, now)
	}
	return views
}
