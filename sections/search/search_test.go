package search

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestPostingsReadBackAsTheyWereAdded(t *testing.T) {
	want := map[Doc]uint8{}
	var list postings
	for i, doc := range []Doc{0, 1, 32, 64, 5000, 1 << 31, 1<<32 - 1} {
		want[doc] = []uint8{4, 1, 3, 255, 2, 128, 1}[i]
		list.add(doc, want[doc])
	}
	if got := maps.Collect(list.all()); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMatchesComeBestFirstAndOfEqualOnesTheLatest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{0, 1, 29, 30, 31, 1000} {
		var matches []scored
		for _, doc := range random.Perm(count) {
			matches = append(matches, scored{Doc(doc), float32(random.IntN(30))})
		}
		want := slices.SortedFunc(slices.Values(matches), func(a, b scored) int {
			return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.doc, a.doc))
		})
		if got := slices.Collect(bestFirst(matches)); !slices.Equal(got, want) {
			t.Errorf("of %d: got %v, want %v", count, got, want)
		}
	}
}

func TestALargeIndexTellsItsWordsApart(t *testing.T) {
	index, count := NewIndex[int](), 3*len(recentWords{})
	spelled := func(i int) string { return strings.Repeat("x", i%30) + strconv.Itoa(i) }
	for i := range 2 * count {
		index.Add(i%count, Text{Body: spelled(i%count) + " " + spelled(i%count)})
	}
	for i := range count {
		var found []int
		for value := range index.Ranked(Parse(spelled(i))) {
			found = append(found, value)
		}
		if !slices.Equal(found, []int{i, i}) {
			t.Fatalf("%s finds %v", spelled(i), found)
		}
	}
}
