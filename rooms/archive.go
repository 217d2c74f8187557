package rooms

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// ArchiveLink names an archive for a room to close into. The token alone is enough.
type ArchiveLink struct{ Name, Token string }

// link checks what a caller gave. It returns nil if that is nothing.
func (s *Store) link(given ArchiveLink) (*access.Link, error) {
	if given == (ArchiveLink{}) {
		return nil, nil
	}
	name, err := s.limits.optionalName("archive", given.Name)
	if err != nil {
		return nil, err
	}
	if given.Token == "" {
		return nil, Errorf(CodeInvalid, "To link the archive %s, add archive_token: its room token, or your member token there.", name)
	}
	link := &access.Link{Name: name, Token: access.HashOf(strings.TrimSpace(given.Token))}
	entry := s.token(link.Token)
	if entry == nil || (name != "" && name != entry.room.name) {
		return nil, reason.ArchiveTokenWrong.Err()
	}
	link.Name = entry.room.name
	if _, err := s.follow(link); err != nil {
		return nil, err
	}
	return link, nil
}

// follow returns a link's archive, as long as its token is good.
func (s *Store) follow(link *access.Link) (*room, error) {
	archive := s.named(link.Name)
	if archive == nil || archive.ended.Load() != nil {
		return nil, reason.ArchiveGone.Refuse(reason.Facts{OtherRoom: link.Name})
	}
	if archive.fault() != nil && archive.meta.Load().Mode != Volatile {
		archive.recheck()
	}
	if fault := archive.fault(); fault != nil {
		return nil, fault
	}
	if _, valid := archive.roster.Load().Holder(link.Token); !valid {
		return nil, reason.ArchiveTokenReplaced.Refuse(reason.Facts{OtherRoom: link.Name})
	}
	if !archive.isArchive() {
		return nil, reason.NotAnArchive.Refuse(reason.Facts{OtherRoom: link.Name})
	}
	return archive, nil
}

// inArchive calls visit with the room's archive, if it has one that it may read.
// The caller must hold no room's lock.
func (s *Session) inArchive(visit func(archive *live)) {
	link := s.live.roster.Load().Archive
	if link == nil || s.live.isArchive() {
		return
	}
	archive, err := s.live.store.follow(link)
	if err != nil {
		return
	}
	if l, err := archive.use(); err == nil {
		defer archive.release()
		visit(l)
	}
}

// archiveFacts is what a room's archive holds that bears on a write.
type archiveFacts struct {
	titled []PostView
	named  map[sections.ID]archivedPost
}

type archivedPost struct{ post, latest PostView }

func (s *Session) consultArchive(draft *sections.Post) (facts archiveFacts) {
	s.inArchive(func(archive *live) {
		defer archive.lock()()
		view := func(post *sections.Post) PostView {
			heading := archive.heading(post)
			heading.Archive = archive.name
			return heading
		}
		for _, post := range head(archive.board.Titled(draft.Type, draft.Title), 3) {
			if draft.Type.Asserts() {
				facts.titled = append(facts.titled, view(post))
			}
		}
		facts.named = map[sections.ID]archivedPost{}
		for _, id := range draft.Supersedes {
			if post := archive.board.Post(id); post != nil && post.Type.Asserts() {
				facts.named[id] = archivedPost{view(post), view(archive.board.Latest(post))}
			}
		}
	})
	return facts
}

// archived returns the first few standing entries of the room's archive that a filter picks.
// A title also picks those that nearly have it.
func (s *Session) archived(filter sections.Filter) (views []PostView) {
	const most = 10
	s.inArchive(func(archive *live) {
		defer archive.lock()()
		views = archive.headings(archive.nearest(filter, most), most)
		for i := range views {
			views[i].Archive = archive.name
		}
	})
	return views
}

// replacement returns the room's standing post that will supersede one of its archive, or nil.
func (l *live) replacement(archived *sections.Post) *sections.Post {
	for _, successor := range l.board.Successors(archived) {
		if latest := l.board.Latest(successor); l.board.Status(latest.ID).Stands() {
			return latest
		}
	}
	return nil
}

