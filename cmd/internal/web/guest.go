package web

import "whiteboard/rooms/reason"

// notForGuests guards a page that is nothing but a form, and one that takes a form. The
// policy refuses a guest's change in any case. This keeps the form from being shown with that refusal.
func notForGuests(serve func(*visit) error) func(*visit) error {
	return func(v *visit) error {
		if v.me.ReadOnly {
			return reason.ReadOnly.Refuse(reason.Facts{Room: v.me.Room.Name})
		}
		return serve(v)
	}
}
