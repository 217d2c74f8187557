package hooks

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/jsonc"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

// GeminiToolPrefix starts the names under which Gemini CLI knows the tools.
const GeminiToolPrefix = "mcp_whiteboard_"

// GeminiBeforeToolMatcher matches the tools of Gemini CLI whose calls need a hook before they run.
const GeminiBeforeToolMatcher = "^(" + GeminiToolPrefix + ".*|replace|write_file|invoke_agent)$"

// geminiEvents has Claude Code's name for each event of Gemini CLI that it calls otherwise.
var geminiEvents = map[string]string{
	"BeforeAgent": "UserPromptSubmit", "BeforeTool": "PreToolUse", "AfterTool": "PostToolUse", "AfterAgent": "Stop",
}

// gemini is the dialect of Gemini CLI.
type gemini struct{}

func (gemini) readEvent(input io.Reader) (Event, error) {
	var given struct {
		Event
		Server json.RawMessage `json:"mcp_context"`
	}
	err := json.NewDecoder(input).Decode(&given)
	event := given.Event
	event.Name = cmp.Or(geminiEvents[event.Name], event.Name)
	event.hidesSubagents = true
	switch {
	case event.Name == "PreToolUse":
		event.dropsContext = true
	case event.Name == "PreCompress":
		event.Name = "SessionStart"
		event.Source = "compact"
		event.dropsContext = true
	case gjson.GetBytes(event.ToolResponse, "error").IsObject():
		event.Name = toolFailed
	case event.Name == "PostToolUse", event.Name == "UserPromptSubmit":
		event.takesDeferred = true
	}
	// A tool's name does not tell its server: whiteboard_board could have a tool named read.
	if server := gjson.ParseBytes(given.Server); server.Get("server_name").String() == tools.Service {
		event.server = new(client.GeminiRegistration(server))
	}
	return event, err
}

// geminiAnswer is an Answer in Gemini CLI's terms.
type geminiAnswer struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Specific struct {
		Context   string          `json:"additionalContext,omitempty"`
		ToolInput json.RawMessage `json:"tool_input,omitempty"`
	} `json:"hookSpecificOutput,omitzero"`
}

func (gemini) writeAnswer(output io.Writer, event Event, answer Answer) error {
	specific := cmp.Or(answer.Specific, &Specific{})
	said := geminiAnswer{Reason: cmp.Or(answer.Reason, specific.PermissionReason)}
	if event.Name == "Stop" {
		said.Reason = specific.Context
	}
	if said.Reason != "" {
		said.Decision = "deny"
	} else {
		said.Specific.Context = specific.Context
		said.Specific.ToolInput = specific.UpdatedInput
	}
	return json.NewEncoder(output).Encode(said)
}

// hasOtherServer is needed beside the event's own account of the server, which leaves
// out a bridge's variables, and gives url even where Gemini CLI connects to httpUrl.
func (gemini) hasOtherServer(dir, address string) bool {
	userFile, _ := GeminiUserSettings()
	for _, name := range []string{GeminiSettingsIn(dir), userFile} {
		file, _ := os.ReadFile(name)
		settings, err := jsonc.Plain(file)
		if err != nil {
			return true
		}
		entry := gjson.Get(settings, "mcpServers."+tools.Service)
		if !entry.Exists() {
			continue
		}
		// Variables may come from a .env file, which the event's account has taken in and this one may lack.
		isLeftOut := entry.Get("env.WHITEBOARD_URL").Exists() || (entry.Get("httpUrl").Exists() && entry.Get("url").Exists())
		return isLeftOut && !client.GeminiRegistration(entry).Reaches(address)
	}
	return false
}

// GeminiUserSettings returns the file of Gemini CLI's settings that applies to all of the user's projects.
func GeminiUserSettings() (string, error) {
	if home := os.Getenv("GEMINI_CLI_HOME"); home != "" {
		return GeminiSettingsIn(home), nil
	}
	home, err := os.UserHomeDir()
	return GeminiSettingsIn(home), err
}

// GeminiSettingsIn returns the file of Gemini CLI's settings that belongs to a folder.
func GeminiSettingsIn(dir string) string { return filepath.Join(dir, ".gemini", "settings.json") }

func (gemini) toolUse(event Event) toolUse {
	use := toolUse{result: geminiResult(event)}
	if event.server != nil {
		use.operation = tools.Named(strings.TrimPrefix(event.Tool, GeminiToolPrefix))
		return use
	}
	input := gjson.ParseBytes(event.ToolInput)
	file := input.Get("file_path").String()
	switch event.Tool {
	case "read_file":
		return toolUse{reads: []string{file}}
	case "write_file":
		return toolUse{edits: []fileEdit{overwriting(file, input.Get("content").String())}}
	case "replace":
		change := replacement{Old: input.Get("old_string").String(), New: input.Get("new_string").String(), All: input.Get("allow_multiple").Bool()}
		return toolUse{edits: []fileEdit{{file: file, apply: change.apply}}}
	case "invoke_agent":
		return toolUse{runsSubagent: true}
	case "run_shell_command":
		return toolUse{result: strings.TrimPrefix(use.result, "Output: ")}
	}
	return toolUse{}
}

// geminiResult returns what a tool said, without what Gemini CLI puts around it.
func geminiResult(event Event) string {
	response := gjson.ParseBytes(event.ToolResponse)
	if event.Name == toolFailed {
		return geminiFailure(response.Get("error.message").String())
	}
	content := response.Get("llmContent")
	if content.IsArray() {
		content = content.Get("0.text")
	}
	text := content.String()
	if strings.HasPrefix(text, "<untrusted_context") {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSuffix(text, "\n</untrusted_context>")
}

// geminiFailure returns the server's own words from Gemini CLI's account of a failed call, which repeats the call.
// Of an account in any other form, it masks the tokens.
func geminiFailure(account string) string {
	_, rest, _ := strings.Cut(account, "for function call: ")
	decoder := json.NewDecoder(strings.NewReader(rest))
	var call json.RawMessage
	if decoder.Decode(&call) == nil {
		parts := strings.TrimPrefix(rest[decoder.InputOffset():], " with response: ")
		response := gjson.Get(parts, "0.functionResponse.response")
		account = cmp.Or(response.Get("content.0.text").String(), response.Get("error.content.0.text").String(), response.Get("error.message").String(), account)
	}
	masked, _ := rooms.Mask(account)
	return masked
}
