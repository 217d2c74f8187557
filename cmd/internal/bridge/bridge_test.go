package bridge

import (
	"io"
	"net"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

func TestWhichCallsAreRepeated(t *testing.T) {
	notSent := &client.UnreachableError{Cause: &net.OpError{Op: "dial"}}
	brokenOff := &client.UnreachableError{Cause: io.EOF}
	shutDown := &client.Reply{Waited: rooms.WaitShutdown}
	for _, test := range []struct {
		name, operation string
		age             time.Duration
		reply           *client.Reply
		err             error
		want            bool
	}{
		{name: "a success", operation: "board_read", reply: &client.Reply{}},
		{name: "a refusal", operation: "board_read", err: reason.TokenDead.Err()},
		{name: "anything that was never sent", operation: "room_create", age: time.Hour, err: notSent, want: true},
		{name: "a change that may have arrived", operation: "room_create", err: brokenOff},
		{name: "a read that was broken off", operation: "board_read", age: time.Hour, err: brokenOff, want: true},
		{name: "a wait that a shutdown ended", operation: "board_wait", age: time.Hour, reply: shutDown, want: true},
		{name: "a question just asked", operation: "board_ask", age: time.Second, reply: shutDown, want: true},
		{name: "a question asked long ago", operation: "board_ask", age: time.Hour, reply: shutDown},
	} {
		got := shouldRepeat(tools.Named(test.operation).Effect, test.age, test.reply, test.err)
		if got != test.want {
			t.Errorf("%s: repeated is %t", test.name, got)
		}
	}
}

func TestTextFromTheWorktreeIsFenced(t *testing.T) {
	for text, want := range map[string]string{
		"":           "Nothing.",
		"one\n":      "```\none\n```",
		"a ``` b":    "````\na ``` b\n````",
		"broken\xff": "```\nbroken\uFFFD\n```",
	} {
		if got := fenced(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestLongTextIsCutToFitAResult(t *testing.T) {
	for _, unit := range []string{"a line\n", "é", "`"} {
		got := fenced(strings.Repeat(unit, 3*pageBytes))
		fits := len(got) <= tools.MaxResultBytes && utf8.ValidString(got)
		if !fits || !strings.Contains(got, "more bytes") {
			t.Errorf("%q: %d bytes, which end in %q", unit, len(got), got[len(got)-80:])
		}
	}
}

func TestLinesKeepTheirNumbers(t *testing.T) {
	for first, want := range map[float64]string{0: "1\ta\n2\tb", 2: "2\tb", 3: ""} {
		if got := numberLines("a\nb", first); got != want {
			t.Errorf("from %g: got %q, want %q", first, got, want)
		}
	}
}
