package search

import "hash/maphash"

// recentWords remembers the terms of words that were met lately. A large index's map
// of all words is slow to reach in memory, and most of any text is the same few thousand.
type recentWords [1 << 13]struct {
	text [19]byte
	size uint8
	term termID
}

var seed = maphash.MakeSeed()

// term returns a word's term, for which it asks only if it has forgotten it, or is nil.
func (r *recentWords) term(text string, ask func(string) termID) termID {
	if r == nil {
		return ask(text)
	}
	slot := &r[maphash.String(seed, text)%uint64(len(r))]
	if string(slot.text[:slot.size]) == text {
		return slot.term
	}
	id := ask(text)
	if len(text) <= len(slot.text) {
		slot.size, slot.term = uint8(copy(slot.text[:], text)), id
	}
	return id
}
