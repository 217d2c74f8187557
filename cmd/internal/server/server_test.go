package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/crypto/bcrypt"

	"whiteboard/cmd/internal/config"
	"whiteboard/cmd/internal/server"
	kit "whiteboard/cmd/internal/testkit"
)

// send makes a request with headers given as names and values in turn, and returns "<status> <body>".
func send(t *testing.T, method, url, body string, headers ...string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	kit.Must(t, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	kit.Must(t, err)
	defer func() { _ = response.Body.Close() }()
	data, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(data))
}

func toolCall(name, arguments string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + name + `","arguments":` + arguments + `}}`
}

func TestTheToolListIsSmallAndPlain(t *testing.T) {
	running := kit.Serve(t)
	for _, set := range []struct {
		query       string
		tools, size int
	}{{"", 25, 17_000}, {"?toolsets=board", 19, 16_000}, {"?toolsets=tasks", 6, 6000}} {
		wire := send(t, "POST", running.URL+"/mcp"+set.query, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
		t.Logf("%q: %d bytes", set.query, len(wire))
		for _, hint := range []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} {
			if count := strings.Count(wire, hint); count != set.tools || len(wire) > set.size {
				t.Errorf("%q: %d times %s in %d bytes", set.query, count, hint, len(wire))
			}
		}
		kit.Lacks(t, wire, `"type":[`, "oneOf", `"name":"report"`)
	}
	kit.Holds(t, send(t, "POST", running.URL+"/mcp?toolsets=all", "{}"), "400", "board and tasks")
	agent := running.Agent(t, kit.Older)
	if hello := agent.InitializeResult(); hello.Capabilities.Tools.ListChanged || len(hello.Instructions) > 2000 || !strings.Contains(hello.Instructions, "board_pending") {
		t.Errorf("got %+v", hello)
	}
	for name, wanted := range map[string]string{"hub": "room_expect", "worker": `room_join(token="wbr_x", alias="api")`} {
		prompt, err := agent.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name, Arguments: map[string]string{"room": "r", "token": "wbr_x", "alias": "api"}})
		kit.Must(t, err)
		kit.Holds(t, prompt.Messages[0].Content.(*mcp.TextContent).Text, wanted)
	}
}

func TestIdentityTravelsInTheTokenAlone(t *testing.T) {
	running := kit.Serve(t)
	hub, room := running.Create(t, kit.Args{"name": "r"})
	post := func(arguments string, headers ...string) string {
		return send(t, "POST", running.URL+"/mcp", toolCall("room_brief", arguments), headers...)
	}
	kit.Holds(t, post("{}", "Authorization", "Bearer "+hub, "Mcp-Session-Id", "from-before-a-restart"), "200", "You are context-oracle")
	kit.Holds(t, post(`{"token":"`+room+`","alias":"b"}`, "Authorization", "Bearer "+hub), "You are b")
	kit.Holds(t, post("{}", "Authorization", "Bearer ${WHITEBOARD_TOKEN}"), "200", `"isError":true`, "needs a token")
	kit.Holds(t, post("{}", "Authorization", "Bearer wrong"), "200", `"isError":true`)
	shared := running.Agent(t, kit.Newest)
	shared.Do("board_ask", kit.Args{"token": room, "author": "a", "to": "b", "title": "For b", "content": "?"})
	kit.Lacks(t, shared.Do("board_pending", kit.Args{"token": room, "alias": "a"}), "For b")
	shared.Do("board_pending", kit.Args{"token": room, "alias": "b"}, "For b", "by a")
}

