package sections_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"whiteboard/sections"
	"whiteboard/sections/search"
)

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
