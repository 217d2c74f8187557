package view

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
)

// These bound what is shown of a record, since its file can hold anything.
const (
	pathChars   = 250
	mostAuthors = 20
	authorChars = 80
)

// plainStatuses are the own statuses that the derived status says just as well. They are fewer than
// sections.MeaningOf knows: "rejected" and "deprecated" both mean withdrawn, but a reader wants to see which.
var plainStatuses = strings.Fields("accepted approved adopted implemented final current proposed withdrawn")

// OwnWords returns the post's own status if it adds something to the derived one, and otherwise "".
func (v PostView) OwnWords() string {
	isNoLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	said := strings.TrimFunc(strings.ToLower(v.OwnStatus), isNoLetter)
	namesKnownSuccessor := v.Record != nil && v.Declared() == sections.Superseded && len(v.SupersededBy) > 0
	isPlain := v.Record != nil && slices.Contains(plainStatuses, said)
	if said == string(v.Status) || isPlain || namesKnownSuccessor {
		return ""
	}
	return v.OwnStatus
}

// RecordAuthors returns the authors that the post's record names, cut to what is shown. A heading has none.
func (v PostView) RecordAuthors() []string {
	if v.Record == nil {
		return nil
	}
	var authors []string
	for _, author := range words.First(v.Record.Authors, mostAuthors) {
		authors = append(authors, words.Clip(author, authorChars))
	}
	return authors
}

// recordInHeading returns as much of a record as a listing needs. The record may be nil.
func recordInHeading(record *sections.Record) *sections.Record {
	if record == nil {
		return nil
	}
	return &sections.Record{Repository: words.First(record.Repository, 1), Path: record.Path, Number: record.Number, Removed: record.Removed}
}

// recordCost bounds the bytes that a view's record and own status add to its text.
func recordCost(v *PostView) int {
	const forWords, perAuthor = 60, 4
	if v.Record == nil {
		return 0
	}
	authors := v.RecordAuthors()
	shown := words.Clip(v.Record.Path, pathChars) + words.Clip(v.OwnWords(), pathChars) + strings.Join(authors, "")
	return forWords + perAuthor*len(authors) + len(strconv.Quote(shown))
}
