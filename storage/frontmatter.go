package storage

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const fence = "---"

// ErrMergeMarkers means that a file still holds an unresolved merge.
var ErrMergeMarkers = errors.New("has merge markers; finish the merge")

// Document is Markdown with optional YAML front matter.
type Document struct {
	// Body is what follows the front matter, less one final line end.
	Body string

	above           string   // blank lines before the opening fence
	front           []string // the lines between the fences, each with its line end
	rest            string   // all that follows the closing fence
	fenced          bool     // it has front matter
	style           textStyle
	droppedConflict bool
	dropped         []string // the lines inside that conflict
}

// FormatDocument writes a struct as front matter above body.
func FormatDocument(front any, body string) ([]byte, error) {
	fields, err := MarshalYAML(front)
	if err != nil {
		return nil, err
	}
	return []byte(fence + "\n" + string(fields) + fence + "\n" + body + "\n"), nil
}

// ParseDocument splits a file, however an editor saved it. Merge markers that
// enclose only cacheKeys are dropped with those keys; see Mangled. A NUL is
// accepted only below front matter, where FormatDocument writes what it is given.
func ParseDocument(data []byte, cacheKeys ...string) (*Document, error) {
	text, style, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	doc := &Document{style: style, rest: text}
	firstVisible := len(text) - len(strings.TrimLeft(text, " \t\n"))
	lineStart := strings.LastIndexByte(text[:firstVisible], '\n') + 1
	firstLine, below, _ := strings.Cut(text[lineStart:], "\n")
	doc.Body = strings.TrimSuffix(text, "\n")
	if !isFence(firstLine) {
		return doc, checkNoNULs(text)
	}
	doc.above = text[:lineStart]
	if err := doc.takeFront(below); err != nil {
		return nil, cmp.Or(checkNoNULs(text), err)
	}
	if err := cmp.Or(checkNoNULs(strings.TrimSuffix(text, doc.rest)), doc.dropCacheConflicts(cacheKeys)); err != nil {
		return nil, err
	}
	doc.Body = strings.TrimSuffix(doc.rest, "\n")
	return doc, nil
}

func isFence(line string) bool { return strings.TrimRightFunc(line, unicode.IsSpace) == fence }

// takeFront keeps the lines of text up to a fence as the front matter.
func (d *Document) takeFront(text string) error {
	size := 0
	for line := range strings.Lines(text) {
		if isFence(line) {
			d.front = slices.Collect(strings.Lines(text[:size]))
			d.rest = text[size+len(line):]
			d.fenced = true
			return nil
		}
		size += len(line)
		if size > maxFrontBytes {
			return errFrontBytes
		}
	}
	return errors.New("has no closing --- under its front matter")
}

// HasMergeMarkers reports whether text holds the lines that git puts around a conflict.
func HasMergeMarkers(text string) bool {
	opened := false
	for line := range strings.Lines(text) {
		opened = opened || strings.HasPrefix(line, "<<<<<<<")
		if opened && strings.HasPrefix(line, ">>>>>>>") {
			return true
		}
	}
	return false
}

var mergeMarkers = []string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}

func isMergeMarker(line string) bool {
	return slices.ContainsFunc(mergeMarkers, func(marker string) bool { return strings.HasPrefix(line, marker) })
}

// dropCacheConflicts takes merge conflicts out of the front matter, and fails if one holds another key.
func (d *Document) dropCacheConflicts(cacheKeys []string) error {
	if !slices.ContainsFunc(d.front, isMergeMarker) {
		return nil
	}
	var kept []string
	inConflict := false
	for _, line := range d.front {
		switch {
		case isMergeMarker(line):
			inConflict = line[0] != '>'
		case !inConflict:
			kept = append(kept, line)
		case !slices.Contains(cacheKeys, lineKey(line)):
			return ErrMergeMarkers
		default:
			d.dropped = append(d.dropped, line)
		}
	}
	if inConflict {
		return ErrMergeMarkers
	}
	d.front = kept
	d.droppedConflict = true
	return nil
}

