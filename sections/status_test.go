package sections_test

import (
	"strings"
	"testing"

	"whiteboard/sections"
)

// wantStatuses checks words of the form id=status.
func wantStatuses(t *testing.T, board *sections.Board, want string) {
	t.Helper()
	for word := range strings.FieldsSeq(want) {
		id, status, _ := strings.Cut(word, "=")
		if got := board.Status(sections.ID(id)); got != sections.Status(status) {
			t.Errorf("%s is %q, want %s", id, got, status)
		}
	}
}

func TestTheStatusOfAnEntry(t *testing.T) {
	for _, test := range []struct {
		name  string
		posts history
		want  string
	}{
		{"it is alone", history{contract("c1")}, "c1=current"},
		{"it was revised", history{contract("c1"), contract("c2", "c1")}, "c1=superseded c2=current"},
		{"it was withdrawn", history{contract("c1"), withdraw("c1", "c1")}, "c1=withdrawn"},
		{"its revision was withdrawn", history{contract("c1"), contract("c2", "c1"), withdraw("c2", "c2")}, "c1=superseded c2=withdrawn"},

		{"its title was taken in another case and spacing", history{contract("c1"), entry(sections.Contract, "c2", " a PI")}, "c1=contested c2=contested"},
		{"another section has the title", history{contract("c1"), entry(sections.Decision, "d1", "API")}, "c1=current d1=current"},
		{"two alerts have one title", history{entry(sections.Alert, "a1", "Down"), entry(sections.Alert, "a2", "Down")}, "a1=current a2=current"},
		{"it was revised twice under different titles", history{contract("c1"), contract("c2", "c1"), entry(sections.Contract, "c3", "New", "c1")}, "c2=contested c3=contested"},
		{"a revision supersedes both rivals", history{contract("c1"), contract("c2"), contract("c3", "c1", "c2")}, "c1=superseded c2=superseded c3=current"},
		{"a revision supersedes one rival", history{contract("c1"), contract("c2"), contract("c3", "c1")}, "c2=contested c3=contested"},
		{"its rival was withdrawn", history{contract("c1"), contract("c2"), withdraw("c2", "c2")}, "c1=current c2=withdrawn"},

		{"it is disputed", history{contract("c1"), dispute("no", "c1", "c1")}, "c1=contested"},
		{"the dispute was withdrawn", history{contract("c1"), dispute("no", "c1", "c1"), withdraw("c1", "no")}, "c1=current no=withdrawn"},
		{"the dispute was resolved", history{contract("c1"), dispute("no", "c1", "c1"), resolve("ok", "c1", "no")}, "c1=current"},
		{"one of two disputes was resolved", history{contract("c1"), dispute("no", "c1", "c1"), dispute("never", "c1", "c1"), resolve("ok", "c1", "no")}, "c1=contested"},
		{"a disputed entry was revised", history{contract("c1"), dispute("no", "c1", "c1"), contract("c2", "c1")}, "c1=superseded c2=current"},

		{"a post of another type claims to supersede it", history{contract("c1"), entry(sections.Decision, "d1", "API", "c1")}, "c1=current"},
		{"it claims to supersede itself", history{contract("c1", "c1")}, "c1=current"},
		{"replies in another thread point at it", history{contract("c1"), question(""), withdraw("q", "c1"), dispute("no", "q", "c1")}, "c1=current"},
		{"its type is unknown", history{entry("idea", "i1", "API"), entry("idea", "i2", "API", "i1")}, "i1=current i2=current"},
	} {
		t.Run(test.name, func(t *testing.T) { wantStatuses(t, test.posts.board(), test.want) })
	}
}