func TestAWaitEndsWithItsCallerAndIsAnsweredOnShutdown(t *testing.T) {
	for _, door := range []string{kit.Newest, kit.Older, "sse"} {
		t.Run(door, func(t *testing.T) {
			running := kit.Serve(t)
			hub, room := running.Create(t, kit.Args{"name": "r"})
			agent := agentAt(t, running, door)
			ctx, hangUp := context.WithCancel(t.Context())
			agent.Begin(ctx, "board_pending", kit.Args{"token": hub, "wait_seconds": 600})
			running.AwaitState(t, room, "context-oracle", "waiting")
			hangUp()
			running.AwaitState(t, room, "context-oracle", "working")
			running.Do(t, "board_write", kit.Args{"token": room, "section": "alerts", "title": "Fire", "content": "in full"})
			agent.Do("board_pending", kit.Args{"token": hub}, "in full")
			open := agent.Begin(t.Context(), "board_pending", kit.Args{"token": hub, "wait_seconds": 600})
			running.Stop()
			kit.Holds(t, <-open, "shutting down")
		})
	}
}

func TestTheAPISpeaksJSONWithFittingStatuses(t *testing.T) {
	running := kit.Serve(t, func(c *config.Config) { c.RequestBytes = 1000 })
	hub, room := running.Create(t, kit.Args{"name": "secret-name"})
	call := func(operation, body string) string {
		return send(t, "POST", running.URL+"/api/v1/"+operation, body, "Authorization", "Bearer "+hub)
	}
	running.Do(t, "board_ask", kit.Args{"token": room, "title": "Q", "content": "?"})
	written := call("board_write", `{"section":"notes","title":"k","content":"v"}`)
	if !json.Valid([]byte(kit.Holds(t, written, `200 {"outcome":"created","id":"n-`, `"awaiting":{"questions":1}`)[4:])) {
		t.Errorf("not JSON: %s", written)
	}
	kit.Holds(t, call("board_write", `[1]`), `400 {"error":{"code":"invalid","message":"The arguments must be`)
	kit.Holds(t, call("board_read", `{"id":"c-00000000"}`), `404 {"error":{"code":"not_found"`)
	kit.Holds(t, call("nothing", ""), "404", "no operation")
	kit.Holds(t, call("room_create", `{"name":"secret-name"}`), "409")
	kit.Holds(t, send(t, "GET", running.URL+"/api/v1/board_read", ""), "405")
	kit.Holds(t, call("board_list", strings.Repeat(" ", 1000)), "200")
	for _, route := range []string{"/api/v1/board_list", "/mcp", "/sse", "/sign-in"} {
		kit.Holds(t, send(t, "POST", running.URL+route, strings.Repeat(" ", 1001)), "413", "request_bytes")
	}
	kit.Holds(t, send(t, "GET", running.URL+"/health", ""), `200 {"status":"ok"`)
	metrics := kit.Holds(t, send(t, "GET", running.URL+"/metrics", ""), `whiteboard_calls_total{operation="board_write",code="ok"} 1`,
		`whiteboard_call_duration_seconds_bucket{operation="board_write",le="+Inf"} 2`, "whiteboard_rooms 1", "whiteboard_open_waits 0", "whiteboard_write_failures_total 0")
	kit.Lacks(t, metrics, "secret-name", "nothing", "context-oracle")
	kit.Holds(t, call("room_close", "")+call("board_list", ""), "410")
}

func TestEveryRouteIsBehindTheHostAndOriginGuards(t *testing.T) {
	running := kit.Serve(t, func(c *config.Config) { c.AllowedHosts = []string{"*.example.com"} })
	for _, route := range []string{"POST /mcp", "GET /sse", "POST /api/v1/board_guide", "GET /health", "GET /metrics", "GET /", "POST /sign-in"} {
		method, path, _ := strings.Cut(route, " ")
		kit.Holds(t, send(t, method, running.URL+path, "", "Host", "rebound.test:8080"), "403", "allowed_hosts")
		kit.Holds(t, send(t, method, running.URL+path, "", "Origin", "http://other.test"), "403", "other sites")
	}
	for _, host := range []string{"localhost:1", "[::1]:8080", "whiteboard", "host.docker.internal:8080", "Board.Example.com"} {
		kit.Holds(t, send(t, "POST", running.URL+"/mcp", toolCall("board_guide", "{}"), "Host", host, "Origin", "http://"+host), "200", "## Sections")
	}
	kit.Holds(t, send(t, "GET", running.URL+"/health", "", "Host", "badexample.com"), "403")
}

