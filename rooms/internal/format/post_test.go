package format

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"whiteboard/sections"
	"whiteboard/storage"
)

func roundTrip(t *testing.T, title, source, body string) {
	t.Helper()
	clean := func(text string) string { return strings.ToValidUTF8(text, "?") }
	post := &sections.Post{
		ID: "c-aaaaaaaa", Type: sections.Contract, Title: clean(title), Author: "a", Via: sections.ViaMember, Created: time.Unix(1, 1000).UTC(),
		Sources: sections.CleanSources([]string{clean(source)}), Body: storage.NormalizeLineEnds(clean(body)),
		Data: &sections.Data{Plan: clean(source), Checks: []string{clean(title)}, Run: &sections.Run{Command: []string{clean(source)}, Seconds: 1e-7}},
	}
	if strings.TrimSpace(post.Title) == "" {
		return // refused before it is stored
	}
	data, err := Encode(post)
	if err != nil {
		t.Fatal(err)
	}
	name := NewCatalog().PathFor(post)
	file, err := Decode(name, data, time.Time{}, time.Time{})
	if err != nil || !file.Post.Equal(post) || len(name) > 120 || strings.Count(name, "/") != 1 {
		t.Fatalf("%q, %q, %q came back from %s as %+v: %v\n%s", title, source, body, name, file, err, data)
	}
	stamp := Stamp{sections.Superseded, []sections.ID{"c-bbbbbbbb"}}
	stamped, err := Restamp{file, stamp}.Apply(data, time.Time{})
	if err == nil {
		stamped, err = Restamp{file, Stamp{}}.Apply(stamped, time.Time{})
	}
	if err != nil || string(stamped) != string(data) {
		t.Fatalf("a stamp, on and off, turned\n%s\ninto\n%s\n%v", data, stamped, err)
	}
}

func TestAnyTextSurvivesTheTripToDisk(t *testing.T) {
	pieces := []string{
		"---", "...", "\n", "\r\n", "\r", "\t", " ", ": ", "- ", "#", "'", `"`, `\`, "<<", "<<<<<<< a\n", "=======\n", ">>>>>>> b\n", "no", "null", "~", "1e3", "0x1",
		"2026-01-01", "[", "]", "{", "}", ",", "&a", "*a", "!", "|", ">", "%", "@", "`", "?", "\x00", "\x1b", "\u0085", "\u00a0", "\u2028", "\uFEFF", "é", "語", "🎉",
		"status: contested", strings.Repeat("long words ", 20),
	}
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := func() string {
			var out strings.Builder
			for range random.IntN(6) {
				out.WriteString(pieces[random.IntN(len(pieces))])
			}
			return out.String()
		}
		roundTrip(t, text(), text(), text())
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add("Auth: v2", "\ta\nb", "---\n")
	f.Fuzz(roundTrip)
}

const cleanFile = `---
id: d-aaaaaaaa
type: decision
title: Café hours
author: dana
created: 2026-12-25T00:00:00Z
supersedes: [d-bbbbbbbb]
sources:
  - api.go:3
---
First line.

Second line.
`

func FuzzDecode(f *testing.F) {
	f.Add([]byte(cleanFile))
	f.Add([]byte("---\n<<<<<<< a\nstatus: x\n=======\n>>>>>>> b\n---\nx"))
	f.Add([]byte("---\n{title: a, data: {run: {}}}\n---\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Decode("notes/a.md", data, time.Unix(1, 0), time.Time{})
		if err != nil {
			return
		}
		if _, valid := sections.ParseID(string(file.Post.ID)); !valid || file.Post.Type == "" {
			t.Fatalf("got %+v", file.Post)
		}
		// Apply reads its own result back, so success here means that the post is unchanged.
		_, _ = Restamp{file, Stamp{Status: sections.Contested}}.Apply(data, time.Time{})
		NewCatalog().Set(file.Path, file, nil)
	})
}

func TestAPostSavedAnotherWayReadsTheSame(t *testing.T) {
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanFile) }
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, bom).NewEncoder().String(swap("\n", "\r\n"))
		return text
	}
	variants := []string{
		swap("\n", "\r\n"), swap("\n", "\r"), "\uFEFF" + cleanFile, "\n  \n" + cleanFile, strings.TrimSuffix(cleanFile, "\n"),
		utf16(unicode.LittleEndian, unicode.UseBOM), utf16(unicode.BigEndian, unicode.UseBOM),
		swap("title:", "Title:", "id:", "ID:", "decision", "Decisions", "dana", "Dana", "d-aaaaaaaa", "D-AAAAAAAA"),
		swap("---\n", "---  \n"), swap("---\nFirst", "---\n\nFirst"), swap("type: decision\n", ""), swap("Café hours", `"Café hours"  # why`),
		swap("sources:\n  - ", "sources: "), swap("sources:\n  - ", "source: "), swap("  - ", "- "), swap("[d-bbbbbbbb]", "d-bbbbbbbb"),
		swap("sources:", "<<<<<<< HEAD\nstatus: superseded\nsuperseded_by: [d-cccccccc]\n=======\nstatus: contested\n>>>>>>> other\nsources:"),
	}
	for _, date := range []string{
		"2026-12-25", "2026/12/25", "25.12.2026", "25/12/2026", "12/25/2026", "Dec 25, 2026", "25 December 2026", "'2026-12-25 00:00'",
		"2026-12-25 01:00:00 +01:00", "2026-12-25 12:00 am", "Fri, 25 Dec 2026 00:00:00 GMT", "20261225",
	} {
		variants = append(variants, swap("2026-12-25T00:00:00Z", date))
	}
	want, err := Decode("decisions/a.md", []byte(cleanFile), time.Time{}, time.Time{})
	if err != nil || want.Post.Body != "First line.\n\nSecond line." || want.Post.Title != "Café hours" {
		t.Fatalf("%+v: %v", want, err)
	}
	for _, variant := range variants {
		if got, err := Decode("decisions/a.md", []byte(variant), time.Time{}, time.Time{}); err != nil || !got.Post.Equal(want.Post) {
			t.Errorf("%q: %v", variant, err)
		}
	}
}
