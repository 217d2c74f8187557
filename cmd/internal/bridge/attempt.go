package bridge

import (
	"context"
	"fmt"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/systemd"
	"whiteboard/cmd/internal/tools"
)

// attempt makes a call once. A proxy fails a call in the same way whether or not the server got it,
// so one that must not be repeated is held back until the server answers.
func (b bridge) attempt(ctx context.Context, op *tools.Operation, arguments []byte) (*client.Reply, error) {
	if !op.Effect.ReadOnly && !op.Effect.Idempotent {
		if err := b.CheckNotAway(ctx); err != nil {
			return nil, b.withUnitAdvice(err)
		}
	}
	reply, err := b.Call(client.ForReader(ctx, op.Name), op.Name, arguments)
	return reply, b.withUnitAdvice(err)
}

// withUnitAdvice says why the bridge has started no server, if that is left to systemd.
func (b bridge) withUnitAdvice(err error) error {
	if neverSent(err) && !b.Configured && systemd.IsInstalled() {
		return fmt.Errorf("%w. Here a systemd unit runs the server, so start no other: see `systemctl --user status whiteboard`", err)
	}
	return err
}
