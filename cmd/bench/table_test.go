package main

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestARowIsJudgedByItsRatio(t *testing.T) {
	against := func(measured float64, want target) row {
		return row{name: "Writes", measured: amount{measured, "/s"}, baselineName: "bare", baseline: amount{2000, "/s"}, target: want}
	}
	for _, test := range []struct {
		table table
		row   row
		want  string
	}{
		{speedTable, against(1200, atLeast(0.6)), "| Writes | 1,200/s | bare: 2,000/s | 0.6 × | ≥ 0.6 × | met |"},
		{speedTable, against(900, atLeast(0.6)), "| Writes | 900/s | bare: 2,000/s | 0.45 × | ≥ 0.6 × | **missed** |"},
		{speedTable, against(3000, atMost(1.5)), "| Writes | 3,000/s | bare: 2,000/s | 1.5 × | ≤ 1.5 × | met |"},
		{speedTable, against(3100, atMost(1.5)), "| Writes | 3,100/s | bare: 2,000/s | 1.55 × | ≤ 1.5 × | **missed** |"},
		{speedTable, against(500, noTarget), "| Writes | 500/s | bare: 2,000/s | 0.25 × | | |"},
		{speedTable, row{name: "Start", measured: milliseconds(12345 * time.Microsecond)}, "| Start | 12.3 ms | | | | |"},
		{bytesTable, row{name: "List", measured: inBytes(15191)}, "| List | 15,191 B | | |"},
	} {
		if got := test.table.format(test.row); got != test.want+"\n" {
			t.Errorf("got  %swant %s", got, test.want)
		}
	}
}

func TestTheManualHasTheTablesThatArePrinted(t *testing.T) {
	page, err := os.ReadFile("../../docs/performance.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range parts {
		if !strings.Contains(string(page), part.table.header()) {
			t.Errorf("the page lacks the table of %s:\n%s", part.name, part.table.header())
		}
	}
}
