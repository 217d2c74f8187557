package record

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// complete gives the posts of some records what their files do not say: an id, sources and pins, and
// where it must a date and an author from git. withLines pins the lines that they link to as those are now.
func (f *folders) complete(ctx context.Context, records []*file, withLines bool) {
	var origins map[string]workspace.Origin
	var readingLog sync.WaitGroup
	if slices.ContainsFunc(records, f.lacksOrigin) {
		readingLog.Go(func() { origins = f.history.Origins(ctx, f.roots) })
	}
	names := f.tree.Names(ctx)
	isRecord := map[string]bool{}
	for _, each := range f.files {
		isRecord[each.path] = true
	}
	links := make([][]string, len(records))
	for i, record := range records {
		links[i] = []string{record.path}
		for _, link := range record.read.Links {
			if name, _, _ := strings.Cut(link, "#"); !isRecord[name] {
				links[i] = append(links[i], link)
			}
		}
	}
	sources, pins := f.tree.Cite(ctx, links, withLines)
	for i, record := range records {
		post := record.read.Post
		post.ID = rooms.RecordID(names[0], record.path)
		post.Sources = sources[i]
		post.Pins = pins[i]
		post.Record.Repository = names
		post.Record.Digest = record.digest
		if linked, found := f.linked[record.path]; found {
			linked.restore(record)
			record.follows = linked.Follows
		}
	}
	readingLog.Wait()
	f.addOrigins(records, origins)
}

// lacksOrigin reports whether git must give a record its author or its date, since neither its file nor an export does.
func (f *folders) lacksOrigin(record *file) bool {
	post := record.read.Post
	return !f.isDescribedByExport(record) && (post.Author == "" || post.Created.IsZero())
}

func (f *folders) addOrigins(records []*file, origins map[string]workspace.Origin) {
	now := time.Now().UTC().Truncate(time.Second)
	for _, record := range records {
		post, origin := record.read.Post, origins[record.path]
		post.Author = cmp.Or(post.Author, sections.Slug(origin.Author), rooms.Anonymous)
		for _, moment := range []time.Time{origin.Time, f.history.Time, now} {
			if post.Created.IsZero() {
				post.Created = moment
			}
		}
	}
}

// LocalPosts returns what an import of the record folders into an empty archive would give.
func LocalPosts(ctx context.Context, w *workspace.Workspace) ([]*sections.Post, []Skipped, error) {
	found, err := readFolders(ctx, w, "", nil)
	if err != nil {
		return nil, nil, err
	}
	var naming sync.WaitGroup
	naming.Go(func() { found.tree.Names(ctx) }) // The tree keeps them, and git finds them while the files are parsed.
	records, exported := found.parse(found.files)
	naming.Wait()
	found.complete(ctx, records, false)
	return boardOf(records, exported), found.skipped, nil
}

// boardOf returns the posts of some files, with each record in place of any earlier version of it that was exported.
func boardOf(records, exported []*file) []*sections.Post {
	var posts []*sections.Post
	byID := map[sections.ID]*sections.Post{}
	byPath := map[string]*sections.Post{}
	for _, each := range exported { // They are sorted, so the last version at a path is kept.
		post := each.read.Post
		posts = append(posts, post)
		byID[post.ID] = post
		if post.Record.IsImported() {
			byPath[post.Record.Path] = post
		}
	}
	revised := map[sections.ID]bool{}
	for _, post := range posts {
		if post.Record.IsImported() && len(post.Supersedes) > 0 {
			revised[post.Supersedes[0]] = true
		}
	}
	for _, record := range followersFirst(records) {
		post := record.read.Post
		earlier := cmp.Or(byID[record.follows], byPath[record.path])
		if earlier != nil && !revised[earlier.ID] && earlier.Record.IsImported() && sections.ShareAName(earlier.Record.Repository, post.Record.Repository) {
			post.FollowRecord(earlier)
			revised[earlier.ID] = true
		}
		if byID[post.ID] != nil {
			post.ID = rooms.RecordID(record.digest, record.path)
		}
		byID[post.ID] = post
		posts = append(posts, post)
	}
	return posts
}

// followersFirst puts first the records that name their earlier version, so that a new file at that one's path does not take it.
func followersFirst(records []*file) []*file {
	var followers, others []*file
	for _, record := range records {
		if record.follows != "" {
			followers = append(followers, record)
		} else {
			others = append(others, record)
		}
	}
	return append(followers, others...)
}