func TestABatchIsLimitedByItsCalls(t *testing.T) {
	running := kit.Serve(t, func(c *config.Config) { c.Store.Limits.CallsPerSecond = 1 })
	hub, _ := running.Create(t, kit.Args{"name": "r"})
	var batch []string
	for i := range 200 {
		batch = append(batch, strings.Replace(toolCall("board_list", `{"token":"`+hub+`"}`), `"id":1`, fmt.Sprint(`"id":`, i), 1))
	}
	if refused := strings.Count(send(t, "POST", running.URL+"/mcp", "["+strings.Join(batch, ",")+"]"), "calls_per_second"); refused < 150 {
		t.Errorf("%d calls were refused", refused)
	}
}

func TestCreatingNeedsTheKeyAndPasswordsAreSlowed(t *testing.T) {
	hash, _ := bcrypt.GenerateFromPassword([]byte("right"), bcrypt.MinCost)
	running := kit.Serve(t, func(c *config.Config) { c.CreateKey, c.OperatorPasswordHash = "key", string(hash) })
	create := toolCall("room_create", `{"name":"r"}`)
	kit.Holds(t, send(t, "POST", running.URL+"/mcp", create, "Whiteboard-Create-Key", "wrong"), "Whiteboard-Create-Key", `"isError":true`)
	kit.Holds(t, send(t, "POST", running.URL+"/mcp", create, "Whiteboard-Create-Key", "key"), "created room r")
	list := func(password string) string {
		return send(t, "POST", strings.Replace(running.URL, "//", "//operator:"+password+"@", 1)+"/api/v1/rooms_list", "")
	}
	kit.Holds(t, list("right"), `200 {"rooms":[{"name":"r"`)
	kit.Holds(t, list("wrong"), "401")
	for range 20 {
		list("wrong")
	}
	kit.Holds(t, list("wrong")+list("wrong"), "429")
}

func TestSlowAndStalledClientsAreCutOffAndHoldNobodyUp(t *testing.T) {
	server.BeImpatient(t, 300*time.Millisecond)
	running := kit.Serve(t)
	hub, _ := running.Create(t, kit.Args{"name": "r"})
	running.Do(t, "board_write", kit.Args{"token": hub, "section": "notes", "title": "k", "content": strings.Repeat("x", 19_000)})
	patient := running.Agent(t, kit.Newest).Begin(t.Context(), "board_pending", kit.Args{"token": hub, "wait_seconds": 1})
	dial := func(first string) net.Conn {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(running.URL, "http://"))
		kit.Must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		kit.Must(t, conn.SetDeadline(time.Now().Add(30*time.Second)))
		_, _ = io.WriteString(conn, first)
		return conn
	}
	const head = "POST /api/v1/board_read HTTP/1.1\r\nHost: localhost\r\n"
	for _, unfinished := range []string{"", head, head + "Content-Length: 10\r\n\r\n{"} {
		if _, err := io.ReadAll(dial(unfinished)); err != nil {
			t.Errorf("after %q: %v", unfinished, err)
		}
	}
	// This one asks on and on, and never reads.
	stalled, request := dial(""), head+"Authorization: Bearer "+hub+"\r\n\r\n"
	var err error
	for err == nil {
		_, err = io.WriteString(stalled, strings.Repeat(request, 100))
		running.Do(t, "board_list", kit.Args{"token": hub})
	}
	kit.Lacks(t, err.Error(), "timeout")
	kit.Holds(t, <-patient, "Nothing new")
}

// agentAt connects through a door, which is "sse" or a revision of streamable HTTP.
func agentAt(t *testing.T, running *kit.Server, door string) *kit.Agent {
	if door == "sse" {
		return kit.Connect(t, &mcp.SSEClientTransport{Endpoint: running.URL + "/sse"}, "2024-11-05")
	}
	return running.Agent(t, door)
}
