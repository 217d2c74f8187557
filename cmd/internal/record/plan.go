package record

import (
	"context"
	"maps"
	"path"
	"slices"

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
	// overwritten are those at whose path there is another text now.
	overwritten []rooms.ImportedRecord
	// removed are those that an earlier import removed and whose paths are still empty, by digest.
	removed map[string]rooms.ImportedRecord
	// renamedFrom holds the record that each renamed file was, by its new path.
	renamedFrom map[string]rooms.ImportedRecord
}

func newPlanner(ctx context.Context, found *folders, imported *rooms.Imported) *planner {
	p := &planner{
		folders: found, last: imported.Last,
		heads: map[string]rooms.ImportedRecord{}, missing: map[string]rooms.ImportedRecord{},
		removed: map[string]rooms.ImportedRecord{}, renamedFrom: map[string]rooms.ImportedRecord{},
	}
	digests := map[string]string{}
	for _, each := range found.files {
		digests[each.path] = each.digest
	}
	for _, head := range imported.Records {
		digest, listed := digests[head.Path]
		// An import that ended halfway through a swap has left two records at one path.
		if other, taken := p.heads[head.Path]; !taken || other.Removed || other.Digest != digest {
			p.heads[head.Path] = head
		}
		switch {
		case head.Removed && !listed:
			p.removed[head.Digest] = head
		case head.Removed:
		case listed && digest != head.Digest:
			p.overwritten = append(p.overwritten, head)
		case !listed && found.tree.Lacks(ctx, head.Path):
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

// sortOut returns the changed records to send, in order. It tells each which version it follows, and skips older versions.
func (p *planner) sortOut(ctx context.Context, changed []*file) (wanted []*file) {
	if len(changed) > 0 && len(p.missing)+len(p.overwritten) > 0 {
		p.findRenames(changed, p.history.RenamesSince(ctx, p.last.Commit))
	}
	p.findReturns(ctx, changed)
	hasMoved := p.movedRecords()
	for _, record := range changed {
		head, known := p.renamedFrom[record.path]
		if !known {
			head, known = p.heads[record.path]
			if known && hasMoved[head.ID] {
				head.ID = "" // The file is a new record at a path that another has left.
			}
		}
		if known {
			record.follows = head.ID
		}
		if (known && p.isOlder(ctx, head)) || (!known && p.wasDropped(ctx, record.path)) {
			p.skipped = append(p.skipped, Skipped{Path: record.path, Reason: "is older than what the archive has; pull first"})
		} else {
			wanted = append(wanted, record)
		}
	}
	return followersFirst(wanted)
}

func (p *planner) movedRecords() map[sections.ID]bool {
	moved := map[sections.ID]bool{}
	for _, old := range p.renamedFrom {
		moved[old.ID] = true
	}
	return moved
}

// findRenames fills in renamedFrom, and takes those records out of missing. oldNames are the renames that git sees.
func (p *planner) findRenames(changed []*file, oldNames map[string]string) {
	titles := map[string]string{}
	for _, record := range changed {
		titles[record.path] = sections.FoldTitle(record.read.Post.Title)
	}
	// A record may have left its path if its file is gone, or if the file there has another title.
	left := map[sections.ID]rooms.ImportedRecord{}
	for _, old := range slices.Concat(slices.Collect(maps.Values(p.missing)), p.overwritten) {
		if titles[old.Path] != sections.FoldTitle(old.Title) {
			left[old.ID] = old
		}
	}
	arrived := slices.DeleteFunc(slices.Clone(changed), func(record *file) bool {
		head, known := p.heads[record.path]
		_, hasLeft := left[head.ID]
		return known && !hasLeft
	})
	p.renamedFrom = pair(left, arrived, oldNames)
	p.dropRenamesOntoRecords()
	for _, old := range p.renamedFrom {
		delete(p.missing, old.Path)
	}
}

// findReturns takes a new file with the text of a removed record for its rename.
// That is how a folder looks which was renamed, and imported before the settings named it.
func (p *planner) findReturns(ctx context.Context, changed []*file) {
	for _, record := range changed {
		old, wasRemoved := p.removed[record.digest]
		_, known := p.heads[record.path]
		_, renamed := p.renamedFrom[record.path]
		if wasRemoved && !known && !renamed && !p.wasDropped(ctx, record.path) {
			p.renamedFrom[record.path] = old
			delete(p.removed, record.digest)
		}
	}
}

// dropRenamesOntoRecords forgets each rename onto the path of a record that went nowhere, since a path holds one record.
func (p *planner) dropRenamesOntoRecords() {
	hasMoved := p.movedRecords()
	for _, name := range slices.Collect(maps.Keys(p.renamedFrom)) {
		for {
			old, renamed := p.renamedFrom[name]
			head, known := p.heads[name]
			if !renamed || !known || hasMoved[head.ID] {
				break
			}
			delete(p.renamedFrom, name)
			delete(hasMoved, old.ID)
			name = old.Path // That record stays too, so nothing is renamed onto it.
		}
	}
}

// pair finds the record that each file was, by the surest sign first, and takes those out of left.
func pair(left map[sections.ID]rooms.ImportedRecord, arrived []*file, oldNames map[string]string) map[string]rooms.ImportedRecord {
	signs := []struct {
		ofOld func(rooms.ImportedRecord) string
		ofNew func(*file) string
	}{
		{func(r rooms.ImportedRecord) string { return r.Digest }, func(f *file) string { return f.digest }},
		{func(r rooms.ImportedRecord) string { return sections.FoldTitle(r.Title) }, func(f *file) string { return sections.FoldTitle(f.read.Post.Title) }},
		{func(r rooms.ImportedRecord) string { return path.Base(r.Path) }, func(f *file) string { return path.Base(f.path) }},
		{func(r rooms.ImportedRecord) string { return r.Path }, func(f *file) string { return oldNames[f.path] }},
	}
	stayed := map[string]bool{}
	for _, record := range arrived {
		stayed[record.path] = true
	}
	renamedFrom := map[string]rooms.ImportedRecord{}
	for rank, sign := range signs {
		const sureSigns = 2 // Only its text or title shows that a record has left a path which still has a file.
		bySign := map[string][]rooms.ImportedRecord{}
		for _, old := range left {
			if rank < sureSigns || !stayed[old.Path] {
				bySign[sign.ofOld(old)] = append(bySign[sign.ofOld(old)], old)
			}
		}
		for _, record := range arrived {
			_, paired := renamedFrom[record.path]
			candidates := bySign[sign.ofNew(record)]
			if !paired && len(candidates) == 1 {
				renamedFrom[record.path] = candidates[0]
				delete(left, candidates[0].ID)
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
		if (anywhere || workspace.IsWithin(name, p.roots...)) && !p.isOlder(ctx, head) {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}
