package client_test

import (
	"errors"
	"testing"

	"whiteboard/cmd/internal/client"
	"whiteboard/rooms/reason"
)

func TestAServerHasOneSpelling(t *testing.T) {
	for given, want := range map[string]string{
		"127.0.0.1:8080":                    "http://127.0.0.1:8080",
		"http://LocalHost:8080/":            "http://127.0.0.1:8080",
		"localhost":                         "http://127.0.0.1",
		"http://localhost:8080/mcp/":        "http://127.0.0.1:8080",
		"http://[::1]:8080/mcp?toolsets=x":  "http://[::1]:8080",
		"https://localhost:8443":            "https://localhost:8443",
		"http://localhost.example.com":      "http://localhost.example.com",
		"HTTPS://Board.Example.com/Our/mcp": "https://board.example.com/Our",
	} {
		got, err := client.Canonical(given)
		if got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", given, got, err, want)
		}
	}
}

func TestWhatIsNoServerAddressIsRefused(t *testing.T) {
	for _, given := range []string{"", "http://", "ftp://example.com", "http://dana:secret@example.com", "http://two words"} {
		got, err := client.Canonical(given)
		if reason.Of(err) != reason.BadServerAddress {
			t.Errorf("%q: got %q, %v", given, got, err)
		}
	}
}

func TestOnlyARefusalOfTheCallersTokenMeansThatItIsDead(t *testing.T) {
	for _, test := range []struct {
		err  error
		dead bool
	}{
		{reason.TokenUnknown.Err(), true},
		{reason.TokenDead.Err(), true},
		{reason.RoomDeleted.Err(), true},
		{reason.ArchiveTokenWrong.Err(), false},
		{reason.ArchiveGone.Err(), false},
		{reason.TokenOfOtherRoom.Err(), false},
		{&client.UnreachableError{Cause: errors.New("refused")}, false},
		{nil, false},
	} {
		if got := client.IsTokenDead(test.err); got != test.dead {
			t.Errorf("%v: dead is %t", test.err, got)
		}
	}
}
