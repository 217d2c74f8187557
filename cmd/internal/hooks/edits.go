package hooks

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"whiteboard/storage"
)

// overwriting returns the edit that gives a file a new text.
func overwriting(file, content string) fileEdit {
	return fileEdit{file: file, apply: func(string) string { return content }}
}

// replacement is an edit that names the text which it replaces.
type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
	All bool   `json:"replace_all"`
}

// apply replaces text as the clients do, which forgive a model its whitespace or its quotes.
func (r replacement) apply(text string) string {
	old := storage.NormalizeLineEnds(r.Old)
	if old == "" { // The clients take that for a new file.
		return text
	}
	replacement := r.New
	if !strings.Contains(text, old) {
		old = findLoosely(text, old)
		replacement = strings.TrimSpace(replacement)
	}
	switch {
	case old == "":
		return text
	case r.All:
		return strings.ReplaceAll(text, old, replacement)
	}
	return strings.Replace(text, old, replacement, 1)
}

// findLoosely returns the first part of a text that differs from wanted only in whitespace and in the shape of its quotes, or "".
func findLoosely(text, wanted string) string {
	haystack, offsets := loosen(text)
	needle, _ := loosen(wanted)
	start := strings.Index(haystack, needle)
	if start < 0 || needle == "" {
		return ""
	}
	last := offsets[start+len(needle)-1]
	_, width := utf8.DecodeRuneInString(text[last:])
	return text[offsets[start] : last+width]
}

// loosen returns a text without whitespace and with straight quotes. For each byte of that, it says where its character was.
func loosen(text string) (loose string, offsets []int) {
	var kept []byte
	for at, character := range text {
		switch character {
		case '‘', '’':
			character = '\''
		case '“', '”':
			character = '"'
		}
		if !unicode.IsSpace(character) {
			kept = utf8.AppendRune(kept, character)
		}
		for len(offsets) < len(kept) {
			offsets = append(offsets, at)
		}
	}
	return string(kept), offsets
}
