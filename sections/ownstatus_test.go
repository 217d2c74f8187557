package sections

import "testing"

func TestWhatAPersonsStatusMeans(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		words                    string
		byHand, imported, onTask Status
	}{
		{"", "", "", ""},
		{"Accepted (with doubts)", "", "", ""},
		{"✅ FINAL", "", "", ""},
		{"Accepted / Implemented", "", "", ""},
		{"Partly superseded by 9", "", "", ""},
		{"Superseded in part", "", "", ""},
		{"Superseded by Partly ordered logs", Superseded, Superseded, Superseded},
		{"Superceded", Superseded, Superseded, ""},
		{"Superceeded", Superseded, Superseded, ""}, //nolint:misspell // as people type it
		{"withdrawn", Withdrawn, Withdrawn, Withdrawn},
		{"Rejected", Withdrawn, Withdrawn, ""},
		{"pending", Proposed, Proposed, ""},
		{"on-hold", Proposed, Proposed, ""},
		{"in_review", Proposed, Proposed, ""},
		{"Final draft", Proposed, Proposed, ""},
		{"Accepted?", Proposed, Proposed, ""},
		{"Not accepted", Proposed, Proposed, ""},
		{"accepted | rejected", Proposed, Proposed, ""},
		{"simmering", "", Proposed, ""},
	} {
		byHand := Post{Type: Decision, OwnStatus: test.words}
		imported := Post{Type: Decision, OwnStatus: test.words, Record: &Record{Repository: []string{"shop"}}}
		task := Post{Type: Task, OwnStatus: test.words}
		if byHand.Declared() != test.byHand || imported.Declared() != test.imported || task.Declared() != test.onTask {
			t.Errorf("%q: got %q, %q and %q", test.words, byHand.Declared(), imported.Declared(), task.Declared())
		}
	}
	if removed := (Post{Type: Decision, OwnStatus: "Accepted", Record: &Record{Removed: true}}); removed.Declared() != Withdrawn {
		t.Errorf("a removed record is %q", removed.Declared())
	}
}
