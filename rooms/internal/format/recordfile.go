package format

import (
	"errors"
	"time"

	"whiteboard/sections"
)

// ErrNotARecord is wrapped by the error for a template, an index or the like, which says which it is.
var ErrNotARecord = errors.New("is no record")

// RecordFile is a Markdown file of a repository, as an import reads it.
type RecordFile struct {
	// Post is whole if Exported is set. For a decision record it has no id and no
	// sources, and its Author and Created are empty if the record names none.
	Post *sections.Post
	// Exported is set for the file of a post, as an export writes it.
	Exported bool
	// Links are the paths that a record links to, from the repository's root. Each keeps a fragment such as #L5-L9.
	Links []string
}

// ReadRecordFile reads a decision record or an exported post. name is its path from the repository's root.
func ReadRecordFile(name string, data []byte) (*RecordFile, error) {
	file, err := Decode(name, data, time.Time{}, time.Time{})
	if err != nil {
		return nil, err
	}
	if file.derivedID {
		post := &sections.Post{Type: sections.Decision, Title: file.Post.Title, Body: file.Post.Body, Via: sections.ViaFile, Record: &sections.Record{Path: name}}
		return &RecordFile{Post: post}, nil
	}
	return &RecordFile{Post: file.Post, Exported: true}, nil
}
