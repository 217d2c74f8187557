package workspace

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"whiteboard/sections"
)

// Content returns the worktree with its fingerprint. That is the git tree of its tracked
// and untracked files, without ignored files and rooms. The user's index is not changed.
func (w *Workspace) Content(ctx context.Context) (sections.Worktree, error) {
	content := w.Head(ctx)
	written, err := w.writeTrees(ctx)
	content.Fingerprint = written.fingerprint
	return content, err
}

// Snapshot returns what Content does. It also saves uncommitted work, as a commit under refs/whiteboard/.
func (w *Workspace) Snapshot(ctx context.Context) (sections.Worktree, error) {
	content := w.Head(ctx)
	written, err := w.writeTrees(ctx)
	content.Fingerprint = written.fingerprint
	if err != nil || content.Commit == "" {
		return content, err
	}
	committed, err := w.git(ctx, "rev-parse", "HEAD^{tree}")
	if err != nil {
		return content, err
	}
	if strings.TrimSpace(committed) == written.snapshot {
		return content, nil // All work is committed.
	}
	identity := []string{
		"GIT_AUTHOR_NAME=whiteboard", "GIT_AUTHOR_EMAIL=whiteboard@localhost",
		"GIT_COMMITTER_NAME=whiteboard", "GIT_COMMITTER_EMAIL=whiteboard@localhost",
	}
	commit, err := w.gitWith(ctx, gitInput{env: identity},
		"commit-tree", "--no-gpg-sign", "-p", content.Commit, "-m", "Uncommitted work at a handover", written.snapshot)
	if err != nil {
		return content, err
	}
	content.Snapshot = strings.TrimSpace(commit)
	_, err = w.git(ctx, "update-ref", "refs/whiteboard/handover/"+content.Snapshot[:12], content.Snapshot)
	return content, err
}

// trees holds the hashes of two git trees of the worktree's content.
type trees struct {
	// snapshot can be committed. It has rooms and submodules as git tracks them.
	snapshot string
	// fingerprint has no rooms, and has each submodule's own fingerprint in place of its commit.
	fingerprint string
}

func (w *Workspace) writeTrees(ctx context.Context) (trees, error) {
	dir, err := os.MkdirTemp("", "whiteboard-index")
	if err != nil {
		return trees{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	index, err := w.copyIndex(dir)
	if err != nil {
		return trees{}, err
	}
	listing, err := index.git(ctx, nil, "ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return trees{}, err
	}
	files := w.classify(listing)
	if err := index.stage(ctx, files); err != nil {
		return trees{}, err
	}
	snapshot, err := index.writeTree(ctx)
	if err != nil {
		return trees{}, err
	}

	submodules, err := w.submoduleEntries(ctx, files.counted)
	if err != nil {
		return trees{}, err
	}
	if len(files.inRooms) == 0 && len(submodules) == 0 {
		return trees{snapshot: snapshot, fingerprint: snapshot}, nil
	}
	if err := index.update(ctx, files.inRooms, "--force-remove", "--stdin"); err != nil {
		return trees{}, err
	}
	if err := index.update(ctx, submodules, "--index-info"); err != nil {
		return trees{}, err
	}
	fingerprint, err := index.writeTree(ctx)
	return trees{snapshot: snapshot, fingerprint: fingerprint}, err
}

// submoduleEntries returns index entries that give each submodule its own fingerprint in place of its commit.
func (w *Workspace) submoduleEntries(ctx context.Context, files []string) ([]string, error) {
	const submoduleMode = "160000"
	if !w.exists(".gitmodules") {
		return nil, nil
	}
	var entries []string
	for _, name := range files {
		if !w.exists(name + "/.git") {
			continue
		}
		dir := filepath.Join(w.Root, name)
		submodule := Find(dir)
		if submodule.Root != dir {
			continue
		}
		written, err := submodule.writeTrees(ctx)
		if err != nil {
			return nil, err
		}
		entries = append(entries, submoduleMode+" "+written.fingerprint+"\t"+name)
	}
	return entries, nil
}

// fileLists holds the worktree's paths, grouped by how the fingerprint treats them.
type fileLists struct {
	// counted are the files of the fingerprint.
	counted []string
	// hidden are the counted files whose edits git was told to ignore.
	hidden []string
	// inRooms are left out, so that posting to a room does not change the fingerprint.
	inRooms []string
}

// classify groups the output of `git ls-files -z -v`. Each line has a tag, a space and a path.
func (w *Workspace) classify(listing string) fileLists {
	lines := splitAtNUL(listing)
	var roomDirs []string
	for _, line := range lines {
		if dir, ok := w.roomDir(line[2:]); ok {
			roomDirs = append(roomDirs, dir+"/")
		}
	}
	var files fileLists
	for _, line := range lines {
		tag := rune(line[0])
		name := line[2:]
		skipWorktree := unicode.ToUpper(tag) == 'S'
		assumeUnchanged := unicode.IsLower(tag)
		inRoom := slices.ContainsFunc(roomDirs, func(dir string) bool { return strings.HasPrefix(name, dir) })
		switch {
		case strings.HasSuffix(name, "/"): // This is another repository or worktree.
		case inRoom:
			files.inRooms = append(files.inRooms, name)
		case skipWorktree && !w.exists(name): // This is outside a sparse checkout.
		case skipWorktree || assumeUnchanged:
			files.counted = append(files.counted, name)
			files.hidden = append(files.hidden, name)
		default:
			files.counted = append(files.counted, name)
		}
	}
	// git lists untracked paths first, but tracked ones must be staged first. When a file
	// has replaced a folder, or the reverse, the old entries are then gone before the new come.
	slices.Reverse(files.counted)
	return files
}

// roomDir reports whether a file is a room's room.yaml. If so, it returns the room's
// folder, or the server's whole data folder if the room is in one.
func (w *Workspace) roomDir(name string) (string, bool) {
	dir := path.Dir(name)
	if path.Base(name) != "room.yaml" || dir == "." || !w.exists(dir+"/access.yaml") {
		return "", false
	}
	if parent := path.Dir(dir); parent != "." && w.exists(parent+"/"+operatorKeyFile) {
		return parent, true
	}
	return dir, true
}
