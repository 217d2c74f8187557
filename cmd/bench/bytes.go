package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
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

// measureBytes measures what agents pay. Every figure has the tool list in it once.
func (b *bench) measureBytes() {
	s := b.serve("bytes")
	defer s.stop()
	listBytes := len(s.request("tools/list", "", args{}).Raw)
	b.printFigure("`tools/list`", inBytes(listBytes))
	hub, guest := s.createRoom("day", "volatile")
	b.measureQuietHour(hub, listBytes)
	b.measureCatchingUp(guest, listBytes)
	b.measureArchiveAnswers(s, listBytes)
}

func (b *bench) measureQuietHour(member caller, listBytes int) {
	costOf := func(calls int, arguments args) amount {
		paid := meter{member, listBytes}
		for range calls {
			paid.call("board_pending", arguments, "Nothing new")
		}
		return inBytes(paid.bytes)
	}
	wait := args{"wait_seconds": 0.01} // an empty wait gives the same result however long it was
	polling := costOf(3600/30, args{})
	b.printRatio("A quiet hour in one wait", costOf(1, wait), "polling every 30 s", polling, noTarget)
	b.printRatio("A quiet hour in waits of 50 s", costOf(3600/50, wait), "polling every 30 s", polling, noTarget)
}

var nextCursor = regexp.MustCompile(`cursor="([\w.-]+)"`)

func (b *bench) measureCatchingUp(guest caller, listBytes int) {
	members := guest.join(6)
	reader, writers := members[0], members[1:]
	sections := []string{"contracts", "decisions", "findings", "notes"}
	for i := range 100 {
		writers[i%len(writers)].write(sections[i%len(sections)])
	}
	brief := meter{reader, listBytes}
	brief.call("room_brief", args{}, "Contracts (25)")
	reading := meter{reader, listBytes}
	page := reading.call("board_read", args{})
	for nextCursor.MatchString(page) {
		page = reading.call("board_read", args{"cursor": nextCursor.FindStringSubmatch(page)[1]})
	}
	b.printRatio("Catching up on 100 entries by the brief", inBytes(brief.bytes), "reading them", inBytes(reading.bytes), noTarget)
}

// threads are model-written, from the passage of Go's documentation that each one cites.
// A later agent looks for each in other words.
var threads = []struct{ question, answer, file, passage, laterQuery string }{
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

// measureArchiveAnswers compares finding and reading threads, among 1,000 other posts, with reading what they cite.
func (b *bench) measureArchiveAnswers(s server, listBytes int) {
	asker, guest := s.createRoom(archiveName, "archive")
	b.writePosts(b.scratchPath("bytes", archiveName), 1000)
	members := guest.join(2)
	answerer, reader := members[0], members[1]

	var ids []string
	var documentBytes, passageBytes int
	cited := map[string]bool{}
	for _, thread := range threads {
		document, line := b.findPassage(thread.file, thread.passage)
		passageBytes += len(linesAround(document, line))
		if !cited[thread.file] {
			cited[thread.file] = true
			documentBytes += len(document)
		}
		id := questionID.FindString(asker.call("board_ask", args{"title": thread.question, "content": "My change depends on it."}))
		answerer.call("board_answer", args{"question_id": id, "answer": thread.answer, "sources": fmt.Sprint(thread.file, ":", line+1)})
		ids = append(ids, id)
	}

	paid := meter{reader, listBytes}
	for i, thread := range threads {
		paid.call("board_search", args{"query": thread.laterQuery}, ids[i])
		paid.call("board_read", args{"id": ids[i]}, thread.answer)
	}
	name := fmt.Sprint(len(threads), " answers from an archive")
	b.printRatio(name, inBytes(paid.bytes), "the documents that they cite", inBytes(documentBytes), noTarget)
	b.printRatio("The same", inBytes(paid.bytes), "100 lines around each passage, if one knew where", inBytes(passageBytes), noTarget)
}

// findPassage returns a file of Go's, and the line on which a passage starts, counted from zero.
func (b *bench) findPassage(file, passage string) (document string, line int) {
	data, err := fs.ReadFile(b.corpus.goRoot, file)
	b.check(err)
	before, _, found := strings.Cut(string(data), passage)
	if !found {
		b.fail(fmt.Errorf("%s no longer says %q", file, passage))
	}
	return string(data), strings.Count(before, "\n")
}

func linesAround(document string, line int) string {
	const eachWay = 50
	lines := strings.SplitAfter(document, "\n")
	return strings.Join(lines[max(0, line-eachWay):min(len(lines), line+eachWay)], "")
}
