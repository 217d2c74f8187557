package view

import (
	"slices"

	"whiteboard/rooms/internal/format"
	"whiteboard/sections"
)

// CitingPost is a post that names a place in a repository. It has its sources, and its body if that was asked for.
type CitingPost struct {
	PostView
	// AllPins holds its own pins and those of its standing confirmations and repins, newest first.
	AllPins []sections.Pins `json:"all_pins,omitempty"`
}

// CitedQuery picks posts that name places in a repository.
type CitedQuery struct {
	// IDs picks these posts whatever their statuses, with their standing answers. Without any, it picks all that stand.
	IDs []sections.ID
	// Path keeps those that cite it, a folder above it or something beneath it. Empty keeps all.
	Path string
	// Probes are checksums of the lines of Path. They add the posts whose pinned lines may have moved there.
	Probes []string
	// SkipUnknown passes over the IDs that name no post.
	SkipUnknown bool
	// Bodies adds their texts, and makes the caller their reader.
	Bodies bool
}

// StandingCiters returns the standing entries and answers, and the open disputes of those, that cite a path.
func (v Viewer) StandingCiters(path string, probes ...string) []*sections.Post {
	return slices.DeleteFunc(v.room.Board.Citers().Of(path, probes...), func(post *sections.Post) bool { return !v.counts(post) })
}

// counts reports whether a post stands in a thread that stands. A dispute must also be open, and about a post that stands.
func (v Viewer) counts(post *sections.Post) bool {
	entry := v.Post(post.Entry())
	if entry == nil || !v.statusOf(entry).Stands() || !v.statusOf(post).Stands() {
		return false
	}
	if post.Type != sections.Dispute {
		return true
	}
	target := v.Post(post.Target())
	return target != nil && v.statusOf(target).Stands() && slices.Contains(v.room.Board.Disputes(target), post)
}

// NamedCiters returns those of a query's posts that this board holds and that cite something, and the ids that it lacks.
func (v Viewer) NamedCiters(query CitedQuery) (posts []*sections.Post, missing []sections.ID) {
	for _, id := range query.IDs {
		post := v.Post(id)
		if post == nil {
			missing = append(missing, id)
			continue
		}
		posts = append(posts, post)
		posts = append(posts, v.room.Board.Answers(id)...)
	}
	cites := func(post *sections.Post) bool { return post.CanCite() && len(sections.Citations(post.Sources...)) > 0 }
	if query.Path != "" {
		underPath := v.room.Board.Citers().Of(query.Path)
		cites = func(post *sections.Post) bool { return slices.Contains(underPath, post) }
	}
	posts = slices.DeleteFunc(posts, func(post *sections.Post) bool { return !cites(post) })
	slices.SortFunc(posts, sections.Compare)
	return slices.Compact(posts), missing
}

// ShowCiters returns posts with their sources and pins. With bodies, the viewer's member becomes their reader.
func (v Viewer) ShowCiters(posts []*sections.Post, bodies bool) []CitingPost {
	shown := make([]CitingPost, 0, len(posts))
	for _, post := range posts {
		citer := CitingPost{PostView: v.Heading(post), AllPins: v.room.Board.Upkeep().AllPins(post)}
		citer.Sources = post.Sources
		if bodies {
			citer.Body = post.Body
			citer.Record = post.Record
			v.room.MarkRead(v.reader, post)
		}
		shown = append(shown, citer)
	}
	return shown
}

// EntriesCiting returns the entries that pass a filter and cite a path, as a board lists them. By default they are those that stand.
func (v Viewer) EntriesCiting(path string, filter sections.Filter) []*sections.Post {
	filter = standingUnlessAsked(filter)
	anyStatus := filter // the board does not know what the overlay has superseded
	anyStatus.Statuses = nil
	return slices.DeleteFunc(v.room.Board.Citers().Entries(path, anyStatus), func(entry *sections.Post) bool {
		return !filter.Admits(entry, v.statusOf(entry))
	})
}

// Problems lists the room's files that its board does not show.
func (v Viewer) Problems() []format.Problem { return v.room.Catalog.Problems() }
