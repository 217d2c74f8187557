package search

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestPostingsReadBackAsTheyWereAdded(t *testing.T) {
	var want, got []posting
	for doc := range Doc(600) {
		want = append(want, posting{doc * doc, uint8(doc%255 + 1)})
	}
	want = append(want, posting{1 << 31, 128}, posting{1<<32 - 1, 1})
	var list postings
	for _, held := range want {
		list.add(held.doc, held.count)
	}
	for block := range list.blocks() {
		got = append(got, block...)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// bm25 gives the share of the best score that each matching text has, by the formula as it is published.
func bm25(texts [][]string, query []string) map[int]float64 {
	total, averageLength, best := float64(len(texts)), 0.0, 0.0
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
	}
	return scores
}

func TestLeavingOutCommonMatchesAtFirstChangesNoResult(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	someWords := func(count int) (chosen []string) {
		for range count {
			chosen = append(chosen, "w"+strconv.Itoa(int(random.ExpFloat64()*4)))
		}
		return chosen
	}
	index, texts := NewIndex(cmp.Compare[int]), make([][]string, 1000)
	for number := range texts {
		texts[number] = someWords(1 + random.IntN(20))
		index.Add(number, Text{Body: strings.Join(texts[number], " ")})
	}
	shortened := 0
	for range 200 {
		words := slices.Compact(slices.Sorted(slices.Values(someWords(4))))
		query := Parse(strings.Join(words, " "))
		if index.score(index.seek(query), usuallyWanted, math.MaxFloat32) > 0 {
			shortened++
		}
		unseen, previous := bm25(texts, words), 1.0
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
	if shortened < 50 {
		t.Errorf("only %d queries left any out", shortened)
	}
}

func TestARemovedDocumentIsNeverFound(t *testing.T) {
	index := NewIndex(cmp.Compare[int])
	for number := range 100 {
		if doc := index.Add(number+1, Text{Body: "common " + []string{"rare", "", ""}[number%3]}); number >= 2 {
			index.Remove(doc)
		}
	}
	var found []int
	for number := range index.Ranked(Parse("rare common")) {
		found = append(found, number)
	}
	if !slices.Equal(found, []int{1, 2}) {
		t.Errorf("found %v", found)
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
		if got := slices.Collect(ranking(func(a, b Doc) bool { return a > b }).bestFirst(matches)); !slices.Equal(got, want) {
			t.Errorf("of %d: got %v, want %v", count, got, want)
		}
	}
}

func TestALargeIndexTellsItsWordsApart(t *testing.T) {
	index, count := NewIndex(cmp.Compare[int]), 3*len(recentWords{})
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

func FuzzQuickWays(f *testing.F) {
	for _, seed := range []string{"The cat's 2nd try, (again).", "getUser_by-ID x", "C++ C# a+b", "é a\u00a0\tb \xff ", "決済 a決済", " v2 sha256 ", "A", "0ͺ0", "dying nobility hoping happy skies sensibility ties r-eady"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if start, end := plainWord(text, 0); start < end {
			var parts []word
			splitIdentifier(text, start, func(start, end int, extra bool) { parts = append(parts, word{"", start, end, extra}) })
			if !slices.Equal(parts, []word{{"", start, end, false}}) {
				t.Errorf("%q is taken for plain, but splits into %v", text[start:end], parts)
			}
		}
		if got, want := oneLine(text), strings.Join(strings.Fields(text), " "); got != want {
			t.Errorf("%q on one line is %q, want %q", text, got, want)
		}
		index := NewIndex(cmp.Compare[int])
		index.recent = new(recentWords)
		for _, title := range []string{text, text + " zebra"} {
			index.GistKey(title) // before its words are known
			index.Add(0, Text{Title: title})
		}
		for found := range words(text) {
			query := Query{terms: []string{term(found.text)}, typed: []string{""}}
			if query.terms[0] != "" && !slices.Contains(slices.Collect(query.candidates(text)), found) {
				t.Errorf("%q is no candidate for its own stem %q", found.text, query.terms[0])
			}
			if query.terms[0] != "" && query.match(found.text) != 0 {
				t.Errorf("%q does not match its own stem %q", found.text, query.terms[0])
			}
			if got, want := index.recent.term(found.text, index.known), index.spellings[term(found.text)].stem; got != want || got == 0 {
				t.Errorf("%q has term %d, and its stem %d", found.text, got, want)
			}
		}
		key := index.GistKey(text)
		if (key == 0) != (Gist(text) == "") || key != index.GistKey("The "+text+" v2") || key == index.GistKey(text+" zebra") {
			t.Errorf("%q has the gist %q and the key %d", text, Gist(text), key)
		}
	})
}

func TestWordsWithTheSameEndsAreNotTakenForEachOther(t *testing.T) {
	recent := new(recentWords)
	for _, head := range []string{"", "a", "abcd", "abcdefgh"} {
		for middle := range 30 {
			for _, letter := range []string{"a", "b"} {
				text, id := head+strings.Repeat(letter, middle+1)+head, termID(1+len(head)*1000+middle*10+int(letter[0]-'a'))
				if head == "a" && letter == "a" {
					continue // met already, without a head
				}
				if got := recent.term(text, func(string) termID { return id }); got != id {
					t.Errorf("%s has term %d, want %d", text, got, id)
				}
			}
		}
	}
}
