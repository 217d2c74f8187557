//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/hooks"
	kit "whiteboard/cmd/internal/testkit"
)

// toldAfterBash returns what the hook says to the agent after a shell command.
func (s session) toldAfterBash(script string) string {
	s.t.Helper()
	s.sh(script)
	return gjson.Get(s.hook(afterBash), "hookSpecificOutput.additionalContext").String()
}

func TestAHookPublishesAFileAndTellsItsAuthorOnceOfAChange(t *testing.T) {
	hub, server, room := roomWithHub(t)
	hub.write("api/pay.yaml", "# Payments\namount: cents\n")
	write := kit.Args{"section": "contracts", "title": "SECRET TITLE", "file": "api/pay.yaml"}
	event := hooks.Event{Name: "PreToolUse", Tool: hooks.ToolPrefix + "board_write"}
	event.ToolInput, _ = json.Marshal(write)
	kit.Holds(t, hub.hook(event), `"permissionDecision":"deny"`, "git add -N api/pay.yaml")

	hub.sh("git add . && git commit -qm api && git worktree add -q ../other")
	first := kit.Find(t, kit.ID, hub.call("board_write", write, "created"))
	hub.call("board_write", write, "unchanged "+first)
	reader := hub.in("other").session("reader")
	reader.call("room_join", kit.Args{"token": room, "alias": "reader"})
	reader.call("board_read", kit.Args{"id": first}, "amount: cents", "api/pay.yaml")
	kit.Lacks(t, reader.toldAfterBash("echo theirs >> api/pay.yaml"), first)
	kit.Lacks(t, hub.toldAfterBash("true"), first)

	hub.sh("echo 'fee: cents' >> api/pay.yaml")
	hub.session("stranger").silent(afterBash)
	told := kit.Holds(t, hub.toldAfterBash("true"), "has changed",
		fmt.Sprintf(`board_write(room="day", section="contracts", title="", file="api/pay.yaml", supersedes=[%q])`, first))
	kit.Lacks(t, told, "SECRET", "cents")
	kit.Lacks(t, hub.toldAfterBash("echo 'tax: cents' >> api/pay.yaml"), first)
	kit.Must(t, server.stop())
	server = hub.serve()
	reader.call("room_info", kit.Args{}, "Unpublished", first, "api/pay.yaml")

	again := kit.Args{"room": "day", "section": "contracts", "title": "", "file": "api/pay.yaml", "supersedes": []string{first}}
	second := kit.Find(t, kit.ID, hub.call("board_write", again, "revised", "SECRET TITLE"))
	reader.call("board_pending", kit.Args{}, "+fee: cents")
	kit.Lacks(t, reader.call("room_info", kit.Args{}), "Unpublished")

	kit.Must(t, server.stop())
	kit.Lacks(t, hub.toldAfterBash("mv api/pay.yaml kept"), second)
	hub.serve()
	kit.Holds(t, hub.toldAfterBash("true"), second, "is gone")
	kit.Lacks(t, hub.toldAfterBash("mv kept api/pay.yaml"), second)
	kit.Lacks(t, reader.call("room_info", kit.Args{}), "Unpublished")

	hub.call("board_reply", kit.Args{"id": second, "kind": "withdraw", "content": "Over."})
	kit.Lacks(t, hub.toldAfterBash("git checkout -q api"), first, second)
}

func TestTheBridgeAndTheCommandLinePublishFiles(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	m.serve()
	bridge := m.in("repo/src").stdio("--url", m.URL)
	bridge.Do("room_create", kit.Args{"name": "r"})
	write := kit.Args{"section": "contracts", "title": "A", "file": "a.txt", "source": "the plan"}
	id := kit.Find(t, kit.ID, bridge.Do("board_write", write, "created"))
	bridge.Do("board_read", kit.Args{"id": id}, "the plan", "src/a.txt")
	kit.Holds(t, refusal(t, bridge, "board_write", kit.Args{"section": "contracts", "title": "A", "file": "a.txt", "content": "x"}), "given twice")
	m.write("src/a.txt", "two\n")
	bridge.Do("board_list", nil, "has changed since you published it as "+id)
	kit.Lacks(t, bridge.Do("room_info", nil, "Unpublished"), "since you published")
	const unlinked = `no longer the text of "src/a.txt"`
	second := kit.Find(t, kit.ID, bridge.Do("board_write", write, "revised"))
	bridge.Do("board_reply", kit.Args{"id": second, "kind": "revert", "content": "Too soon."}, unlinked)
	bridge.Do("board_write", kit.Args{"section": "contracts", "title": "A", "content": "By hand."}, unlinked)

	// In an archive, the command that the server names works as it stands, and so does the one in the notice.
	m = m.in("").repository("team")
	token := kit.Find(t, kit.RoomToken, m.run("create", "team", "--mode", "archive"))
	_, err := m.Try(t.Context(), "board_write", kit.Args{"token": token, "section": "contracts", "title": "-It's $HOME", "file": "src/a.txt"})
	id = kit.Find(t, kit.ID, kit.Holds(t, m.sh(strings.Split(fmt.Sprint(err), "`")[1]), "created", "-It's $HOME"))
	m.sh("git worktree add -q ../twin && echo twin > ../twin/src/a.txt")
	kit.Lacks(t, m.in("twin").run("read"), "has changed")
	m.write("src/a.txt", "three\n")
	notice := kit.Find(t, "whiteboard write [^`]*", m.run("read"))
	kit.Holds(t, m.run("call", "room_info", "--json"), `"unpublished"`, id)
	kit.Holds(t, m.sh(notice), "revised", "-It's $HOME")

	m.write("loose.md", "Not tracked.\n")
	kit.Holds(t, m.run("write", "contracts", "Loose", "--file", "loose.md", "-s", "a talk"), "created")
	m.write("loose.md", "Changed.\n")
	kit.Lacks(t, m.run("read"), "has changed")
}
