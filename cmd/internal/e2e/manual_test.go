//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

// examples returns the code blocks under one heading of a page of the manual.
func examples(t *testing.T, page, heading string) (blocks []string) {
	text, err := os.ReadFile("../../../" + page)
	kit.Must(t, err)
	_, section, _ := strings.Cut(string(text), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, block := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, block[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no example under %q", page, heading)
	}
	return blocks
}

func TestTheQuickStartRunsAsWritten(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("project")
	m.serve()
	m.saveFile("README.md", "# The project\n")
	m.sh("mkdir -p docs/adr && echo '# 1. Use Go' >docs/adr/0001-use-go.md")
	script := strings.Join(examples(t, "README.md", "Quick start in your repository"), "")
	script = strings.NewReplacer("go install", "#", "cd ~", "#", "whiteboard open", "whiteboard open --print").Replace(script)
	kit.Lacks(t, kit.Holds(t, m.sh(script), "set in the user scope", "1 added", "1 thread in project", "Floats lose money", "2 of 2 citations hold", "/enter/"), "warning")
}

func TestTheArchiveRecipesRunAsWritten(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve()
	_, team := m.Create(t, kit.Args{"name": "team", "mode": "archive"})
	lead, room := m.Create(t, kit.Args{"name": "payments-risk", "archive_token": team})
	write := func(token, author, section, title, content, source string) string {
		return kit.Find(t, kit.ID, m.Do(t, "board_write", kit.Args{"token": token, "author": author, "section": section, "title": title, "content": content, "sources": source}))
	}
	first := write(team, "a", "findings", "Keys", "A day.", "my word")
	git := examples(t, "docs/archives.md", "Keep it in git")
	m.sh(git[0])
	rival := write(team, "b", "findings", "Keys", "An Idempotency key lives an hour.", "my word")
	old := write(room, "a", "decisions", "Amounts", "Floats.", "my word")
	current := write(room, "a", "decisions", "Amounts", "Cents.", "api/payments.go:40")
	m.Do(t, "room_close", kit.Args{"token": lead})
	kit.Eventually(t, "the stamps are written", func() bool { return !strings.Contains(m.run("fsck"), "note:") })
	archive := m.in("data/team")
	archive.sh(git[1] + git[1])
	kit.Lacks(t, archive.sh("git ls-files"), "access.yaml", ".state", "BOARD.md")

	recipes := strings.Split(examples(t, "docs/archives.md", "Recipes")[0], "\n\n")
	for i, wanted := range [][]string{{first, rival}, {current}, {current}, {old, current}, {first, rival, old, current}, {"Record of"}} {
		if found := kit.Holds(t, archive.sh(recipes[i]), wanted...); len(strings.Split(strings.TrimSpace(found), "\n")) != len(wanted) {
			t.Errorf("%s\nfinds more:\n%s", recipes[i], found)
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, err := filepath.Glob("../../../docs/*.md")
	kit.Must(t, err)
	for _, page := range append(pages, "../../../README.md") {
		text, err := os.ReadFile(page)
		kit.Must(t, err)
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)#?([^)]*)\)`).FindAllStringSubmatch(string(text), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(page), link[1]))
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(link[2], "-", ".") + `$`)
			lacksHeading := link[2] != "" && !heading.Match(target)
			if err != nil || lacksHeading {
				t.Errorf("%s links to %s#%s", page, link[1], link[2])
			}
		}
	}
}
