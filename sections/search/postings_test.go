package search

import (
	"maps"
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
