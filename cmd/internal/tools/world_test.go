package tools_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

// args are a call's arguments as a model would write them.
type args map[string]any

// world is a store on real files under a fake clock, with one room in it.
type world struct {
	t       *testing.T
	options rooms.Options
	table   *tools.Table
	logs    bytes.Buffer
	// hub is the moderator of the room "payments", and guest holds its room token.
	hub, guest user
	// damaged is set by a test that leaves a file unreadable.
	damaged bool
}

// play runs a test in a new world. It ends in fsck, and in a search for tokens.
func play(t *testing.T, test func(w *world), configure ...func(*rooms.Options)) {
	t.Helper()
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		w := &world{t: t, options: rooms.Defaults(t.TempDir())}
		w.options.Limits.CallsPerSecond = 0
		w.options.Log = slog.New(slog.NewTextHandler(&w.logs, &slog.HandlerOptions{Level: slog.LevelDebug}))
		for _, change := range configure {
			change(&w.options)
		}
		w.start()
		defer func() {
			w.stop()
			w.inspect()
		}()
		w.hub, w.guest = w.create(args{"name": "payments"})
		test(w)
	})
}

func (w *world) start() {
	store, err := rooms.Open(w.options)
	w.check(err)
	w.table = &tools.Table{Store: store, Log: w.options.Log}
}

func (w *world) stop() { w.check(w.table.Store.Close()) }

func (w *world) restart() {
	w.stop()
	time.Sleep(time.Second)
	w.start()
}

// crash restarts from the files as they are now, without what lags behind.
func (w *world) crash() {
	synctest.Wait()
	copied := w.t.TempDir()
	w.check(os.CopyFS(copied, os.DirFS(w.options.Path)))
	w.options.Path = copied
	w.restart()
}

