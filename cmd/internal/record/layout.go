package record

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// layout says what an export makes of each post.
type layout struct {
	archive string
	// copied get a file. linked are the current versions of this repository's records, whose files it has already.
	copied []*rooms.ExportedPost
	linked map[sections.ID]*rooms.ExportedPost
	// listed are all that the index names, oldest first. Each has a target, unless its file is not in this worktree.
	listed  []*rooms.ExportedPost
	targets map[sections.ID]string
}

// layOut decides what to copy. Of this repository's records it copies only the earlier versions that another post
// refers to, since git has the rest. An export outside the worktree can link to no record, so it copies all.
func layOut(ctx context.Context, w *workspace.Workspace, dir string, archive *rooms.Export) (*layout, error) {
	tree, err := w.Tree(ctx, "")
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	home, inside := w.Relative(absolute)
	isOurs := func(post *rooms.ExportedPost) bool {
		return inside && post.Record.IsImported() && sections.ShareAName(post.Record.Repository, tree.Names(ctx))
	}
	needed, revised := referredTo(archive.Posts, isOurs)
	l := &layout{archive: archive.Room, linked: map[sections.ID]*rooms.ExportedPost{}, targets: map[sections.ID]string{}}
	for i := range archive.Posts {
		post := &archive.Posts[i]
		if !isSafePath(post.Path) {
			return nil, fmt.Errorf("the server gave %s the path %q, which is no post's", post.ID, post.Path)
		}
		// A version after one that is copied is copied too, so that the chain has no gap.
		needed[post.ID] = needed[post.ID] || slices.ContainsFunc(post.Supersedes, func(id sections.ID) bool { return needed[id] })
		switch {
		case isOurs(post) && !revised[post.ID] && !post.Record.Removed:
			l.linked[post.ID] = post
			if target, err := filepath.Rel(home, post.Record.Path); err == nil && tree.Has(post.Record.Path) {
				l.targets[post.ID] = filepath.ToSlash(target)
			}
		case !isOurs(post) || needed[post.ID]:
			l.copied = append(l.copied, post)
			l.targets[post.ID] = post.Path
		case revised[post.ID]:
			continue
		}
		l.listed = append(l.listed, post)
	}
	return l, nil
}

// referredTo returns the posts that any post but our records names, and the records that have a later version.
func referredTo(posts []rooms.ExportedPost, isOurs func(*rooms.ExportedPost) bool) (needed, revised map[sections.ID]bool) {
	needed, revised = map[sections.ID]bool{}, map[sections.ID]bool{}
	for i := range posts {
		post := &posts[i]
		if isOurs(post) {
			for _, id := range post.Supersedes {
				revised[id] = true
			}
			continue
		}
		for _, id := range slices.Concat([]sections.ID{post.Thread}, post.Supersedes, sections.CitedPosts(post.Sources)) {
			needed[id] = true
		}
	}
	return needed, revised
}

// isSafePath reports whether a path from the server lies in a section's folder, and in no hidden one.
func isSafePath(name string) bool {
	folder, _, _ := strings.Cut(name, "/")
	return filepath.IsLocal(name) && slices.Contains(sections.All(), sections.Section(folder)) && !strings.Contains(name, "/.")
}
