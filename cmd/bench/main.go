// Bench drives the built server over HTTP MCP on loopback, and prints each figure
// beside a baseline from the same run. Run it from the checkout, on Linux.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"time"
)

// bench is one run. Its first failure ends ctx, and so every call after it.
type bench struct {
	ctx  context.Context //nolint:containedctx // see above
	fail context.CancelCauseFunc

	revision, memoryCommand string
	span                    time.Duration
	scratch, binary         string
	noop                    caller
	corpus                  corpus
}

var parts = []struct {
	name string
	run  func(*bench)
}{
	{"calls", (*bench).calls}, {"writes", (*bench).writes}, {"size", (*bench).size},
	{"waiters", (*bench).waiters}, {"start", (*bench).start}, {"hook", (*bench).hook}, {"bytes", (*bench).bytes},
}

func main() {
	b := &bench{}
	only := flag.String("only", "", "a pattern of parts: calls, writes, size, waiters, start, hook, bytes")
	asBaseline := flag.Bool("serve-noop", false, "be the no-op server")
	flag.StringVar(&b.revision, "revision", newestRevision, "the protocol revision")
	flag.StringVar(&b.memoryCommand, "memory", "", "the command that starts @modelcontextprotocol/server-memory")
	flag.DurationVar(&b.span, "span", time.Second, "the length of each of a figure's five rounds")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	b.ctx, b.fail = context.WithCancelCause(ctx)
	pattern, err := regexp.Compile(*only)
	if *asBaseline {
		err = serveNoop(ctx)
	} else if err == nil {
		err = b.run(pattern)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(only *regexp.Regexp) (err error) {
	if b.scratch, err = os.MkdirTemp("", "whiteboard-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	b.binary = filepath.Join(b.scratch, "whiteboard")
	build := exec.CommandContext(b.ctx, "go", "build", "-trimpath", "-o", b.binary, "whiteboard/cmd/whiteboard")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	b.check(build.Run())
	b.check(os.Mkdir(b.data("bare"), 0o700))
	b.corpus = b.readCorpus()
	self, err := os.Executable()
	b.check(err)
	noop := b.launch(self, "-serve-noop")
	defer noop.stop()
	b.noop = noop.caller

	fmt.Printf("%s, %s/%s, %d cores, revision %s\n\n| Figure | Measured | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.revision)
	for _, part := range parts {
		if only.MatchString(part.name) && b.ctx.Err() == nil {
			part.run(b)
		}
	}
	return context.Cause(b.ctx)
}

func (b *bench) check(err error) {
	if err != nil {
		b.fail(err)
	}
}
