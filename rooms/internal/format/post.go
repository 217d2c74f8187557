package format

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/sections"
	"whiteboard/sections/records"
	"whiteboard/storage"
)

var (
	errHasNULs = errors.New("has NUL bytes; save it as UTF-8, without NULs")
	errIsEmpty = errors.New("is empty")
)

// frontMatter is a post's front matter, in the order in which it is written.
type frontMatter struct {
	ID         string    `yaml:"id"`
	Type       string    `yaml:"type"`
	Title      string    `yaml:"title,omitempty"`
	Author     firstText `yaml:"author"`
	Via        string    `yaml:"via,omitempty"`
	Created    Time      `yaml:"created"`
	Thread     string    `yaml:"thread,omitempty"`
	ReplyTo    string    `yaml:"reply_to,omitempty"`
	To         string    `yaml:"to,omitempty"`
	NeededBy   Time      `yaml:"needed_by,omitempty"`
	Channel    string    `yaml:"channel,omitempty"`
	Wakes      looseText `yaml:"wakes,omitempty"`
	Origin     string    `yaml:"origin,omitempty"`
	Supersedes list      `yaml:"supersedes,omitempty,flow"`
	Resolves   list      `yaml:"resolves,omitempty,flow"`
	Chooses    string    `yaml:"chooses,omitempty"`
	Sources    list      `yaml:"sources,omitempty"`
	Source     list      `yaml:"source,omitempty"` // only read
	// Verbatim marks a body that would otherwise be taken for a slip of an
	// editor or of git: it starts with a blank line, or holds merge markers.
	Verbatim   bool            `yaml:"verbatim,omitempty"`
	Data       *sections.Data  `yaml:"data,omitempty"`
	Pins       pinsField       `yaml:"pins,omitempty"`
	Record     recordField     `yaml:"record,omitempty"`
	Redactions redactionsField `yaml:"redactions,omitempty"`
	Lines      statusLines     `yaml:",inline"`
}

// File is a post as it is on disk.
type File struct {
	Path string // within the room
	Post *sections.Post
	Size int64
	// Cuts are the values that YAML cut at a #.
	Cuts []storage.Cut

	derivedID     bool // the file names no id
	derivedTime   bool // the file names no time
	stampConflict bool // a merge left markers around the stamp
	adopted       bool // its stamp has no marker, and the links have explained it
	byHand        bool // it was read as a decision record
	lines         ownership
	// onceAdopted is what a file that was placed by hand says, if its unmarked lines turn out to be a stamp.
	onceAdopted *records.Reading
}

// Encode returns the content of a post's file.
func Encode(post *sections.Post) ([]byte, error) {
	fields := frontMatter{
		ID: string(post.ID), Type: string(post.Type), Title: post.Title, Author: firstText(post.Author),
		Created: Time(post.Created), Thread: string(post.Thread), ReplyTo: string(post.ReplyTo),
		To: post.To, NeededBy: Time(post.NeededBy), Channel: post.Channel, Origin: post.Origin,
		Supersedes: idList(post.Supersedes), Resolves: idList(post.Resolves), Sources: post.Sources, Data: post.Data,
		Chooses: string(post.Chooses), Pins: pinsField(*cmp.Or(post.Pins, &sections.Pins{})), Record: recordField(*cmp.Or(post.Record, &sections.Record{})),
		Redactions: post.Redactions,
		Lines:      statusLines{OwnStatus: looseText(post.OwnStatus)},
		Verbatim:   storage.HasMergeMarkers(post.Body) || trimLeadingBlankLines(post.Body) != post.Body,
	}
	if post.Alerts {
		fields.Wakes = wakesEveryone
	}
	if post.Via != sections.ViaFile {
		fields.Via = string(post.Via)
	}
	return storage.FormatDocument(fields, post.Body)
}

func idList(ids []sections.ID) list {
	texts := make(list, len(ids))
	for i, id := range ids {
		texts[i] = string(id)
	}
	return texts
}

// trimLeadingBlankLines keeps the indentation of the first line that is not blank.
func trimLeadingBlankLines(body string) string {
	blank := len(body) - len(strings.TrimLeft(body, " \t\n"))
	return body[strings.LastIndexByte(body[:blank], '\n')+1:]
}

