// Package demo shows real MCP clients doing a piece of work on a temporary server.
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

// stage is what the scenes share. After its first failure, it prints nothing and calls no tool.
type stage struct {
	out io.Writer
	url string
	// scratch is the temporary folder that holds the data folder and the repository.
	scratch  string
	sessions []*mcp.ClientSession
	// background counts the calls that wait in goroutines of their own.
	background sync.WaitGroup

	mu  sync.Mutex
	err error // guarded by mu
}

// Run plays the demo, and removes all that it made.
func Run(ctx context.Context, out io.Writer, options Options) (err error) {
	scratch, err := os.MkdirTemp("", "whiteboard-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	s := &stage{out: out, scratch: scratch}
	settings := config.Defaults()
	settings.Port = options.Port
	settings.Store.Path = s.dataDir()
	running, err := server.Start(ctx, *settings, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	stopped := make(chan error)
	go func() { stopped <- running.Run(ctx) }()
	s.url = running.Config.LocalURL()
	if options.Serve {
		s.out = io.Discard
	}
	cast := s.play(ctx)
	if options.Serve {
		s.serve(ctx, cast, out)
	} else {
		s.guardScene(ctx, cast)
		s.closeRoomScene(ctx, cast)
	}
	err = s.firstError()
	if ctx.Err() != nil {
		err = nil // An interrupt is not a failure.
	}
	stop()
	s.background.Wait()
	for _, session := range s.sessions {
		_ = session.Close()
	}
	return errors.Join(err, <-stopped)
}

func (s *stage) dataDir() string { return filepath.Join(s.scratch, "data") }

// fail records an error, unless an earlier one is recorded.
func (s *stage) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.err = err
	}
}

func (s *stage) firstError() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

func (s *stage) failed() bool { return s.firstError() != nil }

func (s *stage) print(format string, args ...any) {
	if !s.failed() {
		_, _ = fmt.Fprintf(s.out, format+"\n", args...)
	}
}

func (s *stage) printHeading(title string) {
	s.print("\n%s\n%s", title, strings.Repeat("=", len(title)))
}

func indented(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    ")
}

// find returns the first match of a pattern in a result. If there is none, the demo fails.
func (s *stage) find(pattern, result string) string {
	found := regexp.MustCompile(pattern).FindString(result)
	if found == "" {
		s.fail(fmt.Errorf("expected %s in: %s", pattern, result))
	}
	return found
}

// The patterns for find.
const (
	memberTokenPattern = `wbm_\w{26}`
	roomTokenPattern   = `wbr_\w{26}`
	postIDPattern      = `\b[a-z]-[0-9a-z]{8}\b`
)

// showFiles lists the files of a room's posts, and prints the first whose path contains samplePart.
func (s *stage) showFiles(room, samplePart string) {
	folder := os.DirFS(s.dataDir())
	sample := ""
	s.print("")
	err := fs.WalkDir(folder, room, func(name string, _ fs.DirEntry, err error) error {
		isPost := strings.Count(name, "/") == 2 && strings.HasSuffix(name, ".md")
		if err != nil || !isPost {
			return err
		}
		s.print("    data/%s", name)
		if sample == "" && strings.Contains(name, samplePart) {
			data, _ := fs.ReadFile(folder, name)
			sample = fmt.Sprintf("\n$ cat data/%s\n%s", name, indented(string(data)))
		}
		return nil
	})
	if err != nil {
		s.fail(err)
	}
	s.print("%s", sample)
}
