package view

import (
	"cmp"
	"maps"
	"slices"

	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Count is how many standing entries a section or a channel has, and how many of them are open.
type Count struct {
	Name    string `json:"name"`
	Entries int    `json:"entries"`
	Open    int    `json:"open,omitempty"`
}

// Listing is a page of titles, with the counts of the whole board.
type Listing struct {
	Sections []Count `json:"sections"`
	Channels []Count `json:"channels,omitempty"`
	Page
}

// List returns the entries that match, without their bodies. most bounds them
// further than the budget does, unless it is zero.
func (v Viewer) List(filter sections.Filter, from string, most int, budget *Budget) (*Listing, error) {
	const perChannel = 20
	start, _, err := v.resume(from)
	if err != nil {
		return nil, err
	}
	filter = standingUnlessAsked(filter)
	listing := &Listing{Page: Page{Posts: []PostView{}, Total: v.room.Board.Count(filter)}}
	listing.Sections, listing.Channels = Counts(v.room.Board)
	for _, channel := range listing.Channels {
		budget.Spend(len(channel.Name)+perChannel, true)
	}
	for entry := range v.room.Board.Entries(filter, start) {
		if !v.addTitle(&listing.Page, entry, most, budget) {
			listing.Left = listing.Total - len(listing.Posts)
			if start != nil {
				listing.Left = v.countFrom(filter, entry)
			}
			break
		}
	}
	return listing, nil
}

// addTitle adds an entry's heading to a page. If that is full, it sets the page's cursor instead.
func (v Viewer) addTitle(page *Page, entry *sections.Post, most int, budget *Budget) (fitted bool) {
	const savedOnOneLine = 80
	view := v.Heading(entry)
	isFull := most > 0 && len(page.Posts) == most
	if isFull || !budget.Spend(Cost(&view)-savedOnOneLine, len(page.Posts) == 0) {
		page.Cursor = cursor{entry.ID, entry.ID, 0}.String()
		return false
	}
	page.Posts = append(page.Posts, view)
	return true
}

// Counts returns every section that has entries, and the busiest channels.
func Counts(board *sections.Board) (bySection, byChannel []Count) {
	const mostChannels = 40
	inSection, inChannel := map[string]Count{}, map[string]Count{}
	for tally, entries := range board.Counts() {
		if tally.Status.Stands() {
			addCount(inSection, string(tally.Section), tally.Status, entries)
			addCount(inChannel, tally.Channel, tally.Status, entries)
		}
	}
	bySection = []Count{}
	for _, section := range sections.All() {
		if count, found := inSection[string(section)]; found {
			bySection = append(bySection, count)
		}
	}
	delete(inChannel, "")
	byChannel = slices.SortedFunc(maps.Values(inChannel), func(a, b Count) int {
		return cmp.Or(b.Entries-a.Entries, cmp.Compare(a.Name, b.Name))
	})
	return bySection, words.First(byChannel, mostChannels)
}

func addCount(counts map[string]Count, name string, status sections.Status, entries int) {
	count := counts[name]
	count.Name = name
	count.Entries += entries
	if status.Open() {
		count.Open += entries
	}
	counts[name] = count
}

// Citing returns the posts that cite lines of a file, with those sources and no
// bodies: the ones named with their threads, or else all that stand.
func (v Viewer) Citing(ids []sections.ID) ([]PostView, error) {
	board := v.room.Board
	var posts []*sections.Post
	for _, id := range ids {
		if v.Post(id) == nil {
			return nil, reason.NoPost.Refuse(reason.Facts{ID: id})
		}
		posts = append(posts, withContext(board, v.Post(id))...)
	}
	if len(ids) == 0 {
		for entry := range board.Entries(sections.Filter{Statuses: sections.Standing()}, nil) {
			posts = append(posts, withContext(board, entry)...)
		}
	}
	views := []PostView{}
	for _, post := range posts {
		cited := slices.DeleteFunc(slices.Clone(post.Sources), func(source string) bool {
			_, cites := sections.ParseCitation(source)
			return !cites
		})
		if len(cited) > 0 {
			view := v.Heading(post)
			view.Sources = cited
			views = append(views, view)
		}
	}
	return views, nil
}

// EventView is an event with its post, if that is still there.
type EventView struct {
	state.Event
	Heading *PostView `json:"post,omitempty"`
}

// EventsAfter returns the events after a number that are still kept, oldest first.
func (v Viewer) EventsAfter(after int64) []EventView {
	views := []EventView{}
	for _, event := range v.room.Events() {
		if event.Seq <= after {
			continue
		}
		view := EventView{Event: event}
		if post := v.Post(event.Post); post != nil {
			view.Heading = new(v.Heading(post))
		}
		views = append(views, view)
	}
	return views
}
