package setup

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/bridge"
	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/codex"
)

const installCodex = "Run `whiteboard setup codex --install`."

// codexDoctor checks Codex's set-up.
type codexDoctor struct {
	clientCheck
	configFile, hooksFile string
	config                codex.Config
}

// advise reports a fault that --install does not mend by itself.
func (d codexDoctor) advise(result, found, remedy string) {
	d.report(result, d.client.Name(), found, remedy)
}

func (c codexClient) diagnose(general *doctor) {
	configFile, hooksFile, err := codexFiles()
	if err != nil {
		return
	}
	d := codexDoctor{clientCheck: general.beginCheck(c), configFile: configFile, hooksFile: hooksFile}
	d.config, _, err = codex.Read(configFile)
	if err != nil {
		d.advise(Warning, err.Error(), mendFile)
		return
	}
	isRegistered := d.checkEntries()
	hooksText, err := readObject(hooksFile)
	installed := findOurHooks("user", hooksText, codexEvents)
	switch {
	case !isRegistered && len(installed) == 0:
		return
	case !isRegistered:
		d.fault(Problem, "it has the hooks, but not the server")
	case err != nil:
		d.advise(Problem, err.Error(), mendFile)
	default:
		d.checkInstalledHooks(installed, hooksText)
	}
	d.end(configFile)
}

// checkEntries checks each entry that means our server, and reports whether one has our name.
func (d codexDoctor) checkEntries() bool {
	for name, server := range d.config.Servers {
		if name != serverName && (runsBridge(server) || client.IsSameServer(server.URL, d.URL)) {
			d.advise(Warning, fmt.Sprintf("the hooks know the server only as %q, not as %q", serverName, name), "Remove it with `codex mcp remove`. "+installCodex)
		}
	}
	user, isRegistered := d.config.Servers[serverName]
	if isRegistered {
		d.checkEntry(user)
	}
	files, _ := codex.ConfigFiles(d.Workspace.Root) // codexFiles has found the home folder.
	for _, file := range files[1:] {
		config, _, _ := codex.Read(file) // Codex itself names a broken one.
		server := config.Servers[serverName]
		if server.Command != "" || server.URL != "" {
			d.advise(Warning, file+" has its own entry for the server, which wins over the user's", "Remove it there. "+installCodex)
		}
	}
	return isRegistered
}

func (d codexDoctor) checkEntry(server codex.Server) {
	if isOff(server.Enabled) {
		d.fault(Problem, "the server is turned off")
	}
	d.checkAddressOf(d.configFile, codexAddress(server))
	d.checkEndpoint(d.configFile, client.Registration{URL: server.URL})
	if server.URL == "" {
		d.checkBridge(server.Command)
		d.checkVariables(server)
	}
	if hasFixedToken(server) || server.Flag("--as") != "" {
		d.advise(Warning, "its entry gives a token or an alias, so all windows and sub-agents share one identity", "Take that out of "+d.configFile+".")
	}
	if server.TimeoutSeconds < codexTimeout {
		d.fault(Warning, "tool_timeout_sec is unset or short, so a long wait is cut off")
	}
	d.checkApprovals(server)
}

func isOff(setting *bool) bool { return setting != nil && !*setting }

// checkBridge checks that the bridge is this program.
func (d codexDoctor) checkBridge(program string) {
	found, err := exec.LookPath(program)
	if err == nil && !isThisProgram(found) {
		d.fault(Warning, fmt.Sprintf("the bridge runs %q, which is another copy; with the first release, all windows share one identity", program))
		return
	}
	d.checkProgramOf("the bridge", program)
}

// checkVariables checks that the bridge gets the variables by which the hooks find the keyring and the server.
func (d codexDoctor) checkVariables(server codex.Server) {
	withheld := slices.DeleteFunc(slices.Clone(codexVariables), func(name string) bool {
		return os.Getenv(name) == "" || server.Passes(name) || server.Env[name] != ""
	})
	if len(withheld) > 0 {
		d.fault(Warning, "it does not pass "+strings.Join(withheld, ", ")+" on to the bridge")
	}
}

func (d codexDoctor) checkApprovals(server codex.Server) {
	// A tool that has a mode of its own is as a person wants it.
	asked := slices.DeleteFunc(servedTools(""), func(tool string) bool {
		return server.Approval(tool) == codex.NeverAsk || server.Tools[tool].Approval != ""
	})
	if len(asked) > 0 {
		d.fault(Warning, fmt.Sprintf("%d of the tools have no approval mode, so it may ask before a call, and `codex exec` then refuses it", len(asked)))
	}
	unasked := slices.DeleteFunc(bridge.WorkspaceToolNames(), func(tool string) bool { return server.Approval(tool) == codex.AlwaysAsk })
	if slices.Contains(server.Args, "--workspace") && len(unasked) > 0 {
		d.advise(Warning, "it may run these workspace tools unasked: "+strings.Join(unasked, ", "),
			"Remove any approval_mode that "+d.configFile+" gives them. "+installCodex)
	}
}

func (d codexDoctor) checkInstalledHooks(installed []installedHook, hooksText string) {
	if len(installed) == 0 {
		d.fault(Warning, "it has no hooks, so it gets no news between calls, has no guard and is never woken")
		return
	}
	d.checkHookCommands(installed, codexEvents, codexGroup)
	if isOff(d.config.Features.Hooks) {
		d.advise(Problem, "all hooks are turned off", "Run `codex features enable hooks`.")
	}
	if !d.trustsOurHooks(hooksText) {
		d.advise(Warning, "its hooks are not all trusted and turned on, so they do not run", "Start `codex` and trust them, or type /hooks there.")
	}
}

var wordStart = regexp.MustCompile(`\B[A-Z]`)

// trustsOurHooks reports whether the user has trusted a hook at the place of each of ours. Only Codex can tell if it has changed since.
func (d codexDoctor) trustsOurHooks(hooksText string) bool {
	for _, event := range codexEvents {
		snakeCase := strings.ToLower(wordStart.ReplaceAllString(event, "_$0"))
		for g, group := range gjson.Get(hooksText, "hooks."+event).Array() {
			for h, handler := range group.Get("hooks").Array() {
				_, isOurs := parseOurHook(handler)
				if isOurs && !d.isTrusted(fmt.Sprintf(":%s:%d:%d", snakeCase, g, h)) {
					return false
				}
			}
		}
	}
	return true
}

// isTrusted reports whether the hook at a place in the user's file may run. Codex may know that file by another path.
func (d codexDoctor) isTrusted(place string) bool {
	ours, _ := os.Stat(d.hooksFile)
	for key, state := range d.config.Hooks.State {
		file, isAtPlace := strings.CutSuffix(key, place)
		other, _ := os.Stat(file)
		if isAtPlace && os.SameFile(ours, other) {
			return state.TrustedHash != "" && !isOff(state.Enabled)
		}
	}
	return false
}
