// Package record moves the record between an archive and a repository: it imports
// decision records and exported posts, exports an archive, and reads both without a server.
package record

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"whiteboard/cmd/internal/parallel"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/storage"
)

// mostFileBytes keeps one file within a request to the server, whose own limit on a post is usually lower.
const mostFileBytes = 1 << 20

// Skipped is a file that was not imported.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Damaged is set if the file may be meant for the record, unlike a template or an index.
	Damaged bool `json:"damaged,omitempty"`
}

// file is one Markdown file of the record's folders.
type file struct {
	path   string
	data   []byte
	digest string
	// read is nil until the file has been parsed.
	read *rooms.RecordFile
	// follows is the version of a record that this file revises, if that is known.
	follows sections.ID
}

// folders is what some folders of a repository hold.
type folders struct {
	tree    *workspace.Tree
	history *workspace.History
	roots   []string
	files   []*file
	// linked holds what an export says of the records that it links to, by path.
	linked  map[string]linkedRecord
	skipped []Skipped
}

// IsMarkdown reports whether an import reads a file of this name.
func IsMarkdown(name string) bool { return hasExtension(name, ".md", ".markdown", ".mdx") }

// isOtherText reports whether a file may be a record in another format. Images and the like are not worth a word.
func isOtherText(name string) bool {
	return hasExtension(name, ".adoc", ".asciidoc", ".rst", ".txt", ".org", ".docx")
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// readFolders reads the files under some paths or, with none, under the tree's record folders.
func readFolders(ctx context.Context, w *workspace.Workspace, commit string, paths []string) (*folders, error) {
	tree, err := w.Tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	found := &folders{tree: tree, history: tree.History(ctx), roots: paths, linked: map[string]linkedRecord{}}
	if len(paths) == 0 {
		found.roots, err = tree.RecordFolders(ctx)
		if err != nil {
			return nil, reason.BadSettings.Refuse(reason.Facts{Cause: err.Error()})
		}
	}
	if len(found.roots) == 0 {
		return nil, reason.NoRecordFolders.Err()
	}
	listed, err := found.list(ctx, len(paths) > 0)
	if err == nil {
		err = tree.Read(ctx, listed, mostFileBytes)
	}
	if err != nil {
		return nil, err
	}
	for _, each := range listed {
		found.take(each)
	}
	if len(paths) == 0 { // With paths, a file that seems missing may only lie outside them.
		found.followRenames()
	}
	return found, nil
}

// list returns the files that are worth reading, each once. A folder of the settings may not exist yet, as before the first export.
func (f *folders) list(ctx context.Context, mustExist bool) ([]workspace.File, error) {
	var wanted []workspace.File
	seen := map[string]bool{}
	for _, root := range f.roots {
		listed, err := f.tree.List(ctx, root)
		if errors.Is(err, fs.ErrNotExist) && !mustExist {
			f.skipped = append(f.skipped, Skipped{Path: root, Reason: "does not exist"})
		} else if err != nil {
			return nil, reason.BadRecordPath.Refuse(reason.Facts{Path: root, Cause: err.Error()})
		}
		for _, each := range listed {
			isEditorsFile := strings.ContainsAny(path.Base(each.Path)[:1], ".#~")
			switch {
			case seen[each.Path] || isEditorsFile:
			case each.Err != nil || IsMarkdown(each.Path) || path.Base(each.Path) == linkedFile:
				wanted = append(wanted, each)
			case isOtherText(each.Path):
				f.skipped = append(f.skipped, Skipped{Path: each.Path, Reason: "is not Markdown"})
			}
			seen[each.Path] = true
		}
	}
	return wanted, nil
}

func (f *folders) take(each workspace.File) {
	switch {
	case each.Err != nil:
		f.skip(each.Path, each.Err)
	case path.Base(each.Path) == linkedFile:
		if err := readLinked(each.Data, f.linked); err != nil {
			f.skip(each.Path, err)
		}
	case indexOwner(each.Data) == "": // An export's own index is not worth a word.
		f.files = append(f.files, &file{path: each.Path, data: each.Data, digest: digestOf(string(each.Data))})
	}
}

func (f *folders) skip(name string, cause error) {
	if pathError, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathError.Err
	}
	f.skipped = append(f.skipped, Skipped{Path: name, Reason: cause.Error(), Damaged: !errors.Is(cause, rooms.ErrNotARecord)})
}

// digestOf returns a hash of a text that is the same under any line-end settings.
func digestOf(text string) string {
	text = storage.NormalizeLineEnds(strings.TrimPrefix(text, "\uFEFF"))
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text)))
}

// parse reads some of the files on all cores, and sorts them into records and exported posts. The rest are skipped.
func (f *folders) parse(files []*file) (records, exported []*file) {
	failures := make([]error, len(files))
	parallel.For(len(files), func(i int) {
		files[i].read, failures[i] = rooms.ReadRecordFile(files[i].path, files[i].data)
	})
	for i, each := range files {
		switch {
		case failures[i] != nil:
			f.skip(each.path, failures[i])
		case each.read.Exported:
			exported = append(exported, each)
		default:
			records = append(records, each)
		}
	}
	slices.SortStableFunc(exported, func(a, b *file) int { return sections.Compare(a.read.Post, b.read.Post) })
	return records, exported
}
