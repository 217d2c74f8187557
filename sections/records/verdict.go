package records

import (
	"cmp"
	"regexp"
	"strings"

	"whiteboard/sections"
)

// statement is one thing that a record says of its status.
type statement struct {
	words   string
	meaning sections.Status // "" for unknown words
	date    string          // year-month-day, or ""
	part    part
	// isStatus says that it stands where a status belongs.
	isStatus bool
	// opensLine is also set after an arrow. isBare says that the words are a status, and not the start of a remark.
	opensLine, isBare         bool
	isPartial, namesSuccessor bool
}

// verdict is the statement that no later one has overturned.
type verdict struct {
	held statement
	// isStruck says that a status was struck out, or that its box was not ticked.
	isStruck bool
	// rowDate is the date of the table's row that is being read.
	rowDate    string
	firstDate  string
	otherDates []string
}

func (v *verdict) add(next statement) {
	next.date = cmp.Or(v.rowDate, next.date)
	if next.meaning.Stands() {
		v.firstDate = cmp.Or(v.firstDate, next.date)
	}
	if (v.held.words == "" && (next.opensLine || next.isBare)) || next.overturns(v.held) {
		v.held = next
	}
}

var (
	again        = regexp.MustCompile(`(?i)^(reinstated|\w+ again)`)
	ofItsHistory = regexp.MustCompile(`(?i)^(proposed|drafted|submitted)\W+(by|on|at|in|\d)`)
)

// overturns reports whether s, which comes later in the record, replaces what was said before.
// It takes less to put a record out of force than to put it in.
func (s statement) overturns(held statement) bool {
	isSamePart := s.part == held.part
	switch {
	case s.meaning == "" || !s.isBare:
		return false
	case held.meaning == "":
		return s.opensLine || !s.meaning.Stands()
	case s.isPartial:
		return held.meaning == sections.Current && !held.isPartial
	case s.meaning == held.meaning:
		return s.namesSuccessor && !held.namesSuccessor
	case s.meaning == sections.Superseded && held.meaning == sections.Withdrawn:
		return true
	case isSamePart && s.date != "" && held.date != "" && s.date != held.date:
		return s.date > held.date
	case !s.meaning.Stands():
		return held.meaning != sections.Superseded
	case s.meaning == sections.Proposed:
		return held.meaning == sections.Current && s.opensLine && !ofItsHistory.MatchString(s.words)
	case held.meaning == sections.Proposed:
		return isSamePart && s.opensLine && !sections.IsChoiceOfStatuses(held.words)
	}
	wasRejected := strings.HasPrefix(strings.ToLower(held.words), "rejected")
	return isSamePart && s.opensLine && (wasRejected || again.MatchString(s.words))
}

// dates returns the dates that stand in for a record's own.
func (v *verdict) dates() []string { return append(datesIn(v.firstDate), v.otherDates...) }

// words returns the status as readers are shown it.
func (v *verdict) words() string {
	const maxChars = 120
	if v.held.words == "" && v.isStruck {
		return "Unclear: struck out or not ticked"
	}
	words := strings.Join(strings.Fields(v.held.words), " ")
	for _, pair := range []string{"()", "[]", "{}"} {
		if strings.Count(words, pair[1:]) > strings.Count(words, pair[:1]) {
			words = strings.TrimSuffix(strings.TrimSuffix(words, "."), pair[1:])
		}
	}
	chars := []rune(words)
	if len(chars) <= maxChars {
		return strings.TrimRight(words, " .,;:")
	}
	words = string(chars[:maxChars])
	if end := strings.LastIndex(words, ". "); end > 0 {
		return words[:end]
	}
	return strings.TrimSpace(words) + "…"
}
