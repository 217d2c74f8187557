package search

import (
	"encoding/binary"
	"strings"
)

func (x *Index[T]) encodePhrases(query Query) (encoded []string, possible bool) {
	for _, phrase := range query.phrases {
		var sequence []byte
		for _, stem := range phrase {
			id := x.spellings[stem].stem
			if id == 0 {
				return nil, false
			}
			sequence = binary.AppendUvarint(sequence, uint64(id))
		}
		encoded = append(encoded, string(sequence))
	}
	return encoded, true
}

func (x *Index[T]) holdsAll(doc Doc, phrases []string) bool {
	sequence := x.sequences[doc]
	for _, phrase := range phrases {
		for from := 0; ; {
			at := strings.Index(sequence[from:], phrase)
			if at < 0 {
				return false
			}
			// A match counts only if it does not start inside a varint.
			if at += from; at == 0 || sequence[at-1] < 0x80 {
				break
			}
			from = at + 1
		}
	}
	return true
}
