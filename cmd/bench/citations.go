package main

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"whiteboard/cmd/internal/workspace"
	"whiteboard/sections"
)

const (
	fewCitations, manyCitations = 1000, 10_000
	// Two files of Go's runtime, of some 700 and 900 lines. No drawn span is in either.
	uncitedFile, citedFile = "select.go", "chan.go"
)

// measureCitations measures the guard and verify, in a repository that holds Go's runtime.
func (b *bench) measureCitations() {
	owner := b.newArchiveMember("citations-none")
	defer owner.stop()
	owner.commitTree(filepath.Join(b.goRoot(), "src", "runtime"))
	spans := b.drawSpans(os.DirFS(owner.repository), 2*manyCitations, 1)
	spans = slices.DeleteFunc(spans, func(s span) bool { return s.path == uncitedFile || s.path == citedFile })
	spans = slices.Insert(spans, 0, span{citedFile, 101, 105}, span{citedFile, 201, 205}, span{citedFile, 301, 305})
	if b.ctx.Err() != nil {
		return
	}
	spans = spans[:manyCitations]
	pinned, byCommit := owner.pinEach(spans), owner.citeEachAtHead(spans)

	few, many := owner.withArchive("citations-few", pinned[:fewCitations]), owner.withArchive("citations-many", pinned)
	defer few.stop()
	defer many.stop()
	b.measureGuard(owner, many)
	b.compareVerifying("Verify 10,000 citations", few, many)
	owner.changeEveryTenthFile(spans)
	b.compareVerifying("The same, with a tenth of the files changed", few, many)
	b.printGrowth("The same with `--fix`", many.timeFixing(), "1,000", few.timeFixing())

	fewByCommit, manyByCommit := owner.withArchive("commits-few", byCommit[:fewCitations]), owner.withArchive("commits-many", byCommit)
	defer fewByCommit.stop()
	defer manyByCommit.stop()
	b.compareVerifying("Verify 10,000 that have `@commit` and no pin", fewByCommit, manyByCommit)
	b.measurePinning()
}

// pinEach returns a post for each span, pinned as a write would pin it.
func (u user) pinEach(spans []span) []post {
	var sources []string
	for _, cited := range spans {
		sources = append(sources, cited.String())
	}
	all, _ := workspace.Find(u.repository).Checkout().Pin(u.ctx, sources, "")
	if all == nil || len(all.Places) != len(spans) {
		u.fail(errors.New("not every span was pinned"))
		return make([]post, len(spans))
	}
	posts := make([]post, len(spans))
	for i := range posts {
		pins, err := json.Marshal(sections.Pins{Repository: all.Repository, Places: all.Places[i : i+1]})
		u.check(err)
		posts[i] = u.corpus.next()
		posts[i].source = sources[i]
		posts[i].pins = string(pins)
	}
	return posts
}

func (u user) citeEachAtHead(spans []span) []post {
	head := strings.TrimSpace(u.git("rev-parse", "HEAD"))
	posts := make([]post, len(spans))
	for i, cited := range spans {
		posts[i] = u.corpus.next()
		posts[i].source = cited.String() + "@" + head
	}
	return posts
}

// withArchive returns another user of the same repository, whose own server has an archive of some posts.
func (u user) withArchive(name string, posts []post) user {
	other := user{server: u.serve(name), home: u.scratchPath(name + "-home"), repository: u.repository}
	other.run(other.command("create", archiveName, "--mode", "archive"), archiveName)
	u.storePosts(u.scratchPath(name, archiveName), posts)
	for len(other.verify().Citations) < len(posts) && u.ctx.Err() == nil {
		time.Sleep(time.Second) // until the server's next scan
	}
	return other
}

// measureGuard times the hook before an edit that it lets through, in a new session each time.
func (b *bench) measureGuard(none, many user) {
	for _, file := range []struct{ name, description string }{{uncitedFile, "an uncited file"}, {citedFile, "a file that three of them cite"}} {
		letThrough := func(u user) func() {
			return func() {
				if said := u.hookBeforeEdit(file.name, "package runtime"); said != "" {
					b.fail(fmt.Errorf("the guard said %s", said))
				}
			}
		}
		took := latencies(100, letThrough(many), letThrough(none))
		b.printRatio("A hook before an edit of "+file.description+", with 10,000 pinned posts", took[0].median(), "none", took[1].median(), atMost(1.5))
	}
	code, err := os.ReadFile(filepath.Join(many.repository, citedFile))
	b.check(err)
	if !strings.Contains(many.hookBeforeEdit(citedFile, string(code)), `"deny"`) {
		b.fail(errors.New("the guard did not hold an edit of cited lines"))
	}
}

func (u user) hookBeforeEdit(file, replaced string) string {
	event, err := json.Marshal(args{
		"hook_event_name": "PreToolUse", "session_id": rand.Text(), "cwd": u.repository, "tool_name": "Edit",
		"tool_input": args{"file_path": filepath.Join(u.repository, file), "old_string": replaced, "new_string": "package changed"},
	})
	u.check(err)
	hook := u.command("hook")
	hook.Stdin = strings.NewReader(string(event))
	return u.run(hook, "")
}

func (b *bench) compareVerifying(name string, few, many user) {
	verifyAll := func(u user, count int) func() {
		return func() {
			verified := u.verify()
			if judged := verified.Held + verified.Moved + verified.Broken; judged != count {
				b.fail(fmt.Errorf("%s: %d of %d were judged", name, judged, count))
			}
		}
	}
	took := latencies(repeats, verifyAll(many, manyCitations), verifyAll(few, fewCitations))
	b.printGrowth(name, took[0], "1,000", took[1])
}

// changeEveryTenthFile moves all lines of one cited file in twenty, and changes all lines of another.
func (u user) changeEveryTenthFile(spans []span) {
	var names []string
	for _, cited := range spans {
		names = append(names, cited.path)
	}
	slices.Sort(names)
	for i, name := range slices.Compact(names) {
		code, err := fs.ReadFile(os.DirFS(u.repository), name)
		u.check(err)
		switch i % 20 {
		case 0:
			u.check(os.WriteFile(filepath.Join(u.repository, name), []byte("// A new line.\n"+string(code)), 0o600))
		case 10:
			u.check(os.WriteFile(filepath.Join(u.repository, name), []byte(strings.ReplaceAll(string(code), "\n", " // changed\n")), 0o600))
		}
	}
}

// timeFixing has one sample, since a second run would find nothing to fix.
func (u user) timeFixing() samples {
	return latencies(1, func() {
		if len(u.verify("--fix").Repinned) == 0 {
			u.fail(errors.New("nothing was pinned again"))
		}
	})[0]
}

// measurePinning measures a write in a large repository, all of which is searched for copies of the cited lines.
func (b *bench) measurePinning() {
	author := b.newArchiveMember("pinning")
	defer author.stop()
	author.commitTree(filepath.Join(b.goRoot(), "src"))
	citing := func(source string) func() {
		return func() {
			author.run(author.command("write", "findings", rand.Text(), "These lines matter.", "--source", source), "created")
		}
	}
	took := latencies(rounds, citing("net/http/server.go:100-110"), citing("https://go.dev/ref/spec"))
	b.printRatio("`whiteboard write` that cites lines, in a repository of all Go's source", took[0].median(), "citing a URL", took[1].median(), noTarget)
}
