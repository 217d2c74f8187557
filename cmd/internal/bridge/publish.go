package bridge

import (
	"context"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"whiteboard/cmd/internal/server"
	"whiteboard/cmd/internal/tools"
)

// withChangedFiles makes a tool's result end with the notices of published files that have changed.
func (b bridge) withChangedFiles(tool server.Tool) server.Tool {
	run := tool.Run
	tool.Run = func(ctx context.Context, request *mcp.CallToolRequest, waiting func()) (string, error) {
		text, err := run(ctx, request, waiting)
		if err != nil {
			return text, err
		}
		lines := append([]string{text}, b.ChangedFiles(ctx, tools.Who{})...)
		return strings.Join(lines, "\n"), nil
	}
	return tool
}
