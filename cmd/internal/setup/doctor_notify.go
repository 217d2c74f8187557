package setup

import (
	"context"

	"whiteboard/cmd/internal/client"
)

// TryNotification has the server send a trial notification. The seat must be the operator's.
func TryNotification(ctx context.Context, operator *client.Seat) Diagnosis {
	if _, err := client.Call(ctx, operator, "notify_trial", struct{}{}); err != nil {
		return NotificationFailed(err)
	}
	return Diagnosis{Check: "notifications", Result: OK, Found: "the receiver accepted a trial notification"}
}

// NotificationFailed is the diagnosis of a trial that failed, or that could not be made. A refusal names its own remedy.
func NotificationFailed(err error) Diagnosis {
	return Diagnosis{Check: "notifications", Result: Problem, Found: err.Error()}
}
