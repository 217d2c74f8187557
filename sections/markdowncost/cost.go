// Package markdowncost estimates what goldmark would spend on a text, before it is parsed.
package markdowncost

import "strings"

// goldmark cannot be stopped, and some of its steps are quadratic. These bounds
// keep a render well within 200 ms; ordinary posts are far below them.
const (
	maxNesting    = 40     // list and quote markers, and pairs of spaces, that start a line
	maxColumns    = 64     // of a table
	maxCells      = 20_000 // of all tables
	maxLinks      = 2000
	maxLines      = 12_000
	maxQuadratics = 12_000_000 // estimated steps of the parser that grow with the square of the input
)

// TooHigh estimates the work of rendering, in one pass. It also counts text that looks
// like fenced code, because only the parser knows whether a fence is real.
func TooHigh(text string) bool {
	var total cost
	var block blockSize
	for line := range strings.Lines(text) {
		total.lines++
		if nesting(line) > maxNesting {
			return true
		}
		if strings.Trim(line, " \t\n") == "" {
			total.addBlock(block)
			block = blockSize{}
			continue
		}
		block.addLine(line)
		if block.columns > maxColumns {
			return true
		}
		// The parser may scan the rest of the line from each of these.
		openers := strings.Count(line, "[") + strings.Count(line, "<")
		total.quadratics += openers * len(line)
	}
	total.addBlock(block)
	return total.exceedsBounds()
}

// Affordable returns a text that may be parsed: the text itself, or else its start,
// without the lines that are nested too deeply. isCut says that its end is missing.
func Affordable(text string) (kept string, isCut bool) {
	if !TooHigh(text) {
		return text, false
	}
	var shallow strings.Builder
	for line := range strings.Lines(text) {
		if nesting(line) <= maxNesting {
			shallow.WriteString(line)
		}
	}
	kept = shallow.String()
	for TooHigh(kept) {
		kept = kept[:strings.LastIndexByte(kept[:len(kept)/2], '\n')+1]
	}
	return kept, len(kept) < shallow.Len()
}

// nesting estimates how deep in lists and quotes a line is.
func nesting(line string) int {
	content := strings.TrimLeft(line, " \t>-+*0123456789.)")
	prefix := line[:len(line)-len(content)]
	return strings.Count(prefix, " ")/2 + 2*strings.Count(prefix, "\t") + strings.Count(prefix, ">")
}

// blockSize measures the lines between two blank lines.
type blockSize struct {
	bytes, lines int
	// marks counts the characters that can start or end an inline element or a cell.
	marks int
	// brackets counts the possible links.
	brackets int
	// columns is that of the widest table.
	columns int
}

func (b *blockSize) addLine(line string) {
	b.bytes += len(line)
	b.lines++
	b.brackets += strings.Count(line, "[")
	for i := range len(line) {
		if strings.IndexByte("*_~`]|", line[i]) >= 0 {
			b.marks++
		}
	}
	isTableRule := strings.Contains(line, "-") && strings.Trim(line, " \t\n>|:-") == ""
	if isTableRule {
		b.columns = max(b.columns, strings.Count(line, "|")+1)
	}
}

// cost sums up a whole text.
type cost struct{ lines, links, cells, quadratics int }

func (c *cost) addBlock(block blockSize) {
	c.links += block.brackets
	c.cells += block.columns * block.lines
	c.quadratics += block.marks * block.marks
	c.quadratics += block.brackets * (block.bytes/4 + 4*block.lines)
}

func (c *cost) exceedsBounds() bool {
	return c.lines > maxLines || c.links > maxLinks || c.cells > maxCells || c.quadratics > maxQuadratics
}
