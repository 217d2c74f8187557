package state_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"whiteboard/rooms/internal/roomtest"
	"whiteboard/sections"
)

func TestLatestAgreesWithTheBoardThroughForksCyclesAndWithdrawals(t *testing.T) {
	const notes = 8
	random := rand.New(rand.NewPCG(1, 2))
	idOf := func(number int) sections.ID { return sections.ID(fmt.Sprint("n-", number)) }
	for round := range 300 {
		room := roomtest.New()
		var posts []*sections.Post
		for i := range notes {
			note := sections.Post{ID: idOf(i), Type: sections.Note, Title: "Port", Supersedes: []sections.ID{idOf(random.IntN(notes))}}
			posts = append(posts, roomtest.Put(room, note))
			if random.IntN(4) == 0 {
				roomtest.Put(room, sections.Post{Type: sections.Withdraw, Thread: note.ID})
			}
			for _, at := range random.Perm(len(posts)) {
				got, want := room.Latest(posts[at]), room.Board.Latest(posts[at])
				if got != want {
					t.Fatalf("round %d: the latest of %s is %s, want %s", round, posts[at].ID, got.ID, want.ID)
				}
			}
		}
	}
}
