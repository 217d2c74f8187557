package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"whiteboard/sections"
	"whiteboard/sections/search"
)

// topHits is how far down a ranking the right thread still counts.
const topHits = 10

// thread is an entry with its answers. In the file of -faq it is a question, with other ways to ask it.
type thread struct {
	Title       string   `json:"question"`
	Body        string   `json:"-"`
	Answers     []string `json:"answers"`
	Paraphrases []string `json:"paraphrases"`
}

// probe is a query, and the title of the thread that it should find.
type probe struct{ text, title string }

// measureRelevance asks a board in process, and SQLite over the same posts.
func (b *bench) measureRelevance() {
	const knownPosts = 4000
	comments := b.docComments()
	if len(comments) < knownPosts {
		b.fail(fmt.Errorf("this Go installation has only %d long doc comments", len(comments)))
		return
	}
	random := rand.New(rand.NewPCG(b.replay.seed, 0))
	comments = shuffled(random, comments)[:knownPosts]
	b.compareRanks("Finding a known post among 4,000", comments, knownPostProbes(random, comments))
	if b.faqPath == "" {
		return
	}
	faq := b.readFAQ()
	if b.ctx.Err() != nil {
		return
	}
	b.compareRanks("Finding a thread by a paraphrase", faq, paraphrasesOf(faq))
	b.measureHints(random, faq, comments)
}

func (b *bench) readFAQ() []thread {
	const leastThreads = 20
	data, err := os.ReadFile(b.faqPath)
	b.check(err)
	var file struct {
		Threads []thread `json:"threads"`
	}
	b.check(json.Unmarshal(data, &file))
	if len(file.Threads) < leastThreads {
		b.fail(fmt.Errorf("%s has fewer than %d threads", b.faqPath, leastThreads))
	}
	return file.Threads
}

func shuffled[T any](random *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func paraphrasesOf(threads []thread) []probe {
	var probes []probe
	for _, asked := range threads {
		for _, text := range asked.Paraphrases {
			probes = append(probes, probe{text, asked.Title})
		}
	}
	return probes
}

// knownPostProbes asks for each of the first 1,000 posts by four random words of its body.
func knownPostProbes(random *rand.Rand, posts []thread) []probe {
	const asked, wordsAsked = 1000, 4
	var probes []probe
	for _, known := range posts[:asked] {
		words := shuffled(random, plainWord.FindAllString(known.Body, -1))
		if len(words) >= wordsAsked {
			probes = append(probes, probe{"how does the " + strings.Join(words[:wordsAsked], " "), known.Title})
		}
	}
	return probes
}

func boardOf(threads []thread) *sections.Board {
	board := sections.NewBoard()
	put := func(post sections.Post) sections.ID {
		post.ID = sections.ID(fmt.Sprintf("%s-%08d", post.Type.Letter(), board.Len()))
		post.Created = time.Unix(int64(board.Len()), 0)
		board.Put(&post)
		return post.ID
	}
	for _, next := range threads {
		entry := sections.Post{Type: sections.Finding, Title: next.Title, Body: next.Body}
		if len(next.Answers) > 0 {
			entry.Type = sections.Question
		}
		id := put(entry)
		for _, answer := range next.Answers {
			put(sections.Post{Type: sections.Answer, Thread: id, Body: answer})
		}
	}
	return board
}

func titlesOf(hits []sections.Hit) []string {
	var titles []string
	for _, hit := range hits {
		titles = append(titles, hit.Entry.Title)
	}
	return titles
}

func (b *bench) compareRanks(name string, threads []thread, probes []probe) {
	board := boardOf(threads)
	var rankings [][]string
	for _, query := range probes {
		rankings = append(rankings, titlesOf(board.Search(search.Parse(query.text), sections.Filter{}, topHits)))
	}
	baseline := meanReciprocalRank(probes, b.rankByFTS5(threads, probes))
	b.printRatio(name+", mean reciprocal rank", meanReciprocalRank(probes, rankings), "FTS5", baseline, atLeast(1))
}

// meanReciprocalRank takes the titles that each probe found, best first.
func meanReciprocalRank(probes []probe, rankings [][]string) amount {
	var sum float64
	for i, titles := range rankings {
		position := slices.Index(titles, probes[i].title)
		if position >= 0 {
			sum += 1 / float64(position+1)
		}
	}
	return amount{value: sum / float64(len(probes))}
}
