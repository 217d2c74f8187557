package redaction

import (
	"bytes"
	"path"
	"slices"
	"time"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/scrub"
	"whiteboard/sections"
)

// Edit is what becomes of one file.
type Edit struct {
	Path    string
	Content []byte
	// Post is the post that the file holds, if any. Redacted is set if the file loses some text, and not only its name.
	Post     sections.ID
	Redacted bool
	// Left is set if the file still holds a text: the caller may not change it, or it cannot be changed.
	Left bool
}

// Edit returns what becomes of a file of a board.
func (p *Plan) Edit(board *Board, name string, data []byte, roomCreated time.Time) (Edit, error) {
	known := board.Files[name]
	if known == nil {
		return p.editOther(board, name, data), nil
	}
	texts := p.textsFor(board, known.Post)
	edit := Edit{Path: p.pathOf(board, known, texts), Content: data, Post: known.Post.ID}
	after := p.redacted(board, known.Post)
	if after != known.Post || edit.Path != name || holds(data, texts) {
		file, err := format.Decode(name, data, known.Post.Created, roomCreated)
		if err != nil { // it has just been edited
			return p.editOther(board, name, data), nil
		}
		after = p.redacted(board, file.Post)
		edit.Content, err = file.Redacted(data, edit.Path, after, texts)
		if err != nil {
			return Edit{}, err
		}
		edit.Redacted = after != file.Post || (holds(data, texts) && !holds(edit.Content, texts))
	}
	isLeft := func(text string) bool { return p.withText.In(text) || p.whole.In(text) }
	edit.Left = slices.ContainsFunc(scrub.ProseOf(after), isLeft) || holds(edit.Content, p.withText) || p.withText.In(edit.Path)
	return edit, nil
}

// holds reports whether a file holds one of some texts, in whatever encoding it was saved.
func holds(data []byte, texts *scrub.Texts) bool {
	scrubbed, err := format.ScrubText(data, texts)
	if err != nil {
		return texts.In(string(data))
	}
	return !bytes.Equal(scrubbed, data)
}

// pathOf returns where a post's file is afterwards. A name that a person chose stays, unless it holds a text.
func (p *Plan) pathOf(board *Board, file *format.File, texts *scrub.Texts) string {
	entry := p.entryOf(file.Post)
	after := p.redacted(board, entry)
	if !texts.InName(path.Base(file.Path)) && (after.Title == entry.Title || !file.IsNamedByServer()) {
		return file.Path
	}
	if texts.InName(after.Title) { // the title spells the text in another case
		after = new(*after)
		after.Title = scrub.Word
	}
	return file.Renamed(after)
}

// editOther is Edit for a file that holds no post, such as an editor's backup or a post with a merge conflict.
func (p *Plan) editOther(board *Board, name string, data []byte) Edit {
	edit, texts := Edit{Path: name, Content: data}, p.Anywhere(board)
	if scrubbed, err := format.ScrubText(data, texts); err == nil {
		edit.Content = scrubbed
		edit.Redacted = !bytes.Equal(scrubbed, data)
	}
	if texts.InName(path.Base(name)) {
		edit.Path = path.Join(path.Dir(name), scrub.Word+"-"+string(format.DeriveID(sections.Comment, p.mark.At, name))+path.Ext(name))
	}
	edit.Left = holds(edit.Content, p.withText) || holds(edit.Content, p.whole) || p.withText.In(edit.Path)
	return edit
}

// Describe returns how a result may name a file that is left.
func (p *Plan) Describe(edit Edit) string {
	switch {
	case edit.Post != "":
		return string(edit.Post)
	case p.withLines.InName(edit.Path):
		return "a file whose path holds the text"
	}
	return edit.Path
}
