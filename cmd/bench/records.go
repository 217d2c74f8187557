package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
)

const recordFolder = "docs/adr"

// measureRecords measures an import, and a search without a server.
func (b *bench) measureRecords() {
	var few samples
	for round := range repeats {
		first, _ := b.importAndRepeat(500, round)
		few = append(few, first)
	}
	many, repeated := b.importAndRepeat(5000, 0) // It syncs so many files that one run evens out the noise.
	b.printGrowth("Import 5,000 records", samples{many}, "500", few)
	b.printRatio("Import them again, with no change", repeated.median(), "the first run", samples{many}.median(), atMost(0.2))
	b.measureLocalSearch()
}

// importAndRepeat times an import into an empty archive, and some repeats of it.
func (b *bench) importAndRepeat(count, round int) (first time.Duration, repeated samples) {
	u := b.newUserWithRecords(fmt.Sprint("records-", count, "-", round), count)
	defer u.stop()
	u.run(u.command("create", archiveName, "--mode", "archive"), archiveName)
	first = timed(func() { u.run(u.command("import"), fmt.Sprintf(": %d added", count)) })
	for range repeats {
		repeated = append(repeated, timed(func() { u.run(u.command("import"), fmt.Sprintf(" %d unchanged", count)) }))
	}
	return first, repeated
}

func (b *bench) measureLocalSearch() {
	u := b.newUserWithRecords("records-local", 1000)
	defer u.stop()
	search := func() { u.run(u.command("search", "--local", "returns"), recordFolder) }
	parse := func() { b.parseRecords(filepath.Join(u.repository, recordFolder)) }
	took := latencies(3*rounds, search, parse)
	b.printRatio("`search --local`, 1,000 records", took[0].median(), "only reading and parsing them on all cores", took[1].median(), atMost(3))
}

// newUserWithRecords returns a user who has committed some records, and whose server has the default rate limit.
func (b *bench) newUserWithRecords(name string, count int) user {
	limited := b.launch(b.binary, "serve", "--host", "127.0.0.1", "--port", "0", "--data", b.scratchPath(name), "--log-level", "warn")
	u := user{server: limited, home: b.scratchPath(name + "-home"), repository: b.scratchPath(name + "-repository")}
	folder := filepath.Join(u.repository, recordFolder)
	b.check(os.MkdirAll(folder, 0o700))
	for number := 1; number <= count; number++ {
		status := "Accepted"
		if number%10 == 1 {
			status = fmt.Sprint("Superseded by ADR-", number+1)
		}
		drawn := b.corpus.next()
		text := fmt.Sprintf("# %d. %s\n\nDate: 2026-01-05\n\n## Status\n\n%s\n\n## Decision\n\n%s\n", number, drawn.title, status, drawn.body)
		b.check(os.WriteFile(filepath.Join(folder, fmt.Sprintf("%04d-decision.md", number)), []byte(text), 0o600))
	}
	settings := fmt.Sprintf("archive: %s\nrepository: bench\nrecord: [%s]\n", archiveName, recordFolder)
	b.check(os.WriteFile(filepath.Join(u.repository, workspace.SettingsFile), []byte(settings), 0o600))
	u.git("init", "--quiet")
	u.git("add", ".")
	u.git("-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "--quiet", "--message", "Add the records")
	return u
}

// parseRecords reads and parses a folder's records on all cores, and keeps nothing.
func (b *bench) parseRecords(folder string) {
	entries, err := os.ReadDir(folder)
	b.check(err)
	cores := runtime.GOMAXPROCS(0)
	together(cores, func(core int) {
		for i := core; i < len(entries); i += cores {
			data, err := os.ReadFile(filepath.Join(folder, entries[i].Name()))
			b.check(err)
			_, err = rooms.ReadRecordFile(recordFolder+"/"+entries[i].Name(), data)
			b.check(err)
		}
	})
}
