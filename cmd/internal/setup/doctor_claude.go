package setup

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/bridge"
	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/hooks"
)

// scopesOf returns the scopes that apply to a project. In the home folder, the two are the same.
func scopesOf(root string) []Scope {
	user, _ := UserScope()
	project := ProjectScope(root)
	if project.Settings == user.Settings {
		return []Scope{user}
	}
	return []Scope{user, project}
}

// checkClaude checks the set-up of Claude Code, by setup or by the plugin. A user of another client need not have one.
func (d *doctor) checkClaude(hasOtherClient bool) {
	settings := readClaudeSettings(d.Workspace.Root)
	for _, file := range settings {
		if file.err != nil {
			d.report(Problem, "hooks", file.err.Error(), mendFile)
		}
	}
	hasPlugin := settings.enablePlugin()
	isRegistered := d.checkRegistrations(scopesOf(d.Workspace.Root))
	installed := settings.ourHooks(claudeEvents...)
	if !isRegistered && !hasPlugin {
		if hasOtherClient && len(installed) == 0 {
			return
		}
		d.report(Warning, "registration", "Claude Code does not know the server", runSetup)
	}
	switch {
	case len(installed) > 0:
		d.checkHooks(installed)
	case !hasPlugin:
		d.report(Warning, "hooks", "none are set, so agents have to remember their inbox and their token", runSetup)
	}
	if hasPlugin {
		d.checkPlugin(installed)
	}
	if path := settings.disablingHooks(); path != "" {
		d.report(Problem, "hooks", path+" turns all hooks off", "Take out disableAllHooks.")
	}
	d.checkDenyRules(settings)
	pluginAllows := hasPlugin && len(installed) == 0 && registersOnly(d.Workspace.Root, d.URL)
	if isRegistered && !pluginAllows {
		d.checkAllowRules(settings)
	}
	d.checkWorkspaceRules(settings)
}

// checkRegistrations checks that Claude Code has the server at most once, and reports whether it has it.
func (d *doctor) checkRegistrations(scopes []Scope) bool {
	var places []string
	for _, scope := range scopes {
		text, err := readObject(scope.Servers)
		if err != nil {
			d.report(Problem, "registration", err.Error(), mendFile)
		}
		shared := d.checkServerList(scope.Name, gjson.Get(text, "mcpServers"))
		// Claude Code keeps a third scope, named local, under the project's path.
		project := gjson.Get(text, "projects").Map()[d.Workspace.Root]
		local := d.checkServerList("local", project.Get("mcpServers"))
		places = slices.Concat(places, shared, local)
		if slices.Contains(stringsOf(project.Get("disabledMcpServers")), serverName) {
			d.report(Problem, "registration", "the server is turned off for this project", "Type /mcp in Claude Code, and enable it.")
		}

		settings, _ := readObject(scope.Settings) // checkClaude reports a broken file.
		if gjson.Get(settings, serverKey).Exists() {
			d.report(Warning, "registration", "Claude Code ignores mcpServers in "+scope.Settings, removeAndRunSetup)
		}
	}
	slices.Sort(places)
	switch len(places) {
	case 0:
		return false
	case 1:
		d.reportOK("registration", "Claude Code has "+places[0])
	default:
		d.report(Warning, "registration", fmt.Sprintf("Claude Code has the server %d times: %s", len(places), strings.Join(places, ", ")),
			"Keep one, and remove the rest with `claude mcp remove`.")
	}
	return true
}

// checkServerList checks the entries of one scope that mean our server, and returns a description of each.
func (d *doctor) checkServerList(scopeName string, servers gjson.Result) (places []string) {
	for name, entry := range servers.Map() {
		registration := client.ClaudeRegistration(entry)
		url := registration.Address()
		runsBridge := strings.Contains(filepath.Base(entry.Get("command").String()), "whiteboard")
		reachesServer := client.IsSameServer(url, d.URL) || (runsBridge && url == "")
		if name != serverName && !reachesServer {
			continue
		}
		places = append(places, fmt.Sprintf("%q in the %s scope", name, scopeName))
		command := entry.Get("command").String()
		if onPath, isBypassed := bypassedPlaceOnPath(command); isBypassed {
			d.report(Warning, "registration", fmt.Sprintf("the bridge runs %s and not %s, so an upgrade may leave it behind", command, onPath),
				"Name "+onPath+" in that entry.")
		}
		switch {
		case name != serverName:
			d.report(Warning, "registration", fmt.Sprintf("the hooks know the server only as %q, not as %q", serverName, name), removeAndRunSetup)
		case !reachesServer:
			d.report(Problem, "registration", fmt.Sprintf("the %s scope points to %q, but this program uses %s", scopeName, url, d.URL),
				"Run `whiteboard setup claude --url` with the right one.")
		case registration.LacksEndpoint():
			d.report(Problem, "registration", "the "+scopeName+" scope "+lacksEndpoint, "Add /mcp to it.")
		}
	}
	return places
}

