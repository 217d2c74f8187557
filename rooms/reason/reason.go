// Package reason is the catalogue of all that Whiteboard refuses, and of the notices that it gives.
//
// A Reason is a stable name, on which a program may rely. Its words may change.
// They say what happened, and then the next step in the reader's Voice: a tool
// call for a model, a command for a terminal, a link for a page.
package reason

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"

	"whiteboard/rooms/internal/words"
)

// Reason names a refusal or a notice.
type Reason string

// Voice says who reads the words.
type Voice string

// The voices.
const (
	Model    Voice = ""
	Terminal Voice = "terminal"
	Page     Voice = "page"
)

// Place is the page that a refusal links to.
type Place int

// The places.
const (
	Nowhere Place = iota
	// ThreadOfID and ThreadOfOtherID are the threads of Facts.ID and Facts.OtherID.
	ThreadOfID
	ThreadOfOtherID
	EntryList
	TaskList
)

// row holds the words of one reason, as templates over Facts.
type row struct {
	// code is empty for a notice, and for a refusal that takes the code of Facts.Because.
	code Code
	// what says what happened, in words that suit every voice.
	what string
	// pageWhat replaces it on a page, where it would name a setting, an argument or a kind of token.
	pageWhat string
	// next is the next step, for each voice that has none of its own.
	next                  string
	model, terminal, page string
	link                  Place
}

var catalogue = map[Reason]row{}

// define adds a row to the catalogue.
func define(name Reason, added row) Reason {
	if _, taken := catalogue[name]; taken {
		panic("the reason " + name + " is defined twice")
	}
	catalogue[name] = added
	return name
}

// All returns every reason, sorted.
func All() []Reason { return slices.Sorted(maps.Keys(catalogue)) }

// Statement is a reason with its facts. It is what is stored of a notice.
type Statement struct {
	Reason Reason `json:"reason"`
	Facts  Facts  `json:"facts,omitzero"`
}

// With returns the reason as a statement of some facts.
func (r Reason) With(facts Facts) *Statement { return &Statement{r, facts} }

// What says what happened.
func (s *Statement) What(voice Voice) string {
	found, known := catalogue[s.Reason]
	if !known {
		return string(s.Reason)
	}
	if voice == Page {
		return s.fill(cmp.Or(found.pageWhat, found.what), voice)
	}
	return s.fill(found.what, voice)
}

// Next says what to do about it, and may be empty.
func (s *Statement) Next(voice Voice) string {
	found := catalogue[s.Reason]
	own := found.model
	switch voice {
	case Terminal:
		own = found.terminal
	case Page:
		own = found.page
	}
	return s.fill(cmp.Or(own, found.next), voice)
}

// Words says what happened, and what to do about it.
func (s *Statement) Words(voice Voice) string {
	what := s.What(voice)
	if !strings.HasSuffix(what, "\n") {
		what += " "
	}
	return strings.TrimSpace(what + s.Next(voice))
}

func (s *Statement) fill(text string, voice Voice) string {
	functions := template.FuncMap{
		"q":     func(value any) string { return fmt.Sprintf("%q", value) },
		"list":  words.List,
		"join":  strings.Join,
		"sh":    words.ShellQuote,
		"spell": words.Spell,
		"words": func(inner *Statement) string { return inner.Words(voice) },
	}
	var out strings.Builder
	// The templates are part of the program, and a test fills each of them.
	parsed := template.Must(template.New(string(s.Reason)).Funcs(functions).Parse(text))
	if err := parsed.Execute(&out, s.Facts); err != nil {
		return err.Error()
	}
	return out.String()
}
