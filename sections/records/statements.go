package records

import (
	"regexp"
	"strings"

	"whiteboard/sections"
)

// These patterns match masked text.
const (
	superseded = `(?:super[sc]ee?ded|overridd?en|replaced|obsoleted)`
	supersedes = `(?:super[sc]ee?des|super[sc]eding|overrides|replaces|obsoletes)`
	thisRecord = `this(?: architecture)?(?: decision)?(?: adr| decision| record| rfc| document| proposal| approach| design| one)?`
	anyDate    = `(?:\d{1,4}[-/.]\d{1,2}(?:[-/.]\d{1,4})?|(?:\d{1,2} )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? (?:\d{1,2},? )?\d{4})`
)

var (
	// leadIn is what may come before the status word: marks, emoji, dates, and "this decision has been".
	leadIn = regexp.MustCompile(`^(?::[a-z0-9_+-]+:|\[x\]|` + anyDate + `|[^\pL_]|(?:` + thisRecord +
		`|it|is|was|has|been|now|later|since|then|but|and|also|currently|fully|entirely|completely|as of|update|note|edit|warning|important|caution|status)\b)*`)
	clauseStart = regexp.MustCompile(`[.,;:!] |[(→➡]|[-=]>| [-–—] |[–—]| (?:but|and|then|now) `)
	// ownSubject starts a sentence that is about the record itself, wherever it stands.
	ownSubject = regexp.MustCompile(`^[^\pL]*this (?:adr|decision|record|decision record) (?:(?:is|was|has been) (?:now )?(?:partly |partially )?super[sc]eded|super[sc]edes)\b|^[^\pL]*super[sc]eded by (?:adr|_)`)
	// lateSubject finds such a sentence after other words, or a second status right after the first.
	lateSubject = regexp.MustCompile(`(\S+) (` + thisRecord + ` (?:is|was|has)\b|` + superseded + ` by|` + supersedes + `)`)
	sentenceEnd = regexp.MustCompile(`[.!] |;| (?:and|but) (?:[a-z]+ ){0,2}?(?:` + supersedes + `|` + superseded + `|amend)`)

	linkedStatement = regexp.MustCompile(`^(?:partly |partially )?(?:` + superseded + ` by|` + supersedes + `)\b|^(?:accepted|approved|rejected|proposed|deprecated|withdrawn|superseded|draft)$`)
	supersedesVerb  = regexp.MustCompile(`^` + supersedes + `\b`)
	supersededVerb  = regexp.MustCompile(`^(?:partly |partially )?` + superseded + `\b`)
	otherRelation   = regexp.MustCompile(`^(?:(?:partly|partially) )?(?:` + supersedes + `|(?:amend|complet|complement|relat|refin|extend|clarif|updat|depend|build|requir|enabl)[a-z]*(?: by| to|s)|see)\b`)
	inPart          = regexp.MustCompile(`\b(?:partly|partially|partial|in parts?|only)\b`)
	// supersededInPart is narrower than inPart, so that "superseded by 9: partial indexes" does not stay in force.
	supersededInPart = regexp.MustCompile(`\b(?:partly|partially|partial|in parts?)(?: by\b| *$| *[^\pL ])`)
	// bareStatus is a status with at most a date or a reason, unlike "rejected alternatives are below".
	bareStatus = regexp.MustCompile(`^(?:not yet \w+|no longer (?:in )?\w+|not \w+|on hold|(?:in|under) \w+|rolled back|\w+)` +
		`(?: *$| *[^\pL _]| (?:on|in|as|since|by|at|after|because|due|with|again|following|see|` + anyDate + `)\b)`)
	loneStatus = regexp.MustCompile(`^[^\pL]*(?:on hold|\w+)(?: (?:on )?\(?` + anyDate + `)?[^\pL\d]*$`)
	// bracketedKind is the kind of a link, in the brackets that a template gave it.
	bracketedKind = regexp.MustCompile(`(?i)^\[(` + superseded + ` by|` + supersedes + `)\] *`)
	arrow         = regexp.MustCompile(`(?:→|➡|>)[^\pL]*$`)
	unticked      = regexp.MustCompile(`^(?:\[ \]|☐)`)
	isoDate       = regexp.MustCompile(`\b\d{4}-\d\d-\d\d`)
	notices       = regexp.MustCompile(`super[sc]|overrid|replace|obsolete|deprecated|withdrawn|rejected|retired|draft|proposed`)
)

// These bound the work on a text that is all statuses: the bytes of such lines, and the clauses of each.
const (
	maxStatementBytes = 16 << 10
	maxClauses        = 24
)

// standsAlone reports whether a line is a known status and nothing else.
func standsAlone(text line) bool {
	return sections.MeaningOf(text.text) != "" && (loneStatus.MatchString(text.masked()) || linkedStatement.MatchString(text.masked()))
}

