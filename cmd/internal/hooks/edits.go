package hooks

import (
	"strings"
	"unicode"

	"whiteboard/storage"
)

// overwriting returns the edit that gives a file a new text.
func overwriting(file, content string) fileEdit {
	return fileEdit{file: file, apply: func(string) string { return content }}
}

// applyLoosely replaces text as the clients do that forgive a model its whitespace.
func (r replacement) applyLoosely(text string) string {
	old := storage.NormalizeLineEnds(r.Old)
	if old == "" { // The clients take that for a new file.
		return text
	}
	replacement := r.New
	if !strings.Contains(text, old) {
		old = findIgnoringSpace(text, old)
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

// findIgnoringSpace returns the first part of a text that differs from wanted only in whitespace, or "".
func findIgnoringSpace(text, wanted string) string {
	isSpace := func(b byte) bool { return b <= unicode.MaxASCII && unicode.IsSpace(rune(b)) }
	// dense returns a text without its whitespace, and where each byte of that was.
	dense := func(text string) (kept string, offsets []int) {
		var bytes []byte
		for i := range len(text) {
			if !isSpace(text[i]) {
				bytes = append(bytes, text[i])
				offsets = append(offsets, i)
			}
		}
		return string(bytes), offsets
	}
	haystack, offsets := dense(text)
	needle, _ := dense(wanted)
	start := strings.Index(haystack, needle)
	if start < 0 || needle == "" {
		return ""
	}
	return text[offsets[start] : offsets[start+len(needle)-1]+1]
}
