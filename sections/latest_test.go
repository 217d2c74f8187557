package sections

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

func TestLatestRemembersWhatAFullWalkFindsThroughForksCyclesAndWithdrawals(t *testing.T) {
	const notes = 8
	random := rand.New(rand.NewPCG(1, 2))
	idOf := func(number int) ID { return ID(fmt.Sprint("n-", number)) }
	for round := range 300 {
		board := NewBoard()
		var posts []*Post
		for i := range notes {
			note := &Post{ID: idOf(i), Type: Note, Title: "Port", Created: time.Unix(int64(i), 0), Supersedes: []ID{idOf(random.IntN(notes))}}
			board.Put(note)
			posts = append(posts, note)
			switch random.IntN(8) {
			case 0, 1:
				board.Put(&Post{ID: ID(fmt.Sprint("r-", i)), Type: Withdraw, Thread: note.ID})
			case 2:
				board.Remove(posts[0].ID)
				posts = posts[1:]
			}
			for _, at := range random.Perm(len(posts)) {
				got, want := board.Latest(posts[at]), cmp.Or(board.newestReachable(posts[at]), posts[at])
				if got != want {
					t.Fatalf("round %d: the latest of %s is %s, want %s", round, posts[at].ID, got.ID, want.ID)
				}
			}
		}
	}
}
