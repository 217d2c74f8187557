package record

import (
	"context"
	"path"
	"slices"
	"strings"

	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// planner compares a repository's records with what the archive has of them.
type planner struct {
	*folders
	last  rooms.ImportMark
	heads map[string]rooms.ImportedRecord
	// missing are the archive's records whose files are gone, by path.
	missing map[string]rooms.ImportedRecord
}

func newPlanner(ctx context.Context, found *folders, imported *rooms.Imported) *planner {
	p := &planner{folders: found, last: imported.Last, heads: map[string]rooms.ImportedRecord{}, missing: map[string]rooms.ImportedRecord{}}
	listed := map[string]bool{}
	for _, each := range found.files {
		listed[each.path] = true
	}
	for _, head := range imported.Records {
		p.heads[head.Path] = head
		if !listed[head.Path] && !head.Removed && found.tree.Lacks(ctx, head.Path) {
			p.missing[head.Path] = head
		}
	}
	return p
}

// has reports whether the archive has a file as it is.
func (p *planner) has(each *file) bool {
	head, found := p.heads[each.path]
	return found && head.Digest == each.digest && !head.Removed
}

// isBehind reports whether the last import was from a later commit than this one.
func (p *planner) isBehind(ctx context.Context) bool {
	switch p.history.RelationOf(ctx, p.last.Commit) {
	case workspace.Ahead:
		return true
	case workspace.Contained:
		return false
	default:
		return p.history.Commit != "" && p.history.Time.Before(p.last.Time)
	}
}

// isOlder reports whether this tree's version of a record, or its lack of one, is from before what the archive has.
func (p *planner) isOlder(ctx context.Context, head rooms.ImportedRecord) bool {
	if p.history.RelationOf(ctx, p.last.Commit) == workspace.Unknown && p.isBehind(ctx) {
		return true
	}
	return p.history.Predates(ctx, head.Commit, head.Path) || p.history.Predates(ctx, p.last.Commit, head.Path)
}

// wasDropped reports whether a file that the archive lacks was deleted or renamed by the commit of the last import.
func (p *planner) wasDropped(ctx context.Context, name string) bool {
	return p.history.Predates(ctx, p.last.Commit, name) && p.history.Had(ctx, p.history.Commit, name) && !p.history.Had(ctx, p.last.Commit, name)
}

// sortOut returns the changed records to send. It tells each renamed one its old path, and skips older versions.
func (p *planner) sortOut(ctx context.Context, changed []*file) (wanted []*file) {
	var added []*file
	for _, record := range changed {
		if _, known := p.heads[record.path]; !known {
			added = append(added, record)
		}
	}
	renamedFrom := p.findRenames(ctx, added)
	for _, record := range changed {
		head, known := p.heads[record.path]
		if old, renamed := renamedFrom[record]; renamed {
			head, known = old, true
			record.read.Post.Record.Formerly = append(record.read.Post.Record.Formerly, old.Path)
		}
		if (known && p.isOlder(ctx, head)) || (!known && p.wasDropped(ctx, record.path)) {
			p.skipped = append(p.skipped, Skipped{Path: record.path, Reason: "is older than what the archive has; pull first"})
		} else {
			wanted = append(wanted, record)
		}
	}
	return wanted
}

// findRenames pairs new files with missing records, by the surest sign first, and takes those out of missing.
func (p *planner) findRenames(ctx context.Context, added []*file) map[*file]rooms.ImportedRecord {
	if len(added) == 0 || len(p.missing) == 0 {
		return nil
	}
	oldNames := p.history.RenamesSince(ctx, p.last.Commit)
	signs := []struct {
		ofOld func(rooms.ImportedRecord) string
		ofNew func(*file) string
	}{
		{func(r rooms.ImportedRecord) string { return r.Digest }, func(f *file) string { return f.digest }},
		{func(r rooms.ImportedRecord) string { return sections.FoldTitle(r.Title) }, func(f *file) string { return sections.FoldTitle(f.read.Post.Title) }},
		{func(r rooms.ImportedRecord) string { return path.Base(r.Path) }, func(f *file) string { return path.Base(f.path) }},
		{func(r rooms.ImportedRecord) string { return r.Path }, func(f *file) string { return oldNames[f.path] }},
	}
	renamedFrom := map[*file]rooms.ImportedRecord{}
	for _, sign := range signs {
		bySign := map[string][]rooms.ImportedRecord{}
		for _, old := range p.missing {
			bySign[sign.ofOld(old)] = append(bySign[sign.ofOld(old)], old)
		}
		for _, record := range added {
			_, paired := renamedFrom[record]
			if candidates := bySign[sign.ofNew(record)]; !paired && len(candidates) == 1 {
				renamedFrom[record] = candidates[0]
				delete(p.missing, candidates[0].Path)
				delete(bySign, sign.ofNew(record))
			}
		}
	}
	return renamedFrom
}

// removals returns the paths of the records that were deleted, under the folders that were read or anywhere.
func (p *planner) removals(ctx context.Context, anywhere bool) []string {
	var paths []string
	for name, head := range p.missing {
		isUnder := func(root string) bool { return root == "." || strings.HasPrefix(name, path.Clean(root)+"/") }
		if (anywhere || slices.ContainsFunc(p.roots, isUnder)) && !p.isOlder(ctx, head) {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}
