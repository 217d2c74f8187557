package records

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"whiteboard/sections"
)

// reference is a place in a line that names another record.
type reference struct {
	start, end int
	to         sections.RecordLink
	// isBare is set for a number with nothing to show that it is a record's.
	isBare bool
}

var (
	// typedReference matches a file's name, a date, "ADR 12", "0012-use-x" or a number, in that order.
	typedReference = regexp.MustCompile(`(https?://\S+)|([\w./%-]+\.(?:md|markdown))\b|` + anyDate + `\b|\b(?:adr|madr|dr|rfc|decision|record)s?[-_ #]*(\d+)|\b(\d{3,}-[a-z][\w-]*)|([#v§]?\d+)\b`)
	listGap        = regexp.MustCompile(`^[ \]]*(?:\([^)]*\)|[:–—-] [^,]*(?:,| and ))?[ ,:&/+(\[–—-]*(?:and )?(?:by )?\[?$`)
	numberGap      = regexp.MustCompile(`^(?:.*\bby)?[ :\["]*$`)
	successorGap   = regexp.MustCompile(`\b(?:amend|complement|relat|see also)`)
	predecessorGap = regexp.MustCompile(`^(?:[^\pL]|\b(?:the|our|both|earlier|previous|old|original|decisions?|made|recorded|in|from|adrs?|and|replaces)\b)*$`)
	partOfRecord   = regexp.MustCompile(`^(?:'s|’s|[ ,(]*(?:§|section|rule|item|point|part)s?\b| ?§)`)
	afterNumber    = regexp.MustCompile(`^(?:$|[^ ]| (?:and|on|in|[^\pL]))`)
)

// referencesIn returns the places in a line that name a record, in order.
func referencesIn(name string, text line) []reference {
	var found []reference
	for _, one := range text.links {
		to := linkTo(name, one.destination)
		isFile := to.Path != ""
		if _, number := splitLinkText(text.text[one.start:one.end]); number != "" && (to.Number == "" || !isFile) {
			to.Number = number
		}
		if to != (sections.RecordLink{}) {
			found = append(found, reference{start: one.start, end: one.end, to: to})
		}
	}
	masked := text.masked()
	for _, at := range typedReference.FindAllStringSubmatchIndex(masked, maxItems) {
		group := func(n int) string { return text.text[max(0, at[2*n]):max(0, at[2*n+1])] }
		one := reference{start: at[0], end: at[1]}
		switch {
		case slices.ContainsFunc(text.links, func(l link) bool { return l.start < at[1] && at[0] < l.end }):
		case group(1)+group(2) != "":
			one.to = linkTo(name, group(1)+group(2))
		case group(3) != "":
			one.to.Number = withoutZeros(group(3))
		case group(4) != "":
			one.to = linkTo(name, group(4)+".md")
		case group(5) != "" && strings.Trim(group(5), "0123456789") == "":
			one.to.Number = withoutZeros(group(5))
			one.isBare = true
		}
		isCount := one.isBare && group(5)[0] != '0' && !afterNumber.MatchString(masked[at[1]:])
		if one.to != (sections.RecordLink{}) && !isCount {
			found = append(found, one)
		}
	}
	slices.SortFunc(found, func(a, b reference) int { return cmp.Compare(a.start, b.start) })
	return found
}

// splitLinkText returns the title and the number in the text of a link.
func splitLinkText(text string) (title, number string) {
	number, title = splitTitle(strings.TrimSpace(text), "")
	return title, cmp.Or(number, numberOfID(text))
}

// listedIn returns the records of the list that follows a verb. mayLead says whether the words before the list allow it.
func listedIn(name string, object line, mayLead func(gap string) bool) []sections.RecordLink {
	masked := object.masked()
	var listed []sections.RecordLink
	end := 0
	for _, one := range referencesIn(name, object) {
		gap := masked[min(end, one.start):one.start]
		switch {
		case end == 0 && one.isBare && !numberGap.MatchString(gap):
			continue
		case end == 0 && !mayLead(gap), end > 0 && !listGap.MatchString(gap):
			return listed
		case end > 0 && one.isBare && strings.ContainsAny(gap, "(:-–—"):
			return listed
		}
		end = one.end
		if one.to.Path != name {
			listed = append(listed, one.to)
		}
	}
	return listed
}

