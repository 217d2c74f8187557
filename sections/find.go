package sections

import (
	"cmp"
	"slices"

	"whiteboard/sections/search"
)

const (
	// outdatedWeight multiplies the score of a match in text that no longer stands.
	outdatedWeight = 0.3
	// proposedWeight ranks a proposal below what is in force and matches as well.
	proposedWeight = 0.8
	// successorWeight ranks the latest revision just above the superseded entry that matched.
	successorWeight = 1.01
)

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

// Search returns the best threads, with one hit for each. A superseded entry never comes
// before its successor. Of several superseded revisions of an entry, only the best match shows.
func (b *Board) Search(query search.Query, filter Filter, limit int) []Hit {
	b.refresh()
	list := hitList{
		board:             b,
		filter:            filter,
		positions:         map[ID]int{},
		standingThreads:   map[ID]bool{},
		revisionsWithHits: map[ID]bool{},
	}
	for match, score := range b.text.Ranked(query) {
		entry := b.Post(match.post.Entry())
		if entry == nil {
			continue
		}
		list.addMatch(entry, match, score)
		if len(list.standingThreads) == limit {
			break // Matches come best first, so no later one can beat these.
		}
	}
	slices.SortStableFunc(list.hits, func(x, y Hit) int { return cmp.Compare(y.Score, x.Score) })
	return list.hits[:min(limit, len(list.hits))]
}

// hitList collects the best hit of each thread that passes a filter. Its maps are keyed by entry.
type hitList struct {
	board  *Board
	filter Filter
	hits   []Hit
	// positions holds each thread's index in hits.
	positions map[ID]int
	// standingThreads have a hit in text that is in force, which keeps its full score.
	standingThreads map[ID]bool
	// revisionsWithHits are all revisions of the superseded entries that have matched.
	revisionsWithHits map[ID]bool
}

// addMatch turns a matching post into hits, according to its status and that of its entry.
func (l *hitList) addMatch(entry *Post, match *node, score float64) {
	entryStatus := l.board.Status(entry.ID)
	outdatedScore := score * outdatedWeight
	switch {
	case match.status.InForce() && entryStatus.InForce():
		passedFilter := l.add(Hit{Entry: entry, Post: match.post, Score: score})
		if passedFilter {
			l.standingThreads[entry.ID] = true
		}
	case match.status.Stands() && entryStatus.Stands():
		l.add(Hit{Entry: entry, Post: match.post, Score: score * proposedWeight})
	case entryStatus == Superseded:
		l.addSuperseded(entry, match.post, outdatedScore)
	case match.status == Superseded:
		l.add(Hit{Entry: entry, Post: l.board.Latest(match.post), Outdated: match.post, Score: outdatedScore})
	default: // The post or its entry is withdrawn.
		l.add(Hit{Entry: entry, Post: match.post, Score: outdatedScore})
	}
}

// addSuperseded adds a superseded entry and its latest revision, unless another of its revisions matched better.
func (l *hitList) addSuperseded(entry, match *Post, score float64) {
	if l.revisionsWithHits[entry.ID] {
		return
	}
	for _, revision := range l.board.Revisions(entry) {
		l.revisionsWithHits[revision.ID] = true
	}
	latest := l.board.Latest(entry)
	l.add(Hit{Entry: latest, Post: latest, Score: score * successorWeight})
	l.add(Hit{Entry: entry, Post: match, Score: score})
}

// add keeps a hit, unless its thread has a better one. It reports whether the thread passes the filter.
func (l *hitList) add(hit Hit) bool {
	id := hit.Entry.ID
	if !l.board.matches(l.filter, "", l.board.nodes[id]) {
		return false
	}
	at, seen := l.positions[id]
	if !seen {
		l.positions[id] = len(l.hits)
		l.hits = append(l.hits, hit)
	} else if hit.Score > l.hits[at].Score {
		l.hits[at] = hit
	}
	return true
}

// Lessons returns the standing lessons that match best. Every brief asks for
// them, so they have an index of their own.
func (b *Board) Lessons(query search.Query, limit int) []Hit {
	query.OnlyFeatured = true
	return b.Search(query, Filter{Section: Lesson.Section(), Statuses: Standing()}, limit)
}

// Similar returns the standing threads that a question with this title would repeat, the likeliest
// first. It leaves out weak matches, even if it then returns nothing. A hit's score is its likeness.
func (b *Board) Similar(title string, limit int) []Hit {
	query := search.ParseWords(title)
	var candidates []Hit
	var threads []search.Thread
	for _, hit := range b.Search(query, Filter{}, search.Neighbours) {
		if b.Status(hit.Entry.ID).Stands() {
			candidates = append(candidates, hit)
			threads = append(threads, b.standingText(hit.Entry))
		}
	}
	var similar []Hit
	for _, repeat := range b.text.Repeats(query, threads) {
		hit := candidates[repeat.Thread]
		hit.Score = repeat.Likeness
		similar = append(similar, hit)
	}
	return similar[:min(limit, len(similar))]
}

// standingText returns an entry with those of its replies that stand.
func (b *Board) standingText(entry *Post) search.Thread {
	thread := search.Thread{Title: entry.Title, Entry: b.nodes[entry.ID].doc}
	for _, reply := range b.Replies(entry.ID) {
		if b.Status(reply.ID).Stands() {
			thread.Replies = append(thread.Replies, b.nodes[reply.ID].doc)
		}
	}
	return thread
}
