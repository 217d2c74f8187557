package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// checkedFile, in the worktree's git folder, lists the last fingerprints that checks ran on.
const checkedFile = "whiteboard-checked"

// Content returns the worktree with its fingerprint: the git tree of its tracked
// and untracked files, less ignored ones and rooms. The user's index is untouched.
func (w *Workspace) Content(ctx context.Context) (sections.Worktree, error) {
	content, _, err := w.content(ctx)
	return content, err
}

// content also returns the tree with the rooms' tracked files left as they are.
func (w *Workspace) content(ctx context.Context) (content sections.Worktree, whole string, err error) {
	scratch, err := os.MkdirTemp("", "whiteboard-index")
	if err != nil {
		return content, "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	index := filepath.Join(scratch, "index")
	if err := copyIndex(filepath.Join(w.gitDir, "index"), index); err != nil {
		return content, "", err
	}
	env := []string{"GIT_INDEX_FILE=" + index}
	listing, err := w.gitWith(ctx, gitCall{env: env}, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return content, "", err
	}
	files, hidden, rooms := w.sortOut(listing)
	step := func(paths []string, args ...string) string {
		var out string
		if err == nil && (len(paths) > 0 || args[0] == "write-tree") {
			out, err = w.gitWith(ctx, gitCall{env, strings.Join(paths, "\x00")}, args...)
		}
		return strings.TrimSpace(out)
	}
	step(hidden, "update-index", "--no-assume-unchanged", "-z", "--stdin")
	step(hidden, "update-index", "--no-skip-worktree", "-z", "--stdin")
	step(files, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	content, whole = w.Head(ctx), step(nil, "write-tree")
	links, linkErr := w.submodules(ctx, files)
	if content.Fingerprint, err = whole, errors.Join(err, linkErr); len(rooms)+len(links) > 0 {
		step(rooms, "update-index", "--force-remove", "-z", "--stdin")
		step(links, "update-index", "-z", "--index-info")
		content.Fingerprint = step(nil, "write-tree")
	}
	return content, whole, err
}

// submodules returns index lines that give each submodule its own fingerprint in place of its commit.
func (w *Workspace) submodules(ctx context.Context, files []string) (links []string, err error) {
	if !w.exists(".gitmodules") {
		return nil, nil
	}
	for _, name := range files {
		if dir := filepath.Join(w.Root, name); w.exists(name+"/.git") && Find(dir).Root == dir {
			inner, err := Find(dir).Content(ctx)
			if err != nil {
				return nil, err
			}
			links = append(links, "160000 "+inner.Fingerprint+"\t"+name)
		}
	}
	return links, nil
}

// copyIndex keeps the file's time, by which git knows which of its entries it can trust.
func copyIndex(source, target string) error {
	info, err := os.Stat(source)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	data, readErr := os.ReadFile(source)
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(target, data, 0o600), os.Chtimes(target, info.ModTime(), info.ModTime()))
}

// sortOut splits the output of ls-files -v into the files that count, those of
// them whose edits git was told to overlook, and the files of rooms.
func (w *Workspace) sortOut(listing string) (files, hidden, rooms []string) {
	lines := strings.FieldsFunc(listing, func(r rune) bool { return r == 0 })
	var dataDirs []string
	for _, line := range lines {
		if dir := path.Dir(line[2:]); path.Base(line[2:]) == "room.yaml" && dir != "." && w.exists(dir+"/access.yaml") {
			if parent := path.Dir(dir); parent != "." && w.exists(parent+"/.operator-key") {
				dir = parent
			}
			dataDirs = append(dataDirs, dir+"/")
		}
	}
	for _, line := range lines {
		switch tag, name := rune(line[0]), line[2:]; {
		case strings.HasSuffix(name, "/"): // another repository or worktree
		case slices.ContainsFunc(dataDirs, func(dir string) bool { return strings.HasPrefix(name, dir) }):
			rooms = append(rooms, name)
		case unicode.ToUpper(tag) == 'S' && !w.exists(name): // outside a sparse checkout
		case unicode.IsLower(tag) || tag == 'S':
			files, hidden = append(files, name), append(hidden, name)
		default:
			files = append(files, name)
		}
	}
	// git lists untracked paths first. Tracked ones must go first, so that a folder which has become a file, or the reverse, is out of the way.
	slices.Reverse(files)
	return files, hidden, rooms
}

func (w *Workspace) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(w.Root, name))
	return err == nil
}

// Snapshot is Content that also keeps uncommitted work, as a commit under refs/whiteboard/.
func (w *Workspace) Snapshot(ctx context.Context) (sections.Worktree, error) {
	content, tree, err := w.content(ctx)
	if err != nil || content.Commit == "" {
		return content, err
	}
	if committed, err := w.git(ctx, "rev-parse", "HEAD^{tree}"); err != nil || strings.TrimSpace(committed) == tree {
		return content, err
	}
	identity := []string{"GIT_AUTHOR_NAME=whiteboard", "GIT_AUTHOR_EMAIL=whiteboard@localhost", "GIT_COMMITTER_NAME=whiteboard", "GIT_COMMITTER_EMAIL=whiteboard@localhost"}
	commit, err := w.gitWith(ctx, gitCall{env: identity}, "commit-tree", "--no-gpg-sign", "-p", content.Commit, "-m", "Uncommitted work at a handover", tree)
	if err != nil {
		return content, err
	}
	content.Snapshot = strings.TrimSpace(commit)
	_, err = w.git(ctx, "update-ref", "refs/whiteboard/handover/"+content.Snapshot[:12], content.Snapshot)
	return content, err
}

func (w *Workspace) checked() []string {
	data, _ := os.ReadFile(filepath.Join(w.gitDir, checkedFile))
	return slices.DeleteFunc(strings.Fields(string(data)), func(text string) bool { return !sections.IsHash(text) })
}

// remember only serves to name changed files later, so it may fail.
func (w *Workspace) remember(fingerprint string) {
	const most = 4
	kept := append(slices.DeleteFunc(w.checked(), func(known string) bool { return known == fingerprint }), fingerprint)
	_ = os.WriteFile(filepath.Join(w.gitDir, checkedFile), []byte(strings.Join(kept[max(0, len(kept)-most):], "\n")), 0o600)
}

// Changes names the files in which a fingerprint differs from those that checks last ran on.
func (w *Workspace) Changes(ctx context.Context, fingerprint string) []tasks.Change {
	const most = 20
	var changes []tasks.Change
	for _, earlier := range w.checked() {
		if earlier == fingerprint {
			continue
		}
		if out, err := w.git(ctx, "diff-tree", "-r", "-z", "--name-only", earlier, fingerprint, "--"); err == nil {
			paths := strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
			changes = append(changes, tasks.Change{Since: earlier, Paths: paths[:min(most, len(paths))]})
		}
	}
	return changes
}
