package rooms

import (
	"cmp"
	"slices"
	"strings"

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
	// Outdated is a superseded answer that matched; Match has replaced it.
	Outdated sections.ID   `json:"outdated,omitempty"`
	Snippet  string        `json:"snippet"`
	Marks    []search.Span `json:"marks,omitempty"`
	Score    float64       `json:"score"`

	text string
}

// Found is the result of a search.
type Found struct {
	// Searched names the room, and its archive if that was searched too.
	Searched []string `json:"searched"`
	Hits     []Hit    `json:"hits"`
	// Empty is set if the query holds nothing to search for.
	Empty bool `json:"empty,omitempty"`
}

// Search returns the best threads of the room and of its archive.
func (s *Session) Search(text string, filter sections.Filter, limit int) *Found {
	query := search.Parse(text)
	if query.Empty() {
		return &Found{Searched: []string{}, Hits: []Hit{}, Empty: true}
	}
	limit, filter.Channel = min(limit, MaxHits), sections.Slug(filter.Channel)
	return s.find(query, limit, func(board *sections.Board) []sections.Hit { return board.Search(query, filter, limit) })
}

// similar returns the threads that a question with this title would only repeat.
func (s *Session) similar(title string) []Hit {
	const most = 3
	return s.find(search.ParseWords(title), most, func(board *sections.Board) []sections.Hit { return board.Similar(title, most) }).Hits
}

// lessons returns those of the room and its archive that bear on some work.
func (s *Session) lessons(work string) []Hit {
	const most, leastScore = 3, 0.05
	query := search.ParseWords(work)
	if query.Empty() {
		return nil
	}
	// A long description scores low on anything, so two words shared with the title also count.
	words := strings.Fields(search.Gist(clip(work, maxPlanChars)))
	return s.find(query, most, func(board *sections.Board) []sections.Hit {
		return slices.DeleteFunc(board.Lessons(query, most), func(hit sections.Hit) bool {
			unshared := func(word string) bool { return !slices.Contains(words, word) }
			return hit.Score < leastScore && len(slices.DeleteFunc(strings.Fields(search.Gist(hit.Entry.Title)), unshared)) < 2
		})
	}).Hits
}

func (s *Session) find(query search.Query, limit int, on func(*sections.Board) []sections.Hit) *Found {
	const snippetBytes = 200
	found := &Found{Searched: []string{s.live.name}, Hits: s.live.hits(on, "")}
	s.inArchive(func(archive *live) {
		found.Searched = append(found.Searched, archive.name)
		found.Hits = append(found.Hits, archive.hits(on, archive.name)...)
		slices.SortStableFunc(found.Hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	})
	found.Hits = head(found.Hits, limit)
	for i := range found.Hits {
		hit := &found.Hits[i]
		s.live.markReplaced(&hit.Entry)
		hit.Snippet, hit.Marks = query.Snippet(hit.text, snippetBytes)
	}
	return found
}

func (l *live) hits(on func(*sections.Board) []sections.Hit, archive string) []Hit {
	defer l.lock()()
	hits := []Hit{}
	for _, match := range on(l.board) {
		shown := match.Post
		// Who finds a question wants its answer, and of several the one that was settled on.
		answers, resolution := l.board.Answers(match.Entry.ID), l.board.Resolution(match.Entry.ID)
		if resolution != nil && match.Entry.Type == sections.Question && len(answers) != 1 {
			shown = resolution
		} else if shown == match.Entry && len(answers) > 0 {
			shown = answers[len(answers)-1]
		}
		hit := Hit{Entry: l.heading(match.Entry), Score: match.Score, text: shown.Body}
		if hit.Entry.Archive = archive; len(shown.Sources) > 0 {
			hit.text += " (" + strings.Join(shown.Sources, ", ") + ")"
		}
		if shown != match.Entry {
			view := l.heading(shown)
			hit.Match = &view
		}
		if match.Outdated != nil && shown == match.Post {
			hit.Outdated = match.Outdated.ID
		}
		hits = append(hits, hit)
	}
	return hits
}
