package rooms

import (
	"cmp"
	"maps"
	"slices"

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
// further than the size of a page does, unless it is zero.
func (s *Session) List(filter sections.Filter, from string, most int) (*Listing, error) {
	l := s.live
	defer l.lock()()
	start, _, err := l.resume(from)
	if err != nil {
		return nil, err
	}
	filter = standingUnlessAsked(filter)
	listing := &Listing{Page: Page{Posts: []PostView{}, Total: l.board.Count(filter)}}
	listing.Sections, listing.Channels = l.counts()
	budget := pageBudget
	for _, channel := range listing.Channels {
		budget -= len(channel.Name) + 20
	}
	for entry := range l.board.Entries(filter, start) {
		view := l.heading(entry)
		if !spend(&budget, view.cost()-80, len(listing.Posts) == 0) || (most > 0 && len(listing.Posts) == most) {
			listing.Cursor = cursor{entry.ID, entry.ID, 0}.String()
			listing.Left = l.remaining(filter, entry, listing.Total, len(listing.Posts), start == nil)
			break
		}
		listing.Posts = append(listing.Posts, view)
	}
	return listing, nil
}

// counts returns every section that has entries, and the busiest channels.
func (l *live) counts() (bySection, byChannel []Count) {
	const mostChannels = 40
	inSection, inChannel := map[string]Count{}, map[string]Count{}
	for tally, entries := range l.board.Counts() {
		add := func(counts map[string]Count, name string) {
			count := counts[name]
			if count.Name, count.Entries = name, count.Entries+entries; tally.Status.Open() {
				count.Open += entries
			}
			counts[name] = count
		}
		if tally.Status.Stands() {
			add(inSection, string(tally.Section))
			add(inChannel, tally.Channel)
		}
	}
	bySection = []Count{}
	for _, section := range sections.All() {
		if count, found := inSection[string(section)]; found {
			bySection = append(bySection, count)
		}
	}
	delete(inChannel, "")
	return bySection, head(slices.SortedFunc(maps.Values(inChannel), func(a, b Count) int {
		return cmp.Or(b.Entries-a.Entries, cmp.Compare(a.Name, b.Name))
	}), mostChannels)
}

// Citing returns the posts that cite lines of a file, with those sources and no
// bodies: the ones named with their threads, or else all that stand.
func (s *Session) Citing(ids []sections.ID) ([]PostView, error) {
	l := s.live
	defer l.lock()()
	var posts []*sections.Post
	for _, id := range ids {
		if l.board.Post(id) == nil {
			return nil, errNoPost(id)
		}
		posts = append(posts, l.gist(l.board.Post(id))...)
	}
	if len(ids) == 0 {
		for entry := range l.board.Entries(sections.Filter{Statuses: sections.Standing()}, nil) {
			posts = append(posts, l.gist(entry)...)
		}
	}
	views := []PostView{}
	for _, post := range posts {
		cited := slices.DeleteFunc(slices.Clone(post.Sources), func(source string) bool {
			_, cites := sections.ParseCitation(source)
			return !cites
		})
		if len(cited) > 0 {
			view := l.heading(post)
			view.Sources = cited
			views = append(views, view)
		}
	}
	return views, nil
}