func (w *world) pass(span time.Duration) {
	time.Sleep(span)
	synctest.Wait()
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

var anyToken = regexp.MustCompile(`wb[rm]_[a-z2-7]{26}`)

func (w *world) inspect() {
	found, err := rooms.Check(w.options.Path)
	w.check(err)
	if (len(found.Damage) > 0) != w.damaged {
		w.t.Errorf("fsck found %v", found.Damage)
	}
	if leaked := w.grep(anyToken.String()); len(leaked) > 0 || anyToken.Match(w.logs.Bytes()) {
		w.t.Errorf("a token is in the logs, or in %v", leaked)
	}
	lacks(w.t, w.logs.String(), "panic")
}

func (w *world) path(name string) string { return filepath.Join(w.options.Path, name) }

// grep returns the files of the data folder that match.
func (w *world) grep(pattern string) (names []string) {
	synctest.Wait()
	w.check(fs.WalkDir(os.DirFS(w.options.Path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && regexp.MustCompile(pattern).MatchString(w.read(name)) {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// fileOf returns the one file of a post.
func (w *world) fileOf(id string) string {
	w.t.Helper()
	names := w.grep(`(?m)^id: ` + id + `\r?$`)
	if len(names) != 1 {
		w.t.Fatalf("%s is in %v", id, names)
	}
	return names[0]
}

func (w *world) read(name string) string {
	data, err := os.ReadFile(w.path(name))
	w.check(err)
	return string(data)
}

// save is put, and the two seconds that the server has to notice.
func (w *world) save(name, content string) {
	w.put(name, content)
	w.pass(2 * time.Second)
}

// put writes a file as a person would.
func (w *world) put(name, content string) {
	w.check(os.MkdirAll(filepath.Dir(w.path(name)), 0o700))
	w.check(os.WriteFile(w.path(name), []byte(content), 0o600))
	w.touch(name)
}

// touch dates a file and its folders by the fake clock, as a real change would by the real one.
func (w *world) touch(name string) {
	for ; name != "."; name = filepath.Dir(name) {
		w.check(os.Chtimes(w.path(name), time.Now(), time.Now()))
	}
}

func (w *world) exists(name string) bool {
	_, err := os.Lstat(w.path(name))
	return err == nil
}

func (w *world) create(given args) (moderator, guest user) {
	w.t.Helper()
	created := value[rooms.Created](user{w: w}, "room_create", given)
	return user{w: w, token: created.MemberToken}, user{w: w, token: created.RoomToken}
}

func (w *world) operator(room string) user {
	key, err := rooms.ReadOperatorKey(w.options.Path)
	w.check(err)
	return user{w: w, token: key, room: room}
}

// user is a caller.
type user struct {
	w                           *world
	token, author, room, person string
}

func (u user) as(author string) user {
	u.author = author
	return u
}

func (u user) onTheWeb(name string) user {
	u.person = name
	return u
}

func (u user) join(alias string) user {
	u.w.t.Helper()
	return user{w: u.w, token: value[rooms.Joined](u, "room_join", args{"alias": alias}).MemberToken}
}

func (u user) call(ctx context.Context, tool string, given args) (*tools.Result, error) {
	all := args{}
	for name, text := range map[string]string{"token": u.token, "author": u.author, "room": u.room} {
		if text != "" {
			all[name] = text
		}
	}
	maps.Copy(all, given)
	raw, _ := json.Marshal(all)
	result, err := u.w.table.Call(ctx, tools.Request{Operation: tool, Arguments: raw, Person: u.person, BaseURL: "http://board"})
	if err == nil && (len(result.Text) > tools.MaxResultBytes || strings.Contains(result.Text, "[cut short]") || strings.Contains(result.Text, "%!")) {
		u.w.t.Errorf("%s returned %d bytes: %.300s", tool, len(result.Text), result.Text)
	}
	return result, err
}

func (u user) result(tool string, given args) *tools.Result {
	u.w.t.Helper()
	result, err := u.call(u.w.t.Context(), tool, given)
	if err != nil {
		u.w.t.Fatalf("%s: %v", tool, err)
	}
	return result
}

// do makes a call whose result must hold all of wanted.
func (u user) do(tool string, given args, wanted ...string) string {
	u.w.t.Helper()
	text := u.result(tool, given).Text
	holds(u.w.t, text, wanted...)
	return text
}

func value[R any](u user, tool string, given args) *R {
	u.w.t.Helper()
	return u.result(tool, given).Value.(*R)
}

func (u user) refused(code rooms.Code, tool string, given args, wanted ...string) string {
	u.w.t.Helper()
	result, err := u.call(u.w.t.Context(), tool, given)
	if rooms.CodeOf(err) != code {
		u.w.t.Fatalf("%s: want %s, got %s: %v %+v", tool, code, rooms.CodeOf(err), err, result)
	}
	holds(u.w.t, err.Error(), wanted...)
	return err.Error()
}

var anyID = regexp.MustCompile(`\b[a-z]-[0-9a-z]{8}\b`)

// post makes a call, and returns the first id of its result.
func (u user) post(tool string, given args, wanted ...string) string {
	u.w.t.Helper()
	return anyID.FindString(u.do(tool, given, wanted...))
}

func entry(section, title, content string, more ...args) args {
	given := args{"section": section, "title": title, "content": content}
	for _, extra := range more {
		maps.Copy(given, extra)
	}
	return given
}

func (u user) write(section, title, content string, more ...args) string {
	u.w.t.Helper()
	return u.post("board_write", entry(section, title, content, more...))
}

func (u user) ask(to, title string) string {
	u.w.t.Helper()
	return u.post("board_ask", args{"to": to, "title": title, "content": "About " + title})
}

func (u user) answer(question, text string) string {
	u.w.t.Helper()
	return u.post("board_answer", args{"question_id": question, "answer": text, "sources": "my word"})
}

func (u user) reply(kind, id string) string {
	u.w.t.Helper()
	return u.post("board_reply", replyOf(kind, id))
}

func replyOf(kind, id string) args {
	return args{"id": id, "kind": kind, "content": "I " + kind + " this.", "sources": "my word"}
}

func (u user) wantStatus(id, status string) {
	u.w.t.Helper()
	for _, post := range value[rooms.Page](u, "board_read", args{"id": id}).Posts {
		if string(post.ID) == id && string(post.Status) != status {
			u.w.t.Errorf("%s is %s, want %s", id, post.Status, status)
		}
	}
}

func (u user) wantNothingNew() {
	u.w.t.Helper()
	u.do("board_pending", nil, "Nothing new")
}

// wait is a call that runs in the background.
type wait struct {
	t      *testing.T
	done   chan string
	hangUp context.CancelFunc
}

// begin makes a call that must block.
func (u user) begin(tool string, given args) *wait {
	u.w.t.Helper()
	ctx, cancel := context.WithCancel(u.w.t.Context())
	open, all := &wait{u.w.t, make(chan string, 1), cancel}, args{"wait_seconds": 3600}
	maps.Copy(all, given)
	go func() {
		if result, err := u.call(ctx, tool, all); err != nil {
			open.done <- "error: " + err.Error()
		} else {
			open.done <- result.Text
		}
	}()
	open.stillOpen()
	return open
}

func (open *wait) stillOpen() {
	open.t.Helper()
	if synctest.Wait(); len(open.done) > 0 {
		open.t.Fatalf("the wait returned: %s", <-open.done)
	}
}

// returned fails unless the call has returned without any more time passing.
func (open *wait) returned(wanted ...string) string {
	open.t.Helper()
	if synctest.Wait(); len(open.done) == 0 {
		open.t.Fatal("the wait is still open")
	}
	text := <-open.done
	holds(open.t, text, wanted...)
	return text
}

func holds(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%.3000s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("do not want %q in:\n%.3000s", part, text)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %.500v, want %.500v", what, got, want)
	}
}

// race makes many calls at once, and returns the results of those that succeeded and the refusals.
func race(n int, call func(i int) (*tools.Result, error)) (won []*tools.Result, lost []error) {
	type outcome struct {
		result *tools.Result
		err    error
	}
	outcomes := make(chan outcome)
	for i := range n {
		go func() {
			result, err := call(i)
			outcomes <- outcome{result, err}
		}()
	}
	for range n {
		if one := <-outcomes; one.err != nil {
			lost = append(lost, one.err)
		} else {
			won = append(won, one.result)
		}
	}
	return won, lost
}
