//go:build peers

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/hooks"
	kit "whiteboard/cmd/internal/testkit"
)

// model stands in for the model API. A test plays the model, one request at a time.
type model struct {
	t        *testing.T
	url      string
	requests chan request
	open     request
	calls    int
	// toolPrefix starts the names of our tools.
	toolPrefix string
}

// request is what the client has added since the model last spoke, and where to answer.
type request struct {
	news   string
	answer chan block
}

// block is what the model says: words, or a call of a tool.
type block struct {
	id, tool string
	text     string
}

func newModel(t *testing.T) *model {
	m := &model{t: t, requests: make(chan request), toolPrefix: hooks.ToolPrefix}
	server := httptest.NewServer(m)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	m.url = server.URL
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	asked := request{answer: make(chan block, 1)}
	for _, message := range gjson.GetBytes(body, "messages").Array() {
		asked.news += plain(message.Get("content"))
		if message.Get("role").String() == "assistant" {
			asked.news = ""
		}
	}
	if len(gjson.GetBytes(body, "tools").Array()) == 0 || strings.Contains(asked.news, "a <summary> block") {
		stream(w, block{text: "<summary>Work goes on.</summary>"}) // a title, or a compaction
		return
	}
	select {
	case m.requests <- asked:
	case <-r.Context().Done():
	}
	select {
	case answer := <-asked.answer:
		stream(w, answer)
	case <-r.Context().Done():
	}
}

// plain returns the text of a message's content.
func plain(content gjson.Result) (text string) {
	if !content.IsArray() {
		return content.String() + "\n"
	}
	for _, part := range content.Array() {
		text += part.Get("text").String() + plain(part.Get("content"))
	}
	return text
}

func stream(w http.ResponseWriter, said block) {
	text, _ := json.Marshal(said.text)
	start := `{"type":"text","text":""}`
	delta := `{"type":"text_delta","text":` + string(text) + `}`
	stop := "end_turn"
	if said.tool != "" {
		start = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%s","name":%q,"input":{}}`, said.id, said.tool)
		delta = `{"type":"input_json_delta","partial_json":` + string(text) + `}`
		stop = "tool_use"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range [][2]string{
		{"message_start", `,"message":{"id":"msg_` + said.id + `","type":"message","role":"assistant","model":"stand-in","content":[],"usage":{"input_tokens":1,"output_tokens":1}}`},
		{"content_block_start", `,"index":0,"content_block":` + start},
		{"content_block_delta", `,"index":0,"delta":` + delta},
		{"content_block_stop", `,"index":0`},
		{"message_delta", `,"delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}`},
		{"message_stop", ""},
	} {
		_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", event[0], event[1])
	}
}

// sees waits for the client's next request, whose news must have all of wanted.
func (m *model) sees(wanted ...string) string {
	m.t.Helper()
	select {
	case m.open = <-m.requests:
	case <-time.After(100 * time.Second):
		m.t.Fatalf("the model was never shown %q", wanted)
	}
	return kit.Holds(m.t, m.open.news, wanted...)
}

func (m *model) answer(tool, text string) *model {
	m.calls++
	m.open.answer <- block{fmt.Sprint(m.calls), tool, text}
	return m
}

func (m *model) endsTurn() *model { return m.answer("", "Done.") }

// uses calls one of the client's own tools.
func (m *model) uses(tool string, args kit.Args) *model {
	input, _ := json.Marshal(args)
	return m.answer(tool, string(input))
}

func (m *model) tool(name string, args kit.Args) *model { return m.uses(m.toolPrefix+name, args) }
