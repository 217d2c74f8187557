package format

import (
	"cmp"
	"slices"
	"strings"

	"whiteboard/sections"
	"whiteboard/sections/records"
	"whiteboard/storage"
)

// isPlacedByHand reports whether the file is an entry that asserts something, and that the server did not write.
func (f *frontMatter) isPlacedByHand(name string) bool {
	if f.Via != "" || f.Origin != "" || f.Record.orNil() != nil || strings.TrimSpace(f.Thread) != "" {
		return false
	}
	return f.postType(name).Asserts()
}

// withoutRecordNames drops the values of supersedes that are no ids, but name a record or say that there is none.
func withoutRecordNames(name string, values list) list {
	return slices.DeleteFunc(values, func(value string) bool {
		var ids idReader
		ids.many("supersedes", list{value})
		if ids.err == nil {
			return false
		}
		alone := []records.Field{{Key: "supersedes", Values: []string{value}}}
		return records.IsNothing(value) || records.Read(name, alone, "").Record.Supersedes != nil
	})
}

// readAsRecord fills in what a file says of itself as a decision record. The keys of a post win over that.
func (f *File) readAsRecord(doc *storage.Document, fields *frontMatter) error {
	post := f.Post
	front := frontFields(doc)
	reading := records.Read(f.Path, personsFields(front, post.OwnStatus, f.lines.personHasSuccessors), post.Body)
	if err := passOver(f.Path, doc, reading.Kind); err != nil {
		return err
	}
	if f.lines.unmarked.Status != "" {
		hasSuccessors := f.lines.personHasSuccessors && f.lines.unmarked.SupersededBy == nil
		f.onceAdopted = new(records.Read(f.Path, personsFields(front, f.lines.setAside, hasSuccessors), post.Body))
	}
	f.byHand = true
	setRecord(post, reading)
	if strings.TrimSpace(post.Title) == "" && len(post.Body) <= titleBytes {
		post.Title = reading.Heading
	}
	if sections.Slug(string(fields.Author)) == "" {
		post.Author = cmp.Or(authorOf(reading), post.Author)
	}
	if f.derivedTime {
		post.Created = dateOf(reading)
		f.derivedTime = post.Created.IsZero()
	}
	return nil
}

// personsFields returns front matter without what a stamp changes and without
// the ids of posts, so that a file reads the same with a stamp as without.
func personsFields(front []records.Field, status string, hasSuccessors bool) []records.Field {
	kept := []records.Field{{Key: statusKey, Values: []string{status}}}
	for _, field := range front {
		isStamps := field.Key == statusKey || field.Key == "created" || (field.Key == supersededByKey && !hasSuccessors)
		if !isStamps {
			field.Values = slices.DeleteFunc(slices.Clone(field.Values), looksLikeID)
			kept = append(kept, field)
		}
	}
	return kept
}

// setRecord gives a post its own status, and a record if the file has anything of one.
func setRecord(post *sections.Post, reading records.Reading) {
	record := reading.Record
	post.OwnStatus = reading.Status
	post.Record = nil
	if reading.Status != "" || record.Number != "" || record.Supersedes != nil || record.SupersededBy != nil {
		post.Record = &record
	}
}

// passOver returns ErrNotARecord for a template or an index among the decisions, unless its keys make it a post.
func passOver(name string, doc *storage.Document, kind records.Kind) error {
	isDecision := strings.HasPrefix(name, string(sections.Decision.Section())+"/")
	if kind == records.Decision || !isDecision || slices.ContainsFunc([]string{"id", "type", "thread"}, doc.Has) {
		return nil
	}
	return notARecord(kind)
}

// passOverUnreadable does the same for a file whose front matter is no post's, as a template's often is not.
func passOverUnreadable(name string, doc *storage.Document) error {
	return passOver(name, doc, records.Read(name, frontFields(doc), doc.Body).Kind)
}
