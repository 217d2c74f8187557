package workspace

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"whiteboard/cmd/internal/anchor"
	"whiteboard/sections"
)

// Unpinned is a citation that could not be pinned.
type Unpinned struct {
	// Cited is empty for a citation of the post that is confirmed. That is another member's text, which a hook never prints.
	Cited string
	Why   string
	// Wrong is set if what it cites does not exist.
	Wrong bool
}

// Pin pins what some sources cite. Their paths may also start at dir. It returns no pins outside a git worktree.
func (c *Checkout) Pin(ctx context.Context, sources []string, dir string) (*sections.Pins, []Unpinned) {
	if c.w.gitDir == "" {
		return nil, nil
	}
	places, unpinned := c.pinSources(ctx, sources, dir)
	return c.complete(ctx, places)[0], unpinned
}

// KeepPlaces moves a revision's pins to where the lines are that the earlier text cited by the same words, and
// returns the findings that it followed. A writer copies a source as it is shown, though its numbers have aged.
func (c *Checkout) KeepPlaces(ctx context.Context, pins *sections.Pins, earlier []*Finding) (followed []*Finding) {
	indexOf := func(f *Finding) int {
		return slices.IndexFunc(pins.Places, func(pin sections.Pin) bool { return pin.Cited == f.Cited.Key() })
	}
	var moved []sections.Pin
	for _, f := range earlier {
		at := indexOf(f)
		isUnchanged := f.Verdict == Holds || f.Verdict == Moved
		if at < 0 || !isUnchanged || !f.Place.HasLines() || f.Cited.Commit != "" {
			continue
		}
		typed := placeOf(&pins.Places[at])
		renumbersAnother := slices.ContainsFunc(earlier, func(other *Finding) bool { return other.Place == typed && indexOf(other) < 0 })
		if f.Place == typed || renumbersAnother {
			continue
		}
		if pin := c.pinPlace(ctx, f.Cited, f.Place); pin != nil {
			moved = append(moved, *pin)
			followed = append(followed, f)
		}
	}
	if len(moved) == 0 {
		return nil
	}
	for i, pin := range c.complete(ctx, moved)[0].Places {
		pins.Places[indexOf(followed[i])] = pin
	}
	return followed
}

func (c *Checkout) pinSources(ctx context.Context, sources []string, dir string) (places []sections.Pin, unpinned []Unpinned) {
	for _, cited := range sections.Citations(sources...) {
		pin, failure := c.pinCitation(ctx, cited, dir)
		if pin != nil {
			places = append(places, *pin)
		} else if failure != nil {
			unpinned = append(unpinned, *failure)
		}
	}
	return places, unpinned
}

// pinCitation returns a pin without its copies, or why there is none. It returns neither for what is no path.
func (c *Checkout) pinCitation(ctx context.Context, cited sections.Citation, dir string) (*sections.Pin, *Unpinned) {
	at := c.resolve(ctx, cited, dir)
	failure := &Unpinned{Cited: cited.Key(), Why: at.obstacle}
	isUnlikely := cited.Doubt == sections.Unlikely
	switch {
	case isUnlikely && (!at.exists || (at.isFolder && !cited.Whole)):
		return nil, nil
	case at.obstacle != "":
		return nil, failure
	case !at.exists:
		failure.Why = "there is no such path"
		failure.Wrong = cited.Doubt == sections.Certain
		return nil, failure
	case cited.Whole:
		return &sections.Pin{Cited: cited.Key(), Path: at.path}, nil
	}
	text, err := c.citedText(ctx, cited, at.path)
	switch {
	case err != nil:
		failure.Why = err.Error()
	case !isRange(cited):
		failure.Why = noRange
		failure.Wrong = true
	case !text.Has(spanOf(cited)):
		failure.Why = endsAt(text)
		failure.Wrong = true
	default:
		return pinIn(text, cited, Place{at.path, spanOf(cited)}), nil
	}
	return nil, failure
}

// citedText returns a file as the citation's commit has it. Without a commit, or if the file is newer, that is the worktree's.
func (c *Checkout) citedText(ctx context.Context, cited sections.Citation, name string) (*anchor.Text, error) {
	if sections.IsHash(cited.Commit) {
		original, err := c.text(ctx, version{cited.Commit, name})
		if !errors.Is(err, fs.ErrNotExist) {
			return original, err
		}
	}
	return c.text(ctx, version{path: name})
}

func pinIn(text *anchor.Text, cited sections.Citation, place Place) *sections.Pin {
	pin := text.Pin(place.Span)
	pin.Cited = cited.Key()
	pin.Path = place.Path
	return &pin
}

// pinPlace pins a citation to what is at a place now. It returns nil if that cannot be done.
func (c *Checkout) pinPlace(ctx context.Context, cited sections.Citation, place Place) *sections.Pin {
	at := c.entryAt(ctx, place.Path)
	if !at.exists || at.obstacle != "" {
		return nil
	}
	if cited.Whole {
		return &sections.Pin{Cited: cited.Key(), Path: at.path}
	}
	text, err := c.text(ctx, version{path: at.path})
	if err != nil || !text.Has(place.Span) {
		return nil
	}
	return pinIn(text, cited, place)
}

// complete makes the pins of each of some posts from its places, or nil from none. It reads the repository once, for their copies.
func (c *Checkout) complete(ctx context.Context, posts ...[]sections.Pin) []*sections.Pins {
	const longestSearch = 10 * time.Second
	all := make([]*sections.Pins, len(posts))
	var ofLines []*sections.Pin
	for i, places := range posts {
		if len(places) > 0 {
			all[i] = &sections.Pins{Repository: c.names.all(ctx), Places: places}
		}
		for j := range places {
			if placeOf(&places[j]).HasLines() {
				ofLines = append(ofLines, &places[j])
			}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, longestSearch)
	defer cancel()
	c.searchWorktree(ctx, ofLines).RecordCopies()
	if ctx.Err() != nil { // Any file may have a copy, so these lines are never followed to another.
		for _, pin := range ofLines {
			pin.Copies = nil
			pin.Common = true
		}
	}
	return all
}
