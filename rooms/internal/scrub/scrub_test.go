package scrub

import (
	"strings"
	"testing"

	"whiteboard/sections"
)

const secret = `Tiger "lily" 4471 in bloom`

func TestATextGoesHoweverTheServerSpelledIt(t *testing.T) {
	for given, want := range map[string]string{
		"a " + secret + " b " + secret:   "a [redacted] b [redacted]",
		`"Tiger \"lily\" 4471 in bloom"`: `"[redacted]"`,
		`Use Tiger "lily" 447… now`:      "Use [redacted]… now",
		"Tiger… and a lily":              "Tiger… and a lily",
	} {
		if got := Of(secret).Replace(given, Marker); got != want {
			t.Errorf("%q became %q, want %q", given, got, want)
		}
	}
	for name, want := range map[string]bool{"tiger-lily-4471-in-bloom.md": true, "use-tiger-lily-447.c-7k2mxa4e.md": true, "tiger.md": false} {
		if Of(secret).InName(name) != want {
			t.Errorf("want %t for %s", want, name)
		}
	}
}

func TestAPostIsCopiedAndKeepsWhatTheRulesGoBy(t *testing.T) {
	post := &sections.Post{Type: "worker", Author: "worker", Title: "A worker", Data: &sections.Data{Owner: "worker", Criteria: []string{"worker"}}}
	got := Of("worker").FromPost(post, "t-1")
	want := &sections.Post{Type: "worker", Author: "worker", Title: "A [redacted t-1]", Data: &sections.Data{Owner: "worker", Criteria: []string{Marker}}}
	if !got.Equal(want) || post.Data.Criteria[0] != "worker" {
		t.Errorf("got %+v with %+v, from %+v", got, got.Data, post.Data)
	}
}

func TestATraceOfAnAuthorsTextReachesOnlyWhatFollowsItsPosts(t *testing.T) {
	trace := Trace{Salt: "salt", Posts: []sections.ID{"d-1"}}
	trace.Nearby = []Print{trace.PrintOf(secret)}
	post := &sections.Post{ID: "d-2", Body: "Now " + secret + "."}
	if got := (Traces{trace}).Apply(post, nil); got != post {
		t.Errorf("an unrelated post became %q", got.Body)
	}
	if got := (Traces{trace}).Apply(post, []sections.ID{"d-1"}); got.Body != "Now [redacted]." || len(got.Redactions) != 1 {
		t.Errorf("a later version became %+v", got)
	}
}

func TestProseReachesTheValuesOfAMap(t *testing.T) {
	type note struct{ Text string }
	notes := map[string]note{"worker": {Text: "a worker"}}
	got := Prose(notes, strings.ToUpper)
	if got["worker"].Text != "A WORKER" || notes["worker"].Text != "a worker" {
		t.Errorf("got %v, from %v", got, notes)
	}
}

func TestARecordKeepsItsStatusWhenItsWordsGo(t *testing.T) {
	for _, words := range []string{"Accepted", "Rejected by legal", "Proposed", "Superseded by ADR-9", "Mulling"} {
		post := &sections.Post{Type: sections.Decision, OwnStatus: words, Record: &sections.Record{Repository: []string{"shop"}}}
		got := Of(words).FromPost(post, "d-1")
		if got.Declared() != post.Declared() || got.OwnStatus == words {
			t.Errorf("%s became %q, which is %q", words, got.OwnStatus, got.Declared())
		}
	}
}
