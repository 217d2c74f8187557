package records

import (
	"path"
	"regexp"

	"whiteboard/sections"
)

var (
	templateName     = regexp.MustCompile(`(?i)template|skeleton`)
	onlyTemplateName = regexp.MustCompile(`(?i)^(?:[^a-z]|template|skeleton|m?adr|decision|record|architecture|minimal|bare|short|full|x{3,}|n{3,})*$`)
	templatesFolder  = regexp.MustCompile(`(?i)^[._]?templates?$`)
	blankTitle       = regexp.MustCompile(`(?i)^(?:(?:number|adr|n+|x+)\W+)*(?:(?:short|decision|the|your) )*title(?:$| of| here| goes|,)|^(?:m?adr|decision|(?:architecture )?decision record)? ?template$`)
	indexName        = regexp.MustCompile(`(?i)^(?:0+[-_])?_?(?:adr[-_])?(?:readme(?:[._-]\w+)?|index|toc|summary|_?sidebar|contributing|changelog|licen[sc]e)$`)
	indexTitle       = regexp.MustCompile(`(?i)\b(?:adrs|decisions|decision (?:records|log)|index|contents)\b|^(?:adr|architectur(?:e|al) decision record)\W*(?:adr\W*)?$`)
)

// kindOf goes by both the name and the shape, since a record may be about a template, or be the README of its own folder.
func kindOf(reading Reading, hasBlankDate bool) Kind {
	switch {
	case isTemplate(reading, hasBlankDate):
		return Template
	case isIndex(reading):
		return Index
	}
	return Decision
}

func isTemplate(reading Reading, hasBlankDate bool) bool {
	name := reading.Record.Path
	base := baseOf(name)
	hasBlankTitle := isPlaceholder(reading.Title) || isPlaceholder(reading.Heading) || blankTitle.MatchString(reading.Title) || blankTitle.MatchString(reading.Heading)
	hasBlankFact := hasBlankDate || sections.IsChoiceOfStatuses(reading.Status)
	isNumbered := reading.isNumbered()
	meaning := sections.MeaningOf(reading.Status)
	isDecided := meaning != "" && meaning != sections.Proposed && len(reading.Dates) > 0
	switch {
	case templateName.MatchString(base) && onlyTemplateName.MatchString(base):
		return hasBlankTitle || hasBlankFact || (!isNumbered && !isDecided)
	case templateName.MatchString(base), templatesFolder.MatchString(path.Base(path.Dir(name))):
		return hasBlankTitle || (hasBlankFact && !isNumbered)
	}
	return hasBlankTitle && hasBlankFact && !isNumbered
}

func isIndex(reading Reading) bool {
	if reading.isNumbered() {
		return false
	}
	if indexName.MatchString(baseOf(reading.Record.Path)) {
		return reading.Status == "" || indexTitle.MatchString(reading.Title)
	}
	const leastListed = 3
	listed := 0
	for _, file := range reading.Links {
		if isMarkdown(file) && numberOfPath(file) != "" {
			listed++
		}
	}
	return reading.Status == "" && listed >= leastListed && indexTitle.MatchString(reading.Title)
}

// isNumbered does not count 0, which templates and indexes often have.
func (r Reading) isNumbered() bool { return r.Record.Number != "" && r.Record.Number != "0" }