// checkHooks checks that one scope has our hook for every event, and that the hook can reach the server.
func (d *doctor) checkHooks(installed []installedHook) {
	first := installed[0]
	inBothScopes := slices.ContainsFunc(installed, func(hook installedHook) bool { return hook.scopeName != first.scopeName })
	missing := eventsWithout(installed, claudeEvents)
	remedy := runSetupFor(first.scopeName)
	gone := slices.IndexFunc(installed, func(hook installedHook) bool { return !canRun(hook) })
	elsewhere := slices.IndexFunc(installed, func(hook installedHook) bool { return hook.address != "" && !client.IsSameServer(hook.address, d.URL) })
	gaps := shortfalls(installed, func(event string) hookGroup { return claudeGroup(event, hookHandler{}) })
	switch {
	case inBothScopes:
		d.report(Warning, "hooks", "they are set for both the user and the project", "Run `whiteboard setup claude --remove` for one scope.")
	case len(missing) > 0:
		d.report(Problem, "hooks", strings.Join(missing, ", ")+" has none", remedy)
	case gone >= 0:
		d.report(Problem, "hooks", fmt.Sprintf("they run %s, which is not there", installed[gone].program), remedy)
	case elsewhere >= 0:
		d.report(Problem, "hooks", fmt.Sprintf("they use %s, but this program uses %s", installed[elsewhere].address, d.URL), remedy)
	case len(gaps) > 0:
		d.report(Warning, "hooks", strings.Join(gaps, "; "), remedy)
	default:
		d.reportOK("hooks", fmt.Sprintf("set in the %s scope", first.scopeName))
	}
	if slices.ContainsFunc(installed, func(hook installedHook) bool { return hook.usesShell }) {
		d.report(Warning, "hooks", "they are shell commands, which fail where there is no POSIX shell", remedy)
	}
	if onPath, isBypassed := bypassedPlaceOnPath(first.program); isBypassed {
		d.report(Warning, "hooks", fmt.Sprintf("they run %s and not %s, so an upgrade may leave them behind", first.program, onPath), remedy)
	}
}

// runSetupFor returns the remedy for a fault in one scope's settings.
func runSetupFor(scopeName string) string {
	switch scopeName {
	case "project":
		return "Run `whiteboard setup claude --scope project`."
	case "local":
		return "Take them out of .claude/settings.local.json, and run `whiteboard setup claude`."
	}
	return runSetup
}

// checkPlugin checks that the plugin's hooks can run, that it reaches our server, and that setup has not done the same.
func (d *doctor) checkPlugin(installed []installedHook) {
	url := client.ExpandBraced(pluginURL)
	_, lookErr := exec.LookPath(programName)
	switch {
	case len(installed) > 0:
		d.report(Warning, "plugin", fmt.Sprintf("Claude Code has Whiteboard twice: as a plugin, and from setup in the %s scope", installed[0].scopeName),
			"Keep one: run `claude plugin uninstall whiteboard`, or `whiteboard setup claude --remove` for that scope.")
	case lookErr != nil:
		d.report(Problem, "plugin", "its hooks run whiteboard, which is not on the PATH", "Put this program on your PATH.")
	case !client.IsSameServer(url, d.URL) || !strings.Contains(url, "://") || strings.HasSuffix(url, "//mcp"):
		d.report(Problem, "plugin", fmt.Sprintf("it points to %q, but this program uses %s", url, d.URL),
			"Set WHITEBOARD_URL="+d.URL+" where you start Claude Code.")
	default:
		d.reportOK("plugin", "it gives Claude Code the server and the hooks, and allows the tools")
	}
}

// checkAllowRules checks that no tool of the server prompts, unless the user has chosen that.
func (d *doctor) checkAllowRules(settings claudeSettings) {
	all := ClaudeAllowRules()
	prompting := slices.DeleteFunc(slices.Clone(all), func(tool string) bool {
		_, _, isAllowed := settings.findRule("allow", tool)
		return isAllowed || settings.restricts(tool)
	})
	if len(prompting) == 0 {
		d.reportOK("permissions", "Claude Code has a rule for each of the server's tools")
		return
	}
	d.report(Warning, "permissions", fmt.Sprintf("no rule allows %d of the %d tools, so each call of them prompts and `claude -p` refuses it", len(prompting), len(all)), runSetup)
}

// checkDenyRules names a rule that denies all of the server's tools. To deny some is the user's choice.
func (d *doctor) checkDenyRules(settings claudeSettings) {
	var rule, path string
	for _, tool := range ClaudeAllowRules() {
		var isDenied bool
		rule, path, isDenied = settings.findRule("deny", tool)
		if !isDenied {
			return
		}
	}
	d.report(Problem, "permissions", fmt.Sprintf("all of the server's tools are denied, by %q in %s", rule, path), "Take that rule out, or narrow it.")
}

// checkWorkspaceRules names each rule that lets a bridge read files or run the repository's code unasked.
func (d *doctor) checkWorkspaceRules(settings claudeSettings) {
	var named []string
	for _, name := range bridge.WorkspaceToolNames() {
		tool := hooks.ToolPrefix + name
		rule, path, isAllowed := settings.findRule("allow", tool)
		if !isAllowed || settings.restricts(tool) || slices.Contains(named, rule) {
			continue
		}
		named = append(named, rule)
		d.report(Warning, "permissions", fmt.Sprintf("the rule %q in %s allows the workspace tool %s unasked, wherever a bridge offers it", rule, path, name),
			"Take that rule out. `whiteboard setup claude` allows the server's tools by name.")
	}
}
