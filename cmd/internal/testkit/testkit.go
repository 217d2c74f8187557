// Package testkit starts real servers and real clients for tests.
package testkit

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/config"
	"whiteboard/cmd/internal/server"
	"whiteboard/rooms"
)

// The protocol revisions that clients open with.
const (
	Newest = "2026-07-28"
	Older  = "2025-11-25"
)

// Args are a call's arguments as a model would write them.
type Args map[string]any

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Holds fails the test unless text has all of wanted, and returns text.
func Holds(t testing.TB, text string, wanted ...string) string {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%.3000s", part, text)
		}
	}
	return text
}

// Lacks fails the test if text has any of unwanted.
func Lacks(t testing.TB, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("do not want %q in:\n%.3000s", part, text)
		}
	}
}

// Find returns the first match of a pattern, which must have one.
func Find(t testing.TB, pattern, text string) string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindString(text)
	if found == "" {
		t.Fatalf("want %s in:\n%.3000s", pattern, text)
	}
	return found
}

// Patterns for Find.
const (
	MemberToken = `wbm_[a-z2-7]{26}`
	RoomToken   = `wbr_[a-z2-7]{26}`
	ID          = `\b[a-z]-[0-9a-z]{8}\b`
)

// Eventually waits for something that another process brings about. Its limit only ends a test that has failed.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(30 * time.Second)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// Need returns the path of a program. Without it the test is skipped, but never in CI.
func Need(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("WHITEBOARD_CI") != "" {
		t.Fatalf("%s is not installed", names[0])
	}
	t.Skipf("%s is not installed", names[0])
	return ""
}

// Fsck fails the test if a data folder is damaged.
func Fsck(t testing.TB, dir string) {
	t.Helper()
	if found, err := rooms.Check(dir); err != nil || len(found.Damage) > 0 {
		t.Errorf("fsck: %v, %+v", err, found)
	}
}

// Server is a server that a test can call.
type Server struct {
	URL, Data string
	// Stop shuts it down in good order.
	Stop func()
}

// Serve runs a server in this process until the test ends, and then checks its folder.
func Serve(t testing.TB, configure ...func(*config.Config)) *Server {
	t.Helper()
	settings := config.Defaults()
	settings.Port = 0 // any free port
	settings.Store.Path = filepath.Join(t.TempDir(), "data")
	settings.Store.Limits.CallsPerSecond = 0 // no limit
	for _, change := range configure {
		change(settings)
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	running, err := server.Start(ctx, *settings, slog.New(slog.DiscardHandler))
	Must(t, err)
	stopped := make(chan error)
	go func() { stopped <- running.Run(ctx) }()
	stop := sync.OnceFunc(func() {
		cancel()
		Must(t, <-stopped)
		Fsck(t, settings.Store.Path)
	})
	t.Cleanup(stop)
	return &Server{URL: running.Config.LocalURL(), Data: settings.Store.Path, Stop: stop}
}

// Try calls the JSON API, and returns the result's text.
func (s *Server) Try(ctx context.Context, operation string, args Args) (string, error) {
	api, err := client.New(s.URL, nil)
	raw, rawErr := json.Marshal(args)
	if err := errors.Join(err, rawErr); err != nil {
		return "", err
	}
	reply, err := api.Call(ctx, operation, raw)
	if err != nil {
		return "", err
	}
	return reply.Text, nil
}

// Do is Try for a call that must succeed, with all of wanted in its result.
func (s *Server) Do(t testing.TB, operation string, args Args, wanted ...string) string {
	t.Helper()
	text, err := s.Try(t.Context(), operation, args)
	Must(t, err)
	return Holds(t, text, wanted...)
}

// Create makes a room, and returns its moderator's token and its room token.
func (s *Server) Create(t testing.TB, args Args) (moderator, room string) {
	t.Helper()
	text := s.Do(t, "room_create", args)
	return Find(t, MemberToken, text), Find(t, RoomToken, text)
}

// AwaitState returns once a member of the token's room is in a state.
func (s *Server) AwaitState(t testing.TB, token, alias, state string) {
	t.Helper()
	line := regexp.MustCompile(`(?m)^- ` + alias + `( \(.*\))?: ` + state)
	Eventually(t, alias+" is "+state, func() bool {
		text, _ := s.Try(t.Context(), "room_info", Args{"token": token})
		return line.MatchString(text)
	})
}

// Agent is a client of the SDK.
type Agent struct {
	*mcp.ClientSession
	t testing.TB
	// Progress receives the server's progress notifications.
	Progress chan struct{}
}

// Connect opens a session that lasts until the test ends.
func Connect(t testing.TB, transport mcp.Transport, revision string) *Agent {
	t.Helper()
	agent := &Agent{t: t, Progress: make(chan struct{}, 100)}
	options := &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) {
			select {
			case agent.Progress <- struct{}{}:
			default: // nobody listens, and a blocked handler would keep the session from closing
			}
		},
	}
	sdkClient := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options)
	session, err := sdkClient.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	Must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	agent.ClientSession = session
	return agent
}

// Agent connects to /mcp.
func (s *Server) Agent(t testing.TB, revision string) *Agent {
	t.Helper()
	return Connect(t, &mcp.StreamableClientTransport{Endpoint: s.URL + "/mcp", DisableStandaloneSSE: true, MaxRetries: -1}, revision)
}

// Try calls a tool. A tool error is an error too, and so is a result that is more than one text.
func (a *Agent) Try(ctx context.Context, tool string, args Args) (string, error) {
	params := &mcp.CallToolParams{Name: tool, Arguments: args}
	params.SetProgressToken(tool)
	result, err := a.CallTool(ctx, params)
	if err != nil {
		return "", err
	}
	text, _ := result.Content[0].(*mcp.TextContent)
	isOneText := result.StructuredContent == nil && len(result.Content) == 1
	if result.IsError || !isOneText {
		return "", errors.New(text.Text)
	}
	return text.Text, nil
}

// Do is Try for a call that must succeed, with all of wanted in its result.
func (a *Agent) Do(tool string, args Args, wanted ...string) string {
	a.t.Helper()
	text, err := a.Try(a.t.Context(), tool, args)
	Must(a.t, err)
	return Holds(a.t, text, wanted...)
}

// Begin starts a call, and returns once the server says that it waits or the call has ended.
// The channel receives the text of its result or of its error.
func (a *Agent) Begin(ctx context.Context, tool string, args Args) <-chan string {
	result := make(chan string, 1)
	for len(a.Progress) > 0 {
		<-a.Progress
	}
	go func() {
		text, err := a.Try(ctx, tool, args)
		if err != nil {
			text = "error: " + err.Error()
		}
		result <- text
	}()
	select {
	case <-a.Progress:
	case text := <-result:
		result <- text
	}
	return result
}
