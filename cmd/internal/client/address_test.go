package client_test

import (
	"testing"

	"whiteboard/cmd/internal/client"
)

func TestVariablesInAnAddressAreExpanded(t *testing.T) {
	t.Setenv("BOARD", "http://localhost:9")
	for written, want := range map[string]string{
		"${BOARD}/mcp":                     "http://localhost:9/mcp",
		"${BOARD:-http://other}/mcp":       "http://localhost:9/mcp",
		"${NO_BOARD:-http://other:80}/mcp": "http://other:80/mcp",
		"http://host${NO_BOARD:-}/mcp":     "http://host/mcp",
		"${NO_BOARD}/mcp":                  "${NO_BOARD}/mcp",
		"$BOARD/mcp":                       "$BOARD/mcp",
	} {
		if got := client.ExpandBraced(written); got != want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}
