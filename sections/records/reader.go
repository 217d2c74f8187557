package records

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"whiteboard/sections"
)

// part is a stretch of a record, which decides what a line in it can say.
type part int

const (
	frontMatter   part = iota
	head               // above the first section, or in a section of metadata
	statusSection      // every line may be a status
	linksSection       // only supersede links count
	prose              // only a stray "Status:" line counts, and a sentence that is plainly about this record
	options            // nothing counts, since a status here is an option's
)

// reader gathers what a record says while it goes through the blocks, in order.
type reader struct {
	name   string
	source []byte

	part part
	// level is that of the heading that started the part.
	level int
	// awaited is a label whose value has not come yet, or whose list may go on.
	awaited       label
	awaitsMore    bool
	hadStatusPart bool
	// statementBytes counts the text that was searched for statuses and links.
	statementBytes int

	title, frontTitle, number string
	dates, authors            []string
	hasBlankDate              bool
	status                    verdict
	strayStatuses             []line
	supersedes, supersededBy  []sections.RecordLink
}

func (r *reader) readFront(front []Field) {
	r.part = frontMatter
	for _, field := range front {
		named := labelOf(field.Key)
		if named == noLabel {
			continue
		}
		for _, value := range field.Values[:min(len(field.Values), maxItems)] {
			for _, one := range linesOfValue(value) {
				r.readValue(named, one)
			}
		}
	}
	r.part = head
}

func (r *reader) readBlocks(parent ast.Node) {
	for block := parent.FirstChild(); block != nil; block = block.NextSibling() {
		heading, isHeading := block.(*ast.Heading)
		if isHeading && parent.Kind() == ast.KindDocument {
			r.readHeading(heading)
		} else if r.part != options {
			r.readBlock(block)
		}
	}
}

func (r *reader) readBlock(block ast.Node) {
	switch block := block.(type) {
	case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
		if r.part != prose || mayHoldStatus(block, r.source) {
			r.readLines(linesOf(block, r.source))
		}
	case *ast.HTMLBlock:
		r.readLines(linesOfHTML(block, r.source))
	case *extast.Table:
		if r.part == prose {
			r.readStrayRows(block)
		} else {
			r.readTable(block)
		}
	case *ast.List, *ast.ListItem, *ast.Blockquote:
		r.readBlocks(block)
	}
}

// mayHoldStatus spares the work of taking apart most of a record's prose.
func mayHoldStatus(block ast.Node, source []byte) bool {
	typed := strings.ToLower(string(block.Lines().Value(source)))
	return strings.Contains(typed, "status") || strings.Contains(typed, "supersede") || strings.Contains(typed, "supercede")
}

var (
	optionsHeading = regexp.MustCompile(`(?i)\b(options?|alternatives?|examples?|template)\b`)
	usualHeading   = regexp.MustCompile(`(?i)^(context|context and problem statement|decision|consequences|summary)$`)
	titleRemark    = regexp.MustCompile(`^\[([^\]]+)\]|[(\[]([^()\[\]]+)[)\]]$|^(\pL+):`)
)

func (r *reader) readHeading(heading *ast.Heading) {
	if r.part == options && heading.Level > r.level {
		return
	}
	whole := oneLineOf(heading, r.source)
	if anchor := strings.LastIndex(whole.text, " {#"); anchor > 0 {
		whole = whole.slice(0, anchor)
	}
	inline, value := splitLabel(whole)
	named := labelOf(strings.TrimSuffix(whole.text, ":"))
	isStatus := inline == statusLabel && sections.MeaningOf(value.text) != ""
	isTitle := heading.Level == 1 && r.title == "" && named == noLabel && !isStatus && !usualHeading.MatchString(whole.text)
	r.awaited = noLabel
	switch {
	case isTitle:
		r.readTitle(whole, heading)
		return
	case named == statusLabel && !r.hadStatusPart:
		r.part = statusSection
		r.hadStatusPart = true
	case inline == statusLabel && !r.hadStatusPart && (r.part == head || isStatus):
		r.part = statusSection
		r.hadStatusPart = true
		r.readLines(linesOf(heading, r.source))
	case named == linksLabel:
		r.part = linksSection
	case named == metadataLabel:
		r.part = head
	case named != noLabel && named != statusLabel:
		if r.part != head {
			r.part = linksSection
		}
		r.await(named)
	case r.part <= statusSection && (inline != noLabel || standsAlone(whole)):
		// A rule of dashes right below such lines has made a heading of them.
		r.readLines(linesOf(heading, r.source))
		return
	case r.part == head && r.title == "" && r.level == 0 && !usualHeading.MatchString(whole.text):
		// The title may be a lower heading, with the facts below it.
	case optionsHeading.MatchString(whole.text):
		r.part = options
	default:
		r.part = prose
	}
	r.level = heading.Level
}

// readTitle also takes a remark such as "[Deprecated]" for a status.
func (r *reader) readTitle(whole line, heading *ast.Heading) {
	r.title = whole.text
	r.part = head
	r.level = heading.Level
	if whole.hasStruck && whole.text == "" {
		r.status.isStruck = true
	}
	_, title := splitTitle(whole.text, "")
	if remark := titleRemark.FindStringSubmatch(title); remark != nil {
		r.readStatements(line{text: cmp.Or(remark[1], remark[2], remark[3])}, false)
	}
}

