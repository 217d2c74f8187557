package posting

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// checkPins returns pins as their file will read back: with nil for each empty list, and nil if they have no place.
func checkPins(given *sections.Pins) (*sections.Pins, error) {
	if given == nil || len(given.Places) == 0 {
		return nil, nil
	}
	if len(given.Places) > limits.PinnedPlaces {
		return nil, reason.TooManyPins.Refuse(reason.Facts{Count: len(given.Places), Limit: limits.PinnedPlaces})
	}
	encoded, err := json.Marshal(given)
	if err != nil {
		return nil, err
	}
	if len(encoded) > limits.PinsBytes {
		return nil, reason.PinsTooLong.Refuse(reason.Facts{Count: len(encoded), Limit: limits.PinsBytes})
	}
	if !areNames(given.Repository...) {
		return nil, reason.BadPins.Refuse(reason.Facts{Argument: "repository"})
	}
	pins := &sections.Pins{Repository: nilIfEmpty(given.Repository)}
	for _, pin := range given.Places {
		if field := implausibleField(pin); field != "" {
			return nil, reason.BadPins.Refuse(reason.Facts{Argument: field})
		}
		pin.Copies = nilIfEmpty(pin.Copies)
		pins.Places = append(pins.Places, pin)
	}
	return pins, nil
}

func nilIfEmpty(names []string) []string { return append([]string(nil), names...) }

// implausibleField names a field that no worktree can have given, or returns "".
func implausibleField(pin sections.Pin) string {
	isWhole := pin.First == 0 && pin.Last == 0
	cleaned := path.Clean(pin.Path)
	switch {
	case !areNames(pin.Cited):
		return "cited"
	case !areNames(pin.Path), path.IsAbs(cleaned), strings.HasPrefix(cleaned+"/", "../"):
		return "path"
	case !isWhole && (pin.First < 1 || pin.Last < pin.First):
		return "first and last"
	case !areHashes(pin.Hash, pin.Probe, pin.Above, pin.Below):
		return "hash"
	case pin.Twins < 0, len(pin.Copies) > limits.PinCopies, !areNames(pin.Copies...):
		return "twins and copies"
	}
	return ""
}

// areNames reports whether each text is one line that is not empty.
func areNames(texts ...string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool {
		return text == "" || !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\r\n")
	})
}

// areHashes reports whether each text is empty or one short word.
func areHashes(texts ...string) bool {
	const longest = 160
	isOdd := func(r rune) bool { return r <= ' ' || r > '~' }
	return !slices.ContainsFunc(texts, func(text string) bool { return len(text) > longest || strings.ContainsFunc(text, isOdd) })
}

// inheritedPins returns the pins of a draft that replaces one post of this board: its own, or else the newest
// of that post if both have the same sources. Pins that are known to have drifted are not passed on.
func inheritedPins(board *sections.Board, draft, older *sections.Post) *sections.Pins {
	if draft.Pins != nil || !slices.Equal(draft.Sources, older.Sources) || len(board.Upkeep().OpenDrifts(older)) > 0 {
		return draft.Pins
	}
	pins := board.Upkeep().NewestPins(older)
	if pins == nil {
		return nil
	}
	for i := range pins.Places {
		pin := &pins.Places[i]
		if pin.Published && pin.First == 0 {
			pin.Hash = "" // a whole file has one only while it is the post's text
		}
		pin.Published = false
	}
	return storable(pins)
}

// storable returns pins that were gathered from other posts, or nil if they would be refused from a caller.
func storable(gathered *sections.Pins) *sections.Pins {
	pins, err := checkPins(gathered)
	if err != nil {
		return nil
	}
	return pins
}

// pinsOfRevision returns the pins to store with a draft whose Supersedes is decided.
func pinsOfRevision(board *sections.Board, draft *sections.Post, archived Archived) *sections.Pins {
	if len(draft.Supersedes) != 1 {
		return draft.Pins
	}
	if older := board.Post(draft.Supersedes[0]); older != nil {
		return inheritedPins(board, draft, older)
	}
	return archived.named[draft.Supersedes[0]].pins
}
