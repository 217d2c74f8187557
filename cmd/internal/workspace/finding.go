package workspace

import (
	"slices"

	"whiteboard/cmd/internal/anchor"
	"whiteboard/sections"
)

// Verdict says what has become of a citation in this worktree.
type Verdict string

// The verdicts. Only Changed fails.
const (
	Holds     Verdict = "holds"
	Moved     Verdict = "moved"
	Changed   Verdict = "changed"
	Unchecked Verdict = "unchecked"
)

// Place is some lines of a file. With no lines it is the whole file or folder.
type Place struct {
	Path string
	anchor.Span
}

// HasLines reports whether the place is lines of a file.
func (p Place) HasLines() bool { return p.First > 0 }

func (p Place) String() string {
	if !p.HasLines() {
		return p.Path
	}
	return p.Path + ":" + p.Span.String()
}

// Cites is what one post cites.
type Cites struct {
	Sources []string
	// Pins holds all of the post's pins, newest first.
	Pins []sections.Pins
}

// Finding is one citation, judged.
type Finding struct {
	Cited   sections.Citation
	Verdict Verdict
	// Note says why the verdict is not Holds.
	Note string
	// Place is where the lines are now. If they have changed it is what stands in their place, which may be no lines.
	Place Place
	// IsGuess is set if the lines around them have changed too, so that Place goes only by their numbers.
	IsGuess bool
	// Elsewhere is set if the citation is another repository's.
	Elsewhere bool

	// pins are those of the citation that were made in this repository, newest first.
	pins []*sections.Pin
	// lost is set while the pinned lines may still turn up in another file.
	lost bool
	// unpinned is set if the lines exist, and nothing says what they were.
	unpinned bool
}

// LacksPlace reports whether the cited code has changed, and nothing is known to stand in its place.
func (f *Finding) LacksPlace() bool {
	return f.Verdict == Changed && (!f.Place.HasLines() || f.IsGuess)
}

// HasLeftItsFile reports whether the lines have moved to another file than any that they were pinned in.
func (f *Finding) HasLeftItsFile() bool {
	return f.Verdict == Moved && !slices.ContainsFunc(f.pins, func(pin *sections.Pin) bool { return pin.Path == f.Place.Path })
}

func (f *Finding) conclude(verdict Verdict, note string) {
	f.Verdict = verdict
	f.Note = note
}

// foundAt concludes that the lines which were at one place are unchanged at another, or at the same.
func (f *Finding) foundAt(was, is Place) {
	f.Place = is
	f.IsGuess = false
	f.conclude(Holds, "")
	if is != was {
		f.conclude(Moved, "moved to "+is.String())
	}
}

func placeOf(pin *sections.Pin) Place {
	return Place{pin.Path, anchor.Span{First: pin.First, Last: pin.Last}}
}

func spanOf(cited sections.Citation) anchor.Span {
	return anchor.Span{First: cited.First, Last: cited.Last}
}