// markReplaced shows a post of the archive as the room will leave it.
func (l *live) markReplaced(view *PostView) {
	if view.Archive == "" {
		return
	}
	defer l.lock()()
	if newer := l.replacement(&view.Post); newer != nil {
		view.Status, view.SupersededBy = sections.Superseded, append(view.SupersededBy, newer.ID)
	}
}

// checkHere explains why a post that the caller can read takes no reply.
func (s *Session) checkHere(id sections.ID) (err error) {
	if !s.live.has(id) {
		s.inArchive(func(archive *live) {
			if archive.has(id) {
				err = Errorf(CodeForbidden, "%s is in the archive %s, which this room only reads. Reply with the archive's own token, "+
					"or write an entry here with supersedes=%[1]q.", id, archive.name)
			}
		})
	}
	return err
}

// record returns what outlives the room, as its archive will hold it, entries before replies.
func (l *live) record() ([]*sections.Post, error) {
	defer l.lock()()
	for _, problem := range l.catalog.Problems() {
		folder, _, _ := strings.Cut(problem.Path, "/")
		if entryType := sections.Section(folder).Type(); entryType.Asserts() || entryType == sections.Question {
			return nil, Errorf(CodeConflict, "Its file %q %s, and would be lost.", problem.Path, problem.Cause)
		}
	}
	origin := l.name + "@" + l.meta.Load().Created.Time().UTC().Format(time.RFC3339Nano)
	var entries, replies []*sections.Post
	for entry := range l.board.Entries(sections.Filter{}, nil) {
		answered := len(l.outcome(entry.ID)) > 0 && l.board.Status(entry.ID).Stands()
		if !entry.Type.Asserts() && (entry.Type != sections.Question || !answered) {
			continue
		}
		saved := *entry
		saved.Origin, saved.Channel = cmp.Or(entry.Origin, origin), cmp.Or(entry.Channel, l.name)
		if l.board.Status(l.board.Latest(entry).ID) == sections.Withdrawn { // then the archive's own text stands
			saved.Supersedes = slices.DeleteFunc(slices.Clone(entry.Supersedes), func(id sections.ID) bool { return l.board.Post(id) == nil })
		}
		entries = append(entries, &saved)
		for _, reply := range l.board.Replies(entry.ID) {
			saved := *reply
			saved.Origin = cmp.Or(reply.Origin, origin)
			replies = append(replies, &saved)
		}
	}
	slices.SortFunc(entries, sections.Compare)
	slices.SortFunc(replies, sections.Compare)
	return append(entries, replies...), nil
}

// leftOut counts, by section, the standing entries that are not in the record.
func (l *live) leftOut(record []*sections.Post) []Count {
	defer l.lock()()
	saved := map[string]int{}
	for _, post := range record {
		if post.IsEntry() && l.board.Status(post.ID).Stands() {
			saved[string(post.Type.Section())]++
		}
	}
	counts, _ := l.counts()
	for i, count := range counts {
		counts[i] = Count{Name: count.Name, Entries: count.Entries - saved[count.Name]}
	}
	return slices.DeleteFunc(counts, func(count Count) bool { return count.Entries == 0 })
}

// checkIntake returns why the archive cannot take these posts, or nil.
func (l *live) checkIntake(posts []*sections.Post) error {
	defer l.lock()()
	missing, bytes := 0, 0
	for _, post := range posts {
		if present := l.board.Post(post.ID); present == nil {
			missing, bytes = missing+1, bytes+len(post.Body)
		} else if present.Body != post.Body || present.Title != post.Title {
			return Errorf(CodeConflict, "The archive has the id %s already, with another text, in %q.", post.ID, l.catalog.File(post.ID).Path)
		}
	}
	return l.checkSpace(missing, bytes)
}

// takeIn stores the posts that the archive lacks, so it can be repeated.
func (l *live) takeIn(posts []*sections.Post) error {
	for _, post := range posts {
		err := l.commit(func() (*sections.Post, error) {
			if l.board.Post(post.ID) != nil {
				return nil, nil
			}
			return post, nil
		}, nil)
		if err != nil {
			return err
		}
	}
	// A file that was found here may be one whose write a crash cut short of its last sync.
	return l.change(func() error {
		if err := l.tree.Sync(); err != nil {
			return l.store.failed(l.name, err)
		}
		return nil
	})
}
