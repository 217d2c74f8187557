package workspace

import (
	"context"
	"path"
	"slices"
	"strings"

	"whiteboard/cmd/internal/anchor"
	"whiteboard/sections"
)

// search looks for pins in some files as a commit has them, or with no commit as the worktree has.
func (c *Checkout) search(ctx context.Context, pins []*sections.Pin, commit string, files []string) *anchor.Search {
	search := anchor.NewSearch(pins)
	wanted := map[string]bool{}
	for _, pin := range pins {
		wanted[path.Ext(pin.Path)] = true
		wanted[stemOf(pin.Path)] = true
	}
	for _, name := range files {
		if ctx.Err() != nil || (!wanted[path.Ext(name)] && !wanted[stemOf(name)]) {
			continue
		}
		if text, err := c.w.readText(ctx, version{commit, name}); err == nil {
			search.Look(name, text, c.mayHaveMoved)
		}
	}
	return search
}

// searchWorktree is search in every file that git does not ignore, but for those of rooms.
func (c *Checkout) searchWorktree(ctx context.Context, pins []*sections.Pin) *anchor.Search {
	if len(pins) == 0 {
		return anchor.NewSearch(nil)
	}
	files := c.w.classify(c.listed(ctx).raw)
	names := slices.Concat(files.tracked, files.hidden, files.untracked)
	slices.Sort(names)
	return c.search(ctx, pins, "", slices.Compact(names))
}

// mayHaveMoved reports whether lines can move from one file to another. They stay in their kind
// of file, unless that is renamed to another kind. So a document that quotes code is never its new place.
func (c *Checkout) mayHaveMoved(from, to string) bool {
	return path.Ext(from) == path.Ext(to) || (stemOf(from) == stemOf(to) && !c.w.exists(from))
}

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// Probes returns what finds the pins whose lines may have moved to a file. An ignored
// file has none, since the checksum of a short secret gives it away.
func (c *Checkout) Probes(ctx context.Context, name string) []string {
	if c.w.gitDir == "" || c.w.ignoring(ctx, name) != "" {
		return nil
	}
	text, err := c.text(ctx, version{path: name})
	if err != nil {
		return nil
	}
	return text.Probes()
}
