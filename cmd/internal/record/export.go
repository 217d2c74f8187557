package record

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/storage"
)

const indexFile = "README.md"

// Exported is what an export did. Its paths start at the export's folder.
type Exported struct {
	Archive string `json:"archive"`
	// Posts counts the posts that have a file, and Linked the records that are only linked to.
	Posts   int      `json:"posts"`
	Linked  int      `json:"linked"`
	Written []string `json:"written"`
	Deleted []string `json:"deleted"`
	// Left are the files that it would have written or deleted, had they been its own.
	Left []Skipped `json:"left"`
	// Unreadable counts the files of the archive that the server cannot read. While there are any, nothing is deleted.
	Unreadable int `json:"unreadable,omitempty"`
}

// Export writes the archive's posts and an index into a folder. It changes only what has changed, and only files that an export wrote.
func Export(ctx context.Context, seat *client.Seat, dir string) (*Exported, error) {
	archive, err := fetchArchive(ctx, seat)
	if err != nil {
		return nil, err
	}
	layout, err := layOut(ctx, seat.Workspace, dir, archive)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	w := &writer{root: root, archive: archive, done: &Exported{
		Archive: archive.Room, Posts: len(layout.copied), Linked: len(layout.linked), Unreadable: archive.Unreadable,
		Written: []string{}, Deleted: []string{}, Left: []Skipped{},
	}}
	if name := w.foreignFile(); name != "" {
		return nil, reason.ExportInTheWay.Refuse(reason.Facts{Path: filepath.Join(dir, name)})
	}
	return w.done, w.writeAll(layout)
}

func fetchArchive(ctx context.Context, seat *client.Seat) (*rooms.Export, error) {
	who, err := archiveCaller(seat)
	if err != nil {
		return nil, err
	}
	var posts []rooms.ExportedPost
	args := tools.ExportArgs{Who: who}
	for {
		part, err := client.As[rooms.Export](client.CallPatiently(ctx, seat, "export", args))
		if err != nil {
			return nil, err
		}
		posts = append(posts, part.Posts...)
		if part.Cursor == "" {
			slices.SortFunc(posts, func(a, b rooms.ExportedPost) int { return sections.Compare(&a.Post, &b.Post) })
			part.Posts = posts
			return part, nil
		}
		args.Cursor = string(part.Cursor)
	}
}

// writer changes the files of an export's folder.
type writer struct {
	root    *os.Root
	archive *rooms.Export
	done    *Exported
}

// foreignFile returns the name of the index or of linkedFile if something else has it, or "".
func (w *writer) foreignFile() string {
	index, err := w.read(indexFile)
	if !errors.Is(err, fs.ErrNotExist) && indexOwner([]byte(index)) != w.archive.Room {
		return indexFile
	}
	linked, err := w.read(linkedFile)
	if !errors.Is(err, fs.ErrNotExist) && !strings.Contains(linked, `"exported_from"`) {
		return linkedFile
	}
	return ""
}

// read returns a plain file's text with LF line ends, since git may have converted those.
func (w *writer) read(name string) (string, error) {
	info, err := w.root.Lstat(name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", errors.New("is no plain file")
	}
	data, err := w.root.ReadFile(name)
	return storage.NormalizeLineEnds(string(data)), err
}

func (w *writer) writeAll(layout *layout) error {
	wanted := map[string]bool{}
	for _, post := range layout.copied {
		wanted[post.Path] = true
		if err := w.writePost(post); err != nil {
			return err
		}
	}
	if w.archive.Unreadable == 0 {
		if err := w.deleteAllBut(wanted); err != nil {
			return err
		}
	}
	return errors.Join(w.writeLinked(layout), w.write(indexFile, markIndex(layout.index(), w.archive.Room)))
}

func (w *writer) writePost(post *rooms.ExportedPost) error {
	present, err := w.read(post.Path)
	if !errors.Is(err, fs.ErrNotExist) && !w.mayReplace(post.Path, present) {
		return nil
	}
	return w.write(post.Path, markPost(post.File, w.archive.Room))
}

