//go:build peers

package e2e

import (
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestPromtoolFindsNoFaultInTheMetrics(t *testing.T) {
	t.Parallel()
	promtool := kit.Need(t, "promtool")
	m := newMachine(t, "NOTIFY_URL=http://127.0.0.1:"+freePort()+"/unused")
	m.serve()
	m.run("create", "r")
	kit.Holds(t, m.sh("curl -sSf "+m.URL+"/metrics | tee page"), "whiteboard_calls_total{", "whiteboard_notifications_total")
	m.sh(promtool + " check metrics <page")
}
