package limits_test

import (
	"slices"
	"strings"
	"testing"

	"whiteboard/rooms/internal/limits"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/reason"
)

func TestNamesFoldToSlugs(t *testing.T) {
	name, optional, alias := roomtest.Limits.Name, roomtest.Limits.OptionalName, roomtest.Limits.Alias
	for _, row := range []struct {
		name        string
		check       func(argument, name string) (string, error)
		given, want string
		refusal     reason.Reason
	}{
		{"capitals and a space", name, "Payments Risk", "payments-risk", ""},
		{"an underscore", name, "payments_risk", "payments-risk", ""},
		{"another script", name, "決済 チーム", "決済-チーム", ""},
		{"a slash", name, "a/b", "", reason.NameHoldsPath},
		{"a backslash", name, `a\b`, "", reason.NameHoldsPath},
		{"two dots", name, "a..b", "", reason.NameHoldsPath},
		{"only punctuation", name, "!!!", "", reason.NameHasNoLetter},
		{"a blank where a name is needed", name, " ", "", reason.NameHasNoLetter},
		{"the longest name", name, strings.Repeat("é", 64), strings.Repeat("é", 64), ""},
		{"one character more", name, strings.Repeat("n", 65), "", reason.NameTooLong},
		{"too many bytes for a folder's name", name, strings.Repeat("𠮷", 51), "", reason.NameTooLong},
		{"an optional name that is left blank", optional, " ", "", ""},
		{"an optional name that is a path", optional, "../up", "", reason.NameHoldsPath},
		{"a question to human", optional, "Human", "human", ""},
		{"a member called human", alias, "Human", "", reason.AliasReserved},
		{"a member called anonymous", alias, "anonymous", "", reason.AliasReserved},
	} {
		t.Run(row.name, func(t *testing.T) {
			got, err := row.check("name", row.given)
			roomtest.WantReason(t, err, row.refusal)
			if got != row.want {
				t.Errorf("got %q, want %q", got, row.want)
			}
		})
	}
}

func TestOnlyWindowsRefusesARoomNamedAfterADevice(t *testing.T) {
	for name, onWindows := range map[string]reason.Reason{
		"aux":      reason.NameIsDevice,
		"CON":      reason.NameIsDevice,
		"prn.":     reason.NameIsDevice,
		"nul":      reason.NameIsDevice,
		"com1":     reason.NameIsDevice,
		"LPT²":     reason.NameIsDevice,
		"aux.txt":  "",
		"aux-room": "",
		"falcon":   "",
		"com10":    "",
	} {
		t.Run(name, func(t *testing.T) {
			slug, err := roomtest.Limits.Name("name", name)
			roomtest.WantReason(t, err, "")
			roomtest.WantReason(t, limits.RoomFolder(slug, "windows"), onWindows)
			roomtest.WantReason(t, limits.RoomFolder(slug, "linux"), "")
			roomtest.WantReason(t, limits.RoomFolder(slug, "darwin"), "")
		})
	}
}

func TestOneCallDispatchesUpToFortyAliases(t *testing.T) {
	for _, row := range []struct {
		name        string
		given, want []string
		refusal     reason.Reason
	}{
		{"two spellings of one alias", []string{"Track B", "a", "track_b"}, []string{"track-b", "a"}, ""},
		{"nobody", nil, nil, reason.AliasesEmpty},
		{"one bad alias among good ones", []string{"a", "human"}, nil, reason.AliasReserved},
		{"forty", slices.Repeat([]string{"a"}, 40), []string{"a"}, ""},
		{"forty-one", slices.Repeat([]string{"a"}, 41), nil, reason.TooManyAliases},
	} {
		t.Run(row.name, func(t *testing.T) {
			got, err := roomtest.Limits.Aliases(row.given)
			roomtest.WantReason(t, err, row.refusal)
			if !slices.Equal(got, row.want) {
				t.Errorf("got %q, want %q", got, row.want)
			}
		})
	}
}

func TestALengthCountsCharactersAndNotBytes(t *testing.T) {
	roomtest.WantReason(t, limits.Length("note", "決済の", 3), "")
	roomtest.WantReason(t, limits.Length("note", "four", 3), reason.ArgumentTooLong)
}
