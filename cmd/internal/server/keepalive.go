package server

import (
	"io"
	"net/http"
	"sync"
	"time"
)

// keepAlive sends a comment at intervals on the event stream that next serves.
// Node drops a response that is silent for five minutes, and proxies do so sooner.
func keepAlive(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			next.ServeHTTP(w, r)
			return
		}
		stream := &eventStream{ResponseWriter: w}
		ended := make(chan struct{})
		var commenting sync.WaitGroup
		commenting.Go(func() { stream.commentUntil(ended) })
		defer commenting.Wait() // nothing may be written once the handler has returned
		defer close(ended)
		next.ServeHTTP(stream, r)
	}
}

// eventStream lets comments and events take turns. The SDK writes and flushes each event whole.
type eventStream struct {
	http.ResponseWriter

	mu sync.Mutex
	// begun is set by the first flush. Until then the handler may still set headers, or refuse.
	begun bool
}

func (s *eventStream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ResponseWriter.Write(data)
}

func (s *eventStream) FlushError() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.begun = true
	return http.NewResponseController(s.ResponseWriter).Flush()
}

func (s *eventStream) commentUntil(ended <-chan struct{}) {
	ticker := time.NewTicker(progressEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			s.comment()
		case <-ended:
			return
		}
	}
}

// comment passes over a failure, which also ends the request.
func (s *eventStream) comment() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.begun {
		_, _ = io.WriteString(s.ResponseWriter, ": keep-alive\n\n")
		_ = http.NewResponseController(s.ResponseWriter).Flush()
	}
}
