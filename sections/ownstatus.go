package sections

import (
	"slices"
	"strings"
	"unicode"

	"whiteboard/sections/internal/phrases"
)

// Declared returns the status that the post's own words give it, or "" if they leave that to the links.
func (p *Post) Declared() Status {
	if p.Record != nil && p.Record.Removed {
		return Withdrawn
	}
	if p.OwnStatus == "" || p.Type == Withdraw || p.Type == Resolve {
		return "" // A withdrawal and a resolve cannot be taken back.
	}
	meaning := MeaningOf(p.OwnStatus)
	switch {
	case meaning == Current:
		return ""
	case !p.IsEntry() || !p.Type.Asserts():
		// To a task or a question, a word such as "pending" or "cancelled" means something else.
		first, _ := nextWord(p.OwnStatus)
		if meaning.Stands() || first != string(meaning) {
			return ""
		}
	case meaning == "" && p.Record.IsImported():
		return Proposed
	}
	return meaning
}

// statusWords gives the meaning of the words, and pairs of words, that a status can start with.
var statusWords = phrases.Meanings(map[Status]string{
	Current: "accepted, approved, adopted, implemented, final, finalized, finalised, active, current, decided, agreed, " +
		"ratified, done, complete, completed, published, effective, valid, amended, reinstated, in force, in effect, in use",
	Proposed: "proposed, proposal, proposing, draft, drafted, drafting, pending, wip, tbd, todo, undecided, unclear, deferred, " +
		"postponed, paused, suspended, rfc, idea, discussion, discussing, review, reviewing, submitted, awaiting, tentative, " +
		"provisional, unapproved, on hold, in review, in progress, in discussion, under review, under discussion, " +
		"under consideration, needs review, work in, to be, not yet, final draft, final review, final comment, active discussion",
	Withdrawn: "withdrawn, rejected, deprecated, obsolete, obsoleted, declined, abandoned, cancelled, canceled, retired, revoked, " +
		"reverted, reversed, rescinded, retracted, discarded, dropped, denied, refused, outdated, inactive, no longer, rolled back",
	Superseded: "superseded, superceded, superseeded, superceeded, overridden, replaced, obsoleted by", //nolint:misspell // as people type it
})

// MeaningOf returns what a status in a person's words says, by how it starts:
// Current, Proposed, Withdrawn or Superseded. It is "" for words that it does not know.
func MeaningOf(words string) Status {
	first, rest := nextWord(words)
	second, afterSecond := nextWord(rest)
	switch {
	case isPartly(first) && statusWords[second] == Superseded:
		return Current
	case (first == "not" || first == "never") && statusWords[second] == Current, IsChoiceOfStatuses(words):
		return Proposed
	}
	meaning := statusWords[first]
	ofPair, isPair := statusWords[first+" "+second]
	if isPair && len(rest) == 1+len(second)+len(afterSecond) { // only a space or a dash is between them
		meaning = ofPair
	}
	third, _ := nextWord(afterSecond)
	switch {
	case meaning == Superseded && (isPartly(second) || (second == "in" && third == "part")):
		return Current
	case meaning == Current && strings.HasPrefix(rest, "?"):
		return Proposed
	}
	return meaning
}

// IsChoiceOfStatuses reports whether words are a template's list of statuses, of which nobody chose one.
func IsChoiceOfStatuses(words string) bool {
	if !strings.ContainsAny(words, "|/,") && !strings.Contains(words, " or ") {
		return false
	}
	var meanings []Status
	isAlternative := false
	for word, rest := nextWord(words); statusWords[word] != "" || word == "or"; word, rest = nextWord(rest) {
		gap := rest[:max(0, strings.IndexFunc(rest, unicode.IsLetter))]
		if word != "or" && !slices.Contains(meanings, statusWords[word]) {
			meanings = append(meanings, statusWords[word])
		}
		if strings.ContainsAny(gap, "0123456789→>") {
			break // a history, with dates or arrows
		}
		isAlternative = isAlternative || word == "or" || strings.ContainsAny(gap, "|/")
	}
	return len(meanings) > 2 || (len(meanings) == 2 && isAlternative && slices.ContainsFunc(meanings, Status.Stands))
}

func isPartly(word string) bool { return word == "partly" || word == "partially" }

// nextWord returns the first run of letters, in lower case, and what follows it.
func nextWord(text string) (word, rest string) {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) }
	text = strings.TrimLeftFunc(text, isSeparator)
	end := strings.IndexFunc(text, isSeparator)
	if end < 0 {
		end = len(text)
	}
	return strings.ToLower(text[:end]), text[end:]
}

// isRetired reports whether the post's own words say that it no longer stands.
func (p *Post) isRetired() bool { return !p.Declared().Stands() }

// Linked returns what the links alone have done to a post: these revisions have superseded
// it, or a reply has withdrawn it. It returns "" if neither is so.
func (b *Board) Linked(post *Post) (Status, []*Post) {
	return b.links.ending(post), b.links.revisers(post)
}
