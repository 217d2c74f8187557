package workspace

import (
	"context"
	"slices"

	"whiteboard/sections"
)

// Confirm pins a post's citations to what is in their places now. newSources may say where changed ones
// have gone: each takes the place of a changed citation of its file, or else of the next changed one.
func (c *Checkout) Confirm(ctx context.Context, findings []*Finding, newSources []string, dir string) (*sections.Pins, []Unpinned) {
	newPins, unpinned := c.pinSources(ctx, newSources, dir)
	var given []Place
	for i := range newPins {
		given = append(given, placeOf(&newPins[i]))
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
		if f.IsGuess && !isGiven {
			unpinned = append(unpinned, Unpinned{Why: "the lines around the cited code have changed too, so confirm again with its place as a source"})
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

// pair gives each changed finding one of some places, by the surest sign first.
func pair(findings []*Finding, places []Place) map[*Finding]Place {
	isInItsFile := func(f *Finding, place Place) bool {
		return place.Path == f.Place.Path && place.HasLines() != f.Cited.Whole
	}
	canStandFor := func(f *Finding, place Place) bool { return place.HasLines() || f.Cited.Whole }
	signs := []func(*Finding, Place) bool{
		func(f *Finding, place Place) bool {
			return isInItsFile(f, place) && !f.IsGuess && place.Overlaps(f.Place.Span)
		},
		func(f *Finding, place Place) bool { return f.LacksPlace() && isInItsFile(f, place) },
		isInItsFile,
		func(f *Finding, place Place) bool { return f.LacksPlace() && place.HasLines() != f.Cited.Whole },
		canStandFor,
	}
	paired := map[*Finding]Place{}
	for _, fits := range signs {
		for _, f := range findings {
			_, done := paired[f]
			i := slices.IndexFunc(places, func(place Place) bool { return fits(f, place) })
			if i >= 0 && !done && f.Verdict == Changed {
				paired[f] = places[i]
				places = slices.Delete(places, i, i+1)
			}
		}
	}
	return paired
}