func successorsIn(name string, object line) []sections.RecordLink {
	return listedIn(name, object, func(gap string) bool { return !successorGap.MatchString(gap) })
}

// predecessorsIn is the stricter of the two, since a wrong link would put another record out of force.
func predecessorsIn(name string, object line) []sections.RecordLink {
	masked := object.masked()
	for _, one := range referencesIn(name, object) {
		if partOfRecord.MatchString(masked[one.end:]) {
			return nil
		}
	}
	return listedIn(name, object, predecessorGap.MatchString)
}

func startsWithReference(name string, text line) bool {
	found := referencesIn(name, text)
	return len(found) > 0 && found[0].start <= 1
}

// addLinks adds each record once, even if it is named both by its number and by a link.
func addLinks(links, more []sections.RecordLink) []sections.RecordLink {
	for _, one := range more {
		same := slices.IndexFunc(links, func(known sections.RecordLink) bool {
			if known.Path != "" && one.Path != "" {
				return known.Path == one.Path
			}
			return known.Number == one.Number
		})
		if same >= 0 {
			links[same].Path = cmp.Or(links[same].Path, one.Path)
		} else if len(links) < maxItems {
			links = append(links, one)
		}
	}
	return links
}

// LinkedPath returns the path of the Markdown file that a link in the record at name leads to, or "".
func LinkedPath(name, destination string) string { return linkTo(name, destination).Path }

// linkTo returns the record that a link leads to. It is empty for a link to anything else.
func linkTo(name, destination string) sections.RecordLink {
	file, _ := resolve(name, destination)
	switch {
	case isMarkdown(file), file != "" && path.Ext(file) == "" && numberOfPath(file) != "":
		if !isMarkdown(file) {
			file += ".md" // as a site's generator links it
		}
		return sections.RecordLink{Path: file, Number: numberOfPath(file)}
	case file != "":
		return sections.RecordLink{Number: numberOfPath(strings.TrimSuffix(file, ".html") + ".md")}
	}
	address, err := url.Parse(destination)
	if err == nil && address.Host != "" && isMarkdown(address.Path) {
		return sections.RecordLink{Number: numberOfPath(address.Path)}
	}
	return sections.RecordLink{}
}

// resolve returns the path from the root that a link leads to. It is "" unless that is within the root.
func resolve(name, destination string) (file, fragment string) {
	destination, fragment, _ = strings.Cut(destination, "#")
	destination, _, _ = strings.Cut(destination, "?")
	first, _, _ := strings.Cut(destination, "/")
	if destination == "" || strings.Contains(first, ":") || strings.HasPrefix(destination, "//") {
		return "", ""
	}
	if decoded, err := url.PathUnescape(destination); err == nil {
		destination = decoded
	}
	folder := path.Dir(name)
	if strings.HasPrefix(destination, "/") {
		folder = "."
	}
	file = path.Join(folder, strings.ReplaceAll(destination, `\`, "/"))
	if file == "." || file == ".." || strings.HasPrefix(file, "../") || clean(file+fragment) != file+fragment {
		return "", ""
	}
	return file, fragment
}

// fileLinks returns the other files that a document links to, each once. Images are not links.
func fileLinks(name string, document ast.Node) []string {
	var files []string
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		one, isLink := node.(*ast.Link)
		if !entering || !isLink {
			return ast.WalkContinue, nil
		}
		file, fragment := resolve(name, string(one.Destination))
		target := strings.TrimSuffix(file+"#"+fragment, "#")
		if file != "" && file != name && !slices.Contains(files, target) {
			files = append(files, target)
		}
		return ast.WalkContinue, nil
	})
	return files
}
