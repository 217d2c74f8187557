//go:build peers

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/hooks"
	kit "whiteboard/cmd/internal/testkit"
)

// serveChatCompletions counts the model's own last call as news too, since the client may have changed it.
func serveChatCompletions(mind *model, w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	news := ""
	for _, message := range gjson.GetBytes(body, "messages").Array() {
		switch message.Get("role").String() {
		case "assistant":
			news = message.Get("tool_calls.0.function.arguments").String() + "\n"
		case "user", "tool":
			news += plain(message.Get("content"))
		}
	}
	said := block{text: "A title"}
	if gjson.GetBytes(body, "tools.0").Exists() {
		said, _ = mind.consult(r, news)
	}
	text, _ := json.Marshal(said.text)
	choice := fmt.Sprintf(`"delta":{"content":%s},"finish_reason":"stop"`, text)
	if said.tool != "" {
		const call = `"delta":{"tool_calls":[{"index":0,"id":"call_%s","type":"function","function":{"name":%q,"arguments":%s}}]},"finish_reason":"tool_calls"`
		choice = fmt.Sprintf(call, said.id, said.tool, text)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, "data: {\"choices\":[{\"index\":0,%s}]}\n\ndata: [DONE]\n\n", choice)
}

// openCodeModel plays the model of OpenCode.
type openCodeModel struct{ *model }

func (o openCodeModel) tool(name string, args kit.Args) *model {
	return o.uses(hooks.OpenCodeToolPrefix+name, args)
}

// openCode gives OpenCode a stand-in and some further settings, runs the set-up command, and starts the client.
func (m *machine) openCode(modelName, settings string, args ...string) (*process, openCodeModel) {
	mind := modelSpeaking(m.t, serveChatCompletions)
	m.write("../.config/opencode/opencode.jsonc", fmt.Sprintf(`{
  // Typed by hand.
  "provider": {"stand-in": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": %q}, "models": {%q: {}}}},
  "model": "stand-in/%[2]s",
  %s
}`, mind.url, modelName, settings))
	m.run("setup", "opencode", "--install")
	kit.Holds(m.t, m.run("doctor"), "OpenCode is set up")
	command := m.command(peer(m.t, "others/node_modules/opencode-linux-x64-baseline/bin/opencode"), args...)
	// Without a network, OpenCode would go on trying to download its list of models, and a package that the plugin does not use.
	command.Env = append([]string{"OPENCODE_DISABLE_MODELS_FETCH=1", "npm_config_offline=true"}, m.env...)
	client := m.start(command)
	m.t.Cleanup(func() {
		if m.t.Failed() {
			m.t.Log(client.printed)
		}
	})
	return client, openCodeModel{mind}
}

func TestOpenCodeAfterSetup(t *testing.T) {
	m, _, decision := guardedRepository(t)
	room := kit.Find(t, kit.RoomToken, m.Do(t, "room_create", kit.Args{"name": "r"}))
	const asksFirst = `"permission": {"*": "ask", "read": "allow", "edit": "allow", "task": "allow"},`
	client, mind := m.openCode("model", asksFirst, "run", "Get to work.")
	mind.sees("Get to work.", "The team's decisions are in the archive team")
	mind.tool("room_join", kit.Args{"token": room, "alias": "api"}).sees("You are api")
	kit.Lacks(t, mind.tool("room_brief", kit.Args{}).sees("You are api"), "wbm_")
	kit.Lacks(t, mind.tool("board_read", kit.Args{"id": "d-00000000"}).sees("There is no post"), "wbm_")

	read := kit.Args{"filePath": m.dir + "/src/a.txt"}
	kit.Lacks(t, mind.uses("read", read).sees("one"), "Whiteboard")
	m.Do(t, "board_write", kit.Args{"token": room, "author": "web", "section": "alerts", "title": "Fees changed", "content": "See the table."})
	kit.Lacks(t, mind.uses("read", read).sees("one", "Whiteboard: Waiting for you as api in r"), "Fees changed")
	mind.tool("board_pending", kit.Args{}).sees("See the table.")

	file := m.dir + "/fees.go"
	mind.uses("read", kit.Args{"filePath": file}).sees(citedLine, "This file is cited by decision "+decision)
	edit := kit.Args{"filePath": file, "oldString": citedLine, "newString": "const fee5 = 0.05"}
	kit.Lacks(t, mind.uses("edit", edit).sees(decision, "The edit was not made"), "SECRET")
	kit.Holds(t, m.sh("cat fees.go"), citedLine)
	mind.uses("edit", edit).sees("successfully")

	mind.uses("task", kit.Args{"description": "Track A", "prompt": "Be the sub-agent.", "subagent_type": "general"}).sees("Be the sub-agent.")
	mind.tool("room_brief", kit.Args{"room": "r"}).sees("needs a token")
	mind.tool("room_join", kit.Args{"token": room, "alias": "track-a"}).sees("You are track-a")
	mind.tool("room_brief", kit.Args{}).sees("You are track-a")
	other := kit.Find(t, decisionID, m.run("write", "decisions", "Other", "Text", "-s", "fees.go:9", "--room", "team"))
	mind.uses("write", kit.Args{"filePath": file, "content": "package fees\n"}).sees(other, "The edit was not made")
	mind.endsTurn().sees("Done.")
	m.AwaitState(t, room, "track-a", "left")
	mind.tool("room_info", kit.Args{}).sees("api (you")
	mind.endsTurn()
	client.exitsPromptly(t)
	m.AwaitState(t, room, "api", "left")
}

// OpenCode's terminal talks to the same server as this test does.
func TestOpenCodeIsHeldAtAPatchAndWokenWhenIdle(t *testing.T) {
	m, _, decision := guardedRepository(t)
	port := freePort()
	client, mind := m.openCode("gpt-5", "", "serve", "--hostname", "127.0.0.1", "--port", port)
	client.await(t, "listening")
	post := func(path, body string) string {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://127.0.0.1:"+port+path, strings.NewReader(body))
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		kit.Must(t, err)
		answer, _ := io.ReadAll(response.Body)
		kit.Must(t, response.Body.Close())
		return string(answer)
	}
	session := gjson.Get(post("/session", "{}"), "id").String()
	post("/session/"+session+"/prompt_async", `{"parts":[{"type":"text","text":"Be the hub."}]}`)
	mind.sees("Be the hub.")
	patch := "*** Begin Patch\n*** Update File: fees.go\n@@\n-" + citedLine + "\n+const fee5 = 0.05\n*** End Patch"
	mind.uses("apply_patch", kit.Args{"patchText": patch}).sees(decision, "The edit was not made")

	room := kit.Find(t, kit.RoomToken, mind.tool("room_create", kit.Args{"name": "r"}).sees("created room r"))
	ask := func(title string) {
		m.Do(t, "board_ask", kit.Args{"token": room, "author": "api", "to": "context-oracle", "title": title, "content": "?"})
	}
	ask("Before the turn ends")
	mind.endsTurn().sees("1 question")
	mind.tool("board_pending", kit.Args{}).sees("Before the turn ends")
	mind.endsTurn()
	m.AwaitState(t, room, "context-oracle", "idle")
	ask("While idle")
	kit.Lacks(t, mind.sees("question", "board_pending()"), "While idle")
	mind.tool("board_pending", kit.Args{}).sees("While idle")
	client.kill()
	kit.Eventually(t, "no waiter is left", func() bool { return m.metric("whiteboard_open_waits") == 0 })
}
