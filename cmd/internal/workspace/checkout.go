package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"whiteboard/sections"
)

// Checkout judges and pins citations in a worktree. It keeps what it has read, so it serves one command or one hook.
type Checkout struct {
	w     *Workspace
	names *repositoryNames
	// listing is nil until it is needed.
	listing *listing
	texts   map[version]fileText
	entries map[string]entry
}

// Checkout returns a fresh view of the worktree.
func (w *Workspace) Checkout() *Checkout {
	return &Checkout{w: w, names: w.newNames(), texts: map[version]fileText{}, entries: map[string]entry{}}
}

// listing is what git knows of a worktree: the files that it tracks or does not ignore.
type listing struct {
	raw   string
	files map[string]bool
	// sparse holds the files that a sparse checkout leaves out, and the folders above them.
	sparse map[string]bool
	byBase map[string][]string
}

func (c *Checkout) listed(ctx context.Context) *listing {
	if c.listing != nil {
		return c.listing
	}
	raw, _ := c.w.git(ctx, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard") // A plain folder has no list.
	c.listing = &listing{raw: raw, files: map[string]bool{}, sparse: map[string]bool{}, byBase: map[string][]string{}}
	for _, line := range splitAtNUL(raw) {
		name := line[2:]
		if !c.listing.files[name] {
			c.listing.byBase[path.Base(name)] = append(c.listing.byBase[path.Base(name)], name)
		}
		c.listing.files[name] = true
		if unicode.ToUpper(rune(line[0])) == 'S' {
			for _, above := range sections.PathAndFolders(name) {
				c.listing.sparse[above] = true
			}
		}
	}
	return c.listing
}

// entry is what a worktree has at a path.
type entry struct {
	// path is from the root, with links followed.
	path             string
	exists, isFolder bool
	// obstacle says why the path cannot be checked here, if it cannot.
	obstacle string
}

// The obstacles.
const (
	isOutside     = "it is outside the worktree"
	isIgnored     = "git ignores it"
	isSparse      = "it is outside the sparse checkout"
	isInSubmodule = "its submodule is not checked out"
	isAmbiguous   = "several files have that name; give its folder"
)

func (c *Checkout) entryAt(ctx context.Context, name string) entry {
	found, known := c.entries[name]
	if !known {
		found = c.lookAt(ctx, name)
		c.entries[name] = found
	}
	return found
}

func (c *Checkout) lookAt(ctx context.Context, name string) entry {
	relative, err := c.w.confine(name)
	if err != nil {
		return entry{path: name, obstacle: isOutside}
	}
	name = filepath.ToSlash(relative)
	found := entry{path: name, exists: c.w.exists(name), isFolder: c.w.typeOf(name).IsDir()}
	listed := c.listed(ctx)
	isEmptySubmodule := func(dir string) bool {
		return dir != name && listed.files[dir] && c.w.typeOf(dir).IsDir() && !c.w.exists(dir+"/.git")
	}
	switch {
	case !found.exists && listed.sparse[name]:
		found.obstacle = isSparse
	case !found.exists && slices.ContainsFunc(sections.PathAndFolders(name), isEmptySubmodule):
		found.obstacle = isInSubmodule
	case !listed.files[name] && c.w.gitDir != "":
		found.obstacle = c.w.ignoring(ctx, name)
	}
	return found
}

// ignoring returns the obstacle of a path that git ignores, here or in a submodule that holds it. It returns "" only if git says no.
func (w *Workspace) ignoring(ctx context.Context, name string) string {
	if holder, within := w.holderOf(name); holder != w {
		return cmp.Or(w.ignoring(ctx, strings.TrimSuffix(name, "/"+within)), holder.ignoring(ctx, within))
	}
	// check-ignore takes every path literally, and refuses to be told so.
	_, err := w.gitWith(ctx, gitInput{flags: []string{"--no-literal-pathspecs"}}, "check-ignore", "--quiet", "--", "./"+name)
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return isIgnored
	case hasExited && exit.ExitCode() == 1:
		return ""
	}
	return fmt.Sprintf("git cannot say whether it is ignored: %.200s", err)
}

// holderOf returns the innermost repository that holds a path, and the path within it.
func (w *Workspace) holderOf(name string) (*Workspace, string) {
	file := filepath.Join(w.Root, name)
	holder := Find(filepath.Dir(file))
	within, err := filepath.Rel(holder.Root, file)
	if err != nil || holder.gitDir == "" || len(holder.Root) <= len(w.Root) {
		return w, name
	}
	return holder, filepath.ToSlash(within)
}
