package record

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// complete gives the posts of some records what their files do not say: an id, sources and pins, and
// where it must a date and an author from git. withLines pins the lines that they link to as those are now.
func (f *folders) complete(ctx context.Context, records []*file, withLines bool) {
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
			linked.restore(post)
		}
	}
	f.addOrigins(ctx, records)
}

func (f *folders) addOrigins(ctx context.Context, records []*file) {
	lacksOrigin := func(record *file) bool { return record.read.Post.Author == "" || record.read.Post.Created.IsZero() }
	if !slices.ContainsFunc(records, lacksOrigin) {
		return
	}
	origins := f.history.Origins(ctx, f.roots)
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
	records, exported := found.parse(found.files)
	found.complete(ctx, records, false)
	return boardOf(records, exported), found.skipped, nil
}

// boardOf returns the posts of some files, with each record in place of any earlier version of it that was exported.
func boardOf(records, exported []*file) []*sections.Post {
	var posts []*sections.Post
	taken := map[sections.ID]bool{}
	earlier := map[string]*sections.Post{}
	for _, each := range exported { // They are sorted, so the last version of a record is kept.
		post := each.read.Post
		posts = append(posts, post)
		taken[post.ID] = true
		if post.Record.IsImported() {
			earlier[post.Record.Path] = post
		}
	}
	for _, record := range records {
		post := record.read.Post
		for _, name := range append([]string{record.path}, post.Record.Formerly...) {
			older := earlier[name]
			if older == nil || post.Supersedes != nil || !sharesAName(older.Record.Repository, post.Record.Repository) {
				continue
			}
			post.Supersedes = []sections.ID{older.ID}
			if !post.Created.After(older.Created) {
				post.Created = older.Created.Add(time.Microsecond)
			}
		}
		if taken[post.ID] {
			post.ID = rooms.RecordID(record.digest, record.path)
		}
		posts = append(posts, post)
	}
	return posts
}

func sharesAName(names, others []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(others, name) })
}
