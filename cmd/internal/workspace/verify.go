package workspace

import (
	"context"
	"slices"
	"strings"

	"whiteboard/cmd/internal/anchor"
	"whiteboard/sections"
)

// Verify judges the citations of some posts, and returns their findings in the same order.
// It reads the rest of the repository at most once, for the lines that have left their files.
func (c *Checkout) Verify(ctx context.Context, posts []Cites) [][]*Finding {
	findings := c.verifyInPlace(ctx, posts)
	c.followLost(ctx, findings, func(pins []*sections.Pin) *anchor.Search { return c.searchWorktree(ctx, pins) })
	return findings
}

// VerifyAt returns only the findings that concern a path: those in it, above it or under it.
// It is quick, since it follows lines that have left their files only to that path.
func (c *Checkout) VerifyAt(ctx context.Context, name string, posts []Cites) [][]*Finding {
	posts = slices.Clone(posts)
	for i, post := range posts {
		if !c.mayConcern(ctx, name, post) {
			posts[i] = Cites{}
		}
	}
	findings := c.verifyInPlace(ctx, posts)
	c.followLost(ctx, findings, func(pins []*sections.Pin) *anchor.Search {
		files := []string{name}
		for _, pin := range pins {
			files = append(files, pin.Copies...)
		}
		slices.Sort(files)
		return c.search(ctx, pins, "", slices.Compact(files))
	})
	isUnrelated := func(f *Finding) bool { return f.Elsewhere || !areNested(name, f.Place.Path) }
	for i := range findings {
		findings[i] = slices.DeleteFunc(findings[i], isUnrelated)
	}
	return findings
}

// areNested reports whether two paths are the same, or one is under the other.
func areNested(name, other string) bool {
	return slices.Contains(sections.PathAndFolders(name), other) || strings.HasPrefix(other, name+"/")
}

// mayConcern rules out, without reading their files, the posts that are pinned elsewhere to lines that a file lacks.
func (c *Checkout) mayConcern(ctx context.Context, name string, post Cites) bool {
	text, err := c.text(ctx, version{path: name})
	pinned := map[string]bool{}
	for _, pins := range post.Pins {
		for _, pin := range pins.Places {
			if areNested(name, pin.Path) || (err == nil && text.HasLinesOf(&pin)) {
				return true
			}
			pinned[pin.Cited] = true
		}
	}
	return slices.ContainsFunc(sections.Citations(post.Sources...), func(cited sections.Citation) bool { return !pinned[cited.Key()] })
}

// followLost looks in other files for the lines that are not in their own.
func (c *Checkout) followLost(ctx context.Context, findings [][]*Finding, search func([]*sections.Pin) *anchor.Search) {
	var lost []*Finding
	var pins []*sections.Pin
	for _, finding := range slices.Concat(findings...) {
		if finding.lost {
			lost = append(lost, finding)
			pins = append(pins, finding.pins...)
		}
	}
	if len(lost) == 0 {
		return
	}
	found := search(pins)
	for _, finding := range lost {
		for _, pin := range finding.pins {
			if name, span, sure := found.Follow(pin, !c.w.exists(pin.Path)); sure && !c.isLaterCopy(ctx, pin, Place{name, span}) {
				finding.foundAt(placeOf(pin), Place{name, span})
				break
			}
		}
	}
}

// isLaterCopy reports whether a place that has the pinned lines is a copy of them, which have been edited in their own file since.
func (c *Checkout) isLaterCopy(ctx context.Context, pin *sections.Pin, found Place) bool {
	own, ownErr := c.text(ctx, version{path: pin.Path})
	other, otherErr := c.text(ctx, version{path: found.Path})
	return ownErr == nil && otherErr == nil && other.Has(found.Span) && own.IsEditedInPlace(pin, other, found.Span)
}

