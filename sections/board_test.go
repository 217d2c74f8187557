package sections_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"whiteboard/sections"
	"whiteboard/sections/search"
)

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// randomPost links to any of a few ids, present or not, as hand-written files may.
func randomPost(random *rand.Rand, ids []sections.ID) *sections.Post {
	some := func() []sections.ID {
		return pick(random, nil, nil, []sections.ID{pick(random, ids...)}, []sections.ID{pick(random, ids...), pick(random, ids...)})
	}
	post := &sections.Post{ID: pick(random, ids...), Author: pick(random, "a", "b"), Created: time.Unix(random.Int64N(20), 0), Supersedes: slices.Compact(some())}
	if random.IntN(5) < 2 {
		post.Type = pick(random, sections.Contract, sections.Contract, sections.Question, sections.Question, sections.Alert, "idea")
		post.Title = pick(random, "API", "api", "Other")
		post.To = pick(random, "", "a")
		post.Channel = pick(random, "", "x")
		return post
	}
	post.Type = pick(random, sections.Answer, sections.Answer, sections.Comment, sections.Dispute, sections.Resolve, sections.Withdraw, sections.Takeover)
	post.Thread = pick(random, ids[:3]...)
	post.ReplyTo = pick(random, "", pick(random, ids...))
	post.To = pick(random, "", "a", "b")
	switch post.Type {
	case sections.Resolve:
		post.Resolves = some()
	case sections.Takeover:
		post.Data = &sections.Data{From: pick(random, "a", "b"), Questions: some()}
	default:
	}
	return post
}

func describe(board *sections.Board, ids []sections.ID) string {
	var lines []string
	for _, id := range ids {
		lines = append(lines, fmt.Sprint(id, " ", board.Status(id)))
	}
	for tally, count := range board.Counts() {
		lines = append(lines, fmt.Sprint(tally, count))
	}
	for _, alias := range []string{"", "a", "b"} {
		lines = append(lines, fmt.Sprint("pending ", alias, sections.IDs(board.PendingFor(alias))))
	}
	lines = append(lines, fmt.Sprint("titled ", sections.IDs(board.Titled(sections.Contract, "API")), " orphans ", len(board.Orphans())))
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func TestABoardIsAFunctionOfItsPosts(t *testing.T) {
	ids := []sections.ID{"p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7", "p8", "p9"}
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 0))
		board := sections.NewBoard()
		posts := map[sections.ID]*sections.Post{}
		for step := range 30 {
			before := map[sections.ID]sections.Status{}
			for _, id := range ids {
				before[id] = board.Status(id)
			}
			post := randomPost(random, ids)
			var touched []sections.ID
			if random.IntN(6) == 0 {
				delete(posts, post.ID)
				touched = board.Remove(post.ID)
			} else {
				posts[post.ID] = post
				touched = board.Put(post)
			}
			rebuilt := sections.NewBoard()
			all := slices.SortedFunc(maps.Values(posts), sections.Compare)
			for _, i := range random.Perm(len(all)) {
				rebuilt.Put(all[i])
			}
			if got, want := describe(board, ids), describe(rebuilt, ids); got != want {
				for _, one := range all {
					t.Logf("%+v", *one)
				}
				t.Fatalf("seed %d, step %d, after %+v:\n%s\nrebuilt:\n%s", seed, step, *post, got, want)
			}
			for id := range posts {
				if board.Status(id) != before[id] && !slices.Contains(touched, id) {
					t.Fatalf("seed %d, step %d: %s changed, and was not reported", seed, step, id)
				}
			}
			board.Search(search.Parse("api other"), sections.Filter{}, 5) // no link may send it in circles
		}
	}
}

func FuzzSlug(f *testing.F) {
	for _, seed := range []string{"Payments Risk", "../x", "決済", "İstanbul", "e\u0301", "½", "℀", "0\xf3ʸ", "a-1", "a--b", "-a", "a-", "A\v\x1cb"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		slug := sections.Slug(name)
		if again := sections.Slug(slug); again != slug || strings.ContainsAny(slug, "/\\. \n\x00\"") {
			t.Errorf("%q gives %q, and then %q", name, slug, again)
		}
		padded := name + "\u00a0"
		if sections.Slug(padded) != slug || sections.FoldTitle(padded) != sections.FoldTitle(name) {
			t.Errorf("%q folds to %q and %q, but not with a space after it", name, slug, sections.FoldTitle(name))
		}
	})
}

func TestWhatPassesForAnID(t *testing.T) {
	for text, want := range map[string]bool{
		" C-7K2MXA4E ": true, "my_note": true, "7": true, strings.Repeat("a", 64): true,
		strings.Repeat("a", 65): false, "": false, "-a": false, "_a": false, "a.b": false, "a b": false, "a/": false, "aéa": false,
	} {
		if _, valid := sections.ParseID(text); valid != want {
			t.Errorf("%q passes: %v", text, valid)
		}
	}
}

