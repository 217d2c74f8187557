package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"whiteboard/cmd/internal/anchor"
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

// version is a file at a commit, or with no commit in the worktree.
type version struct{ commit, path string }

type fileText struct {
	text *anchor.Text
	err  error
}

var (
	errNoCommit   = errors.New("its commit is not in this repository")
	errLFSPointer = errors.New("Git LFS has not fetched it") //nolint:staticcheck // it starts with a name
)

// text returns a version of a file. One that does not exist gives fs.ErrNotExist.
func (c *Checkout) text(ctx context.Context, of version) (*anchor.Text, error) {
	read, known := c.texts[of]
	if !known {
		read.text, read.err = c.w.readText(ctx, of)
		c.texts[of] = read
	}
	return read.text, read.err
}

func (w *Workspace) readText(ctx context.Context, of version) (*anchor.Text, error) {
	var content string
	var err error
	if of.commit == "" {
		content, err = w.ReadFile(of.path)
	} else {
		content, err = w.readAtCommit(ctx, of)
	}
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(content, "version https://git-lfs.github.com/spec/") {
		return nil, errLFSPointer
	}
	return anchor.NewText(content), nil
}

// readAtCommit returns a file as a checkout of a commit would have it. For a file of a
// submodule, the commit may be the submodule's own or that of the repository around it.
func (w *Workspace) readAtCommit(ctx context.Context, of version) (string, error) {
	if holder, within := w.holderOf(of.path); holder != w {
		submodule := strings.TrimSuffix(of.path, "/"+within)
		if recorded, err := w.git(ctx, "rev-parse", "--verify", of.commit+":"+submodule); err == nil {
			of.commit = strings.TrimSpace(recorded)
		}
		return holder.readAtCommit(ctx, version{of.commit, within})
	}
	listed, err := w.git(ctx, "ls-tree", of.commit+"^{commit}", "--", of.path)
	if err != nil {
		return "", errNoCommit
	}
	if fields := strings.Fields(listed); len(fields) < 2 || fields[1] != "blob" { // The mode, the type, the hash and the name.
		return "", fs.ErrNotExist
	}
	return w.git(ctx, "cat-file", "--filters", of.commit+":"+of.path)
}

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
