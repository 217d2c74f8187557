package client

import (
	"context"
	"encoding/json"
	"log/slog"

	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// InProcess returns a seat in a read-only archive of some posts. Its calls run
// the operations that a server runs, with no network and no keyring.
func InProcess(worktree *workspace.Workspace, archive string, posts []*sections.Post) (*Seat, error) {
	store, token, err := rooms.OpenInMemory(archive, posts)
	if err != nil {
		return nil, err
	}
	table := &tools.Table{Store: store, Log: slog.Default()}
	return &Seat{Client: &Client{table: table}, Keyring: &Keyring{}, Workspace: worktree, Given: tools.Who{Token: token}}, nil
}

// IsInProcess reports whether calls are answered by this process, and not by a server.
func (c *Client) IsInProcess() bool { return c.table != nil }

func (c *Client) callInProcess(ctx context.Context, operation string, arguments []byte) (*Reply, error) {
	if op := tools.Named(operation); op != nil && !op.Effect.ReadOnly {
		return nil, reason.ReadOnlyRecord.Err()
	}
	result, err := c.table.Call(ctx, tools.Request{Operation: operation, Arguments: arguments, Voice: c.Voice, CountsOnly: true})
	if err != nil {
		return nil, err
	}
	body, err := result.JSON(true)
	if err != nil {
		return nil, err
	}
	reply := &Reply{JSON: body}
	return reply, json.Unmarshal(body, reply)
}
