package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"gopkg.in/yaml.v3"
)

// serveNoop serves one tool that does nothing, in the SDK's cheapest way.
func serveNoop(ctx context.Context) error {
	noop := mcp.NewServer(&mcp.Implementation{Name: "noop", Version: "1"}, nil)
	noop.AddTool(&mcp.Tool{Name: "noop", InputSchema: json.RawMessage(`{"type":"object"}`)}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "ok"}}}, nil
	})
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	err = http.Serve(listener, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return noop }, &mcp.StreamableHTTPOptions{Stateless: true}))
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}

func (b *bench) callNoop() { b.noop.call("noop", args{}, "ok") }

const bareFolder = "bare"

// bareWrite is the least that makes a new file durable: write, sync, rename, and sync the folder.
func (b *bench) bareWrite() {
	dir := b.scratchPath(bareFolder)
	file, err := os.CreateTemp(dir, "")
	if err != nil {
		b.fail(err)
		return
	}
	_, err = file.WriteString(b.corpus.next().body)
	b.check(err)
	b.check(file.Sync())
	b.check(file.Close())
	b.check(os.Rename(file.Name(), file.Name()+".md"))
	folder, err := os.Open(dir)
	if err != nil {
		b.fail(err)
		return
	}
	b.check(folder.Sync())
	b.check(folder.Close())
}

// parsePosts reads a room's posts on all cores, parses their front matter with yaml.v3, and keeps nothing.
func (b *bench) parsePosts(dir string) {
	names, err := filepath.Glob(filepath.Join(dir, "*", "*.md"))
	b.check(err)
	cores := runtime.GOMAXPROCS(0)
	together(cores, func(core int) {
		for i := core; i < len(names); i += cores {
			data, err := os.ReadFile(names[i])
			b.check(err)
			front, _, _ := bytes.Cut(data, []byte("\n---\n"))
			b.check(yaml.Unmarshal(front, new(yaml.Node)))
		}
	})
}

// searchServerMemory loads posts into server-memory, which speaks only stdio, and times its search.
func (b *bench) searchServerMemory(posts []post) samples {
	var graph bytes.Buffer
	lines := json.NewEncoder(&graph)
	for _, one := range posts {
		b.check(lines.Encode(args{"type": "entity", "name": one.title, "entityType": "finding", "observations": []string{one.body}}))
	}
	file := b.scratchPath("memory.jsonl")
	b.check(os.WriteFile(file, graph.Bytes(), 0o600))
	words := strings.Fields(b.memoryCommand)
	command := exec.CommandContext(b.ctx, words[0], words[1:]...)
	command.Env = append(os.Environ(), "MEMORY_FILE_PATH="+file)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil).
		Connect(b.ctx, &mcp.CommandTransport{Command: command, TerminateDuration: time.Second}, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	if err != nil {
		b.fail(err)
		return nil
	}
	defer func() { _ = session.Close() }()
	return latencies(100, func() {
		// It matches substrings, so only a run of words finds anything.
		result, err := session.CallTool(b.ctx, &mcp.CallToolParams{Name: "search_nodes", Arguments: args{"query": pick(posts).title}})
		b.check(err)
		if err == nil && result.IsError {
			b.fail(errors.New("server-memory refused a search"))
		}
	})[0]
}
