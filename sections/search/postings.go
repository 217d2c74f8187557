package search

import (
	"encoding/binary"
	"iter"
)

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

func (p *postings) all() iter.Seq2[Doc, uint8] {
	return func(yield func(Doc, uint8) bool) {
		doc, data := Doc(0), p.data
		for at := 0; at < len(data); {
			value, width := uint64(data[at]), 1
			if value >= 0x80 {
				value, width = binary.Uvarint(data[at:])
			}
			count := uint8(value & largestInline)
			if at += width; count == 0 {
				count, at = data[at], at+1
			}
			if doc += Doc(value >> countBits); !yield(doc, count) {
				return
			}
		}
	}
}
