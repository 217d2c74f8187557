package web

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

// isRefresh reports whether static/live.js made the request, so that nobody reads a refusal of it.
func (v *visit) isRefresh() bool {
	return v.r.Header.Get("Whiteboard-Refresh") != "" || v.r.Header.Get("Accept") == "text/event-stream"
}

// follow tells an open page when to load itself again. The page takes a silence much longer than quietRefresh for a server that hangs.
func follow(v *visit) error {
	const quietRefresh, betweenRefreshes = 10 * time.Second, 250 * time.Millisecond
	v.w.Header().Set("Content-Type", "text/event-stream")
	v.w.Header().Set("X-Accel-Buffering", "no")
	control, ctx := http.NewResponseController(v.w), v.r.Context()
	after, _ := strconv.ParseInt(v.field("after"), 10, 64)
	for control.Flush() == nil {
		activity, err := call[rooms.Activity](v, "events", tools.EventsArgs{After: new(float64(max(0, after))), WaitSeconds: quietRefresh.Seconds()})
		if code := rooms.CodeOf(err); code == rooms.CodeGone || code == rooms.CodeUnauthorized {
			_, _ = fmt.Fprint(v.w, "data: ended\n\n")
		}
		if err != nil || activity.Waited == rooms.WaitShutdown {
			break // the browser connects again
		}
		after = activity.Last
		_, _ = fmt.Fprintf(v.w, "data: %d\n\n", after)
		_ = control.Flush()
		select {
		case <-time.After(betweenRefreshes):
		case <-ctx.Done():
		}
	}
	return nil
}