// readStatements reads each clause of a line for a status or a supersede link.
// Unless the line is where a status belongs, only what cannot be mistaken counts.
func (r *reader) readStatements(whole line, isStatus bool) {
	if r.statementBytes > maxStatementBytes {
		return
	}
	if kind := bracketedKind.FindStringSubmatch(whole.text); kind != nil {
		whole = line{text: kind[1]}.join(whole.from(len(kind[0])))
	}
	masked := whole.masked()
	switch {
	case !isStatus && !notices.MatchString(masked):
		return
	case isStatus && (unticked.MatchString(masked) || whole.hasStruck):
		r.status.isStruck = true
	}
	r.statementBytes += len(masked)
	if unticked.MatchString(masked) || IsNothing(whole.text) {
		return
	}
	if isStatus && sections.IsChoiceOfStatuses(whole.text) {
		r.status.add(statement{words: whole.text, meaning: sections.Proposed, part: r.part, isBare: true, opensLine: true})
		return
	}
	last := -1
	for i, start := range clauseStarts(masked) {
		word := start + len(leadIn.FindString(masked[start:]))
		if word <= last || word == len(masked) {
			continue
		}
		found := statement{part: r.part, isStatus: isStatus, opensLine: last < 0 || arrow.MatchString(masked[:word])}
		last = word
		found.date = isoDate.FindString(masked[start:word] + " " + firstClause(masked[word:]))
		clause := whole.from(word)
		switch {
		case supersedesVerb.MatchString(masked[word:]):
			r.readSupersedes(clause)
		case supersededVerb.MatchString(masked[word:]):
			r.readSuperseded(clause, found)
		case isStatus:
			r.readStatus(clause, found)
		case i == 0 && r.part == head:
			r.readBanner(clause, found, strings.Contains(masked[:word], "this "))
		}
	}
}

// verbOf drops "partly", which is not part of the verb.
func verbOf(masked string) string {
	return supersededVerb.FindString(strings.TrimPrefix(strings.TrimPrefix(masked, "partly "), "partially "))
}

func firstClause(masked string) string {
	if end := strings.IndexAny(masked, ",;→>"); end >= 0 {
		return masked[:end]
	}
	return masked
}

// clauseStarts returns the offsets at which a status may start, in order.
func clauseStarts(masked string) []int {
	isStart := make([]bool, len(masked)+1)
	isStart[0] = true
	for _, match := range clauseStart.FindAllStringIndex(masked, -1) {
		isStart[match[1]] = true
	}
	for _, match := range lateSubject.FindAllStringSubmatchIndex(masked, -1) {
		before := masked[match[2]:match[3]]
		isSubject := strings.HasPrefix(masked[match[4]:], "this")
		isQualified := before == "of" || before == "in" || before == "if" || before == "when" || before == "until" || before == "once"
		if (isSubject && !isQualified) || sections.MeaningOf(before) == sections.Current {
			isStart[match[4]] = true
		}
	}
	var starts []int
	for offset, is := range isStart {
		if is && len(starts) < maxClauses {
			starts = append(starts, offset)
		}
	}
	return starts
}

// sentenceOf returns a clause up to the end of its sentence.
func sentenceOf(clause line) line {
	if end := sentenceEnd.FindStringIndex(clause.masked()); end != nil {
		return clause.slice(0, end[0])
	}
	return clause
}

func (r *reader) readSupersedes(clause line) {
	sentence := sentenceOf(clause)
	masked := sentence.masked()
	if !inPart.MatchString(masked) {
		r.supersedes = addLinks(r.supersedes, predecessorsIn(r.name, sentence.from(len(supersedesVerb.FindString(masked)))))
	}
}

// isRetirement reports whether a sentence that starts with "superseded", or the like, says so of this record.
func (r *reader) isRetirement(sentence line, found statement, hasSuccessors bool) bool {
	masked := sentence.masked()
	verb := supersededVerb.FindString(masked)
	successor, hasBy := strings.CutPrefix(strings.TrimSpace(masked[len(verb):]), "by")
	successor = strings.TrimSpace(successor)
	switch {
	case hasBy && successor != "" && !hasSuccessors && IsNothing(strings.ReplaceAll(successor, "_", "x")):
		return false
	case found.isStatus:
		return found.opensLine || bareStatus.MatchString(verbOf(masked)+masked[len(verb):])
	case !found.opensLine:
		return false
	case hasSuccessors:
		return hasBy || strings.Contains(verb, "super")
	case r.part != head || !strings.HasPrefix(verbOf(masked), "super"):
		return false
	case hasBy:
		return successor != "" && !isPlaceholder(successor) && !isHint.MatchString(successor)
	}
	return IsNothing(successor)
}

func (r *reader) readSuperseded(clause line, found statement) {
	sentence := sentenceOf(clause)
	masked := sentence.masked()
	successors := successorsIn(r.name, sentence.from(len(supersededVerb.FindString(masked))))
	if !r.isRetirement(sentence, found, successors != nil) {
		return
	}
	found.words = clause.text
	found.isBare = true
	found.isPartial = supersededInPart.MatchString(masked) || sections.MeaningOf(clause.text) == sections.Current
	if found.isPartial && sections.MeaningOf(found.words) != sections.Current {
		found.words = "Partly " + strings.ToLower(found.words[:1]) + found.words[1:]
	}
	found.meaning = sections.MeaningOf(found.words)
	if !found.isPartial {
		r.supersededBy = addLinks(r.supersededBy, successors)
		found.namesSuccessor = successors != nil
	}
	r.status.add(found)
}

func (r *reader) readStatus(clause line, found statement) {
	masked := clause.masked()
	found.words = clause.text
	found.meaning = sections.MeaningOf(clause.text)
	found.isBare = bareStatus.MatchString(masked) && masked[0] != '_' // a link's title is no status
	if !otherRelation.MatchString(masked) {
		r.status.add(found)
	}
}

// readBanner believes a notice above the first section, such as "**DEPRECATED**" or "This decision was rejected".
func (r *reader) readBanner(clause line, found statement, isOfThis bool) {
	masked := clause.masked()
	found.words = clause.text
	found.meaning = sections.MeaningOf(masked)
	found.isBare = true
	isNotice := (isOfThis && bareStatus.MatchString(masked)) || loneStatus.MatchString(masked) || strings.HasPrefix(masked, "deprecated:")
	if isNotice && found.meaning != "" && found.meaning != sections.Current {
		r.status.add(found)
	}
}
