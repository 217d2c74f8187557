package workspace

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"whiteboard/cmd/internal/anchor"
)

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

// Lines returns the text of a finding's place. A file that may not be shown has no place with lines.
func (c *Checkout) Lines(ctx context.Context, place Place) []string {
	text, err := c.text(ctx, version{path: place.Path})
	if err != nil || !text.Has(place.Span) || c.entryAt(ctx, place.Path).obstacle != "" {
		return nil
	}
	return text.Lines(place.Span)
}
