package workspace

import (
	"context"
	"path"
	"slices"
	"strings"

	"whiteboard/sections"
)

// Cite turns the paths and links of some records into sources, and pins those. It drops a link to what the tree
// lacks or git ignores. Without withLines it leaves lines unpinned, since a pin made now would always hold.
func (t *Tree) Cite(ctx context.Context, links [][]string, withLines bool) (sources [][]string, pins []*sections.Pins) {
	const mostSources = 50
	sources = make([][]string, len(links))
	places := make([][]sections.Pin, len(links))
	for i, ofRecord := range links {
		for _, link := range ofRecord {
			source, pin := t.cite(ctx, link)
			if source == "" || slices.Contains(sources[i], source) || len(sources[i]) == mostSources {
				continue
			}
			sources[i] = append(sources[i], source)
			if pin != nil && (withLines || pin.First == 0) {
				places[i] = append(places[i], *pin)
			}
		}
	}
	return sources, t.checkout.complete(ctx, places...)
}

// cite returns the source for one link, or "". Its pin is nil if the parser would read that source another way.
func (t *Tree) cite(ctx context.Context, link string) (string, *sections.Pin) {
	name, fragment := link, ""
	if !t.Has(link) {
		name, fragment, _ = strings.Cut(link, "#")
	}
	name = path.Clean(name)
	isHidden := t.commit == "" && !t.checkout.listed(ctx).files[name] && t.checkout.entryAt(ctx, name).obstacle != ""
	if name == "." || !t.Has(name) || isHidden {
		return "", nil
	}
	source := name
	pin := &sections.Pin{Path: name}
	if lines, hasLines := linesOfFragment(fragment); hasLines {
		if text, err := t.checkout.text(ctx, version{t.commit, name}); err == nil && text.Has(spanOf(lines)) {
			source += ":" + spanOf(lines).String()
			pin = pinIn(text, lines, Place{name, spanOf(lines)})
		}
	}
	for _, cited := range sections.Citations(source) {
		if slices.Contains(cited.Paths(), name) {
			pin.Cited = cited.Key()
			return source, pin
		}
	}
	return source, nil
}

// linesOfFragment reads the part of a link after its #, such as L5-L9.
func linesOfFragment(fragment string) (lines sections.Citation, ok bool) {
	if !strings.HasPrefix(fragment, "L") {
		return lines, false
	}
	return sections.ParseCitation("file.txt#" + fragment)
}
