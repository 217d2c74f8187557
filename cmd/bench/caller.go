package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

const newestRevision = "2026-07-28"

// httpClient keeps a connection for every waiter, as their separate clients would.
var httpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 10_000}}

// args are a call's arguments as a model would write them.
type args map[string]any

// caller speaks MCP by hand. The SDK's client costs more than the server does,
// and on a shared machine would bring every ratio nearer to 1.
type caller struct {
	*bench
	url, token string
}

func (c caller) as(token string) caller {
	c.token = token
	return c
}

func (c caller) fetch(method, path string, header http.Header, body []byte) []byte {
	request, err := http.NewRequestWithContext(c.ctx, method, c.url+path, bytes.NewReader(body))
	if err != nil {
		c.fail(err)
		return nil
	}
	request.Header = header
	response, err := httpClient.Do(request)
	if err != nil {
		c.fail(err)
		return nil
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	c.check(err)
	return data
}

// request returns the result of a method.
func (c caller) request(method, name string, params args) gjson.Result {
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {c.revision}}
	meta := args{"progressToken": 1}
	if c.revision >= newestRevision {
		header.Set("Mcp-Method", method)
		header.Set("Mcp-Name", name)
		meta["io.modelcontextprotocol/protocolVersion"] = c.revision
		meta["io.modelcontextprotocol/clientCapabilities"] = args{}
		meta["io.modelcontextprotocol/clientInfo"] = args{"name": "bench", "version": "1"}
	}
	params["_meta"] = meta
	body, err := json.Marshal(args{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	c.check(err)
	stream := c.fetch(http.MethodPost, "/mcp", header, body)
	lastEvent := stream[bytes.LastIndex(stream, []byte("\ndata: "))+1:]
	result := gjson.GetBytes(bytes.TrimPrefix(lastEvent, []byte("data: ")), "result")
	if !result.Exists() || result.Get("isError").Bool() {
		c.fail(fmt.Errorf("%s %s: %.500s", method, name, stream))
	}
	return result
}

// call returns a tool's text, which must have all of wanted: a figure for the wrong result is no figure.
func (c caller) call(tool string, arguments args, wanted ...string) string {
	if c.token != "" {
		arguments["token"] = c.token
	}
	text := c.request("tools/call", tool, args{"name": tool, "arguments": arguments}).Get("content.0.text").String()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			c.fail(fmt.Errorf("%s: want %q in %.500s", tool, part, text))
		}
	}
	return text
}

var (
	memberToken = regexp.MustCompile(`wbm_\w{26}`)
	roomToken   = regexp.MustCompile(`wbr_\w{26}`)
	questionID  = regexp.MustCompile(`\bq-\w{8}\b`)
)

// createRoom returns a new room's moderator, and a holder of its room token.
func (c caller) createRoom(name, mode string) (moderator, guest caller) {
	created := c.call("room_create", args{"name": name, "mode": mode})
	return c.as(memberToken.FindString(created)), c.as(roomToken.FindString(created))
}

// join returns count new members.
func (c caller) join(count int) []caller {
	members := make([]caller, count)
	for i := range members {
		joined := c.call("room_join", args{"alias": fmt.Sprint("member-", i)})
		members[i] = c.as(memberToken.FindString(joined))
	}
	return members
}

func (c caller) write(section string) {
	post := c.corpus.next()
	c.call("board_write", args{"section": section, "title": post.title, "content": post.body, "sources": post.source}, "created")
}
