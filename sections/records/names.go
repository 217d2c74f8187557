package records

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
)

var (
	markdownName = regexp.MustCompile(`(?i)\.(md|markdown|mdx|md\.txt)$`)
	numberedName = regexp.MustCompile(`(?i)^(?:(?:adr|madr|dr|rfc|decision)[-_ ]?)?(\d+)(?:[-_. ]+|$)`)
	datedName    = regexp.MustCompile(`(?i)^(?:adr[-_]?)?((?:19|20)\d\d)([-_.]?)([01]\d)[-_.]?([0-3]\d)(?:[-_. ]+|$)`)
	numberedID   = regexp.MustCompile(`(?i)^(?:(?:adrs?-)?(?:adr|madr|dr|rfc|decision)[-_ #]*)?(\d+)$`)
	// namedNumber starts "ADR-0005: Title", and plainNumber "5. Title".
	namedNumber = regexp.MustCompile(`(?i)^\[?(?:adr|madr|dr|rfc|decision(?: record)?|architectur(?:e|al) decision record)[-_ #:]*(\d+)\]?(?:[.:)]? +(?:[-–—|·] +)?|[-–—:：_]|$)`)
	plainNumber = regexp.MustCompile(`^\[?(\d+)(\]? [-–—|] +|[.:)\]] +|[ _-])`)
	dateInText  = regexp.MustCompile(`(?i)\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?: ?(?:Z|[+-]\d\d:?\d\d))?|\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\b\d{8}\b|\d{1,2}[ -][a-z]{3,9},?[ -]\d{4}|[a-z]{3,9} \d{1,2},? \d{4}`)
	ordinal     = regexp.MustCompile(`(?i)(\d)(?:st|nd|rd|th)(?: of)?\b`)
)

func isMarkdown(name string) bool { return markdownName.MatchString(name) }

func withoutZeros(digits string) string { return cmp.Or(strings.TrimLeft(digits, "0"), "0") }

// baseOf returns a file's name without its folder and extension.
func baseOf(name string) string { return markdownName.ReplaceAllString(path.Base(name), "") }

// stemOf returns the name that a record goes by, which for a README is its folder's.
func stemOf(name string) string {
	base := baseOf(name)
	if strings.EqualFold(base, "readme") || strings.EqualFold(base, "index") {
		return path.Base(path.Dir(name))
	}
	return base
}

// numberOfPath returns the number that starts a record's name. A date is one only if it is written as one run of digits.
func numberOfPath(name string) string {
	stem := stemOf(name)
	date := datedName.FindStringSubmatch(stem)
	number := numberedName.FindStringSubmatch(stem)
	isFolderOfAYear := stem != baseOf(name) && number != nil && number[0] == stem && len(stem) == 4 && stem[0] != '0'
	if number == nil || (date != nil && date[2] != "") || isFolderOfAYear {
		return ""
	}
	return withoutZeros(number[1])
}

func numberOfID(id string) string {
	if number := numberedID.FindStringSubmatch(strings.Trim(id, ` "`)); number != nil {
		return withoutZeros(number[1])
	}
	return ""
}

func datesOfPath(name string) []string {
	if date := datedName.FindStringSubmatch(stemOf(name)); date != nil {
		return []string{date[1] + "-" + date[3] + "-" + date[4]}
	}
	return nil
}

// datesIn returns the first date in a text, without any remark around it.
func datesIn(text string) []string {
	return dateInText.FindAllString(ordinal.ReplaceAllString(text, "$1"), 1)
}

// titleOfPath makes a title of a record's name.
func titleOfPath(name string) string {
	stem := stemOf(name)
	prefix := cmp.Or(datedName.FindString(stem), numberedName.FindString(stem))
	return cmp.Or(strings.TrimSpace(clean(wordSeparators.Replace(stem[len(prefix):]))), baseOf(name), "untitled")
}

// splitTitle takes the number off a title. "12 factors" has none, unless the file has that number too.
func splitTitle(title, fileNumber string) (number, rest string) {
	title = strings.Join(strings.Fields(title), " ")
	if match := namedNumber.FindStringSubmatch(title); match != nil {
		return withoutZeros(match[1]), strings.TrimSpace(title[len(match[0]):])
	}
	match := plainNumber.FindStringSubmatch(title)
	if match == nil || datesOfPath(title) != nil && len(match[1]) == 4 {
		return "", strings.TrimPrefix(title, "ADR: ")
	}
	number = withoutZeros(match[1])
	isMarked := len(match[2]) > 1 || match[1][0] == '0' || (number == fileNumber && match[2] == " ")
	if !isMarked {
		return "", title
	}
	return number, title[len(match[0]):]
}

// FirstHeading returns a document's first heading of level 1 as it was typed, or "".
func FirstHeading(document ast.Node, source []byte) string {
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		heading, isHeading := block.(*ast.Heading)
		if !isHeading || heading.Level != 1 {
			continue
		}
		typed := string(heading.Lines().Value(source))
		if title := strings.TrimSpace(strings.ReplaceAll(typed, "\n", " ")); title != "" {
			return title
		}
	}
	return ""
}
