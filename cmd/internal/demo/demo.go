// Package demo has real MCP clients play out a piece of work on a scratch server.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"whiteboard/cmd/internal/config"
	"whiteboard/cmd/internal/server"
)

// Options say what the demo does.
type Options struct {
	// Serve leaves the rooms running instead of printing the exchange.
	Serve bool
	Port  int
}

// stage is what the scenes share. After its first failure, every call on it does nothing.
type stage struct {
	out          io.Writer
	url, scratch string

	mu      sync.Mutex
	err     error
	clients []*mcp.ClientSession
	waits   sync.WaitGroup
}

// Run plays the demo, and removes all that it made.
func Run(ctx context.Context, out io.Writer, options Options) (err error) {
	scratch, err := os.MkdirTemp("", "whiteboard-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	settings := config.Defaults()
	settings.Port, settings.Store.Path = options.Port, filepath.Join(scratch, "data")
	running, err := server.Start(ctx, *settings, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	stopped := make(chan error)
	go func() { stopped <- running.Run(ctx) }()
	s := &stage{out: out, url: running.Config.LocalURL(), scratch: scratch}
	if options.Serve {
		s.out = io.Discard
	}
	cast := s.play(ctx)
	if options.Serve {
		s.linger(ctx, cast, out)
	} else {
		s.finale(ctx, cast)
	}
	err = s.fail(nil)
	if ctx.Err() != nil {
		err = nil // it was interrupted
	}
	stop()
	s.waits.Wait()
	for _, session := range s.clients {
		_ = session.Close()
	}
	return errors.Join(err, <-stopped)
}

// fail keeps the first failure, and returns it.
func (s *stage) fail(err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
	}
	return s.err
}

func (s *stage) print(format string, args ...any) {
	if s.fail(nil) == nil {
		_, _ = fmt.Fprintf(s.out, format+"\n", args...)
	}
}

func (s *stage) scene(title string) { s.print("\n%s\n%s", title, strings.Repeat("=", len(title))) }

func indented(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    ")
}

// agent is one MCP client.
type agent struct {
	*stage
	name, token string
	session     *mcp.ClientSession
}

// args are a call's arguments as a model would write them.
type args map[string]any

func (s *stage) connect(ctx context.Context, name, token string) *agent {
	session, err := mcp.NewClient(&mcp.Implementation{Name: name, Version: server.Version()}, nil).
		Connect(ctx, &mcp.StreamableClientTransport{Endpoint: s.url + "/mcp", DisableStandaloneSSE: true}, nil)
	if s.fail(err) == nil {
		s.clients = append(s.clients, session)
	}
	return &agent{s, name, token, session}
}

// quietly makes a call without showing it.
func (a *agent) quietly(ctx context.Context, tool string, arguments args) string {
	if a.fail(nil) != nil {
		return ""
	}
	if a.token != "" {
		arguments["token"] = a.token
	}
	result, err := a.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if a.fail(err) != nil {
		return ""
	}
	text, _ := result.Content[0].(*mcp.TextContent)
	if result.IsError {
		_ = a.fail(fmt.Errorf("%s: %s: %s", a.name, tool, text.Text))
	}
	return text.Text
}

// call makes a call, and shows it with its result.
func (a *agent) call(ctx context.Context, tool string, arguments args) string {
	a.announce(tool, arguments)
	result := a.quietly(ctx, tool, arguments)
	a.print("%s", indented(result))
	return result
}

func (a *agent) announce(tool string, arguments args) {
	var shown []string
	for _, name := range []string{"name", "alias", "aliases", "section", "title", "query", "to", "from", "id", "question_id", "kind", "state", "wait_seconds"} {
		if value, given := arguments[name]; given {
			shown = append(shown, fmt.Sprintf("%s=%q", name, fmt.Sprint(value)))
		}
	}
	a.print("\n%s → %s(%s)", a.name, tool, strings.Join(shown, ", "))
}

// begin starts a call that waits. What it returns shows the result once that has come.
func (a *agent) begin(ctx context.Context, tool string, arguments args) (finish func() string) {
	arguments["wait_seconds"] = 50
	a.announce(tool, arguments)
	a.print("    … waits")
	done := make(chan string, 1)
	a.waits.Go(func() { done <- a.quietly(ctx, tool, arguments) })
	return func() string {
		result := <-done
		a.print("\n%s ← %s returns\n%s", a.name, tool, indented(result))
		return result
	}
}

// find returns the first match of a pattern in a result.
func (s *stage) find(pattern, result string) string {
	found := regexp.MustCompile(pattern).FindString(result)
	if found == "" {
		_ = s.fail(fmt.Errorf("expected %s in: %s", pattern, result))
	}
	return found
}

const (
	memberToken = `wbm_\w{26}`
	roomToken   = `wbr_\w{26}`
	postID      = `\b[a-z]-[0-9a-z]{8}\b`
)

// showFiles lists a room's posts, and prints the first whose path holds sample.
func (s *stage) showFiles(room, sample string) {
	folder, content := os.DirFS(filepath.Join(s.scratch, "data")), ""
	s.print("")
	_ = s.fail(fs.WalkDir(folder, room, func(name string, _ fs.DirEntry, err error) error {
		if strings.Count(name, "/") == 2 && strings.HasSuffix(name, ".md") {
			s.print("    data/%s", name)
			if data, _ := fs.ReadFile(folder, name); content == "" && strings.Contains(name, sample) {
				content = fmt.Sprintf("\n$ cat data/%s\n%s", name, indented(string(data)))
			}
		}
		return err
	}))
	s.print("%s", content)
}
