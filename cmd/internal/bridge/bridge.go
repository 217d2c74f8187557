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
	"whiteboard/cmd/internal/merged"
	"whiteboard/cmd/internal/process"
	"whiteboard/cmd/internal/server"
	"whiteboard/cmd/internal/systemd"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

const (
	// longestOutage is how long a call waits for a server that is away.
	longestOutage = 30 * time.Second
	retryEvery    = 100 * time.Millisecond
	startEvery    = 3 * time.Second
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
	seat.Agent = client.Agent{ID: fmt.Sprintf("stdio-%d-%d", os.Getpid(), time.Now().Unix()), Client: os.Getpid(), Parent: os.Getppid()}
	seat.Resumes = true
	seat.Voice = reason.Model
	seat.Notify = nil // notices go into results, where the model reads them
	b := bridge{seat}
	if !b.Configured && b.isServerDown(ctx) {
		_ = b.startServer() // the first call tries again, and reports
		go b.importOnceServerIsUp(ctx)
	} else {
		merged.Start(ctx, seat)
	}
	offered := b.tools(options)
	for i, tool := range offered {
		offered[i] = b.forEachThread(tool, options)
	}
	return server.NewMCP(offered).Run(ctx, transport)
}

// tools returns the tools that act from this bridge's seat.
func (b bridge) tools(options Options) []server.Tool {
	offered := server.ToolsOf(options.Toolsets, b.call)
	if options.Workspace {
		offered = append(offered, b.workspaceTools()...)
	}
	for i, tool := range offered {
		offered[i] = b.withChangedFiles(tool)
	}
	return offered
}

func (b bridge) isServerDown(ctx context.Context) bool {
	_, err := b.Health(ctx)
	return neverSent(err)
}

// importOnceServerIsUp is merged.Start for a server that is just starting.
func (b bridge) importOnceServerIsUp(ctx context.Context) {
	for began := time.Now(); b.isServerDown(ctx) && time.Since(began) < longestOutage; {
		time.Sleep(retryEvery)
	}
	merged.Start(ctx, b.Seat)
}

// neverSent reports whether a call failed before it reached any server.
func neverSent(err error) bool {
	unreachable, ok := errors.AsType[*client.UnreachableError](err)
	return ok && unreachable.NeverSent()
}

// shouldRepeat reports whether a call with this outcome is made again. A call that
// may have arrived is repeated only if that does no harm. age is the time since its first attempt.
func shouldRepeat(effect tools.Effect, age time.Duration, reply *client.Reply, err error) bool {
	if neverSent(err) {
		return true
	}
	cutShort := client.IsUnreachable(err) || (err == nil && reply.Waited == rooms.WaitShutdown)
	// The server recognises a repeat only for a while. A question asked again later would be a second question.
	safeToRepeat := effect.ReadOnly || (effect.Idempotent && age < longestOutage)
	return cutShort && safeToRepeat
}

// call passes a call on to the server, and repeats it while that is restarting.
func (b bridge) call(ctx context.Context, request *mcp.CallToolRequest, waiting func()) (string, error) {
	op := tools.Named(request.Params.Name)
	args, err := client.ParseArguments(op, request.Params.Arguments)
	if err != nil {
		return "", err
	}
	waitSeconds, _ := strconv.ParseFloat(args.Text("wait_seconds"), 64)
	if waitSeconds > 0 || op.Traits.WaitsUnasked {
		waiting()
	}
	callBegan := time.Now()
	var outageBegan, serverStarted time.Time
	for {
		attemptBegan := time.Now()
		reply, err := b.attempt(ctx, op, args.JSON())
		// An attempt that lasted a while had reached the server, so any outage is a new one.
		if outageBegan.IsZero() || time.Since(attemptBegan) > time.Second {
			outageBegan = time.Now()
		}
		outOfTime := time.Since(outageBegan) > longestOutage || ctx.Err() != nil
		if outOfTime || !shouldRepeat(op.Effect, time.Since(callBegan), reply, err) {
			if err == nil && op.Traits.ShowsPosts {
				reply.Note = strings.TrimSpace(reply.Note + " " + b.NoteOfChangedCode(ctx, args.Who(), reply.Text))
			}
			return textOf(reply, err)
		}
		if neverSent(err) && !b.Configured && time.Since(serverStarted) > startEvery {
			serverStarted = time.Now()
			if startErr := b.startServer(); startErr != nil {
				return "", err
			}
		}
		time.Sleep(retryEvery)
		if waitSeconds > 0 {
			secondsLeft := max(0.001, waitSeconds-time.Since(callBegan).Seconds())
			args.Set("wait_seconds", strconv.FormatFloat(secondsLeft, 'f', 3, 64))
		}
	}
}

// textOf returns what the model reads of a call's outcome.
func textOf(reply *client.Reply, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(reply.Text + "\n" + reply.Note), nil
}

// startServer starts a server that outlives the bridge. Of several that start
// at once, the data folder's lock lets one through. A systemd unit's server is only waited for.
func (b bridge) startServer() error {
	if systemd.IsInstalled() {
		return nil
	}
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
	command := exec.Command(program, "serve") //nolint:noctx // it must outlive every context here
	// In the keyring's folder, no repository's config.yaml is read.
	command.Dir = b.Keyring.Dir
	command.Stdout = log
	command.Stderr = log
	dataPath := os.Getenv("DATA_PATH")
	if data, err := filepath.Abs(dataPath); err == nil && dataPath != "" {
		command.Args = append(command.Args, "--data", data)
	}
	process.Detach(command)
	err = command.Start()
	if err == nil {
		go func() { _ = command.Wait() }()
	}
	return errors.Join(err, log.Close())
}
