package setup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"whiteboard/cmd/internal/jsonc"
)

// commentedFile is a file of settings in JSON with comments, with the changes that are planned for it.
// After a change fails, the rest do nothing, and edits returns the failure.
type commentedFile struct {
	name   string
	before []byte
	// text is plain JSON.
	text    string
	failure error
}

// readCommented reads a file. One that is missing counts as an empty object.
func readCommented(name string) (*commentedFile, error) {
	before, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text, err := jsonc.Plain(before)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read (%w), so nothing was changed; mend it first", name, err)
	}
	return &commentedFile{name: name, before: before, text: text}, nil
}

func (f *commentedFile) get(path string) gjson.Result { return gjson.Get(f.text, path) }

func (f *commentedFile) change(change func(text string) (string, error)) {
	if f.failure == nil {
		f.text, f.failure = change(f.text)
	}
}

func (f *commentedFile) fail(cause error) { f.failure = cmp.Or(f.failure, cause) }

func (f *commentedFile) set(path string, value any) {
	f.change(func(text string) (string, error) { return sjson.Set(text, path, value) })
}

func (f *commentedFile) delete(path string) {
	f.change(func(text string) (string, error) { return sjson.Delete(text, path) })
}

// deleteWithEmptyParent deletes a key of the form parent.child, and the parent too if that is then empty.
func (f *commentedFile) deleteWithEmptyParent(key string) {
	f.change(func(text string) (string, error) { return deleteWithEmptyParent(text, key) })
}

// expectObjects fails if one of the paths holds something that a change below it would overwrite.
func (f *commentedFile) expectObjects(paths ...string) {
	for _, path := range paths {
		if value := f.get(path); value.Type != gjson.Null && !value.IsObject() {
			f.fail(fmt.Errorf("its %s is not an object, so nothing was changed", path))
		}
	}
}

// keepCommented puts back, empty, each object or list that was deleted with a person's comment in it. Our own entry goes whole.
func (f *commentedFile) keepCommented() {
	for _, commented := range jsonc.FindCommented(f.before) {
		var escaped []string
		for _, key := range commented.Keys {
			escaped = append(escaped, gjson.Escape(key))
		}
		path := strings.Join(escaped, ".")
		if !f.get(path).Exists() && !slices.Contains(commented.Keys, serverName) {
			f.change(func(text string) (string, error) { return sjson.SetRaw(text, path, commented.Empty) })
		}
	}
}

// edits returns the one edit that makes the changes, or none if they come to nothing.
func (f *commentedFile) edits() ([]Edit, error) {
	f.keepCommented()
	if f.failure != nil {
		return nil, fmt.Errorf("%s: %w", f.name, f.failure)
	}
	after, err := jsonc.Rewrite(f.before, f.text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w, so nothing was changed", f.name, err)
	}
	plainBefore, _ := jsonc.Plain(f.before) // Both have been parsed.
	plainAfter, _ := jsonc.Plain(after)
	if plainBefore == plainAfter {
		return nil, nil
	}
	return []Edit{{File: f.name, Before: f.before, After: after}}, nil
}

// lastWith returns the last of the files that has a key, which is the one that counts, or nil.
func lastWith(files []*commentedFile, key string) *commentedFile {
	for _, file := range slices.Backward(files) {
		if file.get(key).Exists() {
			return file
		}
	}
	return nil
}

// turningOff returns the file whose word on a switch counts, if that word is false. Otherwise it returns nil.
func turningOff(files []*commentedFile, key string) *commentedFile {
	if file := lastWith(files, key); file != nil && file.turnsOff(key) {
		return file
	}
	return nil
}

func (f *commentedFile) turnsOff(key string) bool { return f.get(key).Type == gjson.False }
