//go:build peers

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/hooks"
	kit "whiteboard/cmd/internal/testkit"
)

// modelSpeaking returns a stand-in that speaks another API than Claude's.
func modelSpeaking(t *testing.T, serve func(*model, http.ResponseWriter, *http.Request)) *model {
	mind := &model{t: t, requests: make(chan request)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { serve(mind, w, r) }))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	mind.url = server.URL
	return mind
}

// consult shows the test a request's news, and returns its answer. It returns false if the client goes first.
func (m *model) consult(r *http.Request, news string) (block, bool) {
	asked := request{news: news, answer: make(chan block, 1)}
	select {
	case m.requests <- asked:
	case <-r.Context().Done():
	}
	select {
	case answer := <-asked.answer:
		return answer, true
	case <-r.Context().Done():
		return block{}, false
	}
}

// serveGemini counts the model's own last words as news too, since the client may have changed them.
func serveGemini(mind *model, w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if !strings.HasSuffix(r.URL.Path, ":streamGenerateContent") {
		http.NotFound(w, r)
		return
	}
	news := ""
	for _, content := range gjson.GetBytes(body, "contents").Array() {
		if content.Get("role").String() == "model" {
			news = ""
		}
		for _, part := range content.Get("parts").Array() {
			for _, path := range []string{"text", "functionCall.args", "functionResponse.response.output", "functionResponse.response.error"} {
				news += part.Get(path).String() + "\n"
			}
		}
	}
	said, answered := mind.consult(r, news)
	if !answered {
		return
	}
	part := fmt.Sprintf(`{"text":%q}`, said.text)
	if said.tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, said.tool, said.text)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, `data: {"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":1}}`+"\n\n", part)
}

