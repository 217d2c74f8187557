package anchor

import (
	"slices"

	"whiteboard/sections"
)

// mostCopies is how many files a pin names as holding a copy. Lines that are in more are common.
const mostCopies = 20

// mostEchoes is how often the longest of some lines may stand in other files before they count as boilerplate.
const mostEchoes = 5

// Search looks for many pins at once in files other than their own. Its cost follows the size of those files.
type Search struct {
	bySum  map[uint32][]*sought
	sought map[*sections.Pin]*sought
}

type sought struct {
	pin     *sections.Pin
	probe   mark
	matches []match
	files   []string // those of the matches
	// echoes counts the lines in other files that are like its probed one, whether or not the rest matches.
	echoes int
}

// NewSearch returns a search for pins of lines.
func NewSearch(pins []*sections.Pin) *Search {
	search := &Search{bySum: map[uint32][]*sought{}, sought: map[*sections.Pin]*sought{}}
	for _, pin := range pins {
		probe, _ := parseMark(pin.Probe)
		one := &sought{pin: pin, probe: probe}
		search.sought[pin] = one
		search.bySum[probe.sum] = append(search.bySum[probe.sum], one)
	}
	return search
}

// Look notes the matches in one file, for the pins that may have moved to it.
func (s *Search) Look(path string, text *Text, mayHaveMoved func(from, to string) bool) {
	for i, sum := range text.sums {
		for _, one := range s.bySum[sum] {
			if len(one.files) > mostCopies || one.pin.Path == path || !mayHaveMoved(one.pin.Path, path) {
				continue
			}
			one.echoes++
			if found, matches := text.matchAt(one.pin, one.probe, i+1); matches {
				found.path = path
				one.add(found)
			}
		}
	}
}

func (s *sought) add(found match) {
	s.matches = append(s.matches, found)
	if !slices.Contains(s.files, found.path) {
		s.files = append(s.files, found.path)
	}
}

// RecordCopies writes into each pin the files in which it was found, so that none of those is later taken for its new place.
func (s *Search) RecordCopies() {
	for pin, one := range s.sought {
		pin.Common = len(one.files) > mostCopies
		if !pin.Common {
			pin.Copies = one.files
		}
	}
}

// Follow returns the file and the lines to which a pin's lines have moved, if that is sure.
// Trivial lines are followed only with their whole file, so fileIsGone says whether that has left its path.
func (s *Search) Follow(pin *sections.Pin, fileIsGone bool) (path string, span Span, sure bool) {
	one := s.sought[pin]
	isOldCopy := func(found match) bool { return slices.Contains(pin.Copies, found.path) }
	fresh := slices.DeleteFunc(slices.Clone(one.matches), isOldCopy)
	if pin.Common || len(one.files) > mostCopies || len(fresh) == 0 || (fresh[0].trivial && !fileIsGone) {
		return "", Span{}, false
	}
	// A match in a new file may be an old copy that has moved there.
	copyHasLeft := slices.ContainsFunc(pin.Copies, func(name string) bool { return !slices.Contains(one.files, name) })
	if copyHasLeft && !fileIsGone {
		return "", Span{}, false
	}
	// Lines that several files had, such as imports or a licence, may well be written anew in another.
	isBoilerplate := len(pin.Copies) > 0 || one.echoes > mostEchoes
	needed := sidesNeeded(fresh[0].trivial, pin.Twins > 0, copyHasLeft, isBoilerplate, isBoilerplate && !fileIsGone)
	found, sure := best(fresh, needed)
	return found.path, found.Span, sure
}
