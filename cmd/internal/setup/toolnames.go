package setup

import "whiteboard/cmd/internal/tools"

// serverToolNames names the tools that the server offers over MCP.
func serverToolNames() []string {
	var names []string
	for _, op := range tools.All() {
		if op.Toolset != "" {
			names = append(names, op.Name)
		}
	}
	return names
}
