package records

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"whiteboard/sections"
)

// readTable reads a table of facts, with its labels across the top or down the side.
func (r *reader) readTable(table *extast.Table) {
	var rows [][]ast.Node
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []ast.Node
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, cell)
		}
		if len(cells) > 0 {
			rows = append(rows, cells)
		}
	}
	if len(rows) == 0 {
		return
	}
	var top []label
	for _, cell := range rows[0] {
		top = append(top, r.labelOfCell(cell))
	}
	if r.hasLabelsOnTop(top, rows) {
		r.readColumns(top, rows[1:])
		return
	}
	for _, cells := range rows {
		named := r.labelOfCell(cells[0])
		switch {
		case named != noLabel && len(cells) > 1:
			r.readCell(named, cells[1])
		case r.part == statusSection && standsAlone(oneLineOf(cells[0], r.source)):
			r.readCell(statusLabel, cells[0])
		}
	}
}

// readBrokenTable finds the status in rows that Markdown takes for no table, as when one has a
// cell too many. It is the first known one after a cell that says "Status". It reports whether there was one.
func (r *reader) readBrokenTable(rows []line) bool {
	hasLabel := false
	for _, row := range rows {
		if strings.Count(row.text, "|") < 2 {
			return false
		}
		start := 0
		for text := range strings.SplitSeq(row.text, "|") {
			cell := row.slice(start, start+len(text)).trim(":")
			start += len(text) + 1
			if hasLabel && sections.MeaningOf(cell.text) != "" {
				r.readValue(statusLabel, cell)
				return true
			}
			hasLabel = hasLabel || labelOf(cell.text) == statusLabel
		}
	}
	return false
}

// readStrayRows looks for a Status row in a table of two columns below the head.
func (r *reader) readStrayRows(table *extast.Table) {
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		if row.ChildCount() == 2 && r.labelOfCell(row.FirstChild()) == statusLabel {
			r.addStrayStatus(oneLineOf(row.LastChild(), r.source))
		}
	}
}

func (r *reader) hasLabelsOnTop(top []label, rows [][]ast.Node) bool {
	if slices.ContainsFunc(top[1:], func(named label) bool { return named.isFact() || named.isRelation() }) {
		return len(rows) == 1 || !r.labelOfCell(rows[1][0]).isFact()
	}
	if top[0] != statusLabel || len(rows) == 1 {
		return false
	}
	return len(top) != 2 || sections.MeaningOf(oneLineOf(rows[1][0], r.source).text) != ""
}

// readColumns takes several rows for the record's history, unless they list other things.
func (r *reader) readColumns(top []label, rows [][]ast.Node) {
	isHistory := slices.Contains(top, dateLabel) && !slices.Contains(top, titleLabel) && !slices.Contains(top, numberLabel)
	if len(rows) > 1 && !isHistory {
		return
	}
	dateColumn := slices.Index(top, dateLabel)
	for _, cells := range rows {
		for column, cell := range cells[:min(len(cells), len(top))] {
			if dateColumn >= 0 && dateColumn < len(cells) {
				r.status.rowDate = isoDate.FindString(oneLineOf(cells[dateColumn], r.source).text)
			}
			r.readCell(top[column], cell)
		}
	}
	r.status.rowDate = ""
}

func (r *reader) labelOfCell(cell ast.Node) label {
	return labelOf(strings.TrimRight(oneLineOf(cell, r.source).text, ": "))
}

func (r *reader) readCell(named label, cell ast.Node) {
	if named == noLabel || (r.part == linksSection && !named.isRelation()) {
		return
	}
	for _, value := range linesOf(cell, r.source) {
		r.readValue(named, value)
	}
}
