package sections_test

import (
	"slices"
	"testing"

	"whiteboard/sections"
	"whiteboard/sections/search"
)

func TestASearchPutsWhatStandsFirst(t *testing.T) {
	xml := func(post sections.Post) sections.Post { return withBody(post, "Use xml.") }
	decision := xml(entry(sections.Decision, "d1", "API"))
	for _, test := range []struct {
		name   string
		posts  history
		filter sections.Filter
		// want has the post to show for each hit, and the outdated post that it stands in for.
		want []string
	}{
		{"an entry and its answer match", history{withBody(question(""), "Is it json or xml or something else?"), xml(answer("a1", "ann"))}, sections.Filter{}, []string{"a1"}},
		{"a superseded answer matches", history{question(""), xml(answer("a1", "ann")), answer("a2", "ann", "a1")}, sections.Filter{}, []string{"a2 for a1"}},
		{"a superseded entry matches", history{decision, xml(contract("c1")), contract("c2", "c1")}, sections.Filter{}, []string{"d1", "c2", "c1"}},
		{"two superseded revisions match", history{xml(contract("c1")), xml(contract("c2", "c1")), contract("c3", "c2")}, sections.Filter{}, []string{"c3", "c2"}},
		{"a newer entry that matches was withdrawn", history{decision, xml(contract("c1")), withdraw("c1", "c1")}, sections.Filter{}, []string{"d1", "c1"}},
		{"the filter wants what stands", history{xml(contract("c1")), contract("c2", "c1")}, sections.Filter{Statuses: sections.Standing()}, []string{"c2"}},
		{"the filter wants another section", history{decision}, sections.Filter{Section: "notes"}, nil},
		{"a reply without its entry matches", history{xml(answer("a1", "ann"))}, sections.Filter{}, nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, hit := range test.posts.board().Search(search.Parse("xml"), test.filter, 10) {
				shown := string(hit.Post.ID)
				if hit.Outdated != nil {
					shown += " for " + string(hit.Outdated.ID)
				}
				got = append(got, shown)
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestWhichThreadsAreSimilarToATitle(t *testing.T) {
	board := history{
		entry(sections.Question, "q1", "Which currency do payments use?"),
		entry(sections.Question, "q2", "Which database do we back up?"),
		withdraw("q2", "q2"),
	}.board()
	for title, want := range map[string]string{
		"What currency is used for payments?":        "q1",
		"How are failed payments retried overnight?": "",
		"Which database do we back up?":              "",
	} {
		var got []*sections.Post
		for _, hit := range board.Similar(title, 3) {
			got = append(got, hit.Entry)
		}
		if idsOf(got) != want {
			t.Errorf("%q is similar to %q, want %q", title, idsOf(got), want)
		}
	}
}

func TestAWithdrawnAnswerGivesNoHint(t *testing.T) {
	const title = "Which port does the metrics exporter listen on behind the staging proxy?"
	posts := history{
		entry(sections.Question, "q", "Which port is free?"),
		{ID: "a", Type: sections.Answer, Thread: "q", Body: "The metrics exporter listens on port 9100 behind the staging proxy."},
	}
	if got := posts.board().Similar(title, 1); len(got) != 1 {
		t.Errorf("with the answer: got %d hints, want 1", len(got))
	}
	if got := append(posts, withdraw("q", "a")).board().Similar(title, 1); len(got) != 0 {
		t.Errorf("without it: got %d hints, want none", len(got))
	}
}
