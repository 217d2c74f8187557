// Bench drives the built server over HTTP MCP on loopback, and prints each figure
// beside a baseline from the same run, as the tables of docs/performance.md.
// Run it from the checkout, on Linux.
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

	revision      string
	memoryCommand string
	roundLength   time.Duration
	replay        replayOptions
	faqPath       string

	printsTranscript bool

	scratch string // a folder for all that the run writes
	binary  string
	noop    caller
	corpus  corpus
	table   table // the one that is being printed
}

var parts = []struct {
	name  string
	table table
	run   func(*bench)
}{
	{"calls", speedTable, (*bench).measureCalls},
	{"writes", speedTable, (*bench).measureWrites},
	{"load", speedTable, (*bench).measureLoad},
	{"size", speedTable, (*bench).measureSize},
	{"growth", speedTable, (*bench).measureGrowth},
	{"plan", speedTable, (*bench).measurePlan},
	{"waiters", speedTable, (*bench).measureWaiters},
	{"start", speedTable, (*bench).measureStart},
	{"hook", speedTable, (*bench).measureHook},
	{"citations", speedTable, (*bench).measureCitations},
	{"records", speedTable, (*bench).measureRecords},
	{"replay", speedTable, (*bench).measureReplay},
	{"relevance", speedTable, (*bench).measureRelevance},
	{"job", speedTable, (*bench).measureJob},
	{"bytes", bytesTable, (*bench).measureBytes},
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	b := &bench{}
	only := flag.String("only", "", "a pattern of parts: calls, writes, load, size, growth, plan, waiters, start, hook, citations, records, replay, relevance, job, bytes")
	beNoop := flag.Bool("serve-noop", false, "be the no-op server")
	flag.StringVar(&b.revision, "revision", newestRevision, "the protocol revision")
	flag.StringVar(&b.memoryCommand, "memory", "", "the command that starts @modelcontextprotocol/server-memory")
	flag.DurationVar(&b.roundLength, "span", time.Second, "the length of each of a figure's five rounds")
	flag.StringVar(&b.replay.older, "old", "", "the release in which the replay cites: a folder, or a Go module@version")
	flag.StringVar(&b.replay.newer, "new", "", "the release in which it verifies")
	flag.IntVar(&b.replay.spans, "spans", 200, "how many spans the replay cites")
	flag.Uint64Var(&b.replay.seed, "seed", 1, "the seed by which it draws them")
	flag.StringVar(&b.faqPath, "faq", "", "a JSON file of threads with paraphrases, by which relevance measures hints")
	flag.BoolVar(&b.printsTranscript, "transcript", false, "print each call of the job and its result to standard error")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if *beNoop {
		return serveNoop(ctx)
	}
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	b.scratch, err = os.MkdirTemp("", "whiteboard-bench-")
	if err != nil {
		return err
	}
	b.ctx, b.fail = context.WithCancelCause(ctx)
	b.runParts(pattern)
	return errors.Join(context.Cause(b.ctx), os.RemoveAll(b.scratch))
}

func (b *bench) runParts(only *regexp.Regexp) {
	b.binary = b.build(".", "whiteboard")
	b.check(os.Mkdir(b.scratchPath(bareFolder), 0o700))
	b.corpus = b.readCorpus()
	self, err := os.Executable()
	b.check(err)
	noop := b.launch(self, "-serve-noop")
	defer noop.stop()
	b.noop = noop.caller

	fmt.Printf("%s, %s/%s, %d cores, revision %s\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.revision)
	for _, part := range parts {
		if !only.MatchString(part.name) || b.ctx.Err() != nil {
			continue
		}
		if part.table != b.table {
			b.table = part.table
			fmt.Print("\n", b.table.header())
		}
		part.run(b)
	}
}

// build compiles the server of the checkout that a folder is in.
func (b *bench) build(source, name string) (program string) {
	program = b.scratchPath(name)
	build := exec.CommandContext(b.ctx, "go", "build", "-trimpath", "-o", program, "whiteboard/cmd/whiteboard")
	build.Dir = source
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	b.check(build.Run())
	return program
}

func (b *bench) scratchPath(names ...string) string {
	return filepath.Join(b.scratch, filepath.Join(names...))
}

// check ends the run if there is an error.
func (b *bench) check(err error) {
	if err != nil {
		b.fail(err)
	}
}
