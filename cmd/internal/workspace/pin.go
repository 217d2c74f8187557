package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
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
	var places []sections.Pin
	var unpinned []Unpinned
	for _, cited := range sections.Citations(sources...) {
		pin, failure := c.pinCitation(ctx, cited, dir)
		if pin != nil {
			places = append(places, *pin)
		} else if failure != nil {
			unpinned = append(unpinned, *failure)
		}
	}
	return c.complete(ctx, places)[0], unpinned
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
	case cited.First < 1 || cited.Last < cited.First:
		failure.Why, failure.Wrong = "that is no range of lines", true
	case !text.Has(spanOf(cited)):
		failure.Why, failure.Wrong = endsAt(text), true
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

// Confirm pins a post's citations to what is in their places now. newSources may say where changed ones
// have gone: each takes the place of a changed citation of its file, or else of the next changed one.
func (c *Checkout) Confirm(ctx context.Context, findings []*Finding, newSources []string, dir string) (*sections.Pins, []Unpinned) {
	var given []Place
	var unpinned []Unpinned
	for _, cited := range sections.Citations(newSources...) {
		pin, failure := c.pinCitation(ctx, cited, dir)
		if pin != nil {
			given = append(given, placeOf(pin))
		} else if failure != nil {
			unpinned = append(unpinned, *failure)
		}
	}
	newPlaces := pair(findings, given)
	var places []sections.Pin
	for _, f := range findings {
		place, isGiven := newPlaces[f]
		if !isGiven {
			place = f.Place
		}
		needsNone := f.Cited.Whole && f.Verdict == Holds && len(f.pins) > 0
		if needsNone || f.Elsewhere || c.w.gitDir == "" {
			continue
		}
		if pin := c.pinPlace(ctx, f.Cited, place); pin != nil {
			places = append(places, *pin)
		} else if f.Verdict == Changed {
			unpinned = append(unpinned, Unpinned{Why: "code that the post cites is gone, so give its new place as a source, or revise the post"})
		}
	}
	return c.complete(ctx, places)[0], unpinned
}

// pair gives each changed finding one of some places, those of its own file first.
func pair(findings []*Finding, places []Place) map[*Finding]Place {
	paired := map[*Finding]Place{}
	for _, anyFile := range []bool{false, true} {
		for _, f := range findings {
			fits := func(place Place) bool {
				return place.HasLines() != f.Cited.Whole && (anyFile || place.Path == f.Place.Path)
			}
			_, done := paired[f]
			if i := slices.IndexFunc(places, fits); i >= 0 && !done && f.Verdict == Changed {
				paired[f] = places[i]
				places = slices.Delete(places, i, i+1)
			}
		}
	}
	return paired
}

// Fix returns new pins for each of some posts, or nil for one that needs none. It pins the lines that have
// moved, and unpinned ones that are as they were at their commit or on the post's date. It never pins a change.
func (c *Checkout) Fix(ctx context.Context, findings [][]*Finding, dates []time.Time) []*sections.Pins {
	places := make([][]sections.Pin, len(findings))
	for i, ofPost := range findings {
		for _, f := range ofPost {
			place, needed := c.fixFor(ctx, f, dates[i])
			if !needed || c.w.gitDir == "" {
				continue
			}
			if pin := c.pinPlace(ctx, f.Cited, place); pin != nil {
				places[i] = append(places[i], *pin)
			}
		}
	}
	return c.complete(ctx, places...)
}

func (c *Checkout) fixFor(ctx context.Context, f *Finding, written time.Time) (Place, bool) {
	onlyByCommit := len(f.pins) == 1 && f.pins[0].Cited == ""
	if f.Verdict == Moved || (f.Verdict == Holds && onlyByCommit) {
		return f.Place, true
	}
	if !f.unpinned {
		return Place{}, false
	}
	present, _ := c.text(ctx, version{path: f.Place.Path}) // It was read for the verdict.
	var spans []anchor.Span
	for _, commit := range c.commitsAt(ctx, written) {
		original, err := c.text(ctx, version{commit, f.Place.Path})
		if err != nil && len(spans) > 0 {
			break // The file is newer than this commit.
		}
		if err != nil || !original.Has(f.Place.Span) {
			return Place{}, false
		}
		span, unchanged := original.Carry(f.Place.Span, present)
		if !unchanged {
			return Place{}, false
		}
		spans = append(spans, span)
	}
	if len(slices.Compact(spans)) != 1 {
		return Place{}, false
	}
	return Place{f.Place.Path, spans[0]}, true
}

// commitsAt returns the commit that was the newest at a moment. git counts whole
// seconds, so if commits were made in that second it returns all that may have been.
func (c *Checkout) commitsAt(ctx context.Context, moment time.Time) []string {
	before := fmt.Sprintf("--before=%d +0000", moment.Unix())
	out, _ := c.w.git(ctx, "rev-list", "--timestamp", "--first-parent", "--max-count=20", before, "HEAD", "--") // This fails without commits.
	var commits []string
	for line := range strings.Lines(out) {
		second, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		commits = append(commits, commit)
		if second != strconv.FormatInt(moment.Unix(), 10) {
			break
		}
	}
	return commits
}
