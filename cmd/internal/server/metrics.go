package server

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"whiteboard/cmd/internal/notifier"
	"whiteboard/rooms"
)

var latencyBounds = []float64{.0005, .001, .0025, .005, .01, .025, .1, .5, 2.5, 10, 60, 600}

// metricsHandler serves /metrics. Its labels are operations and codes, never anything that a caller chose.
type metricsHandler struct {
	store *rooms.Store
	calls *metrics.Set
	// sender is nil unless notifications are sent.
	sender *notifier.Sender
}

func newMetricsHandler(store *rooms.Store, sender *notifier.Sender) *metricsHandler {
	metrics.ExposeMetadata(true)
	return &metricsHandler{store, metrics.NewSet(), sender}
}

func (m *metricsHandler) observe(operation string, code rooms.Code, took time.Duration) {
	if code == "" {
		code = "ok"
	}
	m.calls.GetOrCreateCounter(`whiteboard_calls_total{operation="` + operation + `",code="` + string(code) + `"}`).Inc()
	m.calls.GetOrCreatePrometheusHistogramExt(`whiteboard_call_duration_seconds{operation="`+operation+`"}`, latencyBounds).Update(took.Seconds())
}

func (m *metricsHandler) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	var page strings.Builder
	m.writeOwnMetrics(&page)
	writeProcessMetrics(&page)
	writeDescribed(w, page.String())
}

func (m *metricsHandler) writeOwnMetrics(w io.Writer) {
	stats := m.store.Stats()
	metrics.WriteGaugeUint64(w, fmt.Sprintf("whiteboard_build_info{version=%q,go=%q}", Version(), runtime.Version()), 1)
	metrics.WriteGaugeFloat64(w, "whiteboard_rooms", float64(stats.Rooms))
	metrics.WriteGaugeFloat64(w, "whiteboard_rooms_loaded", float64(stats.LoadedRooms))
	metrics.WriteGaugeFloat64(w, "whiteboard_open_waits", float64(stats.OpenWaits))
	metrics.WriteCounterFloat64(w, "whiteboard_write_failures_total", float64(stats.WriteFailures))
	if m.sender != nil {
		delivered, failed := m.sender.Counts()
		metrics.WriteCounterUint64(w, "whiteboard_notifications_total", delivered)
		metrics.WriteCounterUint64(w, "whiteboard_notification_failures_total", failed)
	}
	m.calls.WritePrometheus(w)
}

// writeProcessMetrics leaves out the counts of input and output where the library would give zeros
// for them. A process that has given up root, for one, may not read its own.
func writeProcessMetrics(w io.Writer) {
	var page strings.Builder
	metrics.WriteProcessMetrics(&page)
	metrics.WriteFDMetrics(&page)
	_, err := os.ReadFile("/proc/self/io")
	knowsIO := err == nil
	for line := range strings.Lines(page.String()) {
		if knowsIO || !strings.Contains(line, "process_io_") {
			_, _ = io.WriteString(w, line)
		}
	}
}
