package posting_test

import (
	"fmt"
	"testing"
	"time"

	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/sections"
)

func TestOffersAreTheRepliesThatWouldBeAccepted(t *testing.T) {
	room := roomtest.New("lead", "ann", "bob")
	dana := roomtest.Person(room, "dana")
	put := func(post sections.Post) sections.ID { return roomtest.Put(room, post).ID }
	first := put(sections.Post{Type: sections.Contract, Author: "ann", Title: "Fees", Body: "One."})
	second := put(sections.Post{Type: sections.Contract, Author: "ann", Title: "Fees", Body: "Two.", Supersedes: []sections.ID{first}})
	citing := put(sections.Post{Type: sections.Finding, Author: "ann", Title: "Cents", Sources: []string{"api/pay.go:5"}})
	put(sections.Post{Type: sections.Dispute, Author: "bob", Thread: citing})
	question := put(sections.Post{Type: sections.Question, Author: "ann", Title: "Which?"})
	answer := put(sections.Post{Type: sections.Answer, Author: "bob", Thread: question})
	remark := put(sections.Post{Type: sections.Comment, Author: "bob", Thread: question})
	own := put(sections.Post{Type: sections.Comment, Author: "dana", Via: sections.ViaWeb, Thread: question})
	for _, row := range []struct {
		name string
		id   sections.ID
		want string
	}{
		{"a superseded text", first, "[comment]"},
		{"a revision", second, "[comment dispute revert]"},
		{"a disputed entry that cites code", citing, "[comment dispute confirm resolve]"},
		{"a question", question, "[comment dispute resolve answer]"},
		{"an answer", answer, "[comment dispute choose replace]"},
		{"another's comment", remark, "[comment]"},
		{"one's own comment", own, "[comment withdraw]"},
		{"a post that is not there", "c-00000000", "[]"},
	} {
		if got := fmt.Sprint(posting.Offers(room, dana, row.id, time.Now())); got != row.want {
			t.Errorf("%s is offered %s, want %s", row.name, got, row.want)
		}
	}
}
