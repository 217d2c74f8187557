//go:build unix && released

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	kit "whiteboard/cmd/internal/testkit"
)

// compareVersions learns the same things from both programs, each on a machine of its own.
func compareVersions(t *testing.T, learn func(m *machine, program string) facts) {
	t.Helper()
	released := learn(newMachine(t), releasedBinary(t))
	learn(newMachine(t), binary).mustInclude(t, released)
}

func TestReleasedToolsAndPromptsAreKept(t *testing.T) {
	// The release is asked first, and so says which arguments a program may leave out.
	var releasedArguments map[string][]string
	compareVersions(t, func(m *machine, program string) facts {
		m.serveWith(program)
		transports := map[string]mcp.Transport{
			"/sse":  &mcp.SSEClientTransport{Endpoint: m.URL + "/sse"},
			"stdio": &mcp.CommandTransport{Command: m.command(program, "stdio", "--url", m.URL, "--workspace")},
		}
		for _, route := range []string{"/mcp", "/mcp/", "/mcp?toolsets=board", "/mcp?toolsets=tasks"} {
			transports[route] = &mcp.StreamableClientTransport{Endpoint: m.URL + route, DisableStandaloneSSE: true}
		}
		found := facts{}
		required := map[string][]string{}
		for route, transport := range transports {
			agent := kit.Connect(t, transport, kit.Older)
			for tool, err := range agent.Tools(t.Context(), nil) {
				kit.Must(t, err)
				found.add("%s offers %s", route, tool.Name)
				required[tool.Name] = describeTool(t, found, tool)
			}
			for prompt, err := range agent.Prompts(t.Context(), nil) {
				kit.Must(t, err)
				for place, argument := range prompt.Arguments {
					found.add("argument %d of the prompt %s is %s (required: %t)", place, prompt.Name, argument.Name, argument.Required)
				}
			}
		}
		if releasedArguments == nil {
			releasedArguments = required
		}
		for tool, before := range releasedArguments {
			for _, name := range required[tool] {
				if !slices.Contains(before, name) {
					t.Errorf("%s now requires %s", tool, name)
				}
			}
		}
		return found
	})
}

// describeTool adds a tool's arguments to found, and returns the required ones.
func describeTool(t *testing.T, found facts, tool *mcp.Tool) (required []string) {
	schema, err := json.Marshal(tool.InputSchema)
	kit.Must(t, err)
	for name, property := range gjson.GetBytes(schema, "properties").Map() {
		found.add("%s takes %s as %s %s", tool.Name, name, property.Get("type"), property.Get("items.type"))
		for _, choice := range property.Get("enum").Array() {
			found.add("%s takes %s=%s", tool.Name, name, choice)
		}
	}
	for _, name := range gjson.GetBytes(schema, "required").Array() {
		required = append(required, name.String())
	}
	return required
}

// documentedArgument is one row of an operation's table in the release's docs/tools.md.
type documentedArgument struct {
	// names holds the argument's name, and then its synonyms.
	names    []string
	required bool
	sample   json.RawMessage
}

func documentedArguments(section string) []documentedArgument {
	var arguments []documentedArgument
	rows := regexp.MustCompile("(?m)^\\| (\\*\\*)?`(\\w+)`\\** \\| (\\w+) \\| (\\w*)(.*)$")
	for _, row := range rows.FindAllStringSubmatch(section, -1) {
		bold, name, kind, firstWord, rest := row[1], row[2], row[3], row[4], row[5]
		// Where an argument has choices, its description starts with one.
		samples := map[string]string{"string": `"` + firstWord + `"`, "number": "1", "boolean": "true", "array": `["x"]`, "object": "{}"}
		if firstWord == "" {
			samples["string"] = `"x"`
		}
		argument := documentedArgument{[]string{name}, bold != "", json.RawMessage(samples[kind])}
		_, synonyms, _ := strings.Cut(firstWord+rest, "also `")
		argument.names = append(argument.names, regexp.MustCompile(`\w+`).FindAllString(synonyms, -1)...)
		arguments = append(arguments, argument)
	}
	return arguments
}

// A call without a token is refused only after its arguments are read. So its
// status tells a known operation and argument (401) from an unknown one (404, 400).
func TestReleasedOperationsTakeTheirArgumentsAndSynonyms(t *testing.T) {
	sections := strings.Split(releasedFile(t, "docs/tools.md"), "\n### ")[1:]
	compareVersions(t, func(m *machine, program string) facts {
		m.serveWith(program)
		found := facts{}
		for _, section := range sections {
			operation, _, _ := strings.Cut(section, "\n")
			for name, arguments := range sampleCalls(documentedArguments(section)) {
				if operation == "room_create" && arguments["room"] == nil {
					arguments["name"] = fmt.Appendf(nil, `"with-%s"`, name)
				}
				body, err := json.Marshal(arguments)
				kit.Must(t, err)
				status, _ := m.request(http.DefaultClient, http.MethodPost, "/api/v1/"+operation, "application/json", string(body))
				if status != http.StatusBadRequest {
					found.add("/api/v1/%s with %s answers %d", operation, body, status)
				}
			}
		}
		return found
	})
}

