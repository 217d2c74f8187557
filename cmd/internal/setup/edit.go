package setup

import (
	"bytes"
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
	name := e.File
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if info, err := os.Stat(name); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		return err
	}
	return client.ReplaceFile(name, e.After, mode)
}

// planEdit returns the one edit that makes a change to a JSON file, or no edit
// if only the layout would differ. It writes nothing.
func planEdit(name string, change func(text string) (string, error)) ([]Edit, error) {
	before, text, err := readObject(name)
	if err != nil {
		return nil, err
	}
	changed, err := change(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	after := indent(changed)
	if bytes.Equal(after, indent(text)) {
		return nil, nil
	}
	return []Edit{{File: name, Before: before, After: after}}, nil
}

// readObject returns a file's bytes, and its text as a valid JSON object.
// A missing or empty file counts as an empty object.
func readObject(name string) (raw []byte, text string, err error) {
	const byteOrderMark = "\uFEFF"
	raw, err = os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	text = strings.TrimSpace(strings.TrimPrefix(string(raw), byteOrderMark))
	if text == "" {
		text = "{}"
	}
	if !json.Valid([]byte(text)) || !gjson.Parse(text).IsObject() {
		return nil, "", fmt.Errorf("%s is not a JSON object, so nothing was changed; mend it first", name)
	}
	return raw, text, nil
}

// indent lays out JSON text, which must be valid.
func indent(text string) []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(strings.TrimSpace(text)), "", "  ")
	return append(out.Bytes(), '\n')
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
