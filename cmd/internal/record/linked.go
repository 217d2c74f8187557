package record

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"whiteboard/sections"
)

// linkedFile is the file of an export that describes the records which it links to and does not copy.
const linkedFile = "imported-records.json"

// linkedRecords is the content of linkedFile.
type linkedRecords struct {
	// Archive names the archive that was exported.
	Archive string         `json:"exported_from"`
	Records []linkedRecord `json:"records"`
}

// linkedRecord is what an archive knows of a record beyond its file. With it, an import
// into another archive gives the same post, so the exported replies to it find their thread.
type linkedRecord struct {
	Path     string         `json:"path"`
	Formerly []string       `json:"formerly,omitempty"`
	Digest   string         `json:"digest"`
	ID       sections.ID    `json:"id"`
	Follows  sections.ID    `json:"follows,omitempty"`
	Author   string         `json:"author"`
	Created  time.Time      `json:"created"`
	Sources  []string       `json:"sources,omitempty"`
	Pins     *sections.Pins `json:"pins,omitempty"`
}

// linkTo describes a record. It names the version that it follows only if the export has a file for that.
func (l *layout) linkTo(post *sections.Post) linkedRecord {
	linked := linkedRecord{
		Path: post.Record.Path, Formerly: post.Record.Formerly, Digest: post.Record.Digest,
		ID: post.ID, Author: post.Author, Created: post.Created,
	}
	if len(post.Supersedes) > 0 && l.targets[post.Supersedes[0]] != "" {
		linked.Follows = post.Supersedes[0]
	}
	if len(post.Sources) > 1 { // One source is only the record's own path.
		linked.Sources = post.Sources
		linked.Pins = post.Pins
	}
	return linked
}

// restore gives a record's post its id in the exported archive and, if the file has not changed since, all else.
func (l linkedRecord) restore(post *sections.Post) {
	if sections.IsGeneratedID(l.ID) {
		post.ID = l.ID
	}
	post.Record.Formerly = slices.Clone(l.Formerly)
	if l.Digest != post.Record.Digest {
		return
	}
	post.Author = l.Author
	post.Created = l.Created
	if len(l.Sources) > 0 {
		post.Sources = l.Sources
		post.Pins = l.Pins
	}
}

func readLinked(data []byte, into map[string]linkedRecord) error {
	var all linkedRecords
	if err := json.Unmarshal(data, &all); err != nil {
		return errors.New("is not as an export wrote it; delete it, and export again")
	}
	for _, linked := range all.Records {
		into[linked.Path] = linked
	}
	return nil
}
