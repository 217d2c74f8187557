package hooks

import (
	"context"

	"whiteboard/cmd/internal/tools"
)

// deny stops a call before it is made, and gives the model the cause.
func (h *hook) deny(cause error) *Answer {
	return &Answer{Specific: &Specific{Event: h.Name, Permission: "deny", PermissionReason: signed(cause.Error())}}
}

// withChangedFiles adds to some lines the notices of published files that have changed.
func (h *hook) withChangedFiles(ctx context.Context, lines []string) []string {
	return append(lines, h.ChangedFiles(ctx, tools.Who{})...)
}
