package posting

import (
	"slices"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Exact marks an entry that comes from a form, whose author saw every field. Nothing that
// it leaves empty is taken from an older text, and its title alone replaces or contests nothing.
type Exact struct {
	// KeepBoth lets it stand beside other entries that have its title.
	KeepBoth bool `json:"keep_both,omitempty"`
}

// DecideExactEntry is DecideEntry for an entry that is Exact.
func DecideExactEntry(room *state.Room, caller access.Caller, draft sections.Post, exact Exact, archived Archived, now time.Time) (*sections.Post, error) {
	isIdentical := func(current *sections.Post) bool {
		return draft.Channel == current.Channel && slices.Equal(draft.Sources, current.Sources) && saysTheSame(room, &draft, current, archived)
	}
	decided, err := decideEntry(room, caller, draft, archived, now, isIdentical)
	if err != nil || decided.ID != "" {
		return decided, err
	}
	decided.Channel = draft.Channel
	others := otherHolders(room, &draft, archived)
	isUnasked := func(id sections.ID) bool { return !slices.Contains(draft.Supersedes, id) }
	switch {
	case slices.ContainsFunc(decided.Supersedes, isUnasked):
		return nil, titleInUse(reason.TitleWouldReplace, &draft, others)
	case len(others) > 0 && !exact.KeepBoth:
		return nil, titleInUse(reason.TitleWouldBeShared, &draft, others)
	}
	return decided, nil
}

// otherHolders returns the standing entries of the room and its archive that have a draft's title, and that it does not supersede.
func otherHolders(room *state.Room, draft *sections.Post, archived Archived) []sections.ID {
	if !draft.Type.Revisable() {
		return nil
	}
	holders := sections.IDs(room.Board.Titled(draft.Type, draft.Title))
	for _, older := range archived.stillTitled(room) {
		holders = append(holders, older.ID)
	}
	return slices.DeleteFunc(holders, func(id sections.ID) bool { return slices.Contains(draft.Supersedes, id) })
}

func titleInUse(why reason.Reason, draft *sections.Post, holders []sections.ID) error {
	facts := reason.Facts{ID: holders[0], Type: draft.Type, Title: draft.Title, Count: len(holders)}
	for _, id := range holders {
		facts.Names = append(facts.Names, string(id))
	}
	return why.Refuse(facts)
}
