package client_test

import (
	"strings"
	"testing"

	"whiteboard/cmd/internal/client"
	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// describeKeyring writes each membership as room/alias, its qualities and its holders.
func describeKeyring(t *testing.T, seat *client.Seat) string {
	t.Helper()
	keys, err := seat.Keyring.Read()
	kit.Must(t, err)
	var descriptions []string
	for _, m := range keys.Memberships {
		words := []string{m.Room + "/" + m.Alias}
		if !client.IsMemberToken(m.Token) {
			words = append(words, "room-token")
		}
		if m.Dead {
			words = append(words, "dead")
		}
		for _, agent := range m.Agents {
			if agent.Borrowed {
				words = append(words, "borrowed:"+agent.ID)
			} else {
				words = append(words, "held:"+agent.ID)
			}
		}
		descriptions = append(descriptions, strings.Join(words, " "))
	}
	return strings.Join(descriptions, ", ")
}

func TestWhatTheKeyringLearnsFromCalls(t *testing.T) {
	// In a call's args, ROOM and MODERATOR stand for the tokens of the room "day", and OPERATOR for the operator's key.
	type call struct{ agent, operation, args string }
	const joinA = `{"token":"ROOM","alias":"a"}`
	for _, test := range []struct {
		name  string
		calls []call
		want  string
	}{
		{"a join on the command line", []call{{"", "room_join", joinA}}, "day/a"},
		{"a member token that is joined with", []call{{"", "room_join", `{"token":"MODERATOR"}`}}, "day/context-oracle"},
		{"no token that a command is merely given", []call{{"", "room_brief", `{"token":"MODERATOR"}`}}, ""},
		{"any token that an agent uses", []call{{"s1", "room_brief", `{"token":"MODERATOR"}`}}, "day/context-oracle held:s1"},
		{"never the operator's key", []call{{"s1", "room_info", `{"token":"OPERATOR","room":"day"}`}}, ""},
		{"a typed alias", []call{{"s1", "room_brief", joinA}}, "day/a room-token held:s1"},
		{"no typed alias beside a member token", []call{{"s1", "room_join", joinA}, {"s1", "room_brief", `{"token":"ROOM","author":"b"}`}}, "day/a held:s1"},
		{"a rejoin replaces the token and its holder", []call{{"s1", "room_join", joinA}, {"s2", "room_join", `{"token":"ROOM","alias":"a","rejoin":true}`}}, "day/a held:s2"},
		{"an agent borrows the command line's", []call{{"", "room_join", joinA}, {"s1", "room_brief", ""}}, "day/a borrowed:s1"},
		{
			"an alias of its own gives the borrowed one back",
			[]call{{"", "room_join", joinA}, {"s1", "room_brief", ""}, {"s1", "room_join", `{"token":"ROOM","alias":"b"}`}},
			"day/a, day/b held:s1",
		},
		{"whoever closes a room is out of it", []call{{"s1", "room_join", joinA}, {"s1", "room_close", ""}}, "day/a dead"},
		{"an end that is met", []call{{"s1", "room_join", joinA}, {"", "room_close", `{"token":"MODERATOR"}`}, {"s1", "room_brief", ""}}, "day/a dead held:s1"},
		{
			"a new room frees an agent from an ended one",
			[]call{{"s1", "room_join", joinA}, {"", "room_close", `{"token":"MODERATOR"}`}, {"s1", "room_brief", ""}, {"s1", "room_create", `{"name":"next"}`}},
			"day/a dead, next/context-oracle held:s1",
		},
		{
			"a wrong archive token leaves the caller's own alone",
			[]call{{"s1", "room_join", `{"token":"MODERATOR"}`}, {"s1", "room_close", `{"archive_token":"wbr_wrong"}`}},
			"day/context-oracle held:s1",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			server := kit.Serve(t)
			moderator, room := server.Create(t, kit.Args{"name": "day"})
			operator, err := rooms.ReadOperatorKey(server.Data)
			kit.Must(t, err)
			tokens := strings.NewReplacer("ROOM", room, "MODERATOR", moderator, "OPERATOR", operator)
			seat := newSeat(t, server.URL, "")
			for _, call := range test.calls {
				_, err := asAgent(seat, call.agent).Call(t.Context(), call.operation, []byte(tokens.Replace(call.args)))
				if err != nil && !client.IsTokenDead(err) && reason.Of(err) != reason.ArchiveTokenWrong {
					t.Fatalf("%s: %v", call.operation, err)
				}
			}
			if got := describeKeyring(t, seat); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAReportFromTheCallerIsNeverPassedOn(t *testing.T) {
	seat := newSeat(t, lenientServer(t), "s1")
	for _, op := range tools.All() {
		if op.Traits.Worktree == tools.NeedsNoWorktree {
			continue
		}
		for _, raw := range []string{
			`{"report":{"worktree":{"fingerprint":"abcdef12"}}}`,
			`{"token":"wbm_given","RE_PORT":{"worktree":{"fingerprint":"abcdef12"}}}`,
		} {
			args, err := client.ParseArguments(op, []byte(raw))
			kit.Must(t, err)
			_, err = seat.Prepare(t.Context(), args)
			kit.Must(t, err)
			kit.Lacks(t, string(args.JSON()), "abcdef12")
		}
	}
}
