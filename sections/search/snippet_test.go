package search

import (
	"slices"
	"strings"
	"testing"
)

func TestASnippetShowsTheBestMatch(t *testing.T) {
	filler := strings.Repeat("and so on ", 10)
	for _, test := range []struct{ rule, query, text, want string }{
		{"it is one line", "timer", " Stop\n\tthe  Timers. ", "Stop the [Timers]."},
		{"without a match it is the start", "zebra", filler, "and so on and so on and so on and so on…"},
		{"it is where most terms meet", "timer leak", "timer " + filler + "a timer leaks " + filler, "…and so on a [timer] [leaks] and so on and…"},
		{"the last word is kept", "timer", filler + "timer", "…so on and so on and so on and so on [timer]"},
		{"a part of an identifier is marked alone", "user", "call getUser", "call get[User]"},
		{"a whole identifier is one mark", "get_user", "call getUser", "call [getUser]"},
		{"no character is cut", "zebra", strings.Repeat("語", 30), strings.Repeat("語", 13) + "…"},
	} {
		got, marks := Parse(test.query).Snippet(test.text, 40)
		for _, mark := range slices.Backward(marks) {
			got = got[:mark.Start] + "[" + got[mark.Start:mark.End] + "]" + got[mark.End:]
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.rule, got, test.want)
		}
	}
}
