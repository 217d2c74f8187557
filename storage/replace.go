package storage

import (
	"errors"
	"io/fs"
	"path"
	"strings"
)

// Remove deletes a file for good. One that is not there counts as deleted.
func (f *Folder) Remove(name string) error {
	if f.HasMoved() {
		return ErrMoved
	}
	defer f.takeSlot()()
	if err := f.disk.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return f.syncs.sync(f.disk, path.Dir(name))
}

// Files returns the regular files in and below a folder, by their names within it. It follows no link, and stays out of .git.
func (f *Folder) Files(dir string) ([]string, error) {
	names, err := f.List(dir)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, name := range names {
		info, err := f.disk.Lstat(path.Join(dir, name))
		switch {
		case errors.Is(err, fs.ErrNotExist) || name == ".git":
		case err != nil:
			return nil, err
		case info.Mode().IsRegular():
			files = append(files, name)
		case info.IsDir():
			below, err := f.Files(path.Join(dir, name))
			if err != nil {
				return nil, err
			}
			for _, child := range below {
				files = append(files, path.Join(name, child))
			}
		}
	}
	return files, nil
}

// Write is Folder.Write for a file of the tree, which no scan will report as a change. It must take turns with scans.
func (t *Tree) Write(name string, data []byte) error {
	err := t.folder.Write(t.fullName(name), data)
	if err == nil {
		t.setFile(name, fileState{hash: hashOf(data)})
	}
	return err
}

// Remove is Folder.Remove in the same way.
func (t *Tree) Remove(name string) error {
	err := t.folder.Remove(t.fullName(name))
	if err == nil {
		t.forgetFile(name)
	}
	return err
}

// SetBody replaces what follows the front matter.
func (d *Document) SetBody(body string) {
	if body != d.Body {
		d.Body = body
		d.rest = body + "\n"
	}
}

// EditLines edits each line of the front matter. key is the top-level key that the line belongs to, and empty for a comment.
func (d *Document) EditLines(edit func(key, line string) string) {
	key := ""
	for i, line := range d.front {
		if lineKey(line) != "" {
			key = lineKey(line)
		}
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			d.front[i] = edit("", line)
		} else {
			d.front[i] = edit(key, line)
		}
	}
}

// EditText edits the text of a file, and keeps its encoding and line ends. It fails for a file that is no text.
func EditText(data []byte, edit func(string) string) ([]byte, error) {
	text, style, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	edited := edit(text)
	if edited == text {
		return data, nil
	}
	if err := checkNoNULs(text); err != nil {
		return nil, err
	}
	return style.encode(edited)
}
