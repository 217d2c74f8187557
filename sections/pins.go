package sections

import "slices"

// Pins record what a post's citations pointed at in one worktree, at one moment.
// They hold hashes and no text, and need no git history.
type Pins struct {
	// Repository holds every name that the repository had. One match is enough.
	Repository []string `json:"repository,omitempty" yaml:"repository,omitempty,flow"`
	Places     []Pin    `json:"places" yaml:"places"`
}

// Pin is what one citation pointed at.
type Pin struct {
	// Cited is the Key of the citation.
	Cited string `json:"cited" yaml:"cited"`
	// Path is the file or folder, from the repository's root and with links followed.
	Path string `json:"path" yaml:"path"`
	// First and Last are zero for a whole file or folder.
	First int `json:"first,omitempty" yaml:"first,omitempty"`
	Last  int `json:"last,omitempty" yaml:"last,omitempty"`
	// Hash is that of the lines. On a whole file it is set only if Published is.
	Hash string `json:"hash,omitempty" yaml:"hash,omitempty"`
	// Probe finds the lines quickly. It is "<offset>:<hash>" of the longest of them.
	Probe string `json:"probe,omitempty" yaml:"probe,omitempty"`
	// Above and Below tell the lines from a copy. Each is "<count>:<hash>" of the lines on that side.
	Above string `json:"above,omitempty" yaml:"above,omitempty"`
	Below string `json:"below,omitempty" yaml:"below,omitempty"`
	// Twins counts the copies of the lines in their own file, and Copies names the other files that had one.
	Twins  int      `json:"twins,omitempty" yaml:"twins,omitempty"`
	Copies []string `json:"copies,omitempty" yaml:"copies,omitempty,flow"`
	// TwinsAbove counts those of the twins that stood above the lines.
	TwinsAbove int `json:"twins_above,omitempty" yaml:"twins_above,omitempty"`
	// Common is set if too many files had a copy to name them.
	Common bool `json:"common,omitempty" yaml:"common,omitempty"`
	// Published is set if the post's body is this file's text.
	Published bool `json:"published,omitempty" yaml:"published,omitempty"`
}

// PublishedFile returns the pin of the file that a post's body was taken from, or nil. The pins may be nil.
func (p *Pins) PublishedFile() *Pin {
	if p == nil {
		return nil
	}
	for i := range p.Places {
		if p.Places[i].Published {
			return &p.Places[i]
		}
	}
	return nil
}

// WithLinesOf returns a copy in which each citation has the pins of lines that some earlier sets have for it.
// A citation with none there keeps its own. The sets come newest first.
func (p *Pins) WithLinesOf(earlier ...Pins) *Pins {
	const mostForOne = 5
	merged := &Pins{Repository: p.Repository}
	for _, pin := range p.Places {
		var kept []Pin
		for _, pins := range earlier {
			for _, old := range pins.Places {
				if old.Cited == pin.Cited && old.First > 0 && len(kept) < mostForOne {
					kept = append(kept, old)
				}
			}
		}
		if len(kept) == 0 {
			kept = []Pin{pin}
		}
		merged.Places = append(merged.Places, kept...)
	}
	return merged
}

// MostProbes is how many checksums of lines one call may look pins up by.
const MostProbes = 20_000

// ShareAName reports whether two lists of a repository's names have one in common, which makes them one repository's.
func ShareAName(names, others []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(others, name) })
}
