package tools_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"

	"whiteboard/rooms"
)

// lacking names the first part of want that got does not have. A later version may add keys.
func lacking(want, got gjson.Result, path string) (missing string) {
	if (want.IsArray() && len(want.Array()) != len(got.Array())) || (!want.IsArray() && !want.IsObject() && want.String() != got.String()) {
		return fmt.Sprintf("%s is %s, want %s", path, got.Raw, want.Raw)
	}
	if want.IsArray() || want.IsObject() {
		want.ForEach(func(key, part gjson.Result) bool {
			missing = lacking(part, got.Get(key.String()), path+"."+key.String())
			return missing == ""
		})
	}
	return missing
}

func TestAFormat1FolderOpensWhole(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"format-1.txtar", "format-1-additions.txtar"} {
		t.Run(name, func(t *testing.T) { openFrozen(t, "testdata/"+name, func(*world) {}) })
	}
}

func TestAFormat1FolderKeepsItsPeople(t *testing.T) {
	openFrozen(t, "testdata/format-1-people.txtar", func(w *world) {
		hub := user{w: w, token: "wbm_2g4tzickecqhvjjknaio435j3b"}
		guest := user{w: w, token: "wbm_cowvy3gskjuudzzn4tybmwoasm"}
		offboarded := user{w: w, token: "wbm_e2ise34pv3lzyp6nodd2sr4wh7"}
		guest.refused(rooms.CodeForbidden, "board_write", entry("notes", "k", "v"), "read-only")
		offboarded.refused(rooms.CodeUnauthorized, "board_list", nil)

		sent := make(chan string, 2)
		w.table.Store.StartNotifying(rooms.Notifier{Deliver: func(current rooms.CurrentNotification, _ <-chan struct{}) bool {
			sent <- current().Title
			return true
		}})
		hub.ask("human", "Which day?")
		w.pass(5 * time.Second)
		equal(w.t, "notifications", len(sent), 1)
		holds(w.t, <-sent, "Which day?")
	})
}

// openFrozen serves a frozen folder. Its calls must return what they did, and its posts must stay as they are. The test then goes on in it.
func openFrozen(t *testing.T, name string, goOn func(*world)) {
	frozen, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	play(t, func(w *world) {
		w.stop()
		time.Sleep(time.Until(time.Date(2026, 12, 25, 10, 0, 0, 0, time.UTC)))
		w.options.Path = w.t.TempDir()
		calls, files := frozen.Files[0], frozen.Files[1:]
		for _, file := range files {
			w.put(file.Name, string(file.Data))
		}
		w.start()
		for line := range strings.Lines(string(calls.Data)) {
			var given args
			call := gjson.Parse(line)
			w.check(json.Unmarshal([]byte(call.Get("arguments").Raw), &given))
			result, _ := json.Marshal(user{w: w}.result(call.Get("tool").String(), given).Value)
			equal(w.t, fmt.Sprint(given), lacking(call.Get("result"), gjson.ParseBytes(result), call.Get("tool").String()), "")
		}
		w.pass(2 * time.Second)
		for _, file := range files {
			if !strings.Contains(file.Name, "/.state/") && !strings.HasSuffix(file.Name, "BOARD.md") {
				equal(w.t, file.Name, w.read(file.Name), string(file.Data))
			}
		}
		goOn(w)
	})
}
