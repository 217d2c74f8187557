package posting

import (
	"cmp"
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Question is a question to ask.
type Question struct {
	Title string
	Text
	// To is an alias, Human, or empty for the whole room.
	To       string
	Channel  string
	NeededBy time.Time
	// Wait is how long to wait for the answer.
	Wait time.Duration
}

// DraftQuestion checks a question.
func DraftQuestion(checker limits.Checker, caller access.Caller, question Question) (*sections.Post, error) {
	draft, draftErr := Draft(checker, caller, sections.Question, question.Title, question.Text)
	to, toErr := checker.OptionalName("to", question.To)
	channel, channelErr := checker.OptionalName("channel", question.Channel)
	if err := cmp.Or(draftErr, toErr, channelErr); err != nil {
		return nil, err
	}
	draft.To = to
	draft.Channel = channel
	draft.NeededBy = question.NeededBy.UTC().Truncate(time.Second)
	return draft, nil
}

// DecideQuestion works out whom a question is for.
func DecideQuestion(room *state.Room, draft sections.Post, now time.Time) *sections.Post {
	draft.To = resolveAddress(room.Roster, draft.To)
	return cmp.Or(Retried(room, &draft, room.Board.Titled(draft.Type, draft.Title), now), &draft)
}

// resolveAddress reads a word for the moderator or for everyone, unless a member is called that. Everyone is "".
func resolveAddress(roster *access.Roster, to string) string {
	switch {
	case roster.Member(to) != nil:
		return to
	case slices.Contains([]string{"hub", "lead", "moderator"}, to):
		return cmp.Or(roster.Moderator, to)
	case slices.Contains([]string{"all", "anyone", "everyone", "room"}, to):
		return ""
	}
	return to
}

// DraftAnswer checks an answer.
func DraftAnswer(checker limits.Checker, caller access.Caller, text Text, supersedes []sections.ID) (*sections.Post, error) {
	draft, draftErr := Draft(checker, caller, sections.Answer, "", text)
	if err := cmp.Or(draftErr, NeedText("answer", text.Body)); err != nil {
		return nil, err
	}
	draft.Supersedes = sortedIDs(supersedes)
	return draft, nil
}

// DecideAnswer puts an answer into the thread of a question.
func DecideAnswer(room *state.Room, caller access.Caller, question sections.ID, draft sections.Post, now time.Time) (*sections.Post, error) {
	entry, _, err := room.Thread(question)
	if err != nil {
		return nil, err
	}
	if entry.Type != sections.Question {
		return nil, reason.NotAQuestion.Refuse(reason.Facts{ID: entry.ID, Type: entry.Type})
	}
	draft.Thread = entry.ID
	if first := Retried(room, &draft, room.Board.Replies(entry.ID), now); first != nil {
		return first, nil
	}
	for _, id := range draft.Supersedes {
		if _, err := supersedable(room, caller, id, &draft, Archived{}, now); err != nil {
			return nil, err
		}
	}
	draft.Pins = pinsOfRevision(room.Board, &draft, Archived{})
	return &draft, NeedStanding(room, entry)
}

// CheckAddressee refuses a post that would wait for a guest, who can neither answer nor take anything over.
func CheckAddressee(room *state.Room, post *sections.Post) error {
	if room.Roster.IsGuest(post.To) {
		return reason.MemberOnlyReads.Refuse(reason.Facts{Alias: post.To})
	}
	return nil
}

// CheckGuest refuses to give a guest a name for which a question, a handover or a task is waiting already.
func CheckGuest(room *state.Room, name string) error {
	waiting := sections.IDs(room.Board.PendingFor(name))
	for _, offer := range room.Offers {
		if offer.To == name {
			waiting = append(waiting, offer.ID)
		}
	}
	for id, task := range room.OpenTasks {
		if task.Owner == name || task.Reviewer() == name {
			waiting = append(waiting, id)
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	return reason.GuestHasWork.Refuse(reason.Facts{Alias: name, ID: slices.Min(waiting)})
}
