package setup

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/client"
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

// checkRegistrations checks that Claude Code knows the server exactly once.
func (d *doctor) checkRegistrations(scopes []Scope) {
	var places []string
	for _, scope := range scopes {
		_, text, err := readObject(scope.Servers)
		if err != nil {
			d.report(Problem, "registration", err.Error(), mendFile)
		}
		shared := d.checkServerList(scope.Name, gjson.Get(text, "mcpServers"))
		// Claude Code keeps a third scope, named local, under the project's path.
		project := gjson.Get(text, "projects").Map()[d.Workspace.Root]
		local := d.checkServerList("local", project.Get("mcpServers"))
		places = slices.Concat(places, shared, local)

		_, settings, _ := readObject(scope.Settings) // checkHooks reports a broken file.
		if gjson.Get(settings, serverKey).Exists() {
			d.report(Warning, "registration", "Claude Code ignores mcpServers in "+scope.Settings, removeAndRunSetup)
		}
	}
	slices.Sort(places)
	switch len(places) {
	case 0:
		d.report(Warning, "registration", "Claude Code does not know the server", runSetup)
	case 1:
		d.reportOK("registration", "Claude Code has "+places[0])
	default:
		d.report(Warning, "registration", fmt.Sprintf("Claude Code has the server %d times: %s", len(places), strings.Join(places, ", ")),
			"Keep one, and remove the rest with `claude mcp remove`.")
	}
}

// checkServerList checks the entries of one scope that mean our server, and returns a description of each.
func (d *doctor) checkServerList(scopeName string, servers gjson.Result) (places []string) {
	for name, entry := range servers.Map() {
		url := client.ExpandBraced(entry.Get("url").String())
		address, _ := client.Canonical(url)
		runsBridge := strings.Contains(filepath.Base(entry.Get("command").String()), "whiteboard")
		reachesServer := address == d.URL || runsBridge
		if name != serverName && !reachesServer {
			continue
		}
		places = append(places, fmt.Sprintf("%q in the %s scope", name, scopeName))
		switch {
		case name != serverName:
			d.report(Warning, "registration", fmt.Sprintf("the hooks know the server only as %q, not as %q", serverName, name), removeAndRunSetup)
		case !reachesServer:
			d.report(Problem, "registration", fmt.Sprintf("the %s scope points to %q, but this program uses %s", scopeName, url, d.URL),
				"Run `whiteboard setup claude --url` with the right one.")
		}
	}
	return places
}

// checkHooks checks that one scope has our hook for every event, and that the hook can reach the server.
func (d *doctor) checkHooks(scopes []Scope) {
	var installed []installedHook
	for _, scope := range scopes {
		_, text, err := readObject(scope.Settings)
		if err != nil {
			d.report(Problem, "hooks", err.Error(), mendFile)
		}
		installed = append(installed, findOurHooks(scope.Name, text, claudeEvents)...)
	}
	if len(installed) == 0 {
		d.report(Warning, "hooks", "none are set, so agents have to remember their inbox and their token", runSetup)
		return
	}
	first := installed[0]
	inBothScopes := slices.ContainsFunc(installed, func(hook installedHook) bool { return hook.scopeName != first.scopeName })
	missing := eventsWithout(installed, claudeEvents)
	_, lookErr := exec.LookPath(first.program)
	switch {
	case inBothScopes:
		d.report(Warning, "hooks", "they are set for both the user and the project", "Run `whiteboard setup claude --remove` for one scope.")
	case len(missing) > 0:
		d.report(Problem, "hooks", strings.Join(missing, ", ")+" has none", runSetup)
	case lookErr != nil:
		d.report(Problem, "hooks", fmt.Sprintf("they run %s, which is not there", first.program), runSetup)
	case first.address != "" && first.address != d.URL:
		d.report(Problem, "hooks", fmt.Sprintf("they use %s, but this program uses %s", first.address, d.URL), runSetup)
	default:
		d.reportOK("hooks", fmt.Sprintf("set in the %s scope", first.scopeName))
	}
}
