package state

import (
	"time"

	"whiteboard/sections"
)

// The methods of this file remember which alarms are set and which were given, so that each comes once.

// Deadlines returns each open question's needed_by, until its asker is told. It is not to be changed.
func (r *Room) Deadlines() map[sections.ID]time.Time { return r.saved.Deadlines }

// SetDeadline sets a question's needed_by.
func (r *Room) SetDeadline(question sections.ID, deadline time.Time) {
	r.saved.Deadlines[question] = deadline
	r.MarkUnsaved(Members)
}

// ClearDeadline forgets a question's needed_by.
func (r *Room) ClearDeadline(question sections.ID) {
	delete(r.saved.Deadlines, question)
	r.MarkUnsaved(Members)
}

// Stranded returns the presence that was last reported of the member for whom a question, a review or a handover waits, or "".
func (r *Room) Stranded(question sections.ID) Presence { return r.saved.Stranded[question] }

// SetStranded changes that. "" means that the post is not stranded.
func (r *Room) SetStranded(question sections.ID, told Presence) {
	if r.saved.Stranded[question] == told {
		return
	}
	r.saved.Stranded[question] = told
	if told == "" {
		delete(r.saved.Stranded, question)
	}
	r.MarkUnsaved(Members)
}

// ForgetSettled forgets that of every question, review and handover that no longer waits.
func (r *Room) ForgetSettled() {
	for question := range r.saved.Stranded {
		if r.Board.Status(question) != sections.Pending && r.Plan.atReview[question] == nil && r.Offers[question] == nil {
			r.SetStranded(question, "")
		}
	}
}

// WarnedOf returns the expiry that the members were last warned of.
func (r *Room) WarnedOf() time.Time { return r.saved.WarnedOf }

// SetWarnedOf changes that.
func (r *Room) SetWarnedOf(expiry time.Time) {
	r.saved.WarnedOf = expiry
	r.MarkUnsaved(Members)
}
