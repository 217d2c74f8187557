package search

import "iter"

// postings lists the documents that hold a term, in order. Removed documents stay.
//
// Each is a varint: its distance from the one before, and in the two low bits how
// often it holds the term. A count too large for those follows as a byte.
type postings struct {
	data []byte
	last Doc
	size uint32
}

const countBits, largestInline = 2, 1<<2 - 1

// add takes a count of at least one, for a document later than all before it.
func (p *postings) add(doc Doc, count uint8) {
	value := uint64(doc-p.last) << countBits
	if count <= largestInline {
		value |= uint64(count)
	}
	// Unlike binary.AppendUvarint, a plain append stores no pointer for the collector to note.
	for ; value >= 0x80; value >>= 7 {
		p.data = append(p.data, byte(value)|0x80)
	}
	p.data = append(p.data, byte(value))
	if count > largestInline {
		p.data = append(p.data, count)
	}
	p.last = doc
	p.size++
}

// posting says how often a document holds a term.
type posting struct {
	doc   Doc
	count uint8
}

// blocks yields the postings a few at a time, since short loops without calls are the quick ones.
// Each block takes the place of the one before.
func (p *postings) blocks() iter.Seq[[]posting] {
	return func(yield func([]posting) bool) {
		var block [256]posting
		for data, last := p.data, Doc(0); len(data) > 0; {
			var filled int
			if filled, data, last = unpack(block[:], data, last); !yield(block[:filled]) {
				return
			}
		}
	}
}

// unpack fills block from data, which follows on from doc.
func unpack(block []posting, data []byte, doc Doc) (filled int, rest []byte, last Doc) {
	at := 0
	for ; filled < len(block) && at < len(data); filled++ {
		first := data[at]
		count := first & largestInline
		doc += Doc(first&0x7F) >> countBits
		for shift := 7 - countBits; data[at] >= 0x80; shift += 7 {
			at++
			doc += Doc(data[at]&0x7F) << (shift & 31)
		}
		if at++; count == 0 {
			count, at = data[at], at+1
		}
		block[filled] = posting{doc, count}
	}
	return filled, data[at:], doc
}
