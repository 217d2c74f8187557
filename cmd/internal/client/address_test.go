package client_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"

	"whiteboard/cmd/internal/client"
	kit "whiteboard/cmd/internal/testkit"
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

func TestACertificateThatIsNotTrustedIsNamedAsTheCause(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	caller, err := client.New(server.URL, nil)
	kit.Must(t, err)
	_, err = caller.Health(t.Context())
	kit.Lacks(t, kit.Holds(t, fmt.Sprint(err), "is not trusted", "SSL_CERT_FILE"), "whiteboard serve")
}
