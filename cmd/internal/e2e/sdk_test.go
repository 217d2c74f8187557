//go:build peers

package e2e

import (
	"os"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestTheTypeScriptSDKOverEveryTransport(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve()
	script, err := os.ReadFile("testdata/typescript-client.mjs")
	kit.Must(t, err)
	m.write("client.mjs", string(script))
	kit.Must(t, os.Symlink(peer(t, "node_modules"), m.home+"/node_modules"))
	for _, transport := range []string{"http", "sse", "stdio"} {
		kit.Holds(t, m.exits(0, peer(t, "conda/bin/node"), "client.mjs", transport, m.URL), "works over "+transport)
	}
}

func TestTheConformanceScenariosThatFitAProduct(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve()
	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "prompts-list", "resources-list", "logging-set-level", "dns-rebinding-protection"} {
		report := m.exits(0, peer(t, "conda/bin/node"), peer(t, "node_modules/.bin/conformance"), "server", "--url", m.URL+"/mcp", "--scenario", scenario)
		t.Log(scenario, kit.Find(t, `Passed: [1-9]\d*/\d+, 0 failed`, report))
	}
}
