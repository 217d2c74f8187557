package sections_test

import (
	"slices"
	"testing"

	"whiteboard/sections"
)

func TestWhoAQuestionIsFor(t *testing.T) {
	passTo := func(alias string) sections.Post {
		return sections.Post{ID: sections.ID("pass-" + alias), Type: sections.Comment, Thread: "q", To: alias}
	}
	takeover := func(author, from string) sections.Post {
		data := &sections.Data{From: from, Questions: []sections.ID{"q"}}
		return sections.Post{ID: sections.ID("take-" + author), Type: sections.Takeover, Thread: "h", Author: author, To: author, Data: data}
	}
	for _, test := range []struct {
		name  string
		posts history
		want  string
	}{
		{"it names nobody", history{question("")}, ""},
		{"it names a member", history{question("ann")}, "ann"},
		{"a comment names nobody", history{question("ann"), passTo("")}, "ann"},
		{"it was passed on twice", history{question("ann"), passTo("bob"), passTo("cy")}, "cy"},
		{"the last pass was withdrawn", history{question("ann"), passTo("bob"), passTo("cy"), withdraw("q", "pass-cy")}, "bob"},
		{"its addressee's work was taken over", history{question("ann"), takeover("bob", "ann")}, "bob"},
		{"that work was taken over again", history{question("ann"), takeover("bob", "ann"), takeover("cy", "bob")}, "cy"},
		{"another member's work was taken over", history{question("ann"), takeover("bob", "cy")}, "ann"},
		{"it was passed back after a takeover", history{question("ann"), takeover("bob", "ann"), passTo("ann")}, "ann"},
	} {
		t.Run(test.name, func(t *testing.T) {
			board := test.posts.board()
			if got := board.Referral(board.Post("q")).To; got != test.want {
				t.Errorf("it is for %q, want %q", got, test.want)
			}
			if got := board.Addressees(); !slices.Equal(got, []string{test.want}) || idsOf(board.PendingFor(test.want)) != "q" {
				t.Errorf("it is pending for %q, want only %q", got, test.want)
			}
			answered := append(test.posts, answer("a1", "anyone")).board()
			if got := answered.Addressees(); len(got) > 0 {
				t.Errorf("with an answer, it is still pending for %q", got)
			}
		})
	}
}

func TestWhichRepliesAreOrphans(t *testing.T) {
	onAReply := sections.Post{ID: "r1", Type: sections.Comment, Thread: "a1"}
	for _, test := range []struct {
		name  string
		posts history
		want  string
	}{
		{"the entry is missing", history{answer("a1", "ann")}, "a1"},
		{"the entry came after its reply", history{answer("a1", "ann"), question("")}, ""},
		{"a reply names another reply as its thread", history{question(""), answer("a1", "ann"), onAReply}, "r1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := idsOf(test.posts.board().Orphans()); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
