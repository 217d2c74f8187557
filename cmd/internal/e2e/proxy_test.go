//go:build unix

package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestBehindAProxyAChangeWaitsForTheServerAndIsMadeOnce(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve()
	target, err := url.Parse(m.URL)
	kit.Must(t, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	var failuresLeft, creations atomic.Int32
	var losesAnswers atomic.Bool
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		creates := strings.HasSuffix(r.URL.Path, "/room_create")
		if creates {
			creations.Add(1)
		}
		switch {
		case failuresLeft.Add(-1) >= 0:
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/health":
			w.WriteHeader(http.StatusNotFound)
		case r.ContentLength > 1000:
			_, _ = io.Copy(io.Discard, r.Body)
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		case creates && losesAnswers.Load():
			forward.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		default:
			forward.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	bridge := m.stdio("--url", proxy.URL)

	failuresLeft.Store(2)
	bridge.Do("room_create", kit.Args{"name": "first"}, "created room first")
	losesAnswers.Store(true)
	kit.Holds(t, refusal(t, bridge, "room_create", kit.Args{"name": "second"}), "502")
	if sent := creations.Load(); sent != 2 {
		t.Errorf("two calls were sent %d times", sent)
	}
	kit.Holds(t, m.exits(6, "whiteboard", "write", "notes", "Large", strings.Repeat("x", 1000), "--url", proxy.URL), "client_max_body_size")
}
