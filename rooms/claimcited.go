package rooms

import (
	"slices"
	"time"

	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
)

// claimAwaitsArchive is how long the result of a claim waits for the room's archive.
const claimAwaitsArchive = 250 * time.Millisecond

// addCiters names, in the result of a claim, the standing entries that cite what was claimed.
// An archive that is slow to load is left out, and goes on loading for the next call.
func (b boards) addCiters(leased *Leased) {
	const mostNamed = 5
	claimed := leased.Claimed
	citersOn := func(board view.Viewer) map[string][]*sections.Post {
		byPath := map[string][]*sections.Post{}
		for _, claim := range claimed {
			byPath[claim.Path] = board.EntriesCiting(claim.Path, sections.Filter{})
		}
		return byPath
	}
	var own, archived map[string][]*sections.Post
	b.viewRoom(func(room view.Viewer, _ time.Time) { own = citersOn(room) })
	if b.link != nil {
		answer := make(chan map[string][]*sections.Post, 1)
		b.store.host.workers.Go(func() {
			defer close(answer)
			b.viewArchive(func(archive view.Viewer, _ time.Time) { answer <- citersOn(archive) })
		})
		select {
		case archived = <-answer:
		case <-time.After(claimAwaitsArchive):
			leased.ArchiveUnread = true
		}
	}
	for _, claim := range claimed {
		citers := slices.Concat(own[claim.Path], b.notInRoom(archived[claim.Path]))
		if len(citers) > 0 {
			leased.Cited = append(leased.Cited, CitedClaim{Path: claim.Path, Posts: sections.IDs(words.First(citers, mostNamed)), Total: len(citers)})
		}
	}
}
