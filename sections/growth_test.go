package sections_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"whiteboard/sections"
)

func numbered(prefix string, i int) sections.ID { return sections.ID(fmt.Sprint(prefix, i)) }

// answerNumber returns an answer whose author has given no other.
func answerNumber(i int) sections.Post { return answer(numbered("a", i), fmt.Sprint("author", i)) }

// repeated returns the question q, and then the posts of each round.
func repeated(rounds int, round func(i int) history) history {
	posts := history{question("")}
	for i := range rounds {
		posts = append(posts, round(i)...)
	}
	return posts
}

// answersResolvedBy returns a question with so many answers and resolves. names says which resolve names which answer.
func answersResolvedBy(answers, resolves int, names func(resolve, answer int) bool) history {
	posts := repeated(answers, func(i int) history { return history{answerNumber(i)} })
	for r := range resolves {
		var named []sections.ID
		for a := range answers {
			if names(r, a) {
				named = append(named, numbered("a", a))
			}
		}
		posts = append(posts, resolve(numbered("r", r), "q", named...))
	}
	return posts
}

// shapes are boards in which many posts bear on each other. Each is measured at its size and at ten times that.
var shapes = []struct {
	name  string
	size  int
	build func(size int) history
}{
	{"answers and a resolve", 30, func(size int) history {
		posts := repeated(size, func(i int) history { return history{answerNumber(i)} })
		var all []sections.ID
		for _, post := range posts {
			all = append(all, post.ID)
		}
		return append(posts, resolve("r", "q", all...))
	}},
	{"three resolves that overlap", 300, func(size int) history {
		return answersResolvedBy(size, 3, func(resolve, answer int) bool { return answer%3 != resolve })
	}},
	{"twelve resolves that overlap at random", 300, func(size int) history {
		random := rand.New(rand.NewPCG(1, 0))
		return answersResolvedBy(size, 12, func(int, int) bool { return random.IntN(10) > 0 })
	}},
	{"answers by one author", 30, func(size int) history {
		return repeated(size, func(i int) history { return history{answer(numbered("a", i), "ann")} })
	}},
	{"a resolve after each answer", 10, func(size int) history {
		return repeated(size, func(i int) history { return history{answerNumber(i), resolve(numbered("r", i), "q")} })
	}},
	{"a resolve for each two answers", 10, func(size int) history {
		return repeated(size, func(i int) history {
			return history{answerNumber(i), resolve(numbered("r", i), "q", numbered("a", i-1), numbered("a", i))}
		})
	}},
	{"a choice of each new answer", 30, func(size int) history {
		return repeated(size, func(i int) history {
			return history{answerNumber(i), choose(numbered("r", i), numbered("a", i), numbered("a", i-1), numbered("r", i-1))}
		})
	}},
	{"a choice of each revision", 30, func(size int) history {
		return repeated(size, func(i int) history {
			return history{answer(numbered("a", i), "ann", numbered("a", i-1)), choose(numbered("r", i), numbered("a", i))}
		})
	}},
	{"revisions of an answer", 30, func(size int) history {
		return repeated(size, func(i int) history { return history{answer(numbered("a", i), "ann", numbered("a", i-1))} })
	}},
	{"disputes and resolves", 30, func(size int) history {
		return repeated(size, func(i int) history {
			return history{dispute(numbered("d", i), "q", ""), resolve(numbered("r", i), "q", numbered("d", i))}
		})
	}},
	{"withdrawn disputes", 30, func(size int) history {
		return repeated(size, func(i int) history {
			return history{dispute(numbered("d", i), "q", ""), withdraw("q", numbered("d", i))}
		})
	}},
	{"comments", 300, func(size int) history {
		return repeated(size, func(i int) history { return history{{ID: numbered("c", i), Type: sections.Comment, Thread: "q"}} })
	}},
	{"entries of one title", 300, func(size int) history {
		return repeated(size, func(i int) history { return history{contract(numbered("c", i))} })
	}},
	{"revisions of a note", 300, func(size int) history {
		return repeated(size, func(i int) history { return history{entry(sections.Note, numbered("n", i), "Key", numbered("n", i-1))} })
	}},
	{"records that each supersede the last", 500, func(size int) history {
		return repeated(size, func(i int) history { return history{superseding(record(numbered("d", i), "adr", i), byNumber(i-1))} })
	}},
	{"folders that repeat two numbers", 500, func(size int) history {
		return repeated(size, func(i int) history {
			return history{superseding(record(numbered("d", i), fmt.Sprint("adr", i/2), i%2), byNumber(i%2-1))}
		})
	}},
	{"forks of an entry", 300, func(size int) history {
		return repeated(size, func(i int) history { return history{contract(numbered("c", i), "c0")} })
	}},
}

// forEachShape runs a benchmark on the posts of each shape and size, oldest first.
func forEachShape(b *testing.B, run func(b *testing.B, posts []*sections.Post)) {
	b.Helper()
	for _, shape := range shapes {
		for _, size := range []int{shape.size, 10 * shape.size} {
			var posts []*sections.Post
			for i, post := range shape.build(size) {
				post.Created = time.Unix(int64(i), 0)
				posts = append(posts, &post)
			}
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) { run(b, posts) })
		}
	}
}

// load puts posts on a new board, and reads a status so that no work is left for later.
func load(posts []*sections.Post) *sections.Board {
	board := sections.NewBoard()
	for _, post := range posts {
		board.Put(post)
	}
	board.Status("q")
	return board
}

func BenchmarkLoadOldestFirst(b *testing.B) {
	forEachShape(b, func(b *testing.B, posts []*sections.Post) {
		for b.Loop() {
			load(posts)
		}
	})
}

func BenchmarkLoadNewestFirst(b *testing.B) {
	forEachShape(b, func(b *testing.B, posts []*sections.Post) {
		slices.Reverse(posts)
		for b.Loop() {
			load(posts)
		}
	})
}

func BenchmarkLoadShuffled(b *testing.B) {
	forEachShape(b, func(b *testing.B, posts []*sections.Post) {
		random := rand.New(rand.NewPCG(1, 0))
		random.Shuffle(len(posts), func(i, j int) { posts[i], posts[j] = posts[j], posts[i] })
		for b.Loop() {
			load(posts)
		}
	})
}

func BenchmarkPutTheNewestPostAgain(b *testing.B) {
	forEachShape(b, func(b *testing.B, posts []*sections.Post) {
		board := load(posts)
		newest := posts[len(posts)-1]
		for b.Loop() {
			board.Put(newest)
			board.Status(newest.ID)
		}
	})
}
