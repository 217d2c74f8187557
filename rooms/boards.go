package rooms

import (
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// mostDiffs is how many diffs one result gives of the archive's entries that the room has superseded.
const mostDiffs = 3

// boards are the two boards that a caller can read: its room's, and that of the room's
// archive. No lock of one is held while the other is read.
type boards struct {
	store *Store
	own   *loaded
	// link is nil if the room has no archive.
	link   *access.Link
	reader string
}

func (s *Session) boards() boards {
	both := boards{store: s.store, own: s.loaded, reader: s.caller.Alias}
	if !s.handle.isArchive() {
		both.link = s.handle.roster.Load().Archive
	}
	return both
}

// inArchive calls visit with the room's archive, if it has one that it may read. No room's lock may be held.
func (b boards) inArchive(visit func(archive *loaded)) {
	if b.link == nil {
		return
	}
	target, err := b.store.followLink(b.link)
	if err != nil {
		return
	}
	if archive, err := target.use(); err == nil {
		defer target.release()
		visit(archive)
	}
}

// viewArchive is inArchive for a look at the archive's posts, as this room will leave them.
func (b boards) viewArchive(look func(archive view.Viewer, now time.Time)) {
	b.inArchive(func(archive *loaded) {
		var overlay view.Overlay
		b.own.read(func(room *state.Room, _ time.Time) { overlay = view.OverlayOf(room) })
		archive.read(func(room *state.Room, now time.Time) { look(view.OfArchive(room, overlay), now) })
	})
}

// viewRoom is viewArchive for the room's own posts. What it shows in full, the caller has read.
func (b boards) viewRoom(look func(room view.Viewer, now time.Time)) {
	b.own.update(func(room *state.Room, now time.Time) { look(view.For(room, b.reader), now) })
}

// nearestInArchive returns the first few of the archive's entries that a filter picks, or that nearly have its title.
func (b boards) nearestInArchive(filter sections.Filter) (views []PostView) {
	const most = 10
	b.viewArchive(func(archive view.Viewer, _ time.Time) { views = archive.Nearest(filter, most) })
	view.AddDiffs(views, mostDiffs)
	return views
}

// viewThread looks at the board that holds a post, the room's or else its archive's. It
// gives look the last few revisions of the post's entry, which may lie on both boards.
func (b boards) viewThread(id sections.ID, mostRevisions int, look func(board view.Viewer, revisions []PostView, now time.Time) error) error {
	home, other := b.viewRoom, b.viewArchive
	if !b.own.has(id) {
		home, other = other, home
	}
	var chain view.Chain
	home(func(board view.Viewer, _ time.Time) { chain = board.Chain(id, mostRevisions) })
	revisions := chain.Revisions
	if len(chain.Beyond) > 0 {
		other(func(board view.Viewer, _ time.Time) { revisions = board.Continue(chain, mostRevisions) })
	}
	var err error = reason.NoPost.Refuse(reason.Facts{ID: id})
	home(func(board view.Viewer, now time.Time) { err = look(board, revisions, now) })
	return err
}

func (b boards) find(query view.Query) *Found {
	if query.Empty() {
		return &Found{Searched: []string{}, Hits: []Hit{}, Empty: true}
	}
	searched := []string{b.own.folder.name}
	var hits []Hit
	b.viewArchive(func(archive view.Viewer, _ time.Time) {
		searched = append(searched, archive.Name())
		hits = archive.Hits(query)
	})
	b.viewRoom(func(room view.Viewer, _ time.Time) { hits = append(room.Hits(query), room.WithoutCopies(hits)...) })
	return &Found{Searched: searched, Hits: query.Best(hits)}
}

// titlesOf returns the titles of those of some posts that are on either board.
func (b boards) titlesOf(ids []sections.ID) map[sections.ID]string {
	titles := map[sections.ID]string{}
	if len(ids) > 0 {
		b.viewArchive(func(archive view.Viewer, _ time.Time) { archive.AddTitles(titles, ids) })
		b.viewRoom(func(room view.Viewer, _ time.Time) { room.AddTitles(titles, ids) })
	}
	return titles
}

// notInRoom drops those of the archive's posts that the room has too, as after a close that failed halfway.
func (b boards) notInRoom(archived []*sections.Post) []*sections.Post {
	b.own.read(func(room *state.Room, _ time.Time) {
		archived = slices.DeleteFunc(archived, func(post *sections.Post) bool { return room.Board.Post(post.ID) != nil })
	})
	return archived
}

// staysInRoom reports whether a draft is of a type that no archive holds, and supersedes only the room's own posts.
func (b boards) staysInRoom(draft *sections.Post) bool {
	isElsewhere := func(id sections.ID) bool { return !b.own.has(id) }
	return !draft.Type.Asserts() && !slices.ContainsFunc(draft.Supersedes, isElsewhere)
}

// targetOf returns a post as a target, with the archive's name if only that holds it.
func (b boards) targetOf(id sections.ID) access.Target {
	target := access.Target{ID: id}
	if !b.own.has(id) {
		b.inArchive(func(archive *loaded) {
			if archive.has(id) {
				target.Archive = archive.folder.name
			}
		})
	}
	return target
}
