package search

import "encoding/binary"

const recentBits = 15

// recentWords remembers the terms of words that were met lately. A large index's map
// of all words is slow to reach in memory, and most of any text is the same few thousand.
type recentWords [1 << recentBits]struct {
	head, tail uint64
	size       uint32
	term       termID
}

// term returns a word's term. It asks only if it has forgotten, was last told zero, or is nil.
func (r *recentWords) term(text string, ask func(string) termID) termID {
	var head, tail uint64 // these may overlap, and with the size they hold the whole word
	size := len(text)
	switch {
	case r == nil || size == 0 || size > 16:
		return ask(text)
	case size >= 8:
		head, tail = binary.LittleEndian.Uint64([]byte(text)), binary.LittleEndian.Uint64([]byte(text[size-8:]))
	case size >= 4:
		head, tail = uint64(binary.LittleEndian.Uint32([]byte(text))), uint64(binary.LittleEndian.Uint32([]byte(text[size-4:])))
	default:
		head, tail = uint64(text[0])|uint64(text[size/2])<<8, uint64(text[size-1])
	}
	const mix = 0x9E3779B97F4A7C15 // 2⁶⁴ over the golden ratio
	slot := &r[(head*mix^tail)*mix>>(64-recentBits)]
	if slot.head != head || slot.tail != tail || slot.size != uint32(size) || slot.term == 0 {
		slot.head, slot.tail, slot.size, slot.term = head, tail, uint32(size), ask(text)
	}
	return slot.term
}
