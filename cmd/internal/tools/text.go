package tools

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// textBudget leaves room for the lines that close a result.
const textBudget = MaxResultBytes - 400

// minuteLayout is how a result shows a time. The arguments that take a time accept it too.
const minuteLayout = "2006-01-02 15:04 UTC"

// text builds a result. Members' own words enter it only through quote, which
// keeps them on one line, and fenced, which they cannot break out of.
type text struct {
	buffer  []byte
	baseURL string
	voice   reason.Voice
}

func (t *text) String() string { return strings.TrimRight(string(t.buffer), "\n") }

func (t *text) line(format string, args ...any) {
	t.buffer = append(fmt.Appendf(t.buffer, format, args...), '\n')
}

// step names a next step as its reader would take it: by a tool's call, or at a terminal by a command.
func (t *text) step(call, command string) string {
	if t.voice == reason.Terminal {
		return "`whiteboard " + command + "`"
	}
	return call
}

// orCommand offers a command beside a tool's call, at a terminal. An agent's shell is one too, as for `task finish`.
func (t *text) orCommand(command string) string {
	if t.voice == reason.Terminal {
		return " or `whiteboard " + command + "`"
	}
	return ""
}

// raw writes a line that is not a format.
func (t *text) raw(words string) {
	t.buffer = append(t.buffer, words...)
	t.buffer = append(t.buffer, '\n')
}

// gap ends a paragraph.
func (t *text) gap() {
	if n := len(t.buffer); n > 1 && t.buffer[n-2] != '\n' {
		t.buffer = append(t.buffer, '\n')
	}
}

func (t *text) heading(format string, args ...any) {
	t.gap()
	t.line("## "+format, args...)
}

// fenced writes a body between fences that it cannot close. An empty body writes nothing.
func (t *text) fenced(language, body string) {
	if body != "" {
		fence := rooms.Fence(body)
		t.line("%s%s\n%s\n%[1]s", fence, language, body)
	}
}

// writeList writes a line for each item while the whole text stays within size, and counts the rest.
func writeList[T any](t *text, items []T, size int, line func(T) string) {
	for i, item := range items {
		next := "- " + line(item)
		if len(t.buffer)+len(next) > size {
			t.line("- and %d more", len(items)-i)
			return
		}
		t.raw(next)
	}
}

// cutToFit is the last resort for a result that outgrew its page, as hand-made files can cause.
func (t *text) cutToFit() {
	if len(t.buffer) > textBudget {
		t.buffer = []byte(strings.ToValidUTF8(string(t.buffer[:textBudget]), "") + "\n[cut short]\n")
	}
}

func quote(words string) string { return strconv.Quote(words) }

func quoteStart(words string, most int) string { return quote(startOf(words, most)) }

// startOf returns at most the given number of characters, and marks a cut with an ellipsis.
func startOf(words string, most int) string {
	if runes := []rune(words); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return words
}

func ago(moment time.Time) string { return rooms.Spell(time.Since(moment)) + " ago" }

// pluralize returns a number with its noun, as in "1 entry" or "2 entries".
func pluralize(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "y"):
		return fmt.Sprintf("%d %sies", n, noun[:len(noun)-1])
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// joinFew lists the first few names or ids, and counts the rest.
func joinFew[T ~string](names []T) string {
	const most = 12
	var shown []string
	for _, name := range names[:min(most, len(names))] {
		shown = append(shown, string(name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}

// quoteEach quotes the start of each string.
func quoteEach(words []string) []string {
	var quoted []string
	for _, word := range words {
		quoted = append(quoted, quoteStart(word, 100))
	}
	return quoted
}
