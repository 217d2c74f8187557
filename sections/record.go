package sections

import (
	"slices"
	"time"
)

// Record ties a post to the decision record that it was read from: a file of a
// repository that was imported, or one that a person put into a section's folder.
type Record struct {
	// Repository holds the repository's names, and is empty for a file that was placed by hand.
	// All records of one repository have the same first name.
	Repository []string `json:"repository,omitempty" yaml:"repository,omitempty,flow"`
	// Path is the file's path in its repository, or else in its room. Formerly holds its paths before any rename.
	Path     string   `json:"path" yaml:"path"`
	Formerly []string `json:"formerly,omitempty" yaml:"formerly,omitempty,flow"`
	// Number is what other records call it, without leading zeros. It may be empty.
	Number  string   `json:"number,omitempty" yaml:"number,omitempty"`
	Authors []string `json:"authors,omitempty" yaml:"authors,omitempty,flow"`
	// Supersedes and SupersededBy are the links that this record states. A link counts from either end.
	Supersedes   []RecordLink `json:"supersedes,omitempty" yaml:"supersedes,omitempty"`
	SupersededBy []RecordLink `json:"superseded_by,omitempty" yaml:"superseded_by,omitempty"`

	// Digest is a hash of the imported file's text. Commit and ImportedBy say from where this version was brought, and by whom.
	Commit     string `json:"commit,omitempty" yaml:"commit,omitempty"`
	Digest     string `json:"digest,omitempty" yaml:"digest,omitempty"`
	ImportedBy string `json:"imported_by,omitempty" yaml:"imported_by,omitempty"`
	// Removed is set on the last version of a record whose file was deleted.
	Removed bool `json:"removed,omitempty" yaml:"removed,omitempty"`
}

// RecordLink names another record, by its path, its number or both. The path is relative to what Record.Path is.
type RecordLink struct {
	Path   string `json:"path,omitempty" yaml:"path,omitempty"`
	Number string `json:"number,omitempty" yaml:"number,omitempty"`
}

// IsImported reports whether the record came from a repository. The record may be nil.
func (r *Record) IsImported() bool { return r != nil && len(r.Repository) > 0 }

// scope names the records among which this one's links resolve. It is empty for a file that was placed by hand.
func (r *Record) scope() string {
	if !r.IsImported() {
		return ""
	}
	return r.Repository[0]
}

// FollowRecord makes the post the next version of a record. It keeps its own date, unless that would put it before its predecessor.
func (p *Post) FollowRecord(earlier *Post) {
	p.Supersedes = []ID{earlier.ID}
	p.Channel = earlier.Channel
	if !p.Created.After(earlier.Created) {
		p.Created = earlier.Created.Add(time.Microsecond)
	}
	paths := slices.Concat(earlier.Record.Formerly, []string{earlier.Record.Path}, p.Record.Formerly)
	slices.Sort(paths)
	p.Record.Formerly = nil
	for _, path := range slices.Compact(paths) {
		if path != p.Record.Path {
			p.Record.Formerly = append(p.Record.Formerly, path)
		}
	}
}

// isRecord reports whether the post is an entry that was read from a decision record.
func (p *Post) isRecord() bool { return p.Record != nil && p.IsEntry() }

// saysItIsSuperseded reports whether a record's own status or links say so.
func (p *Post) saysItIsSuperseded() bool {
	return p.Declared() == Superseded || len(p.Record.SupersededBy) > 0
}
