package tools

import (
	"strings"

	"whiteboard/sections"
)

func sectionsWhere(wanted func(sections.Traits) bool) []string {
	var names []string
	for _, row := range sections.EntryTypes() {
		if wanted(row) {
			names = append(names, string(row.Section))
		}
	}
	return names
}

// SectionNames returns the name of every section.
func SectionNames() []string {
	return sectionsWhere(func(sections.Traits) bool { return true })
}

// WrittenSections returns the sections that have no tool but board_write.
func WrittenSections() []string {
	return sectionsWhere(func(row sections.Traits) bool { return row.Tool == "" })
}

// archivedSections words what a close saves.
func archivedSections() string {
	always := sectionsWhere(func(row sections.Traits) bool { return row.Archived && row.Type != sections.Question })
	return strings.Join(always, ", ") + " and answered questions"
}