// sampleCalls returns a call with only the required arguments, and one more call for each name of each argument.
func sampleCalls(arguments []documentedArgument) map[string]map[string]json.RawMessage {
	required := map[string]json.RawMessage{}
	for _, argument := range arguments {
		if argument.required {
			required[argument.names[0]] = argument.sample
		}
	}
	calls := map[string]map[string]json.RawMessage{"nothing": required}
	for _, argument := range arguments {
		for _, name := range argument.names {
			call := maps.Clone(required)
			delete(call, argument.names[0])
			call[name] = argument.sample
			calls[name] = call
		}
	}
	return calls
}

// The flags are tried, not looked for in the new help, so that an old name may be kept but hidden.
func TestReleasedCommandsTakeTheirFlags(t *testing.T) {
	m, released := newMachine(t), releasedBinary(t)
	var check func(path []string, parentHelp string)
	check = func(path []string, parentHelp string) {
		asksForHelp := slices.Concat(path, []string{"--help"})
		help := m.exits(0, binary, asksForHelp...)
		if help == parentHelp {
			t.Errorf("the command %q is gone", path)
			return
		}
		releasedHelp := m.exits(0, released, asksForHelp...)
		m.exits(0, binary, slices.Concat(asksForHelp, sampleFlags(t, releasedHelp))...)
		for _, name := range subcommands(releasedHelp) {
			check(slices.Concat(path, []string{name}), help)
		}
	}
	if len(subcommands(m.exits(0, released, "--help"))) == 0 {
		t.Fatal("found no commands in the release's help")
	}
	check(nil, "")
}

func subcommands(help string) []string {
	var names []string
	_, lists, _ := strings.Cut(help, "\nUsage:")
	for _, row := range regexp.MustCompile(`(?m)^  ([a-z-]+) +[A-Z]`).FindAllStringSubmatch(lists, -1) {
		if row[1] != "whiteboard" && row[1] != "help" {
			names = append(names, row[1])
		}
	}
	return names
}

// sampleFlags returns every flag of a help text, long and short, with a value if it takes one.
func sampleFlags(t *testing.T, help string) []string {
	var flags []string
	for _, row := range regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)(?: (\w+))?`).FindAllStringSubmatch(help, -1) {
		short, long, kind := row[1], row[2], row[3]
		value := "=2"
		switch kind {
		case "":
			value = ""
		case "duration":
			value = "=2s"
		}
		flags = append(flags, long+value)
		if short != "" {
			flags = append(flags, short+value)
		}
	}
	if len(flags) == 0 {
		t.Fatalf("found no flags in:\n%s", help)
	}
	return flags
}

// A setting is known if its documented value is accepted and a nonsensical one is refused.
func TestReleasedSettingsAreKept(t *testing.T) {
	example := releasedFile(t, "config.yaml")
	settings := regexp.MustCompile(`(?m)^(?:(\w+):|  (?:# )?([a-z_]+): (.+))$`).FindAllStringSubmatch(example, -1)
	variables := regexp.MustCompile(`\b[A-Z]+(_[A-Z]+)+\b`)
	compareVersions(t, func(m *machine, program string) facts {
		kit.Must(t, m.serveWith(program).stop())
		found := facts{}
		accepts := func(config string, env ...string) bool {
			m.write("settings.yaml", config)
			command := m.command(program, "fsck", "--config", "settings.yaml")
			command.Env = slices.Concat(command.Env, env)
			return command.Run() == nil
		}
		group := ""
		for _, row := range settings {
			if row[1] != "" {
				group = row[1]
				continue
			}
			key, value := row[2], row[3]
			for _, given := range []string{value, "{nonsense: 1}"} {
				found.add("%s.%s: %s is accepted: %t", group, key, given, accepts(fmt.Sprintf("%s:\n  %s: %s\n", group, key, given)))
			}
		}
		// Some variables take any text. For those, the help is the only sign that they are read.
		for _, name := range variables.FindAllString(m.exits(0, program, "serve", "--help"), -1) {
			found.add("the help of serve names %s", name)
			if !accepts("whiteboard:\n", name+"=nonsense") {
				found.add("%s=nonsense is refused", name)
			}
		}
		return found
	})
}
