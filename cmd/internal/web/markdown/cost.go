package markdown

import "strings"

// goldmark cannot be stopped, and some of its steps are quadratic. These bounds
// keep a render well within 200 ms; ordinary posts are far below them.
const (
	maxNesting    = 40     // list and quote markers, and pairs of spaces, that start a line
	maxColumns    = 64     // of a table
	maxCells      = 20_000 // of all tables
	maxLinks      = 2000
	maxLines      = 12_000
	maxQuadratics = 12_000_000
)

// tooCostly estimates the work in one pass. It does not trust what looks like a
// code fence, since only the parser knows whether it is one.
func tooCostly(text string) bool {
	var lines, links, cells, quadratics int
	var block struct{ bytes, lines, marks, brackets, columns int }
	endBlock := func() {
		quadratics += block.marks*block.marks + block.brackets*(block.bytes/4+4*block.lines)
		cells += block.columns * block.lines
		block.bytes, block.lines, block.marks, block.brackets, block.columns = 0, 0, 0, 0, 0
	}
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " \t>-+*0123456789.)")
		start := line[:len(line)-len(content)]
		if lines++; strings.Count(start, " ")/2+2*strings.Count(start, "\t")+strings.Count(start, ">") > maxNesting {
			return true
		}
		if strings.Trim(line, " \t\n") == "" {
			endBlock()
			continue
		}
		if strings.Contains(line, "-") && strings.Trim(line, " \t\n>|:-") == "" {
			block.columns = max(block.columns, strings.Count(line, "|")+1)
		}
		if block.columns > maxColumns {
			return true
		}
		brackets := strings.Count(line, "[")
		links, block.brackets = links+brackets, block.brackets+brackets
		block.bytes, block.lines = block.bytes+len(line), block.lines+1
		quadratics += (brackets + strings.Count(line, "<")) * len(line)
		for i := range len(line) {
			if strings.IndexByte("*_~`]|", line[i]) >= 0 {
				block.marks++
			}
		}
	}
	endBlock()
	return lines > maxLines || links > maxLinks || cells > maxCells || quadratics > maxQuadratics
}
