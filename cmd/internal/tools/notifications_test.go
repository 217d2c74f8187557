package tools_test

import (
	"testing"
	"time"

	"whiteboard/rooms"
)

func TestANotificationOnItsWayFollowsItsQuestion(t *testing.T) {
	play(t, func(w *world) {
		begun := make(chan rooms.CurrentNotification, 1)
		w.table.Store.StartNotifying(rooms.Notifier{Deliver: func(current rooms.CurrentNotification, stopping <-chan struct{}) bool {
			begun <- current
			<-stopping
			return false
		}})
		question := w.hub.ask("human", "Is "+password+" right?")
		w.pass(2 * time.Second)
		current := <-begun
		holds(t, current().Title, password)

		w.hub.do("redact", args{"id": question, "text": password})
		lacks(t, current().Title, password)
		lacks(t, w.hub.do("agenda", args{"since": "1d"}, "[redacted "), password)

		w.hub.do("board_answer", args{"id": question, "answer": "Yes."})
		if left := current(); left != nil {
			t.Errorf("%+v is still due", left)
		}
	})
}