func (r *reader) readLines(lines []line) {
	if r.part <= statusSection && r.readBrokenTable(lines) {
		return
	}
	for _, one := range lines {
		if one.text == "" && (r.part == statusSection || strings.HasPrefix(strings.ToLower(one.badge), "status")) {
			one.text = one.badge
		}
		for _, fact := range splitFacts(one) {
			r.readLine(fact)
		}
	}
}

func (r *reader) await(named label) {
	r.awaited = named
	r.awaitsMore = false
}

func (r *reader) readLine(whole line) {
	named, value := splitLabel(whole)
	if named == noLabel && r.readAwaited(whole) {
		return
	}
	r.awaited = noLabel
	isAboutRecord := r.part == head || r.part == statusSection
	switch {
	case named == statusLabel && !isAboutRecord:
		r.addStrayStatus(value)
	case r.part == prose:
		if r.level <= 2 && ownSubject.MatchString(whole.masked()) {
			r.readStatements(whole, false)
		}
	case named.isRelation() || (named != noLabel && isAboutRecord):
		if value.text == "" && value.badge == "" && !value.hasStruck {
			r.await(named)
		}
		r.readValue(named, value)
	default:
		r.readStatements(value, r.part == statusSection)
	}
}

// readAwaited takes a line for the value of the label above it, and reports whether it is one.
func (r *reader) readAwaited(value line) bool {
	isOtherFact := strings.Contains(value.masked(), ": ") && !strings.HasPrefix(value.text, ":")
	switch {
	case r.awaited == noLabel:
		return false
	case r.awaited.isRelation():
		if !startsWithReference(r.name, value) {
			return false
		}
	case isOtherFact && sections.MeaningOf(value.text) == "":
		return false
	case r.awaitsMore && r.awaited == statusLabel && !standsAlone(value):
		return false
	case r.awaitsMore && r.awaited != statusLabel && (r.awaited != authorsLabel || !looksLikeName(value.text)):
		return false
	}
	r.awaitsMore = true
	r.readValue(r.awaited, value.trim(":"))
	return true
}

func (r *reader) readValue(named label, value line) {
	if named == statusLabel {
		if IsNothing(value.text) && value.badge != "" {
			_, value = splitLabel(line{text: value.badge})
		}
		r.readStatements(value.trim(`"'`), true)
		return
	}
	if IsNothing(value.text) {
		return
	}
	switch named {
	case dateLabel:
		r.dates = append(r.dates, datesIn(value.text)...)
		r.hasBlankDate = r.hasBlankDate || value.text == "DATE" || (isPlaceholder(value.text) && datesIn(value.text) == nil)
	case updatedLabel:
		r.status.otherDates = append(r.status.otherDates, datesIn(value.text)...)
		r.readStatements(value, false)
	case authorsLabel:
		r.addAuthors(value.text)
	case numberLabel:
		r.number = cmp.Or(r.number, numberOfID(value.text))
	case titleLabel:
		r.frontTitle = cmp.Or(r.frontTitle, strings.Trim(value.text, `"`))
	case supersedesLabel:
		r.readStatements(line{text: "Supersedes"}.join(value), false)
	case supersededByLabel:
		statement := line{text: "Superseded by"}.join(value)
		isBlank := isPlaceholder(value.text) || isHint.MatchString(value.text)
		r.readStatements(statement, !isBlank && r.part != linksSection)
	default:
		r.readStatements(value, false)
	}
}

// isHint matches what a template puts where a successor may be named one day.
var isHint = regexp.MustCompile(`(?i)^\(.*\)$|^(tbd|todo|not|if|link to)\b`)

// addStrayStatus notes a known status in a section of prose. One in a subsection is about something smaller.
func (r *reader) addStrayStatus(value line) {
	if r.level <= 2 && sections.MeaningOf(value.text) != "" {
		r.strayStatuses = append(r.strayStatuses, value)
	}
}

// readStrayStatus believes a "Status:" line below the head, if the record has no other.
func (r *reader) readStrayStatus() {
	if r.status.words() == "" && len(r.strayStatuses) == 1 {
		r.readStatements(r.strayStatuses[0], true)
	}
}

// maxItems bounds each list of a record.
const maxItems = 100

var (
	authorSeparator = regexp.MustCompile(`[,;&]| and | / | @`)
	authorRemark    = regexp.MustCompile(`\([^)]*\)|<[^>]*>| \S+@\S+\.\w+`)
	blankAuthors    = regexp.MustCompile(`(?i)^\W*(list (of|everyone)|names?\W*$|tbd|todo|your )`)
)

func looksLikeName(text string) bool {
	const maxWords = 5
	return len(strings.Fields(text)) <= maxWords && !strings.HasSuffix(text, ".")
}

func (r *reader) addAuthors(text string) {
	if blankAuthors.MatchString(text) {
		return
	}
	for _, author := range authorSeparator.Split(authorRemark.ReplaceAllString(text, ""), maxItems) {
		author = strings.Trim(author, ` @"'[]{}`)
		if !IsNothing(author) && looksLikeName(strings.TrimSuffix(author, ".")) && len(r.authors) < maxItems && !slices.Contains(r.authors, author) {
			r.authors = append(r.authors, author)
		}
	}
}
