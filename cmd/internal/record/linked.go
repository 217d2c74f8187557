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

// describes reports whether a record's file is where and as it was at the export.
func (l linkedRecord) describes(record *file) bool {
	return l.Path == record.path && l.Digest == record.digest
}

// isDescribedByExport reports whether an export says who wrote a record, when, and what its pins are.
func (f *folders) isDescribedByExport(record *file) bool {
	return f.linked[record.path].describes(record)
}

// restore gives a record's post its id in the exported archive and, if the file has not changed since, all else.
// Otherwise its links to lines still get the pins that they had, as an import would give them.
func (l linkedRecord) restore(record *file) {
	post := record.read.Post
	if sections.IsGeneratedID(l.ID) {
		post.ID = l.ID
	}
	post.Record.Formerly = slices.Clone(l.Formerly)
	if l.Path != record.path {
		post.Record.Formerly = append(post.Record.Formerly, l.Path)
	}
	if !l.describes(record) {
		post.Pins = l.carryPins(post)
		return
	}
	post.Author = l.Author
	post.Created = l.Created
	if len(l.Sources) > 0 {
		post.Sources = l.Sources
		post.Pins = l.Pins
	}
}

func (l linkedRecord) carryPins(post *sections.Post) *sections.Pins {
	if l.Pins == nil || post.Pins == nil {
		return post.Pins
	}
	pins := *post.Pins
	for _, cited := range sections.Citations(post.Sources...) {
		isOfIt := func(pin sections.Pin) bool { return pin.Cited == cited.Key() }
		at := slices.IndexFunc(l.Pins.Places, isOfIt)
		if at >= 0 && !slices.ContainsFunc(pins.Places, isOfIt) { // Without a server, no lines have been pinned.
			pins.Places = append(pins.Places, l.Pins.Places[at])
		}
	}
	return pins.WithLinesOf(*l.Pins)
}

// followRenames files what an export says of a record under its new path, if only its name has changed since.
func (f *folders) followRenames() {
	hasFile := map[string]bool{}
	for _, each := range f.files {
		hasFile[each.path] = true
	}
	vacated := map[string]linkedRecord{}
	for name, linked := range f.linked {
		if !hasFile[name] {
			vacated[linked.Digest] = linked
		}
	}
	for _, each := range f.files {
		linked, wasRenamed := vacated[each.digest]
		if _, isKnown := f.linked[each.path]; wasRenamed && !isKnown {
			f.linked[each.path] = linked
			delete(vacated, each.digest)
		}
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
