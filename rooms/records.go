package rooms

import "whiteboard/rooms/internal/format"

// RecordFile is a Markdown file of a repository, as an import reads it.
type RecordFile = format.RecordFile

// ErrNotARecord is wrapped by the error for a template, an index or the like.
var ErrNotARecord = format.ErrNotARecord

// ReadRecordFile reads a decision record or an exported post. name is its path from the repository's root.
func ReadRecordFile(name string, data []byte) (*RecordFile, error) {
	return format.ReadRecordFile(name, data)
}
