package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"whiteboard/rooms/reason"
	"whiteboard/storage"
)

// Publication is a file's text, as the body of a post.
type Publication struct {
	// Path is from the repository's root, with links followed.
	Path       string
	Text, Hash string
}

// Publishable returns the text of a file that git tracks in this worktree, and refuses any other.
// A relative name is looked for in dir, and then at the root.
func (w *Workspace) Publishable(ctx context.Context, dir, name string) (*Publication, error) {
	refuse := func(cause string) error {
		return reason.FileNotPublishable.Refuse(reason.Facts{Path: name, Cause: cause})
	}
	if w.gitDir == "" {
		return nil, refuse("is not in a git worktree")
	}
	relative, err := w.confine(joinIfRelative(realPath(dir), name))
	if err != nil || !w.exists(relative) {
		relative, err = w.confine(name)
	}
	if err != nil {
		return nil, refuse("is outside the worktree")
	}
	path := filepath.ToSlash(relative)
	file, err := w.readPublication(path)
	if err != nil {
		return nil, refuse(err.Error())
	}
	// The tag is "?" for a file that is neither tracked nor ignored.
	listed, err := w.git(ctx, "ls-files", "-t", "--cached", "--others", "--exclude-standard", "--", path)
	switch {
	case err != nil:
		return nil, refuse(fmt.Sprintf("could not be looked up (%.200q)", err.Error()))
	case listed == "":
		return nil, refuse("is ignored by git, or belongs to another repository")
	case strings.HasPrefix(listed, "?"):
		return nil, reason.FileNotTracked.Refuse(reason.Facts{Path: w.PathFrom(dir, path)})
	case strings.TrimSpace(file.Text) == "":
		return nil, refuse("is empty")
	}
	return file, nil
}

// PublishedHash returns the Hash that a file would be published with now, or "" if it is gone or no text. It does not run git.
func (w *Workspace) PublishedHash(path string) string {
	file, err := w.readPublication(path)
	if err != nil {
		return ""
	}
	return file.Hash
}

// readPublication reads a file as text. The words of its error follow the file's name.
func (w *Workspace) readPublication(path string) (*Publication, error) {
	data, err := w.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("does not exist")
	}
	if err != nil {
		return nil, errors.New("is not a readable file of at most 32 MiB")
	}
	text, err := storage.DecodeText([]byte(data))
	if err != nil {
		return nil, err
	}
	text = strings.TrimSuffix(text, "\n")
	return &Publication{Path: path, Text: text, Hash: fmt.Sprintf("%.8x", sha256.Sum256([]byte(text)))}, nil
}

// PathFrom spells a path from the root so that a command which runs in dir finds the same file.
func (w *Workspace) PathFrom(dir, path string) string {
	if realPath(dir) != w.Root {
		return filepath.Join(w.Root, path)
	}
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}