func (c *Checkout) verifyInPlace(ctx context.Context, posts []Cites) [][]*Finding {
	findings := make([][]*Finding, len(posts))
	for i, post := range posts {
		for _, cited := range sections.Citations(post.Sources...) {
			finding := &Finding{Cited: cited, Place: Place{Path: cited.Path}}
			if c.judge(ctx, finding, post.Pins) {
				findings[i] = append(findings[i], finding)
			}
		}
	}
	return findings
}

// judge fills in a finding. It returns false if what was cited is no path.
func (c *Checkout) judge(ctx context.Context, f *Finding, all []sections.Pins) (isPath bool) {
	var foreign []*sections.Pin
	isOurs := len(all) == 0
	for _, pins := range all {
		ours := c.names.include(ctx, pins.Repository)
		isOurs = isOurs || ours
		for i := range pins.Places {
			pin := &pins.Places[i]
			switch {
			case pin.Cited != f.Cited.Key():
			case ours:
				f.pins = append(f.pins, pin)
			default:
				foreign = append(foreign, pin)
			}
		}
	}
	switch {
	case len(f.pins) > 0:
		c.judgePinned(ctx, f)
	case len(foreign) > 0:
		c.judgeForeign(ctx, f, foreign)
	case isOurs:
		return c.judgeUnpinned(ctx, f)
	default:
		c.judgeForeign(ctx, f, nil)
		return f.Cited.Doubt != sections.Unlikely
	}
	return true
}

// judgeForeign judges a citation that was pinned under other names than this repository has. One
// that does not know its root commit may still be that repository, so what is found there holds.
func (c *Checkout) judgeForeign(ctx context.Context, f *Finding, pins []*sections.Pin) {
	note := "it was pinned in another repository"
	if !c.names.hasRoot && len(pins) > 0 {
		trial := *f
		trial.pins = pins
		c.judgePinned(ctx, &trial)
		if trial.Verdict == Holds || trial.Verdict == Moved {
			*f = trial
			return
		}
		note += ", or this checkout lacks the name that it had; set repository in " + SettingsFile
	}
	f.Elsewhere = true
	f.conclude(Unchecked, note)
}

// judgePinned gives the best verdict of any pin, since other branches have the lines of the earlier ones.
func (c *Checkout) judgePinned(ctx context.Context, f *Finding) {
	for _, pin := range f.pins {
		if is, found := c.find(ctx, pin); found && (f.Verdict == "" || is == placeOf(pin)) {
			f.foundAt(placeOf(pin), is)
		}
		if f.Verdict == Holds {
			break
		}
	}
	if f.Verdict != "" {
		return
	}
	newest := f.pins[0]
	at := c.entryAt(ctx, newest.Path)
	f.Place = Place{Path: newest.Path}
	text, err := c.text(ctx, version{path: at.path})
	switch {
	case at.obstacle != "":
		f.conclude(Unchecked, at.obstacle)
	case !at.exists || at.isFolder:
		f.conclude(Changed, goneNote(f.Cited))
	case err != nil:
		f.conclude(Unchecked, err.Error())
	default:
		f.changedIn(text, newest)
	}
	f.lost = f.Verdict == Changed && !f.Cited.Whole
}

// find returns where a pin's place is now, within its own file.
func (c *Checkout) find(ctx context.Context, pin *sections.Pin) (Place, bool) {
	if !placeOf(pin).HasLines() {
		_, err := c.w.confine(pin.Path)
		return placeOf(pin), err == nil && c.w.exists(pin.Path)
	}
	text, err := c.text(ctx, version{path: pin.Path})
	if err != nil {
		return Place{}, false
	}
	span, found := text.Find(pin)
	return Place{pin.Path, span}, found
}

func (f *Finding) changedIn(text *anchor.Text, pin *sections.Pin) {
	span, replaced := text.Estimate(pin)
	if !replaced {
		f.conclude(Changed, "the lines are gone")
		return
	}
	f.Place.Span = span
	f.IsGuess = !text.Resembles(span, pin)
	f.conclude(Changed, "the lines have changed")
}

func goneNote(cited sections.Citation) string {
	if cited.Whole {
		return "the path is gone"
	}
	return "the file is gone"
}
