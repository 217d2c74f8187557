package rooms

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/sections"
)

// Entry is an entry to write.
type Entry struct {
	Section sections.Section
	Title   string
	Text
	Supersedes []sections.ID
	// Channel is that of the entry replaced, if empty.
	Channel string
}

// Write adds an entry, or revises one.
func (s *Session) Write(entry Entry) (*Written, error) {
	l, entryType := s.live, entry.Section.Type()
	switch entryType {
	case sections.Task:
		return nil, Errorf(CodeInvalid, "Tasks have their own tool. Call task_start(title, objective).")
	case sections.Handover:
		return nil, Errorf(CodeInvalid, "Handovers have their own tool. Call handover_prepare(last_output, next_steps).")
	case sections.Alert, sections.Question:
	default:
		if !entryType.Revisable() {
			return nil, Errorf(CodeInvalid, "section is one of contracts, decisions, alerts, questions, findings, notes and lessons.")
		}
	}
	draft, err := s.draft(entryType, entry.Title, entry.Text)
	if err = cmp.Or(err, needBody("content", entry.Text)); err != nil {
		return nil, err
	}
	if draft.Channel, err = l.store.limits.optionalName("channel", entry.Channel); err != nil {
		return nil, err
	}
	draft.Supersedes = slices.Compact(slices.Sorted(slices.Values(entry.Supersedes)))
	record := s.consultArchive(draft)
	written, err := s.write(func() (*sections.Post, error) { return s.revise(*draft, record) })
	if err != nil || !entryType.Revisable() {
		return written, err
	}
	defer l.lock()()
	if written.Outcome == OutcomeCreated {
		written.Near = l.headings(l.board.NearlyTitled(entryType, entry.Title), 3)
	}
	for _, archived := range record.titled {
		if l.replacement(&archived.Post) == nil && l.board.Post(archived.ID) == nil {
			written.InArchive = append(written.InArchive, archived)
		}
	}
	return written, nil
}

// revise decides what an entry replaces.
func (s *Session) revise(draft sections.Post, record archiveFacts) (*sections.Post, error) {
	l := s.live
	standing := l.board.Titled(draft.Type, draft.Title)
	if !draft.Type.Revisable() {
		if first := l.retried(&draft, standing); first != nil {
			return first, nil
		}
		standing = nil
	}
	for _, current := range standing {
		if l.saysTheSame(&draft, current, record) {
			return current, nil
		}
	}
	var replaced []*sections.Post
	for _, id := range draft.Supersedes {
		older, err := s.revisable(id, &draft, record)
		if err != nil {
			return nil, err
		}
		replaced = append(replaced, older)
	}
	for _, current := range standing {
		if (draft.Type == sections.Note || (s.wrote(current) && !l.isArchive())) && !slices.Contains(replaced, current) {
			replaced = append(replaced, current)
		}
	}
	if draft.Supersedes = sections.IDs(replaced); len(replaced) > 0 {
		draft.Channel = cmp.Or(draft.Channel, replaced[0].Channel)
	}
	return &draft, nil
}

// saysTheSame reports whether writing the draft would leave the board as it is.
// What the draft leaves out is taken as it stands.
func (l *live) saysTheSame(draft, current *sections.Post, record archiveFacts) bool {
	settlesMore := slices.ContainsFunc(draft.Supersedes, func(id sections.ID) bool {
		if archived, found := record.named[id]; found && l.board.Post(id) == nil {
			return l.replacement(&archived.post.Post) == nil
		}
		return id != current.ID && l.board.Post(id) != nil && l.board.Status(id).Stands()
	})
	return !settlesMore && draft.Title == current.Title && draft.Body == current.Body &&
		(draft.Channel == "" || draft.Channel == current.Channel) &&
		(len(draft.Sources) == 0 || slices.Equal(draft.Sources, current.Sources))
}

// revisable returns the post with this id, if the draft can take its place.
func (s *Session) revisable(id sections.ID, draft *sections.Post, record archiveFacts) (*sections.Post, error) {
	l := s.live
	older := l.board.Post(id)
	var latest PostView
	if archived, found := record.named[id]; older != nil {
		latest = l.heading(l.board.Latest(older))
	} else if found {
		older, latest = &archived.post.Post, archived.latest
		if here := l.replacement(older); here != nil {
			latest = l.heading(here)
		}
	} else {
		return nil, Errorf(CodeNotFound, "There is no post %s to supersede, so nothing was written. board_list shows the ids.", id)
	}
	switch {
	case older.Thread != draft.Thread && older.Type == draft.Type:
		return nil, Errorf(CodeInvalid, "%s answers another question, %s, so this answer cannot supersede it.", id, older.Thread)
	case !sections.Replaces(draft, older):
		return nil, Errorf(CodeInvalid, "%s has type %s, so it cannot be superseded by type %s. To cite it, put its id in sources.", id, older.Type, draft.Type)
	case latest.Status == sections.Withdrawn:
		return nil, Errorf(CodeConflict, "%s was withdrawn, so nothing was written. Write again without supersedes.", latest.ID)
	case latest.ID != id:
		return nil, Errorf(CodeConflict, "%s is no longer current: %s replaced it with %s %s ago, so nothing was written.\n"+
			"Read it with board_read(id=%[3]q), then write again with supersedes=%[3]q.", id, latest.Author, latest.ID, Spell(time.Since(latest.Created)))
	case s.alias == "" && older.Author != Anonymous && draft.Type != sections.Note:
		return nil, Errorf(CodeForbidden, "%s is by %s, and an anonymous caller can revise only anonymous posts. Add author=\"<your name>\".", id, older.Author)
	}
	return older, nil
}
