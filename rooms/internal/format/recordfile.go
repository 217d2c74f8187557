package format

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"whiteboard/sections"
	"whiteboard/sections/records"
	"whiteboard/storage"
)

// ErrNotARecord is wrapped by the error for a template, an index or the like, which says which it is.
var ErrNotARecord = errors.New("is no record")

var errPostWithoutID = errors.New("is named as an exported post, but its front matter gives no id and type")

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
	doc, err := storage.ParseDocument(data, stampKeys...)
	if err != nil {
		return nil, err
	}
	front := frontFields(doc)
	if looksLikeID(valueOf(front, "id")) && valueOf(front, "type") != "" {
		file, err := Decode(name, data, time.Time{}, time.Time{})
		if err != nil {
			return nil, err
		}
		return &RecordFile{Post: file.Post, Exported: true}, nil
	}
	body := trimLeadingBlankLines(doc.Body)
	switch {
	case doc.Mangled(), storage.HasMergeMarkers(body):
		return nil, storage.ErrMergeMarkers
	case generatedName.MatchString(path.Base(name)): // As a record it would be current, and cite nothing.
		return nil, errPostWithoutID
	case strings.Contains(body, "\x00"):
		return nil, errHasNULs
	case strings.TrimSpace(body+valueOf(front, "title")) == "":
		return nil, errIsEmpty
	}
	reading := records.Read(name, front, body)
	if reading.Kind != records.Decision {
		return nil, notARecord(reading.Kind)
	}
	post := &sections.Post{
		Type: sections.Decision, Title: reading.Title, Author: authorOf(reading), Via: sections.ViaFile,
		Created: dateOf(reading), Body: body, OwnStatus: reading.Status, Record: &reading.Record,
	}
	if reading.IsCut && reading.Status == "" {
		post.OwnStatus = "Unclear: too long to be read to its end"
	}
	return &RecordFile{Post: post, Links: reading.Links}, nil
}

func notARecord(kind records.Kind) error { return fmt.Errorf("%w: it is %s", ErrNotARecord, kind) }

// dateOf returns the first of a record's dates that has one reading, or the zero time.
func dateOf(reading records.Reading) time.Time {
	const mostTried = 5
	for _, text := range reading.Dates[:min(len(reading.Dates), mostTried)] {
		if date, err := parseTime(text); err == nil {
			return date
		}
	}
	return time.Time{}
}

// authorOf returns a record's first author as an alias, or "".
func authorOf(reading records.Reading) string {
	if len(reading.Record.Authors) == 0 {
		return ""
	}
	return sections.Slug(reading.Record.Authors[0])
}
