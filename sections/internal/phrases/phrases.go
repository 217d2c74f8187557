// Package phrases makes lookup tables from lists of words that mean the same.
package phrases

import "strings"

// Meanings returns the meaning of each phrase. A list has ", " between its phrases.
func Meanings[Meaning comparable](lists map[Meaning]string) map[string]Meaning {
	meanings := map[string]Meaning{}
	for meaning, list := range lists {
		for phrase := range strings.SplitSeq(list, ", ") {
			meanings[phrase] = meaning
		}
	}
	return meanings
}