// mayReplace reports whether a file can go with nothing lost, and otherwise notes why it stays.
func (w *writer) mayReplace(name, present string) bool {
	archive, intact := readPostMark(present)
	switch {
	case archive == "":
		w.done.Left = append(w.done.Left, Skipped{Path: name, Reason: "was not written by an export"})
	case !intact && !w.archiveHasText(name, present):
		w.done.Left = append(w.done.Left, Skipped{Path: name, Reason: "has been edited; import it as a revision, or delete it"})
	default:
		return true
	}
	return false
}

// archiveHasText reports whether an edited file has been imported.
func (w *writer) archiveHasText(name, edited string) bool {
	read, err := rooms.ReadRecordFile(name, []byte(edited))
	if err != nil {
		return false
	}
	return slices.ContainsFunc(w.archive.Posts, func(post rooms.ExportedPost) bool {
		if post.Title != read.Post.Title || post.OwnStatus != read.Post.OwnStatus || post.Length != len(read.Post.Body) {
			return false
		}
		stored, err := rooms.ReadRecordFile(post.Path, []byte(post.File))
		return err == nil && stored.Post.SameContent(read.Post)
	})
}

// write gives a file a text, unless it has it.
func (w *writer) write(name, text string) error {
	if present, err := w.read(name); err == nil && present == storage.NormalizeLineEnds(text) {
		return nil
	}
	temporary := path.Join(path.Dir(name), ".whiteboard-export")
	err := w.root.MkdirAll(path.Dir(name), 0o777)
	if err == nil {
		err = w.root.WriteFile(temporary, []byte(text), 0o666)
	}
	if err == nil {
		err = w.root.Rename(temporary, name)
	}
	if err == nil {
		w.done.Written = append(w.done.Written, name)
	}
	return err
}

func (w *writer) writeLinked(layout *layout) error {
	if len(layout.linked) == 0 {
		if _, err := w.root.Lstat(linkedFile); err != nil {
			return nil
		}
		return w.delete(linkedFile)
	}
	all := linkedRecords{Archive: w.archive.Room}
	for _, post := range layout.linked {
		all.Records = append(all.Records, layout.linkTo(&post.Post))
	}
	slices.SortFunc(all.Records, func(a, b linkedRecord) int { return strings.Compare(a.Path, b.Path) })
	data, err := json.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	return w.write(linkedFile, string(data)+"\n")
}

// deleteAllBut deletes the files that an export of this archive wrote for posts which it no longer has there.
func (w *writer) deleteAllBut(wanted map[string]bool) error {
	for _, section := range sections.All() {
		err := fs.WalkDir(w.root.FS(), string(section), func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || wanted[name] {
				return nil // Most sections have no folder, and what cannot be listed is not deleted.
			}
			present, _ := w.read(name)
			if archive, _ := readPostMark(present); archive == w.archive.Room && w.mayReplace(name, present) {
				return w.delete(name)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) delete(name string) error {
	w.done.Deleted = append(w.done.Deleted, name)
	return w.root.Remove(name)
}

func (e *Exported) String() string {
	lines := []string{fmt.Sprintf("Exported %s. Posts: %d, and records linked to: %d. Files: %d written, %d deleted.", e.Archive, e.Posts, e.Linked, len(e.Written), len(e.Deleted))}
	for _, left := range e.Left {
		lines = append(lines, fmt.Sprintf("Left alone %q: it %s.", left.Path, left.Reason))
	}
	if e.Unreadable > 0 {
		lines = append(lines, fmt.Sprintf("The server cannot read %d files of the archive, so nothing was deleted. `whiteboard info` names them.", e.Unreadable))
	}
	return strings.Join(lines, "\n")
}

// AdviceAfterExport says how to have a folder of the worktree read without a server. It returns "" if it is already.
func AdviceAfterExport(w *workspace.Workspace, dir string) string {
	absolute, _ := filepath.Abs(dir) // The export has just been written there.
	name, inside := w.Relative(absolute)
	settings, _ := w.Settings()
	if !inside || workspace.IsWithin(name, settings.Record...) {
		return ""
	}
	return fmt.Sprintf("Add %q to record in %s, so that search and verify read it without a server.", name, workspace.SettingsFile)
}
