package rooms

import (
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// Incoming is one file of an import.
type Incoming = posting.Incoming

// ImportMark is the commit that an import was made from.
type ImportMark = state.ImportMark

// RecordFile is a Markdown file of a repository, as an import reads it.
type RecordFile = format.RecordFile

// ErrNotARecord is wrapped by the error for a template, an index or the like.
var ErrNotARecord = format.ErrNotARecord

// ReadRecordFile reads a decision record or an exported post. name is its path from the repository's root.
func ReadRecordFile(name string, data []byte) (*RecordFile, error) {
	return format.ReadRecordFile(name, data)
}

// RecordID returns the id of a record's first version. It is the same in every archive.
func RecordID(repository, path string) sections.ID { return format.RecordID(repository, path) }

// Records are a session's calls that move posts between its archive and a repository.
type Records struct{ session *Session }

// Records returns the session's calls for import and export.
func (s *Session) Records() Records { return Records{s} }
