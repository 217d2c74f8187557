package tools_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

var update = flag.Bool("update", false, "write the generated files again")

func golden(t *testing.T, name, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(name, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(name); string(want) != got {
		t.Errorf("run `go test ./cmd/internal/tools -update`, and read the change:\n%s", udiff.Unified(name, "now", string(want), got))
	}
}

const referenceIntro = `# Tools

<!-- Generated from the table of operations: go test ./cmd/internal/tools -update -->

Every operation is at ` + "`POST /api/v1/<name>`" + `; those of a toolset are also MCP tools. [The board](board.md) explains what they do, and [the API](api.md) how to call them.

All but ` + "`board_guide`, `room_create`, `rooms_list` and `notify_trial` also take `room`, `token` and `author` (or `alias`)" + `. A member token needs neither of the other two. Arguments in bold are required, and "also" lists their synonyms.
`

func TestTheToolReferenceMatchesTheTable(t *testing.T) {
	var page strings.Builder
	page.WriteString(referenceIntro)
	toolset := "none yet"
	for _, op := range tools.All() {
		if op.Toolset != toolset {
			toolset = op.Toolset
			page.WriteString("\n## " + map[bool]string{true: "Not offered over MCP", false: "Toolset `" + toolset + "`"}[toolset == ""] + "\n")
		}
		fmt.Fprintf(&page, "\n### %s\n\n%s\n", op.Name, op.Description)
		own := slices.DeleteFunc(slices.Clone(op.Params), func(param tools.Param) bool {
			return slices.Contains([]string{"room", "token", "author"}, param.Name) || (param.Name == "alias" && op.Name != "room_join")
		})
		if len(own) > 0 {
			page.WriteString("\n| Argument | Type | |\n|---|---|---|\n")
		}
		for _, param := range own {
			name, notes := "`"+param.Name+"`", []string{strings.Join(param.Enum, ", "), param.Doc}
			if param.Required {
				name = "**" + name + "**"
			}
			if param.Unless != "" {
				notes = append(notes, "not needed with `"+strings.ReplaceAll(param.Unless, " ", "` or `")+"`")
			}
			if len(param.Synonyms) > 0 {
				notes = append(notes, "also `"+strings.Join(param.Synonyms, "`, `")+"`")
			}
			fmt.Fprintf(&page, "| %s | %s | %s |\n", name, param.Type, strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; "))
		}
	}
	golden(t, "../../../docs/tools.md", page.String())
}

// TestWhatAModelReads keeps the text of a day's work, since that text is the product.
func TestWhatAModelReads(t *testing.T) {
	play(t, func(w *world) {
		var transcript strings.Builder
		say := func(who user, tool string, given args) string {
			w.pass(20 * time.Second)
			result, err := who.call(w.t.Context(), tool, given)
			text := "ERROR " + fmt.Sprint(err)
			if err == nil {
				text = result.Text
			}
			shown, _ := json.Marshal(given)
			fmt.Fprintf(&transcript, ">>> %s %s %s\n%s\n\n", cmp.Or(who.author, "-"), tool, shown, text)
			return anyID.FindString(text)
		}
		hub := w.hub.as("context-oracle")
		say(user{w: w}, "board_guide", nil)
		say(user{w: w}, "room_create", args{"name": "Team", "mode": "archive", "creator_alias": "dana"})
		say(user{w: w}, "board_list", nil)
		api, web := w.guest.join("api").as("api"), w.guest.join("web").as("web")
		say(hub, "room_expect", args{"aliases": "docs", "within_minutes": 2})
		say(api, "board_claim", args{"paths": "api/**", "note": "handlers"})
		say(web, "board_claim", args{"paths": "api/types.go"})
		first := say(api, "board_write", entry("contracts", "POST /payments", "amount: float\ncurrency: string", cited))
		say(web, "board_read", nil)
		say(api, "board_write", entry("contracts", "POST /payments", "amount: int\ncurrency: string", cited))
		say(web, "board_write", entry("contracts", "POST /payments", "amount: string", args{"supersedes": first}))
		question := say(web, "board_ask", args{"to": "context-oracle", "title": "Which currency?", "content": "For the price list.", "wait_seconds": 50})
		say(hub, "board_pending", nil)
		say(hub, "board_answer", args{"question_id": question, "answer": "Euros."})
		say(web, "board_wait", args{"title": "Style guide", "from": "docs"})
		say(hub, "room_info", nil)
		say(web, "room_brief", nil)
		say(web, "board_search", args{"query": "currency"})
		task := say(api.at("aaaa"), "task_start", args{"title": "Refunds", "objective": "Add them.", "plan": "Copy payments.", "criteria": "Paid once", "checks": "unit"})
		api.ran(task, "bbbb", 1)
		say(api.at("bbbb"), "task_advance", finish(task))
		say(api, "handover_prepare", args{"to": "web", "last_output": "One test fails.", "next_steps": "Mend it."})
		say(web, "handover_takeover", nil)
		say(web, "task_status", args{"id": task})
		say(hub, "room_close", args{"reason": "shipped"})
		say(web, "board_pending", nil)
		var ids []string
		golden(t, "testdata/transcript.txt", regexp.MustCompile(anyID.String()+"|"+anyToken.String()).ReplaceAllStringFunc(transcript.String(), func(id string) string {
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
			return fmt.Sprintf("%s%08d", id[:strings.IndexAny(id, "-_")+1], slices.Index(ids, id))
		}))
	})
}

func TestAPanicIsAnErrorThatSaysNothingOfTheProgram(t *testing.T) {
	var logs strings.Builder
	storeless := &tools.Table{Log: slog.New(slog.NewTextHandler(&logs, nil))}
	_, err := storeless.Call(t.Context(), tools.Request{Operation: "board_list", Bearer: "token"})
	equal(t, "the code", rooms.CodeOf(err), rooms.CodeInternal)
	lacks(t, err.Error(), "nil pointer")
	holds(t, logs.String(), "nil pointer")
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{
		`{"hours":"24"}`, `{"section":"Decision","title":"t","content":{"a":[1]},"sources":"[\"a\",null]"}`, `{"id":["q-1"],"cursor":"a.b.1"}`,
		`{"paths":["a/**"],"minutes":1e9}`, `{"worktree":{"fingerprint":"aaaa"},"changes":[{}]}`, `{"since":"1w","query":"\"a"}`, `{"aliases":"a,b","state":"done"}`,
	} {
		f.Add([]byte(seed))
	}
	options := rooms.Defaults(f.TempDir())
	options.Limits.CallsPerSecond, options.Limits.Rooms, options.Limits.Posts = 0, 5, 500
	store, err := rooms.Open(options)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = store.Close() })
	store.Drain() // so that no call waits
	created, _ := store.Create(rooms.NewRoom{Name: "archive", Mode: rooms.Archive})
	table := &tools.Table{Store: store, Log: slog.Default()}
	f.Fuzz(func(t *testing.T, arguments []byte) {
		for _, op := range tools.All() {
			result, err := table.Call(t.Context(), tools.Request{Operation: op.Name, Arguments: arguments, Bearer: created.MemberToken})
			if rooms.CodeOf(err) == rooms.CodeInternal || (err == nil && len(result.Text) > tools.MaxResultBytes) {
				t.Fatalf("%s: %v", op.Name, err)
			}
		}
	})
}
