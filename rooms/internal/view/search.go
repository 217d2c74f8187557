package view

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
	"whiteboard/sections/search"
)

// MaxHits is the most that one search returns.
const MaxHits = 200

// Hit is a thread that matches a query.
type Hit struct {
	Entry PostView `json:"entry"`
	// Match is the reply that the snippet is from, if it is not from the entry.
	Match *PostView `json:"match,omitempty"`
	// Outdated is a superseded post that matched. Match has replaced it, or without one, Entry.
	Outdated sections.ID   `json:"outdated,omitempty"`
	Snippet  string        `json:"snippet"`
	Marks    []search.Span `json:"marks,omitempty"`
	Score    float64       `json:"score"`

	// text is what the snippet is cut from.
	text string
}

// Query is a search that can be run on a room and on its archive.
type Query struct {
	words  search.Query
	filter sections.Filter
	// limit counts the hits that are skipped too.
	limit int
	run   func(board *sections.Board, filter sections.Filter, limit int) []sections.Hit
	skip  int
}

// After returns the query for the hits that follow the best few.
func (q Query) After(skip int) Query {
	const mostSkipped = 1_000_000 // more than any board holds
	q.skip = min(skip, mostSkipped)
	q.limit += q.skip
	return q
}

// Empty reports whether the query holds nothing to search for.
func (q Query) Empty() bool { return q.words.Empty() }

// Search returns the query for the best threads about a text. The posts that it names by id come first.
func Search(text string, filter sections.Filter, limit int) Query {
	parsed := search.Parse(text)
	filter.Channel = sections.Slug(filter.Channel)
	ids := idsIn(text)
	return Query{words: parsed, filter: filter, limit: min(limit, MaxHits), run: func(board *sections.Board, filter sections.Filter, limit int) []sections.Hit {
		return append(hitsByID(board, ids, filter), board.Search(parsed, filter, limit)...)
	}}
}

// idsIn returns the words of a query that could be ids. Among other words an id must
// have a dash, so that a post which a person gave the id "api" does not top every search with that word.
func idsIn(text string) []sections.ID {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	fields := words.First(strings.FieldsFunc(text, isSeparator), MaxHits)
	var ids []sections.ID
	for _, field := range fields {
		id, valid := sections.ParseID(field)
		if valid && (len(fields) == 1 || strings.Contains(field, "-")) {
			ids = append(ids, id)
		}
	}
	return ids
}

// hitsByID returns a hit for each of these posts that is on the board, if its thread passes the filter.
func hitsByID(board *sections.Board, ids []sections.ID, filter sections.Filter) []sections.Hit {
	// A match of words scores about 1 at most. This is above that even when it is weighted as outdated.
	const score = 4
	var hits []sections.Hit
	for _, id := range ids {
		post := board.Post(id)
		if post == nil {
			continue
		}
		entry := board.Post(post.Entry())
		if entry != nil && filter.Admits(entry, board.Status(entry.ID)) {
			hits = append(hits, sections.Hit{Entry: entry, Post: post, Score: score})
		}
	}
	return hits
}

// Similar returns the query for the threads that a question with this title would only repeat.
func Similar(title string) Query {
	const most = 2
	standing := sections.Filter{Statuses: sections.Standing()}
	return Query{words: search.ParseWords(title), filter: standing, limit: most, run: func(board *sections.Board, _ sections.Filter, limit int) []sections.Hit {
		isWork := func(hit sections.Hit) bool { return hit.Entry.Type.Traits().Audience == sections.TellCoworkers }
		return slices.DeleteFunc(board.Similar(title, limit), isWork) // A task or a handover answers nothing.
	}}
}

// Lessons returns the query for the lessons that bear on some work.
func Lessons(work string) Query {
	const most, leastScore, leastShared = 3, 0.05 * search.PartialWeight, 2
	parsed := search.ParseWords(work)
	workWords := strings.Fields(search.Gist(words.Clip(work, limits.PlanChars)))
	// A long description scores low on anything, so words shared with the title also count.
	isWeak := func(hit sections.Hit) bool {
		titleWords := strings.Fields(search.Gist(hit.Entry.Title))
		shared := slices.DeleteFunc(titleWords, func(word string) bool { return !slices.Contains(workWords, word) })
		return hit.Score < leastScore && len(shared) < leastShared
	}
	standing := sections.Filter{Statuses: sections.Standing()}
	return Query{words: parsed, filter: standing, limit: most, run: func(board *sections.Board, _ sections.Filter, limit int) []sections.Hit {
		return slices.DeleteFunc(board.Lessons(parsed, limit), isWeak)
	}}
}