func TestTitlesAreNearOnlyWithinAType(t *testing.T) {
	board := sections.NewBoard()
	board.Put(&sections.Post{ID: "c", Type: sections.Contract, Title: "Payments schema"})
	board.Put(&sections.Post{ID: "d", Type: sections.Decision, Title: "Payments schema"})
	for title, want := range map[string][]sections.ID{
		"The schema of a payment, v2": {"c"}, "payments  SCHEMA": nil, "Payments schema draft": nil, "Schema": nil, "v2": nil,
	} {
		if got := sections.IDs(board.NearlyTitled(sections.Contract, title)); !slices.Equal(got, want) {
			t.Errorf("%q is near %v, want %v", title, got, want)
		}
	}
}

func FuzzCitation(f *testing.F) {
	for _, seed := range []string{"a.go:3", "a/b.go:40-72@9f2c1ab", "http://x:80", "a.go:1:5", "x:1@--output=y"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		cited, cites := sections.ParseCitation(source)
		if cites && (cited.Path == "" || !strings.Contains(source, cited.Path+":") || cited.First < 0 || (sections.IsHash(cited.Commit) && cited.Commit[0] == '-')) {
			t.Errorf("%q gives %+v", source, cited)
		}
	})
}

func FuzzSearch(f *testing.F) {
	for _, seed := range []string{`"a b" c`, "getUserById", "決済の仕様", "C++ don't", "\xff", "-", "dying", "skies", "sensibility", "re-use", "Straße"} {
		f.Add(seed, "some text with "+seed)
	}
	f.Fuzz(func(t *testing.T, text, body string) {
		board := sections.NewBoard()
		board.Put(&sections.Post{ID: "n", Type: sections.Note, Title: "title", Body: body + " " + text})
		if words := search.ParseWords(text); !words.Empty() && len(board.Search(words, sections.Filter{}, 1)) != 1 {
			t.Errorf("%q does not find itself", text)
		}
		if words := search.ParseWords(text); !words.Empty() {
			if _, marks := words.Snippet(text, 2*len(text)); len(marks) == 0 {
				t.Errorf("nothing of %q is marked in itself", text)
			}
		}
		query := search.Parse(text)
		board.Search(query, sections.Filter{}, 1)
		snippet, marks := query.Snippet(body, 40)
		done := 0
		for _, mark := range marks {
			if mark.Start < done || mark.End < mark.Start || mark.End > len(snippet) {
				t.Fatalf("%v lies outside %q", marks, snippet)
			}
			done = mark.End
		}
	})
}

func TestManyEntriesInAnyOrderAreListedNewestFirst(t *testing.T) {
	board := sections.NewBoard()
	random := rand.New(rand.NewPCG(1, 2))
	var want []sections.ID
	for _, age := range random.Perm(1000) {
		id := sections.ID(fmt.Sprintf("n-%04d", age))
		board.Put(&sections.Post{ID: id, Type: sections.Note, Title: string(id), Created: time.Unix(int64(-age), 0)})
		want = append(want, id)
		if age%300 == 0 {
			board.Remove(want[len(want)/2])
			want = slices.Delete(want, len(want)/2, len(want)/2+1)
		}
	}
	slices.Sort(want)
	if got := sections.IDs(slices.Collect(board.Entries(sections.Filter{}, nil))); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestLessonsRankAsInASearchOfEverything(t *testing.T) {
	board := sections.NewBoard()
	for _, post := range []*sections.Post{
		{ID: "f-1", Type: sections.Finding, Title: "Timers leak"},
		{ID: "l-1", Type: sections.Lesson, Title: "Stop your timers"},
		{ID: "l-2", Type: sections.Lesson, Title: "The build stopped"},
		{ID: "r-1", Type: sections.Comment, Thread: "l-2", Body: "The cause was a leak."},
	} {
		board.Put(post)
	}
	query := search.Parse("timer leak")
	got, want := board.Lessons(query, 3), board.Search(query, sections.Filter{Section: sections.Lesson.Section()}, 3)
	if len(got) != 2 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOfEqualMatchesTheNewestComeFirstInWhateverOrderTheyWereRead(t *testing.T) {
	for seed := range uint64(5) {
		board := sections.NewBoard()
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(100) {
			board.Put(&sections.Post{ID: sections.ID(fmt.Sprint("a-", i)), Type: sections.Alert, Title: "Deploy failed", Created: time.Unix(int64(i/2), 0)})
		}
		hits := board.Search(search.Parse("deploy"), sections.Filter{}, 50)
		for rank := range 50 {
			if want := sections.ID(fmt.Sprint("a-", 99-rank)); hits[rank].Entry.ID != want {
				t.Fatalf("seed %d: hit %d is %s, want %s", seed, rank, hits[rank].Entry.ID, want)
			}
		}
	}
}
