package workspace

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// fileLists holds the worktree's paths, grouped by how the fingerprint treats them.
type fileLists struct {
	tracked, untracked []string
	// hidden are tracked files whose edits git was told to ignore. They count, but are not handed over.
	hidden []string
	// gone are tracked files whose absence git would not see: they were hidden, or a link has replaced a folder above them.
	gone []string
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
	linked := map[string]bool{".": false}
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
		case w.leadsThroughLink(path.Dir(name), linked):
			files.gone = append(files.gone, name)
		case w.isSpecial(name): // A sandbox hides a file this way, so it counts as git last knew it.
		case tag == '?':
			files.untracked = append(files.untracked, name)
		case (skipWorktree || assumeUnchanged) && w.exists(name) && !w.isPlainFolder(name):
			files.hidden = append(files.hidden, name)
		case skipWorktree || assumeUnchanged:
			files.gone = append(files.gone, name)
		default:
			files.tracked = append(files.tracked, name)
		}
	}
	return files
}

// leadsThroughLink reports whether a folder or one above it is a link. It notes its answers in known.
func (w *Workspace) leadsThroughLink(dir string, known map[string]bool) bool {
	linked, found := known[dir]
	if !found {
		linked = w.leadsThroughLink(path.Dir(dir), known) || w.typeOf(dir) == fs.ModeSymlink
		known[dir] = linked
	}
	return linked
}

// isSpecial reports whether a path is a device, a pipe or a socket, which git cannot read.
func (w *Workspace) isSpecial(name string) bool {
	return w.typeOf(name)&(fs.ModeDevice|fs.ModeNamedPipe|fs.ModeSocket) != 0
}

// isPlainFolder reports whether a path is a folder with files in it that are not a submodule's.
func (w *Workspace) isPlainFolder(name string) bool {
	if !w.typeOf(name).IsDir() {
		return false
	}
	entries, _ := os.ReadDir(filepath.Join(w.Root, name))
	return len(entries) > 0 && !w.exists(name+"/.git")
}

// typeOf returns the type bits of a path, which are zero for a regular file and for none.
func (w *Workspace) typeOf(name string) fs.FileMode {
	info, err := os.Lstat(filepath.Join(w.Root, name))
	if err != nil {
		return 0
	}
	return info.Mode().Type()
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
