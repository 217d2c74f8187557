package hooks

import "testing"

func TestWhichOfOpenCodesServersIsGivenAToken(t *testing.T) {
	const ours = `"whiteboard":{"type":"remote","url":"` + ourServer + `/mcp"}`
	for servers, want := range map[string]bool{
		ours + `,"other":{}`:            true,
		ours + `,"whiteboard.board":{}`: false,
		`"whiteboard_board":{}`:         false,
		``:                              false,
		`"whiteboard":{"type":"remote","url":"https://other.test/mcp"}`:                                                        false,
		`"whiteboard":{"type":"local","command":["whiteboard","stdio","--url","` + ourServer + `"]}`:                           true,
		`"whiteboard":{"type":"local","command":["other"],"url":"` + ourServer + `"}`:                                          false,
		`"whiteboard":{"type":"local","command":["whiteboard","stdio"],"environment":{"WHITEBOARD_URL":"https://other.test"}}`: false,
	} {
		input := `{"hook_event_name":"PreToolUse","tool_name":"whiteboard_board_read","servers":{` + servers + `}}`
		if got := isGivenAToken(t, openCode{}, input, t.TempDir()); got != want {
			t.Errorf("%s: got %t", servers, got)
		}
	}
}
