package setup

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"whiteboard/cmd/internal/bridge"
	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/codex"
	"whiteboard/cmd/internal/hooks"
	"whiteboard/rooms"
)

// codexClient connects Codex through the stdio bridge. It leaves a server that is registered by its URL that way.
type codexClient struct{}

// codexTimeout is in seconds, and outlasts the longest wait, which is an hour.
const codexTimeout = 3700

// codexVariables say where the keyring and the server are. Codex gives them to its hooks, but to a bridge only by name.
var codexVariables = []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "WHITEBOARD_URL", "WHITEBOARD_CREATE_KEY", "SERVER_PORT", "DATA_PATH"}

var codexEvents = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SubagentStop", "SessionEnd"}

func (codexClient) Name() string  { return "codex" }
func (codexClient) Title() string { return "Codex" }

func (codexClient) Snippet(target Target) (text, note string) {
	document := codex.NewDocument("")
	setCodexServer(document, nil, target)
	text, _ = document.Text() // An empty document has no inline table.
	return "# Add to ~/.codex/config.toml\n" + strings.TrimSpace(text), "With --install, this is merged for you, and the hooks are added."
}

func (codexClient) AfterInstall() string {
	return fmt.Sprintf("It may call the server's %d tools without asking you; for the bridge's workspace tools it asks.\n"+
		"Start `codex` once and trust the new hooks: until then they do not run.", len(servedTools("")))
}

// codexFiles returns the user's config.toml and hooks.json.
func codexFiles() (configFile, hooksFile string, err error) {
	home, err := codex.Home()
	return filepath.Join(home, "config.toml"), filepath.Join(home, "hooks.json"), err
}

func (codexClient) Install(target Target) ([]Edit, error) {
	change := func(document *codex.Document, existing *codex.Server) error {
		if err := checkReplaceable(existing, target); err != nil {
			return err
		}
		setCodexServer(document, existing, target)
		return nil
	}
	return planCodexEdits(change, func(event string) hookGroup { return codexGroup(event, target) })
}

func (codexClient) Remove() ([]Edit, error) {
	return planCodexEdits(func(document *codex.Document, existing *codex.Server) error {
		if existing != nil && !document.Delete(codexKey()) {
			return errInlineTable
		}
		return nil
	}, nil)
}

var errInlineTable = errors.New("the server is in an inline table; write it as [mcp_servers.whiteboard] first")

// planCodexEdits returns the edits of both files. change is given our server's entry, or nil if there is none.
func planCodexEdits(change func(*codex.Document, *codex.Server) error, groupFor func(event string) hookGroup) ([]Edit, error) {
	configFile, hooksFile, err := codexFiles()
	if err != nil {
		return nil, err
	}
	config, before, err := codex.Read(configFile)
	if err != nil {
		return nil, fmt.Errorf("%w; nothing was changed, so mend it first", err)
	}
	var existing *codex.Server
	if server, exists := config.Servers[serverName]; exists {
		existing = &server
	}
	document := codex.NewDocument(before)
	err = change(document, existing)
	if err != nil {
		return nil, fmt.Errorf("%s: nothing was changed, because %w", configFile, err)
	}
	after, err := document.Text()
	if err != nil {
		return nil, fmt.Errorf("%s: nothing was changed, because %w; write mcp_servers with [headers] first", configFile, err)
	}
	edits, err := planEdit(hooksFile, func(file *commentedFile) { file.setHooks(codexEvents, groupFor) })
	if err != nil || after == before {
		return edits, err
	}
	return append([]Edit{{File: configFile, Before: []byte(before), After: []byte(after)}}, edits...), nil
}

// runsBridge reports whether an entry starts this program, or another version of it.
func runsBridge(server codex.Server) bool {
	return client.Registration{Command: append([]string{server.Command}, server.Args...)}.IsBridge()
}

// codexAddress returns the address that an entry names, or "".
func codexAddress(server codex.Server) string {
	return cmp.Or(server.URL, server.Flag("--url"), server.Env["WHITEBOARD_URL"])
}

