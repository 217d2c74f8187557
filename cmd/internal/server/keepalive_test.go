package server

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"whiteboard/cmd/internal/config"
)

func TestAnIdleSSEStreamGetsACommentEveryFifteenSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // its clock is not the real one
		_, legacy := (&Server{Config: *config.Defaults()}).mcpHandlers()
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute+time.Second)
		defer cancel()
		response := httptest.NewRecorder()
		legacy.ServeHTTP(response, httptest.NewRequestWithContext(ctx, http.MethodGet, "/sse", nil))
		first, rest, _ := strings.Cut(response.Body.String(), "\n\n")
		if !strings.HasPrefix(first, "event: endpoint") || rest != strings.Repeat(": keep-alive\n\n", 20) {
			t.Errorf("in five minutes it sent:\n%s", response.Body)
		}
	})
}
