package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

var fts5Word = regexp.MustCompile(`[\pL\pN]+`)

// fts5Ranking lists the best threads by their best post. %d is the probe's number.
const fts5Ranking = `WITH hits AS MATERIALIZED (SELECT thread, rank AS score FROM posts WHERE posts MATCH %s ORDER BY rank LIMIT 200)
SELECT %d, thread FROM hits GROUP BY thread ORDER BY min(score) LIMIT %d;
`

// rankByFTS5 returns the titles that the sqlite3 program finds for each probe, with a row for each post and any word enough.
func (b *bench) rankByFTS5(threads []thread, probes []probe) [][]string {
	var script strings.Builder
	script.WriteString("CREATE VIRTUAL TABLE posts USING fts5(thread UNINDEXED, title, body, tokenize=porter);\nBEGIN;\n")
	for number, next := range threads {
		fmt.Fprintf(&script, "INSERT INTO posts VALUES (%d, %s, %s);\n", number, sqlText(next.Title), sqlText(next.Body))
		for _, answer := range next.Answers {
			fmt.Fprintf(&script, "INSERT INTO posts VALUES (%d, '', %s);\n", number, sqlText(answer))
		}
	}
	script.WriteString("COMMIT;\n")
	for number, query := range probes {
		anyWord := `"` + strings.Join(fts5Word.FindAllString(query.text, -1), `" OR "`) + `"`
		fmt.Fprintf(&script, fts5Ranking, sqlText(anyWord), number, topHits)
	}
	sqlite := exec.CommandContext(b.ctx, "sqlite3", "-init", os.DevNull, "-batch", "-bail", ":memory:")
	sqlite.Stdin = strings.NewReader(script.String())
	sqlite.Stderr = os.Stderr
	rows, err := sqlite.Output()
	b.check(err)
	rankings := make([][]string, len(probes))
	for line := range strings.Lines(string(rows)) {
		var asked, found int
		_, err := fmt.Sscanf(line, "%d|%d", &asked, &found)
		b.check(err)
		rankings[asked] = append(rankings[asked], threads[found].Title)
	}
	return rankings
}

// sqlText spells a text in hexadecimal, so that none of it can be taken for SQL.
func sqlText(text string) string { return fmt.Sprintf("CAST(x'%x' AS TEXT)", text) }
