package web

import (
	"cmp"
	"slices"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

type editorView struct {
	Members []rooms.MemberView
	// WaysOut send a refused entry again, with the decision that it lacked.
	WaysOut []button
}

type button struct{ Name, Value, Label string }

// showEditor starts from the text of the entry that is being superseded, if there is one.
func showEditor(v *visit) error {
	first, _, _ := strings.Cut(v.field("supersedes"), ",")
	if first != "" && v.refusal == nil {
		thread, err := call[rooms.Thread](v, "thread", tools.ThreadArgs{ID: first, Paged: true})
		if err != nil {
			return err
		}
		entry, form := thread.Entry, v.r.Form
		form.Set("section", string(entry.Type.Section()))
		form.Set("title", entry.Title)
		form.Set("content", entry.Body)
		form.Set("channel", entry.Channel)
		form.Set("sources", strings.Join(sourcesToKeep(thread), "\n"))
	}
	info, err := call[tools.InfoResult](v, "room_info", tools.InfoArgs{})
	if err != nil {
		return err
	}
	return render(v, "editor", "Write", editorView{Members: info.Members, WaysOut: v.waysOut()})
}

// sourcesToKeep returns an entry's sources without the word of its authors, who have not vouched for a new text.
func sourcesToKeep(thread *rooms.Thread) []string {
	texts := including(thread.Revisions, &thread.Entry)
	return slices.DeleteFunc(slices.Clone(thread.Entry.Sources), func(source string) bool {
		return slices.ContainsFunc(texts, func(text rooms.PostView) bool { return source == sections.WordOf(text.Author) })
	})
}

// superseded returns what the form's entry replaces. A button of waysOut overrides the field.
func (v *visit) superseded() []string {
	ids := cmp.Or(v.field("replace"), v.field("supersedes"))
	return strings.FieldsFunc(ids, func(r rune) bool { return r == ',' || r == ' ' })
}

func (v *visit) waysOut() []button {
	facts := reason.StatementOf(v.refusal).Facts
	replacing := func(label string, ids []string) button { return button{"replace", strings.Join(ids, ","), label} }
	holders := "Replace it with mine"
	if len(facts.Names) > 1 {
		holders = "Replace them all with mine"
	}
	replaceHolders := replacing(holders, slices.Concat(v.superseded(), facts.Names))
	switch reason.Of(v.refusal) {
	case reason.TitleWouldReplace:
		return []button{replaceHolders}
	case reason.TitleWouldBeShared:
		return []button{replaceHolders, {"keep_both", "yes", "Keep both"}}
	case reason.SupersedesOutdated:
		others := slices.DeleteFunc(v.superseded(), func(id string) bool { return id == string(facts.ID) })
		return []button{replacing("Replace the newer text with mine", append(others, string(facts.OtherID)))}
	}
	return nil
}

func write(v *visit) error {
	id, result, err := v.sendEntry()
	if err != nil {
		v.refusal = err
		return showEditor(v)
	}
	return v.showPosted(id, "", result)
}

// sendEntry asks the form's question, or writes its entry.
func (v *visit) sendEntry() (sections.ID, *tools.Result, error) {
	section, title, content, channel := v.field("section"), v.field("title"), v.field("content"), v.field("channel")
	if section == string(sections.Question.Section()) {
		result, err := run(v, "board_ask", tools.AskArgs{Title: title, Content: content, To: v.field("to"), Channel: channel, Sources: v.sources()})
		if err != nil {
			return "", nil, err
		}
		return valueOf[tools.AskResult](result).ID, result, nil
	}
	result, err := run(v, "board_write", tools.WriteArgs{
		Section: section, Title: title, Content: content, Channel: channel, Sources: v.sources(), Supersedes: v.superseded(),
		Exact: &rooms.Exact{KeepBoth: v.field("keep_both") != ""},
	})
	if err != nil {
		return "", nil, err
	}
	return valueOf[rooms.Written](result).ID, result, nil
}
