package hooks

import (
	"context"

	"whiteboard/cmd/internal/tools"
)

// withChangedFiles adds to some lines the notices of published files that have changed.
func (h *hook) withChangedFiles(ctx context.Context, lines []string) []string {
	return append(lines, h.ChangedFiles(ctx, tools.Who{})...)
}
