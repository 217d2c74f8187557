package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
)

// meter counts what a model writes and reads: a tool's name, its arguments and its result.
type meter struct {
	caller
	bytes int
}

func (m *meter) call(tool string, arguments args, wanted ...string) string {
	text := m.caller.call(tool, arguments, wanted...)
	written, _ := json.Marshal(arguments)
	m.bytes += len(tool) + len(written) + len(text)
	return text
}

func inBytes(count int) amount { return amount{float64(count), " B"} }

// bytes measures what agents pay. Every figure has the tool list in it once.
func (b *bench) bytes() {
	s := b.serve("bytes")
	defer s.stop()
	schemas := len(s.request("tools/list", "", args{}).Raw)
	b.figure("`tools/list`", inBytes(schemas), atMost(22_000))
	hub, guest := s.create("day", "volatile")
	// An empty wait gives the same result however long it was.
	hour := func(calls int, arguments args) amount {
		paid := meter{hub, schemas}
		for range calls {
			paid.call("board_pending", arguments, "Nothing new")
		}
		return inBytes(paid.bytes)
	}
	polling := hour(3600/30, args{})
	b.compare("A quiet hour in one wait", hour(1, args{"wait_seconds": 0.01}), "polling every 30 s", polling, target{})
	b.compare("A quiet hour in waits of 50 s", hour(3600/50, args{"wait_seconds": 0.01}), "polling every 30 s", polling, target{})

	members := guest.join(6)
	for i := range 100 {
		members[1+i%5].write([]string{"contracts", "decisions", "findings", "notes"}[i%4])
	}
	brief, whole := meter{members[0], schemas}, meter{members[0], schemas}
	brief.call("room_brief", args{}, "Contracts (25)")
	for page := (args{}); page != nil; {
		cursor := regexp.MustCompile(`cursor="([\w.-]+)"`).FindStringSubmatch(whole.call("board_read", page))
		if page = nil; cursor != nil {
			page = args{"cursor": cursor[1]}
		}
	}
	b.compare("Catching up on 100 entries by the brief", inBytes(brief.bytes), "reading them", inBytes(whole.bytes), target{})
	b.fromTheRecord(s, schemas)
}

// threads are model-written, from the passage of Go's documentation that each one cites.
// A later agent looks for each in other words.
var threads = []struct{ question, answer, file, passage, later string }{
	{"Does receiving from a closed channel block?", "No. Once the values sent earlier have been received, it yields the element type's zero value at once.",
		"doc/go_spec.html", "A receive operation on a", "receive on closed channel"},
	{"In which order does range visit a map?", "It is not specified, and can differ from one iteration to the next.",
		"doc/go_spec.html", "The iteration order over maps is not specified", "map iteration order"},
	{"When are the arguments of a deferred call evaluated?", "When the defer statement runs. Only the call itself is put off.",
		"doc/go_spec.html", "executes, the function value and parameters to the call are", "defer arguments evaluation time"},
	{"Does a goroutine's exit synchronize with anything?", "No. To observe its effects, use a lock or a channel.",
		"doc/go_mem.html", "The exit of a goroutine is not guaranteed to be synchronized before", "goroutine exit happens before"},
	{"How do I set a GODEBUG default for a program?", "With a godebug block in go.mod, or a //go:debug line in the main package.",
		"doc/godebug.md", "To override these defaults", "override GODEBUG defaults go.mod"},
	{"May a context be stored in a struct?", "The package advises against it: pass it as the first parameter of each function that needs it.",
		"src/context/context.go", "Do not store Contexts inside a struct type", "keeping Context in struct field"},
	{"Is the body of an HTTP response ever nil?", "Not from Client or Transport, even without a body; and the caller must close it.",
		"src/net/http/response.go", "The http Client and Transport guarantee that Body is always", "response body nil close"},
	{"Can a sync.Mutex be unlocked by another goroutine?", "Yes. A locked Mutex is not tied to the goroutine that locked it.",
		"src/sync/mutex.go", "is not associated with a particular goroutine", "unlock mutex from different goroutine"},
}

// fromTheRecord compares finding and reading threads, among 1,000 other posts, with reading what they cite.
func (b *bench) fromTheRecord(s server, schemas int) {
	const passageLines = 100
	asker, guest := s.create("team", "archive")
	b.fill(filepath.Join(b.data("bytes"), "team"), 1000)
	members, ids := guest.join(2), make([]string, len(threads))
	documents, passages, seen := 0, 0, map[string]bool{}
	for i, thread := range threads {
		text, err := fs.ReadFile(b.corpus.goRoot, thread.file)
		before, _, found := strings.Cut(string(text), thread.passage)
		if b.check(err); !found {
			b.fail(fmt.Errorf("%s no longer says %q", thread.file, thread.passage))
		}
		line, lines := strings.Count(before, "\n"), strings.SplitAfter(string(text), "\n")
		if passages += len(strings.Join(lines[max(0, line-passageLines/2):min(len(lines), line+passageLines/2)], "")); !seen[thread.file] {
			documents, seen[thread.file] = documents+len(text), true
		}
		ids[i] = questionID.FindString(asker.call("board_ask", args{"title": thread.question, "content": "My change depends on it."}))
		members[0].call("board_answer", args{"question_id": ids[i], "answer": thread.answer, "sources": fmt.Sprint(thread.file, ":", line+1)})
	}
	paid := meter{members[1], schemas}
	for i, thread := range threads {
		paid.call("board_search", args{"query": thread.later}, ids[i])
		paid.call("board_read", args{"id": ids[i]}, thread.answer)
	}
	name := fmt.Sprint(len(threads), " answers from an archive")
	b.compare(name, inBytes(paid.bytes), "the documents that they cite", inBytes(documents), target{})
	b.compare("The same", inBytes(paid.bytes), "100 lines around each passage, if one knew where", inBytes(passages), target{})
}