// checkReplaceable refuses an entry that the install would take from a server that the user still means, or whose secrets it would send elsewhere.
func checkReplaceable(existing *codex.Server, target Target) error {
	if existing == nil {
		return nil
	}
	const removeFirst = "run `whiteboard setup codex --remove` first"
	address := codexAddress(*existing)
	switch {
	case existing.URL == "" && !runsBridge(*existing):
		return fmt.Errorf("its server %q does not run `whiteboard stdio`; %s", serverName, removeFirst)
	case address == "" || client.IsSameServer(address, target.Address):
		return nil
	case !target.IsExplicit:
		return fmt.Errorf("it names the server %q; give that address, or the new one, with --url", address)
	case existing.URL != "" || hasFixedToken(*existing):
		return fmt.Errorf("its entry is for %q, and may hold that server's secrets; %s", address, removeFirst)
	}
	return nil
}

// hasFixedToken reports whether an entry gives every thread the same token.
func hasFixedToken(server codex.Server) bool {
	const variable = "WHITEBOARD_TOKEN"
	return server.BearerVariable != "" || server.Flag("--token") != "" || server.Env[variable] != "" || server.Passes(variable)
}

// codexKey returns the key of our server's table, or of a value in it.
func codexKey(parts ...string) []string {
	return append([]string{"mcp_servers", serverName}, parts...)
}

// setCodexServer adds what our server's entry lacks. It keeps each approval mode that a person has chosen.
func setCodexServer(document *codex.Document, existing *codex.Server, target Target) {
	var server codex.Server
	if existing == nil {
		document.AddTable(codexKey())
	} else {
		server = *existing
	}
	if server.URL == "" {
		setCodexBridge(document, server, target)
	}
	if (client.Registration{URL: server.URL}).LacksEndpoint() {
		document.Set(codexKey("url"), codex.Quote(target.endpoint()))
	}
	if isOff(server.Enabled) {
		document.Set(codexKey("enabled"), "true")
	}
	if server.TimeoutSeconds < codexTimeout {
		document.Set(codexKey("tool_timeout_sec"), strconv.Itoa(codexTimeout))
	}
	setApprovals := func(tools []string, mode string) {
		for _, tool := range tools {
			if server.Tools[tool].Approval == "" {
				document.Set(codexKey("tools", tool, "approval_mode"), codex.Quote(mode))
			}
		}
	}
	// Left to itself, Codex runs a workspace tool unasked if it only reads.
	if server.DefaultApproval == "" {
		document.Set(codexKey("default_tools_approval_mode"), codex.Quote(codex.AlwaysAsk))
	} else if server.DefaultApproval != codex.AlwaysAsk && server.URL == "" {
		setApprovals(bridge.WorkspaceToolNames(), codex.AlwaysAsk)
	}
	if server.DefaultApproval != codex.NeverAsk {
		setApprovals(servedTools(""), codex.NeverAsk)
	}
}

func setCodexBridge(document *codex.Document, server codex.Server, target Target) {
	if server.Command != target.Program {
		document.Set(codexKey("command"), codex.Quote(target.Program))
	}
	args := codexKey("args")
	if len(server.Args) == 0 {
		document.Append(args, "stdio")
	}
	switch address := server.Flag("--url"); {
	case !target.Configured: // Without an address, the bridge may start a server.
	case address == "":
		document.Append(args, "--url", target.Address)
	case !client.IsSameServer(address, target.Address):
		document.ReplaceItem(args, address, target.Address)
		document.ReplaceItem(args, "--url="+address, "--url="+target.Address)
	}
	document.Append(codexKey("env_vars"), slices.DeleteFunc(slices.Clone(codexVariables), server.Passes)...)
}

// codexGroup returns the hooks that this program needs for an event.
func codexGroup(event string, target Target) hookGroup {
	const (
		secondsInADay = 24 * 60 * 60
		// longestAtEnd is the most seconds that Codex gives a hook at a session's end.
		longestAtEnd = 3
	)
	// With exec, the hook's parent process is Codex, so the hook can see when Codex ends.
	command := "exec " + rooms.ShellQuote(target.Program) + " hook --client codex"
	if target.Configured {
		command += " --url " + rooms.ShellQuote(target.Address)
	}
	group := hookGroup{Hooks: []hookHandler{{Type: "command", Command: command, Timeout: 30}}}
	switch event {
	case "PreToolUse":
		group.Matcher = "^(" + hooks.ToolPrefix + ".*|apply_patch|Bash)$"
	case "Stop":
		group.Hooks = append(group.Hooks, hookHandler{Type: "command", Command: command + " --wait", Timeout: secondsInADay, Async: true})
	case "SessionEnd":
		group.Hooks[0].Timeout = longestAtEnd
	}
	return group
}
