package sections

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Citers finds a board's posts by the paths that they cite, whatever their statuses.
type Citers struct {
	board  *Board
	posts  index[pathKey]
	listed map[ID]listing
}

// listing is where a post is in the index.
type listing struct {
	post *Post
	keys []pathKey
}

type pathKey struct {
	relation pathRelation
	name     string
}

// pathRelation says how a post's citation relates to the name in a pathKey.
type pathRelation int

const (
	citesIt      pathRelation = iota
	citesBeneath              // the name is a folder above what is cited
	citesByName               // a file of that name is cited, in a folder that no pin tells
	pinsLine                  // the name is the checksum in a pin's Probe
)

// rootPath is the folder above every path.
const rootPath = "."

// Citers returns the board's index of paths. The first call builds it, so that a load need not read any source.
func (b *Board) Citers() *Citers {
	if b.citers != nil {
		return b.citers
	}
	var sourced []*Post
	for _, n := range b.nodes {
		if len(n.post.Sources) > 0 {
			sourced = append(sourced, n.post)
		}
	}
	slices.SortFunc(sourced, Compare) // so that each is added at the end of its lists
	b.citers = &Citers{board: b, posts: index[pathKey]{}, listed: map[ID]listing{}}
	for _, post := range sourced {
		b.citers.update(post.ID)
	}
	return b.citers
}

// CanCite reports whether the post's sources are held against the code: it is an entry, an answer or a person's dispute.
func (p *Post) CanCite() bool {
	return p.IsEntry() || p.Type == Answer || (p.Type == Dispute && !p.IsDrift())
}

// CitesLines reports whether one of the post's sources names lines of a file.
func (p *Post) CitesLines() bool {
	return slices.ContainsFunc(p.Sources, func(source string) bool {
		_, cites := ParseCitation(source)
		return cites
	})
}

// Of returns the posts that cite a path, a folder above it or something beneath it, oldest first.
// The path is from the repository's root, and "." gives every post that cites any.
// probes are checksums of the file's lines. They add the posts whose pinned lines may have moved to it.
func (c *Citers) Of(name string, probes ...string) []*Post {
	// A line that more posts are pinned to is too common to point at any of them.
	const mostForOneLine = 20
	name = cleanPath(name)
	found := slices.Concat(c.posts[pathKey{citesBeneath, name}], c.posts[pathKey{citesByName, path.Base(name)}])
	for _, above := range PathAndFolders(name) {
		found = append(found, c.posts[pathKey{citesIt, above}]...)
	}
	for _, probe := range probes {
		if pinned := c.posts[pathKey{pinsLine, probe}]; len(pinned) <= mostForOneLine {
			found = append(found, pinned...)
		}
	}
	slices.SortFunc(found, Compare)
	return slices.Compact(found)
}

// Entries returns the entries that pass a filter and cite a path as Of describes, in the order of
// CompareListed. A question also cites what its standing answers do.
func (c *Citers) Entries(name string, filter Filter) []*Post {
	c.board.refresh()
	foldedTitle := FoldTitle(filter.Title)
	var entries []*Post
	for _, post := range c.Of(name) {
		entry := c.board.nodes[post.Entry()]
		speaksForEntry := post.IsEntry() || (post.Type == Answer && c.board.Status(post.ID).Stands())
		if speaksForEntry && entry != nil && entry.post.IsEntry() && c.board.matches(filter, foldedTitle, entry) {
			entries = append(entries, entry.post)
		}
	}
	slices.SortFunc(entries, CompareListed)
	return slices.Compact(entries)
}

var sectionOrder = All()

// CompareListed orders entries as a board lists them: section by section, and newest first.
func CompareListed(a, b *Post) int {
	bySection := slices.Index(sectionOrder, a.Type.Section()) - slices.Index(sectionOrder, b.Type.Section())
	return cmp.Or(bySection, Compare(b, a))
}

// updateAround follows the coming or going of a post. It does nothing if the index was never built.
func (c *Citers) updateAround(changed *Post) {
	if c == nil {
		return
	}
	c.update(changed.ID)
	pinner := changed
	if changed.Type == Withdraw {
		pinner = c.board.Post(changed.Target())
	}
	if pinner != nil && pinner.Type.PinsItsTarget() {
		c.update(pinner.Target())
	}
}

// update lists a post under the paths that it cites now, and under no others.
func (c *Citers) update(id ID) {
	before := c.listed[id]
	for _, key := range before.keys {
		c.posts.remove(key, before.post)
	}
	delete(c.listed, id)
	post := c.board.Post(id)
	if post == nil || !post.CanCite() {
		return
	}
	keys := pathKeys(Citations(post.Sources...), c.board.Upkeep().AllPins(post))
	for _, key := range keys {
		c.posts.add(key, post)
	}
	if len(keys) > 0 {
		c.listed[id] = listing{post, keys}
	}
}

// pathKeys returns the keys of a post with these citations and pins, each once.
func pathKeys(citations []Citation, allPins []Pins) []pathKey {
	if len(citations) == 0 {
		return nil
	}
	pinnedPaths := map[string][]string{}
	keys := []pathKey{{citesBeneath, rootPath}}
	for _, pins := range allPins {
		for _, pin := range pins.Places {
			pinnedPaths[pin.Cited] = append(pinnedPaths[pin.Cited], pin.Path)
			if _, checksum, hasProbe := strings.Cut(pin.Probe, ":"); hasProbe && !pin.Common {
				keys = append(keys, pathKey{pinsLine, checksum})
			}
		}
	}
	for _, cited := range citations {
		pinned := pinnedPaths[cited.Key()]
		for _, name := range slices.Concat(cited.Paths(), pinned) {
			keys = append(keys, pathKey{citesIt, cleanPath(name)})
			for _, folder := range PathAndFolders(path.Dir(name)) {
				keys = append(keys, pathKey{citesBeneath, folder})
			}
		}
		if len(pinned) == 0 && isBareFileName(cited) {
			keys = append(keys, pathKey{citesByName, cited.Path})
		}
	}
	slices.SortFunc(keys, func(a, b pathKey) int {
		return cmp.Or(cmp.Compare(a.relation, b.relation), cmp.Compare(a.name, b.name))
	})
	return slices.Compact(keys)
}

func isBareFileName(cited Citation) bool {
	isFile := !cited.Whole || path.Ext(cited.Path) != ""
	return isFile && !strings.Contains(cited.Path, "/")
}
