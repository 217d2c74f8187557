package rooms

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Citations are a session's calls about the code that posts cite. What they read is the room and its archive.
type Citations struct{ session *Session }

// Citations returns the session's calls about cited code.
func (s *Session) Citations() Citations { return Citations{s} }

// Cited is the posts that name places in a repository: the room's, and then its archive's, each oldest first.
type Cited struct {
	// Searched names the room, and its archive if that was looked at too.
	Searched []string
	Posts    []CitingPost
	// Unreadable names the first few files that cannot be read as posts, and so may cite anything.
	Unreadable []UnreadableFile
}

// UnreadableFile is a file of a room that its board does not show.
type UnreadableFile struct {
	Room  string `json:"room"`
	Path  string `json:"path"`
	Cause string `json:"cause"`
}

func unreadableFiles(room view.Viewer) []UnreadableFile {
	const most = 5
	var files []UnreadableFile
	for _, problem := range words.First(room.Problems(), most) {
		files = append(files, UnreadableFile{Room: room.Name(), Path: problem.Path, Cause: words.Clip(problem.Cause, 300)})
	}
	return files
}

// Posts returns the posts that a query picks. Its path is taken as it is, and not read as a citation.
func (c Citations) Posts(query CitedQuery) (cited *Cited, err error) {
	if query.Path != "" {
		if query.Path, err = claims.Clean(query.Path); err != nil {
			return nil, err
		}
	}
	query.Probes = words.First(query.Probes, sections.MostProbes)
	if len(query.IDs) > 0 {
		return c.named(query)
	}
	both := c.session.boards()
	cited = &Cited{Searched: []string{both.own.folder.name}}
	var archived []CitingPost
	both.viewArchive(func(archive view.Viewer, _ time.Time) {
		cited.Searched = append(cited.Searched, archive.Name())
		archived = archive.ShowCiters(archive.StandingCiters(query.Path, query.Probes...), query.Bodies)
		cited.Unreadable = unreadableFiles(archive)
	})
	both.viewRoom(func(room view.Viewer, _ time.Time) {
		archived = slices.DeleteFunc(archived, func(post CitingPost) bool { return room.Post(post.ID) != nil })
		cited.Posts = append(room.ShowCiters(room.StandingCiters(query.Path, query.Probes...), query.Bodies), archived...)
		cited.Unreadable = append(cited.Unreadable, unreadableFiles(room)...)
	})
	return cited, nil
}

// named is Posts for a query with ids. The archive is looked at only for those that the room lacks.
func (c Citations) named(query CitedQuery) (*Cited, error) {
	both := c.session.boards()
	cited := &Cited{Searched: []string{both.own.folder.name}}
	var own []*sections.Post
	var archived []CitingPost
	both.viewRoom(func(room view.Viewer, _ time.Time) { own, query.IDs = room.NamedCiters(query) })
	if len(query.IDs) > 0 {
		both.viewArchive(func(archive view.Viewer, _ time.Time) {
			var posts []*sections.Post
			posts, query.IDs = archive.NamedCiters(query)
			archived = archive.ShowCiters(posts, query.Bodies)
			cited.Searched = append(cited.Searched, archive.Name())
		})
	}
	if len(query.IDs) > 0 && !query.SkipUnknown {
		return nil, reason.NoPost.Refuse(reason.Facts{ID: query.IDs[0]})
	}
	both.viewRoom(func(room view.Viewer, _ time.Time) {
		cited.Posts = append(room.ShowCiters(own, query.Bodies), archived...)
	})
	return cited, nil
}

// Read is Session.Read for the entries that cite a place, which is typed as a source is. Its lines do not count.
func (c Citations) Read(place string, filter sections.Filter, after sections.ID, from string) (page *Page, err error) {
	c.session.boards().viewRoom(func(room view.Viewer, _ time.Time) { filter, err = room.After(after, filter) })
	if err != nil {
		return nil, err
	}
	return c.page(place, filter, from, view.Pager{})
}

// List is Read without the bodies. most bounds the entries further than the size of a page does, unless it is zero.
func (c Citations) List(place string, filter sections.Filter, from string, most int) (*Listing, error) {
	page, err := c.page(place, filter, from, view.Pager{Titles: true, Most: most})
	if err != nil {
		return nil, err
	}
	listing := &Listing{Page: *page}
	c.session.loaded.read(func(room *state.Room, _ time.Time) { listing.Sections, listing.Channels = view.Counts(room.Board) })
	return listing, nil
}

func (c Citations) page(place string, filter sections.Filter, from string, pager view.Pager) (*Page, error) {
	path, err := pathOf(place)
	if err != nil {
		return nil, err
	}
	both := c.session.boards()
	var own, archived []*sections.Post
	both.viewArchive(func(archive view.Viewer, _ time.Time) { archived = archive.EntriesCiting(path, filter) })
	archived = both.notInRoom(archived)
	pager.Budget = c.session.newBudget()
	pager.Posts = []PostView{}
	both.viewRoom(func(room view.Viewer, _ time.Time) {
		own = room.EntriesCiting(path, filter)
		pager.Total = len(own) + len(archived)
		if own, err = pager.Resume(room, own, from); err == nil {
			pager.Add(room, own)
		}
	})
	both.viewArchive(func(archive view.Viewer, _ time.Time) {
		if err != nil { // the cursor is not the room's
			archived, err = pager.Resume(archive, archived, from)
		}
		if err == nil {
			pager.Add(archive, archived)
		}
	})
	if err != nil {
		return nil, err
	}
	return &pager.Page, nil
}

// pathOf returns the path, from the repository's root, of a place that is typed as a source is.
func pathOf(place string) (string, error) {
	name := strings.Trim(place, " \t`\"'")
	cited := sections.Citations(place)
	// Of a name with spaces and no lines, the parser may take only one word for a path.
	if len(cited) > 0 && (!cited[0].Whole || !strings.Contains(name, " ")) {
		name = cited[0].Paths()[0]
	}
	return claims.Clean(name)
}

// Repin gives a post fresh pins. That confirms nothing, and nobody is told.
func (c Citations) Repin(id sections.ID, pins *sections.Pins) (*Written, error) {
	draft, err := posting.DraftRepin(c.session.limits, c.session.caller, pins)
	if err := cmp.Or(err, c.mayReplyTo(id)); err != nil {
		return nil, err
	}
	var unchanged *Written
	c.session.loaded.read(func(room *state.Room, _ time.Time) { unchanged = posting.PinnedAlready(room, id, draft.Pins) })
	if unchanged != nil {
		return unchanged, nil
	}
	return c.session.write(func(room *state.Room, _ time.Time) (*sections.Post, error) {
		return posting.DecideRepin(room, id, *draft)
	})
}

// Drift disputes a post because code that it cites has changed, once for each key.
func (c Citations) Drift(id sections.ID, key, text string) (*Written, error) {
	draft, err := posting.DraftDrift(c.session.limits, c.session.caller, key, text)
	if err := cmp.Or(err, c.mayReplyTo(id)); err != nil {
		return nil, err
	}
	return c.session.write(func(room *state.Room, _ time.Time) (*sections.Post, error) {
		return posting.DecideDrift(room, id, *draft)
	})
}

func (c Citations) mayReplyTo(id sections.ID) error {
	return c.session.check(access.Reply, c.session.boards().targetOf(id))
}
