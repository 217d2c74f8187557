package web

import (
	"cmp"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/sections"
)

func (v *visit) sources() []string {
	return strings.FieldsFunc(v.field("sources"), func(r rune) bool { return r == '\r' || r == '\n' })
}

func reply(v *visit) error {
	post, err := v.postInPath()
	if err != nil {
		return err
	}
	result, err := v.sendReply(post.ID)
	if err != nil {
		v.refusal = err
		return showThread(v)
	}
	if v.field("kind") == "revert" { // the text that now stands may have a page of its own
		return v.showPosted(valueOf[rooms.Replied](result).Entry(), result)
	}
	return v.showPosted(sections.ID(post.ID), result)
}

// sendReply calls the operation for the kind of reply that the form has.
func (v *visit) sendReply(id string) (*tools.Result, error) {
	kind, about, content := v.field("kind"), v.field("about"), v.field("content")
	switch kind {
	case "answer":
		return run(v, "board_answer", tools.AnswerArgs{QuestionID: id, Answer: content, Sources: v.sources(), Supersedes: []string{about}})
	case "rating":
		return run(v, "rate", tools.RateArgs{ID: id, Rating: v.field("rating")})
	case "approve", "reject":
		return run(v, "task_review", tools.ReviewArgs{ID: id, Verdict: kind, Content: content, Sources: v.sources()})
	}
	return run(v, "board_reply", tools.ReplyArgs{ID: cmp.Or(about, id), Kind: kind, Content: content, Sources: v.sources()})
}

func (v *visit) showPosted(id sections.ID, result *tools.Result) error {
	path := tools.ThreadPath(v.me.Room.Name, id)
	if result.Masked {
		path += "?masked=1"
	}
	return v.redirect(path)
}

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
		form.Set("sources", strings.Join(entry.Sources, "\n"))
	}
	info, err := call[tools.InfoResult](v, "room_info", tools.InfoArgs{})
	if err != nil {
		return err
	}
	return render(v, "editor", "Write", info.Members)
}

func write(v *visit) error {
	id, result, err := v.sendEntry()
	if err != nil {
		v.refusal = err
		return showEditor(v)
	}
	return v.showPosted(id, result)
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
		Section: section, Title: title, Content: content, Channel: channel, Sources: v.sources(), Supersedes: []string{v.field("supersedes")},
	})
	if err != nil {
		return "", nil, err
	}
	return valueOf[rooms.Written](result).ID, result, nil
}
