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

// bareWrite is the least that makes a new file durable: write, sync, rename, and sync the folder.
func (b *bench) bareWrite() {
	dir := b.data("bare")
	file, err := os.CreateTemp(dir, "")
	if b.check(err); err != nil {
		return
	}
	_, err = file.WriteString(b.corpus.next().body)
	b.check(errors.Join(err, file.Sync(), file.Close(), os.Rename(file.Name(), file.Name()+".md")))
	folder, err := os.Open(dir)
	b.check(errors.Join(err, folder.Sync(), folder.Close()))
}

// parseAll reads a room's posts one after another, and parses their front matter with the YAML library.
func (b *bench) parseAll(dir string) {
	names, err := filepath.Glob(filepath.Join(dir, "*", "*.md"))
	b.check(err)
	for _, name := range names {
		data, err := os.ReadFile(name)
		front, _, _ := bytes.Cut(data, []byte("\n---\n"))
		b.check(errors.Join(err, yaml.Unmarshal(front, new(yaml.Node))))
	}
}

// searchServerMemory loads posts into server-memory, which speaks only stdio, and times its search.
func (b *bench) searchServerMemory(posts []post) samples {
	var graph []byte
	for _, one := range posts {
		line, _ := json.Marshal(args{"type": "entity", "name": one.title, "entityType": "finding", "observations": []string{one.body}})
		graph = append(append(graph, line...), '\n')
	}
	file, words := filepath.Join(b.scratch, "memory.jsonl"), strings.Fields(b.memoryCommand)
	b.check(os.WriteFile(file, graph, 0o600))
	command := exec.CommandContext(b.ctx, words[0], words[1:]...)
	command.Env = append(os.Environ(), "MEMORY_FILE_PATH="+file)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil).
		Connect(b.ctx, &mcp.CommandTransport{Command: command, TerminateDuration: time.Second}, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
	if b.check(err); err != nil {
		return nil
	}
	defer func() { _ = session.Close() }()
	return b.latencies(100, func() {
		// It matches substrings, so only a run of words finds anything.
		result, err := session.CallTool(b.ctx, &mcp.CallToolParams{Name: "search_nodes", Arguments: args{"query": pick(posts).title}})
		if b.check(err); err == nil && result.IsError {
			b.fail(errors.New("server-memory refused a search"))
		}
	})[0]
}
