package setup

import (
	"fmt"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
)

// servedTools returns the names of the tools that the server offers over MCP, each after a client's prefix.
func servedTools(prefix string) []string {
	var names []string
	for _, op := range tools.All() {
		if op.Toolset != "" {
			names = append(names, prefix+op.Name)
		}
	}
	return names
}

// bridgeCommand returns the command of a bridge. With no address, the bridge may start a server.
func (t Target) bridgeCommand() []string {
	if t.Configured {
		return []string{t.Program, "stdio", "--url", t.Address}
	}
	return []string{t.Program, "stdio"}
}

// isOwnedBy reports whether a client's entry means the target's server. It refuses
// an entry that means something else, unless the user has named the target.
func (t Target) isOwnedBy(entry client.Registration) (bool, error) {
	named := entry.Address()
	switch {
	case named == "" && entry.IsBridge(), client.IsSameServer(named, t.Address):
		return true, nil
	case t.IsExplicit:
		return false, nil
	case named != "":
		return false, fmt.Errorf("it names the server %q, so nothing was changed; say with --url which server you mean", named)
	case len(entry.Command) > 0:
		return false, fmt.Errorf("its server %q runs %s, so nothing was changed; rename that entry, or replace it with --url %s", serverName, entry.Command[0], t.Address)
	}
	return false, nil
}

// endpoint returns the URL at which a client finds the target's tools.
func (t Target) endpoint() string { return t.Address + "/mcp" }

// isPlainBridge reports whether a bridge has no flags but the address, as in a snippet that setup has printed.
func isPlainBridge(entry client.Registration) bool {
	return entry.IsBridge() && (len(entry.Command) == 2 || (len(entry.Command) == 4 && entry.Command[2] == "--url"))
}

// serverMustRun ends what --install says for a client that it connects over HTTP.
const serverMustRun = "The server has to be running: `whiteboard serve`, or see `whiteboard setup systemd`."
