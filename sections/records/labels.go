package records

import (
	"regexp"
	"strings"
	"unicode"

	"whiteboard/sections/internal/phrases"
)

// label is what a key, a bullet, a table's cell or a heading announces.
type label int

const (
	noLabel label = iota
	statusLabel
	dateLabel
	updatedLabel
	authorsLabel
	numberLabel
	titleLabel
	supersedesLabel
	supersededByLabel
	linksLabel
	metadataLabel
)

// labels has the word for "status" in other languages too, so that a status in one is unknown and not absent.
var labels = phrases.Meanings(map[label]string{
	statusLabel: "status, state, current status, decision status, adr status, status history, status of this document, " +
		"statut, état, estado, stato, статус, 状态, 狀態, 状態, ステータス, 상태",
	dateLabel:    "date, created, created at, created on, creation date, date created, decision date, date decided, decided on, datum, fecha",
	updatedLabel: "updated, last updated, last modified",
	authorsLabel: "author, authors, author(s), decider, deciders, decider(s), decision maker, decision makers, decided by, owner, owners",
	numberLabel:  "id, number, adr, adr id, adr number",
	titleLabel:   "title",

	supersedesLabel:   "supersedes, supercedes, replaces, overrides, obsoletes",
	supersededByLabel: "superseded by, superceded by, supersededby, replaced by, overridden by, obsoleted by",
	linksLabel: "links, link, related, relates, relations, relationships, references, see also, more information, " +
		"related decisions, related adrs, related records",
	metadataLabel: "metadata, meta, meta data, header, information, document information, document control",
})

// isFact reports whether the label is for one fact about the record itself.
func (l label) isFact() bool { return l == statusLabel || l == dateLabel || l == authorsLabel }

// isRelation reports whether the label is for supersede links.
func (l label) isRelation() bool { return l == supersedesLabel || l == supersededByLabel }

const maxLabelBytes = 40

var wordSeparators = strings.NewReplacer("-", " ", "_", " ")

// labelOf ignores case, and any number or emoji before the words.
func labelOf(text string) label {
	if len(text) > maxLabelBytes {
		return noLabel
	}
	words := strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	return labels[strings.TrimSpace(wordSeparators.Replace(strings.ToLower(words)))]
}

var labelEnd = regexp.MustCompile(`[:：=]| [-–—] `)

// splitLabel takes a line such as "Status: accepted" apart. Without a known label, the value is the whole line.
func splitLabel(whole line) (label, line) {
	end := labelEnd.FindStringIndex(whole.text[:min(len(whole.text), maxLabelBytes)])
	if end == nil {
		return noLabel, whole
	}
	named := labelOf(whole.text[:end[0]])
	if named == noLabel {
		return noLabel, whole
	}
	return named, whole.from(end[1]).trim(":")
}

var nextFact = regexp.MustCompile(`(?:[|·•] *| )((?:Status|Date|Deciders|Authors?|Supersedes|Superseded [Bb]y) ?:)`)

// splitFacts parts a line such as "Date: 2024-01-05 | Status: Rejected".
func splitFacts(whole line) []line {
	if strings.Count(whole.text, ":") < 2 {
		return []line{whole}
	}
	var facts []line
	start := 0
	for _, match := range nextFact.FindAllStringSubmatchIndex(whole.text, -1) {
		before := whole.slice(start, match[0])
		if strings.Contains(before.text, ":") && !strings.HasSuffix(before.text, "Implementation") {
			facts = append(facts, before.trim("|·•,;"))
			start = match[2]
		}
	}
	return append(facts, whole.from(start))
}

var nothing = regexp.MustCompile(`(?i)^[^\pL\pN]*(n/?a|n\.a|none|nothing|nil|null|no|false|not applicable)?[^\pL\pN]*$|^\W*(n/a|none)\b`)

// IsNothing reports whether a value only says that there is none, as "N/A" and "-" do.
func IsNothing(value string) bool { return nothing.MatchString(value) }

var placeholder = regexp.MustCompile(`(?i)^(\{.*\}|\[[^\]]*\]|<.*>)$|\b(yyyy|n{3,}|x{3,})\b`)

// isPlaceholder reports whether a value was left as a template had it.
func isPlaceholder(value string) bool { return placeholder.MatchString(value) }