// lineKey returns the top-level key that starts on this line, or "".
func lineKey(line string) string {
	key, _, found := strings.Cut(line, ":")
	if !found || strings.ContainsAny(line[:1], " \t#-") {
		return ""
	}
	return foldKey(strings.Trim(key, `"'`))
}

// Mangled reports whether a merge conflict was dropped from the front matter.
func (d *Document) Mangled() bool { return d.droppedConflict }

// Dropped returns the lines of both sides of that conflict, each with its line end.
func (d *Document) Dropped() []string { return d.dropped }

// FrontLines returns the lines between the fences, each with its line end. They must not be changed.
func (d *Document) FrontLines() []string { return d.front }

// Has reports whether the front matter has a line for this top-level key, even with no value.
func (d *Document) Has(key string) bool {
	return slices.ContainsFunc(d.front, func(line string) bool { return lineKey(line) == key })
}

// Remove drops top-level keys with their values, and keeps every comment.
func (d *Document) Remove(keys ...string) {
	d.front = slices.Collect(strings.Lines(withoutKeys(d.front, keys)))
}

// Rename changes the spelling of a top-level key, and leaves the rest of its line as it is.
func (d *Document) Rename(key string, respell func(spelled string) string) {
	for i, line := range d.front {
		if lineKey(line) == key {
			written, _, _ := strings.Cut(line, ":")
			spelled := strings.Trim(written, `"' `)
			d.front[i] = strings.Replace(line, spelled, respell(spelled), 1)
		}
	}
}

// Decode reads the front matter into a struct, as UnmarshalYAML does. It
// refuses more keys or values than front matter may have.
func (d *Document) Decode(into any) error {
	text := d.frontText()
	if err := checkFrontText(text); err != nil {
		return err
	}
	mapping, err := parseMapping(text)
	if err != nil || mapping == nil {
		return err
	}
	var size frontSize
	if err := size.add(mapping); err != nil {
		return err
	}
	return explainDecoding(mapping, mapping.Decode(into))
}

// frontText returns the front matter, padded so that its line numbers are those of the file.
func (d *Document) frontText() string {
	padding := strings.Repeat("\n", strings.Count(d.above, "\n")+1)
	return padding + strings.Join(d.front, "")
}

// Edit returns the file without the keys in remove and with the struct's
// fields at the end of its front matter. All else stays as it was saved.
func (d *Document) Edit(remove []string, add any) ([]byte, error) {
	fields, err := MarshalYAML(add)
	if err != nil {
		return nil, err
	}
	if !d.fenced && len(fields) == 0 {
		return d.style.encode(d.rest)
	}
	kept := withoutKeys(d.front, remove)
	return d.style.encode(d.above + fence + "\n" + kept + string(fields) + fence + "\n" + d.rest)
}

// EditYAML does for a YAML file what Edit does for front matter.
func EditYAML(data []byte, remove []string, add any) ([]byte, error) {
	text, style, decodeErr := decodeText(data)
	if err := cmp.Or(decodeErr, checkNoNULs(text)); err != nil {
		return nil, err
	}
	fields, err := MarshalYAML(add)
	if err != nil {
		return nil, err
	}
	lines := slices.Collect(strings.Lines(strings.TrimSuffix(text, "\n") + "\n"))
	return style.encode(withoutKeys(lines, remove) + string(fields))
}

// commentAfterWord matches a key with at most one plain word, and gives the comment after that.
var commentAfterWord = regexp.MustCompile(`^\w+: *[\w:.+-]* +(# (?s:.*))`)

// withoutKeys drops top-level keys with their values, and keeps every comment.
func withoutKeys(lines, keys []string) string {
	var out strings.Builder
	removing := false
	for _, line := range lines {
		if key := lineKey(line); key != "" {
			removing = slices.Contains(keys, key)
		}
		trimmed := strings.TrimSpace(line)
		if !removing || trimmed == "" || strings.HasPrefix(trimmed, "#") {
			out.WriteString(line)
		} else if parts := commentAfterWord.FindStringSubmatch(line); parts != nil {
			out.WriteString(parts[1])
		}
	}
	return out.String()
}
