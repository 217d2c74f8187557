// Package bridge serves the tools over stdio, for clients that can only spawn a
// process. It passes each call on to the server.
package bridge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/process"
	"whiteboard/cmd/internal/server"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

const (
	// outage is how long a call waits for a server that is away.
	outage     = 30 * time.Second
	retryEvery = 100 * time.Millisecond
	startEvery = 3 * time.Second
)

// Options say what a bridge offers.
type Options struct {
	Toolsets []string
	// Workspace adds the tools that read the worktree and run its checks.
	Workspace bool
}

type bridge struct{ *client.Seat }

// Run serves one client until it goes.
func Run(ctx context.Context, seat *client.Seat, options Options, transport mcp.Transport) error {
	seat.Agent, seat.Resumes = client.Agent{ID: fmt.Sprintf("stdio-%d-%d", os.Getpid(), time.Now().Unix()), Client: os.Getpid()}, true
	b := bridge{seat}
	if !b.Configured {
		if _, err := b.Health(ctx); neverSent(err) {
			_ = b.startServer() // the first call tries again, and reports
		}
	}
	offered := server.ToolsOf(options.Toolsets, b.call)
	if options.Workspace {
		offered = append(offered, b.workspaceTools()...)
	}
	return server.NewMCP(offered).Run(ctx, transport)
}

func neverSent(err error) bool {
	unreachable, ok := errors.AsType[*client.UnreachableError](err)
	return ok && unreachable.NeverSent()
}

// call rides out a restart. It repeats a call that may have arrived only if that does no harm.
func (b bridge) call(ctx context.Context, request *mcp.CallToolRequest, waiting func()) (string, error) {
	op := tools.Named(request.Params.Name)
	args, err := client.ParseArguments(op, request.Params.Arguments)
	if err != nil {
		return "", err
	}
	seconds, _ := strconv.ParseFloat(args.Text("wait_seconds"), 64)
	if seconds > 0 || op.Name == "board_wait" {
		waiting()
	}
	began := time.Now()
	var lost, started time.Time
	for {
		attempt := time.Now()
		reply, err := b.Call(ctx, op.Name, args.JSON())
		_, unreachable := errors.AsType[*client.UnreachableError](err)
		// A question asked again after its retry window would be a second question.
		repeatable := op.Effect.ReadOnly || (op.Effect.Idempotent && time.Since(began) < outage)
		cutShort := unreachable || (err == nil && reply.Waited == rooms.WaitShutdown)
		if lost.IsZero() || time.Since(attempt) > time.Second {
			lost = time.Now()
		}
		if (!neverSent(err) && (!cutShort || !repeatable)) || time.Since(lost) > outage || ctx.Err() != nil {
			if err != nil {
				return "", err
			}
			return strings.TrimSpace(reply.Text + "\n" + reply.Note), nil
		}
		if neverSent(err) && !b.Configured && time.Since(started) > startEvery {
			if started = time.Now(); b.startServer() != nil {
				return "", err
			}
		}
		time.Sleep(retryEvery)
		if seconds > 0 {
			args.Set("wait_seconds", strconv.FormatFloat(max(0.001, seconds-time.Since(began).Seconds()), 'f', 3, 64))
		}
	}
}

// startServer starts a server that outlives the bridge. Of several that start
// at once, the data folder's lock lets one through.
func (b bridge) startServer() error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(b.Keyring.Dir, 0o700); err != nil {
		return err
	}
	log, err := os.OpenFile(filepath.Join(b.Keyring.Dir, "server.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	// In the keyring's folder, no repository's config.yaml is read.
	command := exec.Command(program, "serve") //nolint:noctx // it must outlive every context here
	command.Dir, command.Stdout, command.Stderr = b.Keyring.Dir, log, log
	if data, err := filepath.Abs(os.Getenv("DATA_PATH")); err == nil && os.Getenv("DATA_PATH") != "" {
		command.Args = append(command.Args, "--data", data)
	}
	process.Detach(command)
	if err = command.Start(); err == nil {
		go func() { _ = command.Wait() }()
	}
	return errors.Join(err, log.Close())
}
