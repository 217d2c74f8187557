//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestAnAgentWhoseRoomHasEndedWritesNothingToTheArchiveUnasked(t *testing.T) {
	t.Parallel()
	note := kit.Args{"section": "notes", "title": "Scratch", "content": "x"}
	for door, open := range map[string]func(*machine) func() string{
		"a hook": func(m *machine) func() string {
			return func() string {
				_, err := m.session("s").try("board_write", note)
				return fmt.Sprint(err)
			}
		},
		"the bridge": func(m *machine) func() string {
			bridge := m.stdio("--url", m.URL)
			return func() string { return refusal(m.t, bridge, "board_write", note) }
		},
		"a bridge that is restarted": func(m *machine) func() string {
			return func() string {
				bridge := m.stdio("--url", m.URL)
				defer func() { kit.Must(m.t, bridge.Close()) }()
				return refusal(m.t, bridge, "board_write", note)
			}
		},
	} {
		t.Run(door, func(t *testing.T) {
			m := newMachine(t).repository("repo")
			m.serve()
			_, team := m.Create(t, kit.Args{"name": "team", "mode": "archive"})
			m.run("join", "dana", "--token", team)
			moderator, room := m.Create(t, kit.Args{"name": "day"})
			m.run("join", "worker", "--token", room)
			m.Do(t, "room_close", kit.Args{"token": moderator})
			write := open(m)
			for range 3 {
				kit.Holds(t, write(), "closed")
			}
			kit.Lacks(t, m.Do(t, "board_list", kit.Args{"token": team}), "Scratch")
		})
	}
}

func TestASessionTriesTheTokenOfAnEndedRoomOnce(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	m.serve()
	m.run("create", "live")
	for i := range 3 {
		moderator := kit.Find(t, kit.MemberToken, m.run("create", fmt.Sprint("ended-", i)))
		m.Do(t, "room_close", kit.Args{"token": moderator})
	}
	const refusals = `whiteboard_calls_total{operation="peek",code="gone"}`
	for _, id := range []string{"first", "second"} {
		kit.Lacks(t, kit.Holds(t, m.session(id).hook(starts("startup")), "live"), "ended")
		if tried := m.metric(refusals); tried != 3 {
			t.Errorf("after the %s session, dead tokens were tried %v times", id, tried)
		}
	}
}

func TestAShellThatWandersKeepsItsMemberAndItsWarnings(t *testing.T) {
	hub, _, room := roomWithHub(t)
	hub.sh("git clone -q . ../library && git -c protocol.file.allow=always submodule -q add $HOME/library library && mkdir ../elsewhere")
	other := kit.Find(t, kit.MemberToken, hub.Do(t, "room_join", kit.Args{"token": room, "alias": "other"}))
	hub.Do(t, "board_claim", kit.Args{"token": other, "paths": []string{"src", "library/src"}})
	for _, dir := range []string{"repo/src", "repo/library", "elsewhere"} {
		away := hub.in(dir).session(hub.id)
		away.call("room_brief", kit.Args{}, "You are context-oracle")
		away.hook(starts("compact")) // A warning is given once, and again after a compaction.
		for _, file := range []string{"src/a.txt", "library/src/a.txt"} {
			kit.Holds(t, away.hook(edits("PreToolUse", filepath.Join(hub.dir, file))), "claimed by other")
		}
	}
}

func TestARefusedHandoverLeavesNoRefAndAHiddenEditIsNamed(t *testing.T) {
	hub, _, room := roomWithHub(t)
	hub.Do(t, "room_join", kit.Args{"token": room, "alias": "other"})
	hub.sh("echo new >new; git update-index --skip-worktree src/a.txt; echo password >src/a.txt")
	refs := func() int { return strings.Count(hub.sh("git for-each-ref refs/whiteboard"), "\n") }
	if _, err := hub.try("handover_prepare", kit.Args{"last_output": "x"}); err == nil {
		t.Fatal("a handover needs no next steps")
	}
	hub.exits(2, "whiteboard", "call", "handover_prepare", `{"last_output": "x"}`)
	if refs() != 0 {
		t.Error("a refused handover left a ref")
	}
	hub.call("handover_prepare", kit.Args{"last_output": "x", "next_steps": "y"}, "Not saved", "src/a.txt")
	if refs() != 1 {
		t.Errorf("a handover left %d refs", refs())
	}
	taker := kit.Find(t, kit.MemberToken, hub.Do(t, "room_join", kit.Args{"token": room, "alias": "taker"}))
	hub.Do(t, "handover_takeover", kit.Args{"token": taker}, "Not saved", "src/a.txt")
}
