package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// amount is a number with its unit.
type amount struct {
	value float64
	unit  string
}

// String gives three digits, or all of them before the point.
func (a amount) String() string {
	if a.value >= 100 {
		return message.NewPrinter(language.English).Sprintf("%.0f", a.value) + a.unit
	}
	return strconv.FormatFloat(a.value, 'g', 3, 64) + a.unit
}

func seconds(span time.Duration) amount      { return amount{span.Seconds(), " s"} }
func milliseconds(span time.Duration) amount { return amount{span.Seconds() * 1000, " ms"} }
func mebibytes(bytes float64) amount         { return amount{bytes / (1 << 20), " MiB"} }
func inBytes(count int) amount               { return amount{float64(count), " B"} }
func times(ratio float64) amount             { return amount{ratio, " ×"} }

// target is the range that a figure's ratio to its baseline should be in.
type target struct{ least, most float64 }

var noTarget target

func atLeast(ratio float64) target { return target{least: ratio, most: math.Inf(1)} }
func atMost(ratio float64) target  { return target{most: ratio} }

func (t target) String() string {
	if t.least > 0 {
		return "≥ " + times(t.least).String()
	}
	return "≤ " + times(t.most).String()
}

func (t target) verdict(ratio float64) string {
	if t.least <= ratio && ratio <= t.most {
		return "met"
	}
	return "**missed**"
}

// row is a figure, with or without a baseline.
type row struct {
	name         string
	measured     amount
	baselineName string
	baseline     amount
	target       target
}

// table is one of those in docs/performance.md.
type table struct{ hasTargets bool }

var (
	speedTable = table{hasTargets: true}
	bytesTable = table{hasTargets: false}
)

func (t table) columns() []string {
	columns := []string{"Figure", "Measured", "Baseline", "Ratio"}
	if t.hasTargets {
		columns = append(columns, "Target", "")
	}
	return columns
}

func (t table) header() string {
	return t.line(t.columns()) + strings.Repeat("|---", len(t.columns())) + "|\n"
}

func (t table) format(r row) string {
	cells := []string{r.name, r.measured.String()}
	if r.baselineName == "" {
		return t.line(cells)
	}
	ratio := r.measured.value / r.baseline.value
	cells = append(cells, r.baselineName+": "+r.baseline.String(), times(ratio).String())
	if r.target != noTarget {
		cells = append(cells, r.target.String(), r.target.verdict(ratio))
	}
	return t.line(cells)
}

// line leaves empty the columns for which there is no cell.
func (t table) line(cells []string) string {
	var line strings.Builder
	for i := range t.columns() {
		line.WriteString("| ")
		if i < len(cells) && cells[i] != "" {
			line.WriteString(cells[i] + " ")
		}
	}
	return line.String() + "|\n"
}

// printFigure prints a row that has no baseline, and so no target.
func (b *bench) printFigure(name string, measured amount) {
	b.printRow(row{name: name, measured: measured})
}

func (b *bench) printRatio(name string, measured amount, baselineName string, baseline amount, want target) {
	b.printRow(row{name: name, measured: measured, baselineName: baselineName, baseline: baseline, target: want})
}

// printRow prints nothing after a failure, since the figure would be wrong.
func (b *bench) printRow(r row) {
	if b.ctx.Err() == nil {
		fmt.Print(b.table.format(r))
	}
}
