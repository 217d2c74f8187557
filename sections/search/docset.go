package search

import "slices"

// docSet has a bit for each document. Its loops count and do not branch,
// since no processor can guess whether a document is in it.
type docSet []uint64

func (s docSet) bit(doc Doc) int { return int(s[doc/64] >> (doc % 64) & 1) }

// admit adds a block's documents, and appends to matched those that are new.
func (s docSet) admit(block []posting, matched []scored) []scored {
	count := len(matched)
	matched = slices.Grow(matched, len(block))[:count+len(block)]
	for _, held := range block {
		matched[count].doc = held.doc
		count += 1 - s.bit(held.doc)
		s[held.doc/64] |= 1 << (held.doc % 64)
	}
	return matched[:count]
}

// keep cuts a block down to the documents of the set.
func (s docSet) keep(block []posting) []posting {
	count := 0
	for _, held := range block {
		block[count] = held
		count += s.bit(held.doc)
	}
	return block[:count]
}
