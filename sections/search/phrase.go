package search

import (
	"encoding/binary"
	"strings"
)

// encodePhrases spells the query's phrases as the index spells its documents.
// They are not possible if one has a term that no document has held.
func (x *Index[T]) encodePhrases(query Query) (encoded []string, possible bool) {
	for _, phrase := range query.phrases {
		var sequence []byte
		for _, term := range phrase {
			id := x.idByTerm[term]
			if id == noTerm {
				return nil, false
			}
			sequence = binary.AppendUvarint(sequence, uint64(id))
		}
		encoded = append(encoded, string(sequence))
	}
	return encoded, true
}

func (x *Index[T]) holdsPhrases(doc Doc, phrases []string) bool {
	for _, phrase := range phrases {
		if !containsVarints(x.sequences[doc], phrase) {
			return false
		}
	}
	return true
}

// containsVarints is strings.Contains, less the matches that start inside a varint.
func containsVarints(sequence, phrase string) bool {
	const continues = 0x80 // set in every byte of a varint but its last
	for from := 0; ; {
		offset := strings.Index(sequence[from:], phrase)
		if offset < 0 {
			return false
		}
		at := from + offset
		if at == 0 || sequence[at-1]&continues == 0 {
			return true
		}
		from = at + 1
	}
}