// Decode reads a post's file, and fills in what a person may have left out.
// The room's creation time keeps derived ids apart from those of other rooms.
func Decode(name string, data []byte, modified, roomCreated time.Time) (*File, error) {
	doc, err := storage.ParseDocument(data, stampKeys...)
	if err != nil {
		return nil, err
	}
	if !holdsOnlyStamps(doc.Dropped()) {
		return nil, storage.ErrMergeMarkers
	}
	var fields frontMatter
	if err := doc.Decode(&fields); err != nil {
		return nil, cmp.Or(passOverUnreadable(name, doc), err)
	}
	body := doc.Body
	// The server stores what a caller wrote, and a check's output may have NULs. In any other file they are damage.
	if writtenByServer := fields.Via != "" || fields.Origin != ""; !writtenByServer && strings.Contains(body, "\x00") {
		return nil, errHasNULs
	}
	if !fields.Verbatim {
		if storage.HasMergeMarkers(body) {
			return nil, storage.ErrMergeMarkers
		}
		body = trimLeadingBlankLines(body)
	}
	if strings.TrimSpace(body) == "" && strings.TrimSpace(fields.Title+fields.Thread) == "" {
		return nil, errIsEmpty
	}
	byHand := fields.isPlacedByHand(name)
	if byHand {
		fields.Supersedes = withoutRecordNames(name, fields.Supersedes)
	}
	post, err := fields.post(name, strings.Clone(body)) // the clone lets the rest of the file go
	if err != nil {
		return nil, err
	}
	file := &File{
		Path: name, Post: post, Size: int64(len(data)), Cuts: doc.Cuts(),
		derivedID: post.ID == "", derivedTime: post.Created.IsZero(), stampConflict: doc.Mangled(),
	}
	if file.derivedID {
		post.ID = DeriveID(post.Type, roomCreated, name)
	}
	file.lines, post.OwnStatus = fields.Lines.read(doc)
	if byHand {
		if err := file.readAsRecord(doc, &fields); err != nil {
			return nil, err
		}
	}
	if post.IsEntry() && strings.TrimSpace(post.Title) == "" {
		post.Title = titleOf(name, body)
	}
	if file.derivedTime {
		post.Created = modified.UTC().Truncate(time.Microsecond)
	}
	return file, nil
}

func (f *frontMatter) post(name, body string) (*sections.Post, error) {
	var links idReader
	post := &sections.Post{
		ID: links.one("id", f.ID), Title: f.Title, Author: cmp.Or(sections.Slug(string(f.Author)), access.Anonymous),
		Via: sections.ViaFile, Created: f.Created.Time(),
		Thread: links.one("thread", f.Thread), ReplyTo: links.one("reply_to", f.ReplyTo),
		To: sections.Slug(f.To), NeededBy: f.NeededBy.Time(), Channel: sections.Slug(f.Channel), Origin: f.Origin,
		Alerts:     f.Wakes == wakesEveryone,
		Supersedes: links.many("supersedes", f.Supersedes), Resolves: links.many("resolves", f.Resolves),
		Chooses: links.one("chooses", f.Chooses),
		Sources: sections.CleanSources(append(f.Sources, f.Source...)), Body: body, Data: f.Data, Pins: f.Pins.orNil(), Record: f.Record.orNil(),
		Redactions: f.Redactions,
	}
	for _, via := range []sections.Via{sections.ViaMember, sections.ViaRoom, sections.ViaWeb} {
		if strings.EqualFold(strings.TrimSpace(f.Via), string(via)) {
			post.Via = via
		}
	}
	post.Type = f.postType(name)
	switch {
	case links.err != nil:
		return nil, links.err
	// The first release took a file of type confirm or repin for an entry of a person's own type, and so it stays.
	case post.IsEntry() && post.Type.IsReply() && !post.Type.PinsItsTarget():
		return nil, fmt.Errorf(`has type %s but no "thread: <id of the entry>"`, post.Type)
	case post.Thread != "" && post.Thread == post.ID:
		return nil, errors.New("names itself as its thread; an entry has no thread key")
	}
	return post, nil
}

// postType goes by the type key, then by the thread, and then by the folder.
func (f *frontMatter) postType(name string) sections.Type {
	folder, _, _ := strings.Cut(name, "/")
	named := sections.Type(sections.Slug(f.Type))
	section, isSection := sections.ParseSection(cmp.Or(string(named), folder))
	isSection = isSection && section != sections.Other
	thread := strings.ToLower(strings.TrimSpace(f.Thread))
	switch {
	case thread == "" && isSection:
		return section.Type()
	case thread == "" || (named != "" && !isSection):
		return cmp.Or(named, sections.Type(sections.Other))
	case named == "" && strings.HasPrefix(thread, sections.Question.Letter()+"-"):
		return sections.Answer
	}
	return sections.Comment
}

// idReader keeps the first error, so that a row of keys can be read in one go.
type idReader struct{ err error }

func (r *idReader) one(key, text string) sections.ID {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	id, valid := sections.ParseID(text)
	if !valid && r.err == nil {
		r.err = fmt.Errorf("has %s %.40q, which is not an id like c-7k2mxa4e", key, text)
	}
	return id
}

func (r *idReader) many(key string, texts list) []sections.ID {
	var ids []sections.ID
	seen := map[sections.ID]bool{}
	isSeparator := func(r rune) bool { return strings.ContainsRune(" ,;", r) }
	for text := range strings.FieldsFuncSeq(strings.Join(texts, " "), isSeparator) {
		if id := r.one(key, text); !seen[id] {
			seen[id] = true
			ids = append(ids, id)
		}
	}
	return ids
}

// wakesEveryone is the value of the key wakes on an entry that was written as an alert.
const wakesEveryone = "everyone"
