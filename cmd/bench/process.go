package main

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// measureStart measures a server at rest.
func (b *bench) measureStart() {
	s := b.serve("start")
	s.call("board_guide", args{}, "## Sections")
	time.Sleep(2 * time.Second)
	b.printFigure("Memory of an idle server", s.residentMemory())
	members := s.createRooms("room-", 1000, 5)
	var took samples
	for range rounds {
		s.stop()
		took = append(took, timed(func() {
			s = b.serve("start")
			s.as(pick(members).token).call("board_pending", args{}, "Nothing new")
		}))
	}
	s.stop()
	b.printFigure("From start to a first result, with 1,000 rooms", took.median())
}

// measureHook measures the hook that runs after every tool call of an agent that is in a room.
func (b *bench) measureHook() {
	s := b.serve("hook")
	defer s.stop()
	member, guest := s.createRoom("room", "volatile")
	runHook := func(tool, input string) string {
		command := exec.CommandContext(b.ctx, "sh", "-c", `exec "$0" hook --url "$1"`, b.binary, s.url)
		command.Env = append(command.Environ(), "HOME="+b.scratchPath("home"), "XDG_CONFIG_HOME=")
		command.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"PostToolUse","session_id":"s","cwd":".","tool_name":%q,"tool_input":%s}`, tool, input))
		out, err := command.Output()
		b.check(err)
		return string(out)
	}
	runHook("mcp__whiteboard__room_brief", `{"token":"`+member.token+`"}`)
	took := latencies(200, func() { runHook("Bash", "{}") })[0]
	guest.write("alerts")
	if !strings.Contains(runHook("Bash", "{}"), "1 news item") {
		b.fail(errors.New("the hook was not in the room"))
	}
	b.printFigure("A hook after a tool call, in a git worktree", took.median())
}
