package search

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestPostingsReadBackAsTheyWereAdded(t *testing.T) {
	want := map[Doc]uint8{1 << 31: 128, 1<<32 - 1: 1}
	for doc := range Doc(600) {
		want[doc*doc] = uint8(doc%255 + 1)
	}
	var list postings
	for _, doc := range slices.Sorted(maps.Keys(want)) {
		list.add(doc, want[doc])
	}
	if got := maps.Collect(list.all()); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// bm25 gives the share of the best score that each matching text has, by the formula as it is
// published, and half of that for a text that lacks a word.
func bm25(texts [][]string, query []string) map[int]float64 {
	total := float64(len(texts))
	var averageLength, best float64
	for _, text := range texts {
		averageLength += float64(len(text)+1) / total
	}
	scores := map[int]float64{}
	for _, sought := range query {
		counts := map[int]float64{}
		for number, text := range texts {
			for _, word := range text {
				if word == sought {
					counts[number]++
				}
			}
		}
		rarity := math.Log(1 + (total-float64(len(counts))+0.5)/(float64(len(counts))+0.5))
		best += rarity
		for number, count := range counts {
			scores[number] += rarity * count / (count + saturation*(1-lengthEffect+lengthEffect*float64(len(texts[number])+1)/averageLength))
		}
	}
	for number := range scores {
		scores[number] /= best
		if slices.ContainsFunc(query, func(sought string) bool { return !slices.Contains(texts[number], sought) }) {
			scores[number] /= 2
		}
	}
	return scores
}

func TestMatchesComeBestFirstWithTheScoresOfBM25(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	someWords := func(count int) (chosen []string) {
		for range count {
			chosen = append(chosen, "w"+strconv.Itoa(int(random.ExpFloat64()*4)))
		}
		return chosen
	}
	index := NewIndex(cmp.Compare[int])
	texts := make([][]string, 1000)
	for number := range texts {
		texts[number] = someWords(1 + random.IntN(20))
		index.Add(number, Text{Body: strings.Join(texts[number], " ")})
	}
	for range 200 {
		words := slices.Compact(slices.Sorted(slices.Values(someWords(4))))
		query := Parse(strings.Join(words, " "))
		unseen := bm25(texts, words)
		previous := 1.0
		for number, got := range index.Ranked(query) {
			if got > previous || math.Abs(got-unseen[number]) > 1e-5 {
				t.Fatalf("%v: text %d has %v after %v, want %v", words, number, got, previous, unseen[number])
			}
			delete(unseen, number)
			previous = got
		}
		if len(unseen) > 0 {
			t.Fatalf("%v misses %v", words, unseen)
		}
	}
}

func find(index *Index[int], query Query) []int {
	var found []int
	for number := range index.Ranked(query) {
		found = append(found, number)
	}
	return found
}

func TestAQueryFindsDocumentsInOrder(t *testing.T) {
	index := NewIndex(cmp.Compare[int])
	index.Add(1, Text{Title: "Timers leak", Body: "Stop them when done."})
	index.Add(2, Text{Title: "Build notes", Body: "A leaking timer broke it.", Featured: true})
	index.Add(4, Text{Title: "Deploy failed"})
	index.Add(3, Text{Title: "Deploy failed"})
	index.Add(5, Text{Title: "API", Body: "Call getUserByID at the café.", More: []string{"api/users.go:40"}})
	index.Add(6, Text{Title: "決済の仕様"})
	index.Remove(index.Add(7, Text{Title: "Timers leak badly", Featured: true}))
	for _, test := range []struct {
		rule, query  string
		onlyFeatured bool
		want         []int
	}{
		{rule: "a title counts more than a body", query: "timer", want: []int{1, 2}},
		{rule: "the greater of equal matches is first", query: "deploy", want: []int{4, 3}},
		{rule: "one word is enough", query: "zebra notes", want: []int{2}},
		{rule: "a removed document is gone", query: "badly"},
		{rule: "a phrase keeps its order", query: `"leak timer"`, want: []int{2}},
		{rule: "curly quotes make a phrase", query: "“timers leak”", want: []int{1}},
		{rule: "a lone quote makes none", query: `"timers leak`, want: []int{1, 2}},
		{rule: "a phrase spans no two fields", query: `"leak stop"`},
		{rule: "a phrase with an unknown word matches nothing", query: `timer "zebra"`},
		{rule: "stop words give way to others", query: "them deploy", want: []int{4, 3}},
		{rule: "stop words alone are searched", query: "them", want: []int{1}},
		{rule: "an identifier is found in another spelling", query: "get_user_by_id", want: []int{5}},
		{rule: "accents do not count", query: "CAFE", want: []int{5}},
		{rule: "further fields are searched", query: "40", want: []int{5}},
		{rule: "ideographs need no spaces", query: "仕様", want: []int{6}},
		{rule: "featured documents are searched alone", query: "timer", onlyFeatured: true, want: []int{2}},
	} {
		query := Parse(test.query)
		query.OnlyFeatured = test.onlyFeatured
		if got := find(index, query); !slices.Equal(got, test.want) {
			t.Errorf("%s: %s finds %v, want %v", test.rule, test.query, got, test.want)
		}
	}
}

func TestATextWithEveryWordBeatsAShortOneThatRepeatsSome(t *testing.T) {
	index := NewIndex(cmp.Compare[int])
	index.Add(1, Text{Title: "Shutdown", Body: "On a signal the worker stops taking jobs, and drains its queue before it exits."})
	index.Add(2, Text{Title: "Worker queue", Body: "Each worker has one queue."})
	index.Add(3, Text{Title: "Batteries", Body: "Polling drains a phone in a day, so the app waits for a push."})
	if got := find(index, Parse("how does the worker drain its queue")); !slices.Equal(got, []int{1, 2, 3}) {
		t.Errorf("got %v", got)
	}
}

func TestAStopWordPartsTextsThatMatchAlike(t *testing.T) {
	index := NewIndex(cmp.Compare[int])
	for number, body := range []string{"Copy from disk.", "Copy into disk.", "News from home.", "Lunch.", "Tea."} {
		index.Add(number, Text{Body: body})
	}
	for query, want := range map[string][]int{"copy from disk": {0, 1}, "copy into disk": {1, 0}} {
		if got := find(index, Parse(query)); !slices.Equal(got, want) {
			t.Errorf("%s finds %v, want %v", query, got, want)
		}
	}
}

func TestAPhraseDoesNotStartInsideAVarint(t *testing.T) {
	for _, test := range []struct {
		sequence, phrase string
		want             bool
	}{
		{"\x01\x02", "\x01\x02", true},
		{"\x81\x01\x02", "\x01\x02", false},
		{"\x81\x01\x02\x01\x02", "\x01\x02", true},
	} {
		if got := containsVarints(test.sequence, test.phrase); got != test.want {
			t.Errorf("%q in %q: got %t", test.phrase, test.sequence, got)
		}
	}
}

func TestCoverageIsTheShareOfWordsThatTheDocumentsHold(t *testing.T) {
	index := NewIndex(cmp.Compare[int])
	question := index.Add(1, Text{Title: "Which currency?"})
	answer := index.Add(2, Text{Body: "Euros."})
	query := ParseWords("currency euro cents rounding")
	for want, docs := range map[float64][]Doc{0: nil, 0.25: {question}, 0.5: {question, answer}} {
		if got := index.Coverage(query, docs...); got != want {
			t.Errorf("%v cover %v, want %v", docs, got, want)
		}
	}
}

func TestOnlyTheStartOfAHugeTextIsSearched(t *testing.T) {
	body := "first " + strings.Repeat("filler ", maxFieldBytes/7) + "last"
	index := NewIndex(cmp.Compare[int])
	index.Add(1, Text{Body: body, More: []string{"source"}})
	for word, want := range map[string]int{"first": 1, "source": 1, "last": 0} {
		found := 0
		for range index.Ranked(Parse(word)) {
			found++
		}
		if found != want {
			t.Errorf("%q is found %d times, want %d", word, found, want)
		}
	}
}
