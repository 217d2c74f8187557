//go:build unix && released

package e2e

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	kit "whiteboard/cmd/internal/testkit"
)

// observer runs the clients of one version in one folder, and notes what a program could learn from them.
type observer struct {
	*machine
	program string
	seen    facts
}

func (o observer) in(dir string) observer { return observer{o.machine.in(dir), o.program, o.seen} }

// text runs a command that must end with a code, and returns all that it printed.
func (o observer) text(code int, args ...string) string {
	o.t.Helper()
	return o.exits(code, o.program, args...)
}

// results runs a command with --json, and returns each line that it printed.
func (o observer) results(code int, args ...string) []gjson.Result {
	o.t.Helper()
	var complaints bytes.Buffer
	command := o.command(o.program, slices.Concat(args, []string{"--json"})...)
	command.Stderr = &complaints
	out, err := command.Output()
	if command.ProcessState.ExitCode() != code {
		o.t.Fatalf("%.80q: want exit code %d, got %v:\n%s%s", args, code, err, out, &complaints)
	}
	var results []gjson.Result
	for line := range strings.Lines(string(out)) {
		if !gjson.Valid(line) {
			o.t.Fatalf("%.80q printed a line that is not JSON: %s", args, line)
		}
		results = append(results, gjson.Parse(line))
	}
	if len(results) == 0 {
		o.t.Fatalf("%.80q printed no JSON:\n%s", args, &complaints)
	}
	return results
}

// do runs a command, notes the keys of its results, and returns the first result.
func (o observer) do(code int, args ...string) gjson.Result {
	o.t.Helper()
	results := o.results(code, args...)
	for _, result := range results {
		o.seen.addKeys(commandLabel(args), result)
	}
	return results[0]
}

// readStored is do for a command that only shows stored data, so its values are noted too.
func (o observer) readStored(args ...string) gjson.Result {
	o.t.Helper()
	results := o.results(0, args...)
	for _, result := range results {
		o.seen.addKeys(commandLabel(args), result)
		o.seen.addValues(commandLabel(args), result)
	}
	return results[0]
}

var generatedWords = regexp.MustCompile(`wb[a-z]_\w+|` + kit.ID)

// commandLabel names a command in the same way in every run.
func commandLabel(args []string) string {
	label := generatedWords.ReplaceAllString(strings.Join(args, " "), "*")
	return "`" + label[:min(len(label), 60)] + "` "
}

// choiceKeys hold one of a few fixed words, on which a program may branch.
var choiceKeys = []string{"code", "mode", "outcome", "status", "step", "type", "via", "waited"}

// addKeys notes every key with the type of its value, and the value itself if it is a choice.
func (f facts) addKeys(path string, value gjson.Result) {
	switch {
	case value.IsArray():
		f.add("%s is an array", path)
		for _, element := range value.Array() {
			f.addKeys(path+"[]", element)
		}
	case value.IsObject():
		f.add("%s is an object", path)
		for key, part := range value.Map() {
			f.addKeys(path+"."+key, part)
			if slices.Contains(choiceKeys, key) {
				f.add("%s.%s = %s", path, key, part.Raw)
			}
		}
	case value.Type != gjson.Null:
		f.add("%s is %s", path, value.Type)
	}
}

// unstableKeys hold the server's wording, or something that differs between two readings of the same data.
var unstableKeys = []string{
	"advice", "cause", "diff", "drift", "holdups", "missing", "next", "snippet", "text", "verdict", "waits_for", "what", "why",
	"bytes", "calls", "cursor", "due", "last_contact", "left", "mark", "marks", "score", "until",
}

// addValues notes every stable value. An element of an array is known by what identifies it, not by its place.
func (f facts) addValues(path string, value gjson.Result) {
	switch {
	case value.IsArray():
		for _, element := range value.Array() {
			identity := element.Get("[id,entry.id,post.id,alias,name,path,step,seq,at]").Raw
			f.addValues(path+identity, element)
		}
	case value.IsObject():
		for key, part := range value.Map() {
			if !slices.Contains(unstableKeys, key) {
				f.addValues(path+"."+key, part)
			}
		}
	case value.Type != gjson.Null:
		f.add("%s = %q", path, value.String())
	}
}