func TestTheStatusOfAQuestionAndItsAnswers(t *testing.T) {
	ann := answer("a1", "ann")
	bob := answer("a2", "bob")
	for _, test := range []struct {
		name    string
		replies history
		want    string
		// answers are the standing answers, and resolution is the resolve in force.
		answers    string
		resolution sections.ID
	}{
		{"there is only a comment", history{{ID: "r1", Type: sections.Comment, Thread: "q"}}, "q=pending", "", ""},
		{"it was withdrawn", history{withdraw("q", "q")}, "q=withdrawn", "", ""},
		{"it has an answer", history{ann}, "q=answered a1=current", "a1", ""},
		{"its answer was withdrawn", history{ann, withdraw("q", "a1")}, "q=pending a1=withdrawn", "", ""},
		{"one author answered twice", history{ann, answer("a2", "ann")}, "q=answered a1=current a2=current", "a1 a2", ""},
		{"two authors answered", history{ann, bob}, "q=contested a1=contested a2=contested", "a1 a2", ""},
		{"the second author superseded the first", history{ann, answer("a2", "bob", "a1")}, "q=answered a1=superseded a2=current", "a2", ""},
		{"one of two answers was withdrawn", history{ann, bob, withdraw("q", "a1")}, "q=answered a2=current", "a2", ""},
		{"its answer is disputed", history{ann, dispute("no", "q", "a1")}, "q=contested a1=contested", "a1", ""},

		{"it was resolved without an answer", history{resolve("ok", "q")}, "q=resolved", "", "ok"},
		{"two answers were resolved", history{ann, bob, resolve("ok", "q")}, "q=resolved a1=current a2=current", "a1 a2", "ok"},
		{"a resolve names only the dispute", history{ann, dispute("no", "q", "a1"), resolve("ok", "q", "no")}, "q=answered", "a1", "ok"},
		{"a dispute follows the resolve", history{ann, resolve("ok", "q"), dispute("no", "q", "a1")}, "q=contested", "a1", ""},
		{"that dispute was withdrawn", history{ann, resolve("ok", "q"), dispute("no", "q", "a1"), withdraw("q", "no")}, "q=resolved", "a1", "ok"},
		{"that dispute was resolved", history{ann, resolve("ok", "q"), dispute("no", "q", "a1"), resolve("again", "q")}, "q=resolved", "a1", "again"},
		{"another answer follows the resolve", history{ann, resolve("ok", "q"), bob}, "q=contested", "a1 a2", ""},
		{"a merge brought an older answer that the resolve does not name", history{ann, bob, resolve("ok", "q", "q", "a2")}, "q=contested", "a1 a2", ""},
		{"someone withdrew the resolve", history{resolve("ok", "q"), withdraw("q", "ok")}, "q=resolved ok=current", "", "ok"},

		{"an answer was chosen", history{ann, bob, choose("ok", "a1", "a2")}, "q=resolved a1=current a2=superseded", "a1", "ok"},
		{"the chosen answer was withdrawn", history{ann, bob, choose("ok", "a1", "a2"), withdraw("q", "a1")}, "q=answered a2=current", "a2", ""},
		{"its two rivals stand again", history{ann, bob, answer("a3", "cy"), choose("ok", "a1", "a2", "a3"), withdraw("q", "a1")}, "q=contested", "a2 a3", ""},
		{"the chosen answer was revised", history{ann, bob, choose("ok", "a1", "a2"), answer("a3", "ann", "a1")}, "q=resolved a2=superseded", "a3", "ok"},
		{"that revision was withdrawn", history{ann, bob, choose("ok", "a1", "a2"), answer("a3", "ann", "a1"), withdraw("q", "a3")}, "q=answered", "a2", ""},
		{"an answer follows the choice", history{ann, choose("ok", "a1"), bob}, "q=contested", "a1 a2", ""},
		{"a merge brought a second choice", history{ann, bob, choose("ok", "a1", "a2"), choose("no", "a2", "a1")}, "q=contested a1=contested a2=contested", "a1 a2", ""},
		{"a choice replaces another", history{ann, bob, choose("ok", "a1", "a2"), choose("no", "a2", "a1", "ok")}, "q=resolved a1=superseded", "a2", "no"},
		{"a resolve is on an answer, and chooses none", history{ann, bob, {ID: "ok", Type: sections.Resolve, Thread: "q", ReplyTo: "a1"}}, "q=resolved a2=current", "a1 a2", "ok"},
	} {
		t.Run(test.name, func(t *testing.T) {
			board := append(history{question("")}, test.replies...).board()
			wantStatuses(t, board, test.want)
			if got := idsOf(board.Answers("q")); got != test.answers {
				t.Errorf("the answers are %q, want %q", got, test.answers)
			}
			var resolution sections.ID
			if post := board.Resolution("q"); post != nil {
				resolution = post.ID
			}
			if resolution != test.resolution {
				t.Errorf("the resolution is %q, want %q", resolution, test.resolution)
			}
		})
	}
}

func TestWhichPostsAreRivals(t *testing.T) {
	for _, test := range []struct {
		name  string
		posts history
		of    sections.ID
		want  string
	}{
		{"three entries have one title", history{contract("c1"), contract("c2"), contract("c3")}, "c2", "c1 c3"},
		{"a rival has the same title and predecessor", history{contract("c1"), contract("c2", "c1"), contract("c3", "c1")}, "c2", "c3"},
		{"the post itself is superseded", history{contract("c1"), contract("c2", "c1")}, "c1", ""},
		{"one of two other answers is by the same author", history{question(""), answer("a1", "ann"), answer("a2", "ann"), answer("a3", "bob")}, "a1", "a3"},
	} {
		t.Run(test.name, func(t *testing.T) {
			board := test.posts.board()
			if got := idsOf(board.Rivals(board.Post(test.of))); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
