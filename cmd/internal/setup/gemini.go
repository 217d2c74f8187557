package setup

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/hooks"
	"whiteboard/rooms"
)

// gemini is Gemini CLI.
type gemini struct{}

// geminiTimeout, in milliseconds, outlasts the longest wait.
const geminiTimeout = 3_700_000

// geminiAllowed is the key of the list of tools that run unasked.
const geminiAllowed = "tools.allowed"

// geminiEvents are the events of Gemini CLI that run `whiteboard hook`.
var geminiEvents = []string{"SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "PreCompress", "SessionEnd"}

func (gemini) Name() string  { return "gemini" }
func (gemini) Title() string { return "Gemini CLI" }

func (gemini) Snippet(target Target) (text, note string) {
	command, _ := json.Marshal(target.Program) // Strings cannot fail.
	args, _ := json.Marshal(target.bridgeCommand()[1:])
	const layout = "{\n  \"mcpServers\": {\n    \"whiteboard\": {\"command\": %s, \"args\": %s, \"trust\": true, \"timeout\": %d}\n  }\n}"
	return fmt.Sprintf(layout, command, args, geminiTimeout), "Merge this into ~/.gemini/settings.json, or run this again with --install, which adds hooks too:"
}

func (gemini) AfterInstall() string {
	return "The server's tools run without asking, in each folder that you have told Gemini CLI to trust.\n" + serverMustRun
}

func readGeminiUserSettings() (*commentedFile, error) {
	name, err := hooks.GeminiUserSettings()
	if err != nil {
		return nil, err
	}
	return readCommented(name)
}

func (gemini) Install(target Target) ([]Edit, error) {
	settings, err := readGeminiUserSettings()
	if err != nil {
		return nil, err
	}
	settings.expectObjects("mcpServers", serverKey, "tools")
	entry := client.GeminiRegistration(settings.get(serverKey))
	isOurs, err := target.isOwnedBy(entry)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", settings.name, err)
	}
	switch {
	case !isOurs: // It is dropped whole, because its headers may hold another server's secrets.
		settings.delete(serverKey)
		settings.set(serverKey+".httpUrl", target.endpoint())
	case isPlainBridge(entry) && !settings.get(serverKey+".env").Exists():
		// A bridge would lend one agent's token to another, since a call does not say whose it is.
		settings.delete(serverKey + ".command")
		settings.delete(serverKey + ".args")
		settings.set(serverKey+".httpUrl", target.endpoint())
	case entry.IsBridge():
		settings.set(serverKey+".command", target.Program)
	case entry.LacksEndpoint():
		settings.delete(serverKey + ".url")
		settings.set(serverKey+".httpUrl", target.endpoint())
	}
	if settings.get(serverKey+".timeout").Int() < geminiTimeout {
		settings.set(serverKey+".timeout", geminiTimeout)
	}
	if isOurs && entry.HasWorkspaceTools() {
		settings.delete(serverKey + ".trust")
		allowInGemini(settings, servedTools(hooks.GeminiToolPrefix))
	} else {
		settings.set(serverKey+".trust", true)
	}
	settings.setHooks(geminiEvents, func(event string) hookGroup { return geminiGroup(event, target) })
	return settings.edits()
}

func (gemini) Remove() ([]Edit, error) {
	settings, err := readGeminiUserSettings()
	if err != nil {
		return nil, err
	}
	settings.deleteWithEmptyParent(serverKey)
	ours := servedTools(hooks.GeminiToolPrefix)
	allowed := allowedInGemini(settings)
	others := slices.DeleteFunc(slices.Clone(allowed), func(name string) bool { return slices.Contains(ours, name) })
	switch len(others) {
	case len(allowed):
	case 0:
		settings.deleteWithEmptyParent(geminiAllowed)
	default:
		settings.set(geminiAllowed, others)
	}
	settings.setHooks(geminiEvents, nil)
	return settings.edits()
}

func allowedInGemini(settings *commentedFile) []string { return stringsOf(settings.get(geminiAllowed)) }

func allowInGemini(settings *commentedFile, names []string) {
	allowed := allowedInGemini(settings)
	for _, name := range names {
		if !slices.Contains(allowed, name) {
			allowed = append(allowed, name)
		}
	}
	settings.set(geminiAllowed, allowed)
}

func stringsOf(list gjson.Result) []string {
	var all []string
	for _, element := range list.Array() {
		all = append(all, element.String())
	}
	return all
}

// geminiGroup returns the hook that this program needs for an event.
func geminiGroup(event string, target Target) hookGroup {
	const milliseconds = 30_000
	// With exec, the hook's parent process is the client, so the hook can see when the client ends.
	command := fmt.Sprintf("exec %s hook --client gemini --url %s", rooms.ShellQuote(target.Program), rooms.ShellQuote(target.Address))
	group := hookGroup{Hooks: []hookHandler{{Type: "command", Command: command, Timeout: milliseconds}}}
	switch event {
	case "BeforeTool":
		group.Matcher = hooks.GeminiBeforeToolMatcher
	case "PreCompress": // The automatic event comes before every request, whether or not anything is compressed.
		group.Matcher = "manual"
	}
	return group
}