// noteMetrics notes the name of every metric, and the names of its labels.
func (o observer) noteMetrics() {
	_, page := o.request(http.DefaultClient, http.MethodGet, "/metrics", "", "")
	for _, metric := range regexp.MustCompile(`(?m)^(\w+)(\{.*\})? `).FindAllStringSubmatch(page, -1) {
		o.seen.add("there is a metric %s", metric[1])
		for _, label := range regexp.MustCompile(`(\w+)="`).FindAllStringSubmatch(metric[2], -1) {
			o.seen.add("the metric %s has the label %s", metric[1], label[1])
		}
	}
}

// bridge starts the stdio bridge. It is given the address, so that it starts no server.
func (o observer) bridge() *kit.Agent {
	return kit.Connect(o.t, &mcp.CommandTransport{Command: o.command(o.program, "stdio", "--url", o.URL, "--workspace")}, kit.Older)
}

// request returns the status and the body of the server's answer.
func (m *machine) request(client *http.Client, method, path, contentType, body string) (int, string) {
	m.t.Helper()
	request, err := http.NewRequestWithContext(m.t.Context(), method, m.URL+path, strings.NewReader(body))
	kit.Must(m.t, err)
	request.Header.Set("Content-Type", contentType)
	response, err := client.Do(request)
	kit.Must(m.t, err)
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	kit.Must(m.t, err)
	return response.StatusCode, string(answer)
}

// browse gets a page, or posts a form if there is one. The answer must be a success.
func (m *machine) browse(browser *http.Client, path string, form url.Values) string {
	m.t.Helper()
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	status, page := m.request(browser, method, path, "application/x-www-form-urlencoded", form.Encode())
	if status != http.StatusOK {
		m.t.Fatalf("%s %s answers %d:\n%.3000s", method, path, status, page)
	}
	return page
}

// hookedAgent plays Claude Code with the hooks of one version. It writes and reads
// their JSON by hand, so that a change to this tree's types cannot change the test too.
type hookedAgent struct {
	observer
	sessionID string
	tools     *kit.Agent
}

func (o observer) hookedAgent(sessionID string) hookedAgent {
	return hookedAgent{o, sessionID, o.Agent(o.t, kit.Newest)}
}

func (a hookedAgent) hookProcess(event string, fields kit.Args, flags ...string) *exec.Cmd {
	fields["hook_event_name"] = event
	fields["session_id"] = a.sessionID
	fields["cwd"] = a.dir
	input, err := json.Marshal(fields)
	kit.Must(a.t, err)
	command := a.command(a.program, slices.Concat([]string{"hook"}, flags)...)
	command.Stdin = bytes.NewReader(input)
	return command
}

// send returns the hookSpecificOutput of the hook's answer to an event.
func (a hookedAgent) send(event string, fields kit.Args) gjson.Result {
	a.t.Helper()
	out, err := a.hookProcess(event, fields).Output()
	kit.Must(a.t, err)
	return gjson.GetBytes(out, "hookSpecificOutput")
}

// isTold sends an event, whose answer must put all of wanted into the agent's context, as a note or as the cause of a held edit.
func (a hookedAgent) isTold(event string, fields kit.Args, wanted ...string) {
	a.t.Helper()
	answer := a.send(event, fields)
	kit.Holds(a.t, answer.Get("additionalContext").String()+answer.Get("permissionDecisionReason").String(), wanted...)
}

// use calls a tool over MCP, between its two hooks.
func (a hookedAgent) use(tool string, args kit.Args, wanted ...string) string {
	a.t.Helper()
	event := kit.Args{"tool_name": "mcp__whiteboard__" + tool, "tool_input": args}
	if updated := a.send("PreToolUse", event).Get("updatedInput"); updated.Exists() {
		args = kit.Args{}
		kit.Must(a.t, json.Unmarshal([]byte(updated.Raw), &args))
	}
	text := a.tools.Do(tool, args, wanted...)
	event["tool_input"] = args
	event["tool_response"] = []kit.Args{{"type": "text", "text": text}}
	a.send("PostToolUse", event)
	return text
}
