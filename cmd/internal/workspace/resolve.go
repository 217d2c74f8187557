package workspace

import (
	"context"
	"path"
	"slices"
	"strings"

	"whiteboard/sections"
)

// resolve returns what a citation's path means here. It may start at the root or at dir,
// or be the end of just one file's path. An empty dir is this process's folder.
func (c *Checkout) resolve(ctx context.Context, cited sections.Citation, dir string) entry {
	bases := []string{c.w.Root}
	if dir != c.w.Root {
		bases = append(bases, realPath(dir))
	}
	if cited.FromHere {
		slices.Reverse(bases)
	}
	readings := cited.Paths()
	for _, name := range readings {
		for _, base := range bases {
			file := joinIfRelative(base, name)
			if relative, inside := c.w.Relative(file); inside && c.w.exists(relative) {
				return c.entryAt(ctx, relative)
			}
		}
	}
	if cited.Doubt == sections.Unlikely && cited.Whole {
		return entry{path: cited.Path}
	}
	missing := c.entryAt(ctx, cited.Path)
	listed := c.listed(ctx)
	if missing.obstacle == isOutside || listed.files[missing.path] {
		return missing
	}
	end := readings[len(readings)-1]
	endsOtherwise := func(name string) bool { return !strings.HasSuffix(name, "/"+end) }
	candidates := slices.DeleteFunc(slices.Clone(listed.byBase[path.Base(end)]), endsOtherwise)
	if len(candidates) == 0 || c.w.hasKnown(ctx, cited.Path) {
		return missing
	}
	if len(candidates) == 1 {
		return c.entryAt(ctx, candidates[0])
	}
	missing.obstacle = isAmbiguous
	return missing
}

// PlaceNamed reads a path as a shell would, from dir, or else as a post's source. It returns false for one outside the worktree.
func (c *Checkout) PlaceNamed(ctx context.Context, word, dir string) (Place, bool) {
	name, inside := c.w.Relative(joinIfRelative(realPath(dir), word))
	if inside && c.w.exists(name) {
		return Place{Path: name}, name != "."
	}
	all := sections.Citations(word)
	if len(all) == 0 {
		return Place{Path: name}, inside
	}
	cited := all[len(all)-1] // Any before it is the start of a path with spaces.
	cited.FromHere = true
	at := c.resolve(ctx, cited, dir)
	return Place{at.path, spanOf(cited)}, at.obstacle != isOutside
}

// hasKnown reports whether any commit of this branch had a path.
func (w *Workspace) hasKnown(ctx context.Context, name string) bool {
	lastCommit, _ := w.git(ctx, "log", "-1", "--format=%h", "--", name) // This fails without commits.
	return lastCommit != ""
}

// doubtOf returns the doubt about a citation whose path does not exist, less what the repository settles.
func (c *Checkout) doubtOf(ctx context.Context, cited sections.Citation) sections.Doubt {
	if cited.Doubt == sections.Certain || (cited.Doubt == sections.Unlikely && cited.Whole) {
		return cited.Doubt
	}
	if c.w.hasKnown(ctx, cited.Path) {
		return sections.Certain
	}
	return cited.Doubt
}