// Hits runs a query on the viewer's board. The hits have no snippets yet.
func (v Viewer) Hits(query Query) []Hit {
	hits := []Hit{}
	for _, match := range query.run(v.room.Board, query.filter, query.limit+len(v.overlay)) {
		if _, replaced := v.overlay.successorOf(match.Entry); !replaced {
			hits = append(hits, v.hit(match))
		}
	}
	return append(hits, v.replacedHits(query)...)
}

// replacedHits returns each match that the overlay has superseded, and its successor. The
// board does not know their statuses, so it is searched without, and they are filtered here.
func (v Viewer) replacedHits(query Query) []Hit {
	const outdatedWeight = 0.3
	if len(v.overlay) == 0 {
		return nil
	}
	anyStatus := query.filter
	anyStatus.Statuses = nil
	var hits []Hit
	for _, match := range query.run(v.room.Board, anyStatus, MaxHits) {
		successor, replaced := v.overlay.successorOf(match.Entry)
		if !replaced {
			continue
		}
		older := v.hit(match)
		older.Score *= outdatedWeight
		newer := Hit{Entry: successor.heading, Outdated: match.Entry.ID, Score: match.Score, text: textOf(successor.post)}
		hits = append(hits, newer, older)
	}
	return slices.DeleteFunc(hits, func(hit Hit) bool { return !query.filter.Admits(&hit.Entry.Post, hit.Entry.Status) })
}

func (v Viewer) hit(match sections.Hit) Hit {
	shown := v.postToShow(match)
	hit := Hit{Entry: v.Heading(match.Entry), Score: match.Score, text: textOf(shown)}
	if shown != match.Entry {
		hit.Match = new(v.Heading(shown))
	}
	if match.Outdated != nil && shown == match.Post {
		hit.Outdated = match.Outdated.ID
	}
	return hit
}

// postToShow prefers a question's answer, and of several the resolve that settled them.
func (v Viewer) postToShow(match sections.Hit) *sections.Post {
	answers := v.room.Board.Answers(match.Entry.ID)
	resolution := v.room.Board.Resolution(match.Entry.ID)
	switch {
	case resolution != nil && match.Entry.Type == sections.Question && len(answers) != 1:
		return resolution
	case match.Post == match.Entry && len(answers) > 0:
		return answers[len(answers)-1]
	}
	return match.Post
}

func textOf(post *sections.Post) string {
	if len(post.Sources) == 0 {
		return post.Body
	}
	return post.Body + " (" + strings.Join(post.Sources, ", ") + ")"
}

// WithoutCopies drops the archive's hits on posts that the viewer's room has
// too, as after a close that failed halfway. The room's own status is the true one.
func (v Viewer) WithoutCopies(hits []Hit) []Hit {
	return slices.DeleteFunc(hits, func(hit Hit) bool { return hit.Entry.Archive != "" && v.Post(hit.Entry.ID) != nil })
}

// Best returns the best hits, one for each thread, with their snippets. It needs no lock.
func (q Query) Best(hits []Hit) []Hit {
	const snippetBytes = 200
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	best := []Hit{}
	places := map[sections.ID]int{}
	for _, hit := range hits {
		at, isPlaced := places[hit.Entry.ID]
		switch {
		case isPlaced && best[at].Match == nil:
			best[at].Outdated = cmp.Or(best[at].Outdated, hit.Outdated)
		case !isPlaced && len(best) < q.limit:
			places[hit.Entry.ID] = len(best)
			best = append(best, hit)
		}
	}
	best = best[min(q.skip, len(best)):]
	for i := range best {
		best[i].Snippet, best[i].Marks = q.words.Snippet(best[i].text, snippetBytes)
	}
	return best
}
