//go:build peers

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/hooks"
	kit "whiteboard/cmd/internal/testkit"
)

// responsesAPI stands in for Codex's model API. Each of Codex's threads has a model of its own.
type responsesAPI struct {
	t       *testing.T
	url     string
	threads sync.Map
	started chan *model
}

func newResponsesAPI(t *testing.T) *responsesAPI {
	api := &responsesAPI{t: t, started: make(chan *model, 10)}
	server := httptest.NewServer(api)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	api.url = server.URL
	return api
}

// nextThread waits for a new thread's first request.
func (api *responsesAPI) nextThread() *model {
	api.t.Helper()
	select {
	case mind := <-api.started:
		return mind
	case <-time.After(100 * time.Second):
		api.t.Fatal("no thread has started")
		return nil
	}
}

func (api *responsesAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if r.URL.Path != "/responses" {
		http.NotFound(w, r)
		return
	}
	asked := request{answer: make(chan block, 1)}
	for _, item := range gjson.GetBytes(body, "input").Array() {
		asked.news += plain(item.Get("content")) + plain(item.Get("output"))
		if item.Get("role").String() == "assistant" || strings.HasSuffix(item.Get("type").String(), "_call") {
			asked.news = ""
		}
	}
	if strings.Contains(asked.news, "single-line task title") {
		respond(w, block{text: "Work"})
		return
	}
	stored, isKnown := api.threads.LoadOrStore(r.Header.Get("Thread-Id"), &model{t: api.t, requests: make(chan request), toolPrefix: hooks.ToolPrefix})
	mind, _ := stored.(*model)
	if !isKnown {
		api.started <- mind
	}
	select {
	case mind.requests <- asked:
	case <-r.Context().Done():
	}
	select {
	case answer := <-asked.answer:
		answer.id = r.Header.Get("Thread-Id") + answer.id
		respond(w, answer)
	case <-r.Context().Done():
	}
}

// respond says a block as Codex's default model would, which calls most tools from a script.
func respond(w http.ResponseWriter, said block) {
	item := kit.Args{"type": "message", "role": "assistant", "content": []kit.Args{{"type": "output_text", "text": said.text}}}
	switch said.tool {
	case "":
	case "spawn_agent", "wait_agent":
		item = kit.Args{"type": "function_call", "call_id": said.id, "namespace": "collaboration", "name": said.tool, "arguments": said.text}
	default:
		script := fmt.Sprintf("// @exec: {\"yield_time_ms\": 90000}\nconst r = await tools.%s(%s); text(r.content?.[0].text ?? r.output ?? r)", said.tool, said.text)
		item = kit.Args{"type": "custom_tool_call", "call_id": said.id, "name": "exec", "input": script}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []kit.Args{
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": kit.Args{"id": "response" + said.id}},
	} {
		data, _ := json.Marshal(event)
		_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
	}
}

func (m *model) runsInShell(command string) *model {
	return m.uses("exec_command", kit.Args{"cmd": command, "login": false})
}

func (m *model) patches(changes string) *model {
	patch, _ := json.Marshal("*** Begin Patch\n" + changes + "\n*** End Patch\n")
	return m.answer("apply_patch", string(patch))
}
