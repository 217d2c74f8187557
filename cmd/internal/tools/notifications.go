package tools

import (
	"context"

	"whiteboard/rooms/reason"
)

// TrialResult is the result of notify_trial.
type TrialResult struct {
	Delivered bool `json:"delivered"`
}

var notifyTrial = define(Operation{
	Name: "notify_trial", Effect: changes, entry: staysOutside,
	Description: "Send a trial notification to the server's address for them, for the operator. `whiteboard doctor --notify` calls it.",
}, func(ctx context.Context, c *call, _ *operatorArgs) (*TrialResult, error) {
	if err := c.table.Store.CheckOperator(c.caller); err != nil {
		return nil, err
	}
	if c.table.SendTrial == nil {
		return nil, reason.NotificationsOff.Err()
	}
	if err := c.table.SendTrial(ctx); err != nil {
		return nil, reason.NotificationFailed.Refuse(reason.Facts{Cause: err.Error()})
	}
	return &TrialResult{Delivered: true}, nil
}, func(out *text, _ *operatorArgs, _ *TrialResult) {
	out.line("The receiver accepted a trial notification.")
})
