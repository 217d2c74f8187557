package search

import (
	"encoding/binary"
	"iter"
)

// postings lists the documents that hold a term, in order. Removed documents stay.
//
// Each is a varint, its distance from the one before, and then a byte for how
// often it holds the term. That takes a third of the memory of a slice of pairs.
type postings struct {
	data []byte
	last Doc
	size uint32
}

// add takes a document that is later than all before it.
func (p *postings) add(doc Doc, count uint8) {
	p.data = binary.AppendUvarint(p.data, uint64(doc-p.last))
	p.data = append(p.data, count)
	p.last = doc
	p.size++
}

// all yields each document, and how often it holds the term.
func (p *postings) all() iter.Seq2[Doc, uint8] {
	return func(yield func(Doc, uint8) bool) {
		var doc Doc
		for data := p.data; len(data) > 0; {
			distance, width := binary.Uvarint(data)
			doc += Doc(distance)
			if !yield(doc, data[width]) {
				return
			}
			data = data[width+1:]
		}
	}
}
