package sections

import (
	"cmp"
	"slices"

	"whiteboard/sections/search"
)

// outdatedWeight is what a match in text that no longer stands is worth.
const outdatedWeight = 0.3

// Hit is a thread that matches a query.
type Hit struct {
	Entry *Post
	// Post is the best text to show: the match, or what has replaced it.
	Post *Post
	// Outdated is the superseded post that matched, if Post stands in for it.
	Outdated *Post
	// Score is scaled by the query, so that hits from two boards can be merged.
	Score float64
}

// Search returns the best threads, one hit each. A superseded entry never comes
// before its successor, and of one line of revisions only the best match shows.
func (b *Board) Search(query search.Query, filter Filter, limit int) []Hit {
	var hits []Hit
	places := map[ID]int{}
	offer := func(hit Hit) bool {
		if !b.matches(filter, "", b.nodes[hit.Entry.ID]) {
			return false
		}
		at, seen := places[hit.Entry.ID]
		if !seen {
			places[hit.Entry.ID] = len(hits)
			hits = append(hits, hit)
		} else if hit.Score > hits[at].Score {
			hits[at] = hit
		}
		return true
	}
	settled, replaced := map[ID]bool{}, map[ID]bool{}
	for match, score := range b.text.Ranked(query) {
		post, entry := match.post, b.Post(match.post.Entry())
		if entry == nil {
			continue
		}
		switch {
		case match.status.Stands() && b.Status(entry.ID).Stands():
			if offer(Hit{Entry: entry, Post: post, Score: score}) {
				settled[entry.ID] = true
			}
		case b.Status(entry.ID) == Superseded:
			if !replaced[entry.ID] {
				b.offerRevised(entry, post, score*outdatedWeight, replaced, offer)
			}
		case match.status == Superseded:
			offer(Hit{Entry: entry, Post: b.Latest(post), Outdated: post, Score: score * outdatedWeight})
		default:
			offer(Hit{Entry: entry, Post: post, Score: score * outdatedWeight})
		}
		if len(settled) == limit {
			break // what follows scores lower than these
		}
	}
	slices.SortStableFunc(hits, func(x, y Hit) int { return cmp.Compare(y.Score, x.Score) })
	return hits[:min(limit, len(hits))]
}

func (b *Board) offerRevised(entry, match *Post, score float64, replaced map[ID]bool, offer func(Hit) bool) {
	for _, revision := range b.Revisions(entry) {
		replaced[revision.ID] = true
	}
	latest := b.Latest(entry)
	offer(Hit{Entry: latest, Post: latest, Score: score * 1.01})
	offer(Hit{Entry: entry, Post: match, Score: score})
}

// Lessons returns the standing lessons that match best. Since every brief asks for them, they have an index of their own.
func (b *Board) Lessons(query search.Query, limit int) []Hit {
	query.OnlyFeatured = true
	return b.Search(query, Filter{Section: Lesson.Section(), Statuses: Standing()}, limit)
}

// Similar returns the standing threads that are about what a title is about.
// It prefers saying nothing to a weak match.
func (b *Board) Similar(title string, limit int) []Hit {
	const candidates, enoughShared = 10, 0.6
	query := search.ParseWords(title)
	var similar []Hit
	for _, hit := range b.Search(query, Filter{}, candidates) {
		shared := b.text.Coverage(query, b.nodes[hit.Entry.ID].doc, b.nodes[hit.Post.ID].doc)
		if shared >= enoughShared && b.Status(hit.Entry.ID).Stands() && len(similar) < limit {
			similar = append(similar, hit)
		}
	}
	return similar
}
