package workspace

import (
	"cmp"
	"context"
	"os"
	"os/user"
	"path"
	"path/filepath"
	"strings"

	"whiteboard/sections"
)

// IsRepository reports whether the workspace is a git worktree, and not a plain folder.
func (w *Workspace) IsRepository() bool { return w.gitDir != "" }

// UsualName returns what people call the repository, as a slug: the last part of
// its remote's address, or else the name of its main worktree's folder.
func (w *Workspace) UsualName(ctx context.Context) string {
	remotes, _ := w.git(ctx, "remote")
	for _, remote := range append([]string{"origin"}, strings.Fields(remotes)...) {
		address, _ := w.git(ctx, "config", "--get", "remote."+remote+".url")
		if name, isRemote := remoteName(strings.TrimSpace(address)); isRemote {
			return sections.Slug(path.Base(name))
		}
	}
	folder := w.Repository
	if strings.HasPrefix(filepath.Base(folder), ".") { // .git, or the .bare beside a set of worktrees
		folder = filepath.Dir(folder)
	}
	return sections.Slug(strings.TrimSuffix(filepath.Base(folder), ".git"))
}

// UserName returns the user's name in git, or else their login name, as a slug.
func (w *Workspace) UserName(ctx context.Context) string {
	configured, _ := w.git(ctx, "config", "user.name") // This fails if there is none.
	login := cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"))
	if current, err := user.Current(); err == nil {
		login = cmp.Or(login, current.Username)
	}
	return cmp.Or(sections.Slug(configured), sections.Slug(os.Getenv("GIT_AUTHOR_NAME")), sections.Slug(login))
}

// SettingsAuthor returns who committed the line of the settings that names the archive, or "" if nobody has.
func (w *Workspace) SettingsAuthor(ctx context.Context) string {
	author, _ := w.git(ctx, "log", "-1", "--no-show-signature", "--no-patch", "--format=%an", "-G", "archive", "--", SettingsFile)
	return strings.TrimSpace(author)
}

// VisibleFiles lists the files that git tracks or does not ignore, from the root.
func (w *Workspace) VisibleFiles(ctx context.Context) ([]string, error) {
	out, err := w.git(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return splitAtNUL(out), err
}
