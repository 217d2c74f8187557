package search

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
)

var onRecord = []Text{
	{Title: "How do I rotate the signing key of the gateway?", Body: "Run keytool to rotate the signing key, then restart."},
	{Title: "Why does the gateway drop idle connections?", Body: "Idle connections are dropped after a minute."},
	{Title: "Where are the gateway logs kept?", Body: "The logs are in the bucket."},
	{Title: "Where is the scheduler's configuration?", Body: "In etcd."},
	{Title: "Money", Body: "Amounts are integer cents."},
	{Title: "Cache", Body: "Keys expire hourly."},
	{Title: "Sessions", Body: "They expire hourly."},
}

// repeatsAmong returns the positions of the texts that a question repeats, with their likeness.
func repeatsAmong(texts []Text, question string) []Repeat {
	index := NewIndex(cmp.Compare[int])
	var docs []Doc
	for number, text := range texts {
		docs = append(docs, index.Add(number, text))
	}
	query := ParseWords(question)
	found := find(index, query)
	var threads []Thread
	for _, number := range found[:min(len(found), Neighbours)] {
		threads = append(threads, Thread{Title: texts[number].Title, Entry: docs[number]})
	}
	repeats := index.Repeats(query, threads)
	for i := range repeats {
		repeats[i].Thread = found[repeats[i].Thread]
	}
	return repeats
}

func TestWhichThreadsAQuestionRepeats(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		rule, question string
		want           []int
	}{
		{"other words around the same ones", "What is the safest way to rotate our signing keys?", []int{0}},
		{"a shared subject is not enough", "Does the gateway support websockets?", nil},
		{"nor is one word of a long question", "Can the billing export skip idle customers next month?", nil},
		{"a word may be cut short", "Which config does the scheduler load at boot?", []int{3}},
		{"an entry may state it under another title", "Are amounts in cents?", []int{4}},
		{"but not if another has those words too", "What expires hourly?", nil},
		{"stop words repeat nothing", "How do I?", nil},
		{"nor do unknown words", "Zebra?", nil},
	} {
		var got []int
		for _, repeat := range repeatsAmong(onRecord, test.question) {
			got = append(got, repeat.Thread)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: %q repeats %v, want %v", test.rule, test.question, got, test.want)
		}
	}
}

func TestAQuestionOnRecordTwiceIsStillARepeat(t *testing.T) {
	t.Parallel()
	got := repeatsAmong(append(slices.Clone(onRecord), onRecord[0]), onRecord[0].Title)
	if len(got) != 2 || got[1].Likeness != 1 {
		t.Errorf("got %v, want both with a likeness of 1", got)
	}
}

func TestUnrelatedPostsDoNotChangeALikeness(t *testing.T) {
	t.Parallel()
	const question = "Is there a safe way to rotate the gateway's signing key?"
	padded := slices.Clone(onRecord)
	for number := range 500 {
		padded = append(padded, Text{Title: fmt.Sprint("Invoice ", number), Body: "Paid."})
	}
	want := repeatsAmong(onRecord, question)
	if got := repeatsAmong(padded, question); len(want) != 1 || !slices.Equal(got, want) {
		t.Errorf("got %v, want the one repeat in %v", got, want)
	}
}
