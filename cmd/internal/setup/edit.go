package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"whiteboard/cmd/internal/client"
)

// Edit is a change to one file. If After is nil, the file is removed.
type Edit struct {
	File          string
	Before, After []byte
}

// Apply writes the file. If the file is a link, it writes the link's target.
// An existing file keeps its permissions, and a new one gets mode.
func (e Edit) Apply(mode fs.FileMode) error {
	if e.After == nil {
		return os.Remove(e.File)
	}
	name := linkTarget(e.File)
	if info, err := os.Stat(name); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		return err
	}
	return client.ReplaceFile(name, e.After, mode)
}

// linkTarget returns the file that a name leads to, which need not exist yet.
func linkTarget(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	target, err := os.Readlink(name)
	switch {
	case err != nil:
		return name
	case filepath.IsAbs(target):
		return target
	}
	return filepath.Join(linkTarget(filepath.Dir(name)), target)
}

// planEdit returns the one edit that makes some changes to a file of plain JSON, or none if they come to nothing. It writes nothing.
func planEdit(name string, change func(*commentedFile)) ([]Edit, error) {
	if _, err := readObject(name); err != nil {
		return nil, err
	}
	file, err := readCommented(name)
	if err != nil {
		return nil, err
	}
	change(file)
	return file.edits()
}

// readObject returns a file's text, which must be a JSON object. A missing or empty file counts as an empty object.
func readObject(name string) (string, error) {
	const byteOrderMark = "\uFEFF"
	raw, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	text := cmp.Or(strings.TrimSpace(strings.TrimPrefix(string(raw), byteOrderMark)), "{}")
	if !json.Valid([]byte(text)) || !gjson.Parse(text).IsObject() {
		return "", fmt.Errorf("%s is not a JSON object, so nothing was changed; mend it first", name)
	}
	return text, nil
}

// deleteWithEmptyParent deletes a key of the form parent.child, and the parent too if that is then empty.
func deleteWithEmptyParent(text, key string) (string, error) {
	if !gjson.Get(text, key).Exists() {
		return text, nil
	}
	text, err := sjson.Delete(text, key)
	if err != nil {
		return "", err
	}
	parent, _, _ := strings.Cut(key, ".")
	if len(gjson.Get(text, parent).Map()) > 0 {
		return text, nil
	}
	return sjson.Delete(text, parent)
}

// jsonList joins JSON values into a JSON list.
func jsonList(values []string) string { return "[" + strings.Join(values, ",") + "]" }