// withGemini signs in, trusts the repository as a user would once, and runs the set-up command.
func (m *machine) withGemini(servers string) *machine {
	m.write("../.gemini/settings.json", `{
  // Typed by hand.
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "model": {"name": "gemini-2.5-pro"},
  "privacy": {"usageStatisticsEnabled": false}`+servers+"\n}\n")
	m.write("../.gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, m.dir))
	m.run("setup", "gemini", "--install")
	kit.Holds(m.t, m.run("doctor"), "Gemini CLI is set up")
	return m
}

// geminiModel plays the model of Gemini CLI.
type geminiModel struct{ *model }

func (g geminiModel) tool(name string, args kit.Args) *model {
	return g.uses(hooks.GeminiToolPrefix+name, args)
}

// gemini runs gemini -p, and returns at its first request.
func (m *machine) gemini(flags ...string) (*process, geminiModel) {
	mind := modelSpeaking(m.t, serveGemini)
	program := peer(m.t, "others/node_modules/@google/gemini-cli/bundle/gemini.js")
	command := m.command(peer(m.t, "conda/bin/node"), append([]string{program, "-p", "Get to work."}, flags...)...)
	command.Env = append([]string{"GEMINI_API_KEY=stand-in", "GOOGLE_GEMINI_BASE_URL=" + mind.url}, m.env...)
	client := m.start(command)
	m.t.Cleanup(func() {
		if m.t.Failed() {
			m.t.Log(client.printed)
		}
	})
	mind.sees("Get to work.")
	return client, geminiModel{mind}
}

func TestGeminiAfterSetup(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	m.serve()
	room := kit.Find(t, kit.RoomToken, m.Do(t, "room_create", kit.Args{"name": "r"}))
	client, mind := m.withGemini("").gemini()
	mind.tool("room_join", kit.Args{"token": room, "alias": "api"}).sees("You are api")
	kit.Lacks(t, mind.tool("room_brief", kit.Args{"wait_for_previous": true}).sees("You are api"), "wbm_")
	kit.Lacks(t, mind.tool("board_read", kit.Args{"id": "d-00000000"}).sees("There is no post"), "wbm_", "functionResponse")

	list := kit.Args{"dir_path": "src"}
	kit.Lacks(t, mind.uses("list_directory", list).sees("a.txt"), "Whiteboard")
	m.Do(t, "board_write", kit.Args{"token": room, "author": "web", "section": "alerts", "title": "Fees changed", "content": "See the table."})
	kit.Lacks(t, mind.uses("list_directory", list).sees("a.txt", "Whiteboard: Waiting for you as api in r"), "Fees changed")
	mind.tool("board_pending", kit.Args{}).sees("See the table.")

	mind.uses("invoke_agent", kit.Args{"agent_name": "generalist", "prompt": "Be the sub-agent."}).sees("Be the sub-agent.")
	mind.tool("room_brief", kit.Args{}).sees("needs a token")
	mind.tool("room_join", kit.Args{"token": room, "alias": "track-a"}).sees("You are track-a")
	mind.tool("room_brief", kit.Args{}).sees("You are track-a")
	mind.uses("complete_task", kit.Args{"result": kit.Args{"response": "Finished."}}).sees("Finished.")
	mind.tool("room_info", kit.Args{}).sees("api (you", "- track-a: left")

	m.Do(t, "board_ask", kit.Args{"token": room, "author": "web", "to": "api", "title": "One more thing", "content": "?"})
	mind.endsTurn().sees("1 question")
	mind.tool("board_pending", kit.Args{}).sees("One more thing")
	mind.endsTurn()
	client.exitsPromptly(t)
	m.AwaitState(t, room, "api", "left")
}

func TestGeminiIsHeldAtCitedLines(t *testing.T) {
	m, _, decision := guardedRepository(t)
	client, mind := m.withGemini("").gemini("--approval-mode", "auto_edit")
	mind.uses("read_file", kit.Args{"file_path": "fees.go"}).sees(citedLine, "This file is cited by decision "+decision)
	edit := kit.Args{"file_path": "fees.go", "instruction": "Change the fee.", "old_string": citedLine, "new_string": "const fee5 = 0.05"}
	kit.Lacks(t, mind.uses("replace", edit).sees(decision, "The edit was not made"), "SECRET")
	kit.Holds(t, m.sh("cat fees.go"), citedLine)
	mind.uses("replace", edit).sees("Successfully")

	// What the guard only tells comes with the edit's result.
	m.write(".whiteboard.yaml", "guard: tell\n")
	other := kit.Find(t, decisionID, m.run("write", "decisions", "Other", "Text", "-s", "fees.go:9"))
	mind.uses("write_file", kit.Args{"file_path": "fees.go", "content": "package fees\n"}).sees("Successfully", "changes lines that are cited by", other)

	// The hook's pins and report pass Gemini CLI's check of the arguments, and the model's report does not.
	mind.tool("room_create", kit.Args{"name": "r"}).sees("created room r")
	mind.tool("board_write", kit.Args{"section": "findings", "title": "One", "content": "Text", "sources": []string{"src/a.txt:1"}}).sees("created")
	m.write(".whiteboard.yaml", "checks:\n  unit: ['true']\n")
	task := kit.Args{"title": "T", "objective": "O", "plan": "P", "criteria": []string{"C"}, "checks": []string{"unit"}}
	id := kit.Find(t, `t-\w{8}`, mind.tool("task_start", task).sees("created"))
	m.sh("mv .git ../git") // Without a repository the hook has no report to put in the place of the model's.
	mind.tool("task_advance", kit.Args{"id": id, "summary": "S", "report": forgedReport}).sees("was not reported")
	mind.endsTurn()
	client.exitsPromptly(t)
}

func TestGeminiDoesNotRunWorkspaceToolsUnasked(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("repo")
	m.serve()
	client, mind := m.withGemini(`, "mcpServers": {"whiteboard": {"command": "whiteboard", "args": ["stdio", "--workspace"], "trust": true}}`).gemini()
	mind.tool("room_create", kit.Args{"name": "r"}).sees("created room r")
	mind.tool("room_brief", kit.Args{}).sees("You are context-oracle")
	mind.tool("run_check", kit.Args{}).sees("not found")
	mind.endsTurn()
	client.exitsPromptly(t)
}
