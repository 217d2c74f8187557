//go:build soak

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	kit "whiteboard/cmd/internal/testkit"
)

func numberedLines(count int, format string) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, format, i)
	}
	return lines.String()
}

func withFront(front string) string { return "---\n" + front + "---\nText.\n" }

func aliasBomb() string {
	var front strings.Builder
	front.WriteString("a0: &a0 [x, x, x, x, x, x, x, x, x]\n")
	for level := 1; level < 12; level++ {
		fmt.Fprintf(&front, "a%d: &a%[1]d [%s]\n", level, strings.Repeat(fmt.Sprintf("*a%d, ", level-1), 9))
	}
	return withFront(front.String() + "sources: *a11\n")
}

// oversized is a file past a limit. named is what room_info must say of it.
type oversized struct{ path, content, named string }

func oversizedFiles() []oversized {
	files := []oversized{
		{"nested.md", withFront("x: [" + strings.Repeat("[[[[[[a]]]]]],", 240_000) + "]\n"), `nested.md": "has more than`},
		{"huge.md", strings.Repeat("word ", 4<<20), `huge.md": "is larger than`},
		{"repeats.md", withFront(strings.Repeat("title: a\n", 3000)), "is repeated more than"},
		{"keys.md", withFront(numberedLines(50_000, "key%d: a\n")), "keys are at one level"},
		{"bomb.md", aliasBomb(), `bomb.md": "has more than`},
		{"front.md", withFront("title: " + strings.Repeat("word ", 1<<20) + "\n"), `front.md": "has more than`},
		{strings.Repeat("d/", 1000) + "deep.md", "Text.\n", "folders deep"},
	}
	for i := range 6 { // a restart meets these all at once
		name := fmt.Sprintf("long-%d.md", i)
		files = append(files, oversized{name, withFront("title: " + strings.Repeat("word ", 3<<20) + "\n"), name})
	}
	return files
}

// peakMiB returns the most memory that a process has had resident.
func (p *process) peakMiB(t *testing.T) int {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	kit.Must(t, err)
	kib, err := strconv.Atoi(strings.Fields(kit.Find(t, `VmHWM:\s+\d+`, string(status)))[1])
	kit.Must(t, err)
	return kib >> 10
}

// largeWords is how many words of 14 bytes the valid file has. Each starts with §.
const largeWords = 1_000_000

var nextCursor = regexp.MustCompile(`cursor="([^"]+)"`)

// countWordsRead reads a post page by page.
func countWordsRead(reader *kit.Agent, token, id string) (words int) {
	args := kit.Args{"token": token, "id": id}
	for {
		page := reader.Do("board_read", args)
		words += strings.Count(page, "§")
		next := nextCursor.FindStringSubmatch(page)
		if next == nil {
			return words
		}
		args["cursor"] = next[1]
	}
}

func TestOversizedFilesAreNamedSoonAndCostLittle(t *testing.T) {
	const capMiB, namedWithin, idleFor, mostIdleShare = 256, 2 * time.Second, 5 * time.Second, 0.05
	m := newMachine(t)
	server := m.serve()
	hub := m.Agent(t, kit.Newest)
	token := kit.Find(t, kit.MemberToken, hub.Do("room_create", kit.Args{"name": "r"}))
	hub.Do("board_write", kit.Args{"token": token, "section": "notes", "title": "First", "content": "Text."})
	awaitShown := func(tool, text string) {
		began := time.Now()
		for !strings.Contains(hub.Do(tool, kit.Args{"token": token}), text) {
			if time.Since(began) > namedWithin {
				t.Fatalf("%s lacks %q:\n%s", tool, text, hub.Do(tool, kit.Args{"token": token}))
			}
			time.Sleep(20 * time.Millisecond)
		}
		t.Logf("%q after %v, at a peak of %d MiB", text, time.Since(began).Round(time.Millisecond), server.peakMiB(t))
	}
	notes := m.in(filepath.Join("data", "r", "notes"))
	files := oversizedFiles()
	for _, file := range files {
		notes.write(file.path, file.content)
		awaitShown("room_info", file.named)
	}
	body := numberedLines(largeWords, "§%011d\n")
	notes.write("large.md", "---\nid: n-00000001\ntitle: Large\n---\n"+body+"\n")
	awaitShown("board_list", "Large")

	keepsServing := func(title string) {
		hub.Do("board_write", kit.Args{"token": token, "section": "notes", "title": title, "content": "Text."}, "created")
		if words := countWordsRead(hub, token, "n-00000001"); words != largeWords {
			t.Errorf("read %d of the large file's %d words", words, largeWords)
		}
		time.Sleep(3 * time.Second) // until the files' dates have settled
		before := m.metric("process_cpu_seconds_total")
		time.Sleep(idleFor)
		idleShare := (m.metric("process_cpu_seconds_total") - before) / idleFor.Seconds()
		peak := server.peakMiB(t)
		t.Logf("%s: a peak of %d MiB, and %.1f%% of a core when idle", title, peak, 100*idleShare)
		if peak > capMiB || idleShare > mostIdleShare {
			t.Errorf("want at most %d MiB and %.0f%%", capMiB, 100*mostIdleShare)
		}
	}
	keepsServing("Before the restart")
	server.kill()
	server = m.serve()
	hub = m.Agent(t, kit.Newest)
	for _, file := range files {
		awaitShown("room_info", file.named)
	}
	keepsServing("After the restart")
}
