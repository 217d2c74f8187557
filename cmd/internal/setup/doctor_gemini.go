package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"whiteboard/cmd/internal/bridge"
	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/hooks"
)

func (g gemini) diagnose(d *doctor) {
	check := d.beginCheck(g)
	userFile, _ := hooks.GeminiUserSettings()
	files := check.readForCheck([]string{userFile, hooks.GeminiSettingsIn(d.Workspace.Root)})
	var installed []installedHook
	for _, file := range files {
		installed = append(installed, findOurHooks(file.name, file.text, geminiEvents)...)
	}
	registering := lastWith(files, serverKey)
	if registering == nil {
		if len(installed) > 0 {
			check.fault(Problem, "Gemini CLI has the hooks, but does not know the server")
		}
		return
	}
	countBefore := len(d.diagnoses)
	checkGeminiServer(check, registering, files)
	if registering.name != userFile {
		check.blameProject(countBefore, registering.name)
	}
	checkGeminiLists(check, files)
	checkGeminiHooks(check, installed)
	if file := turningOff(files, "hooksConfig.enabled"); file != nil {
		check.report(Warning, g.Name(), file.name+" turns all hooks off", "Take out hooksConfig.enabled.")
	}
	if turningOff(files, "security.folderTrust.enabled") == nil && !geminiTrusts(d.Workspace.Root, filepath.Dir(userFile)) {
		check.report(Warning, g.Name(), "it does not trust "+d.Workspace.Root+", so it connects to no server there", "Start `gemini` there, and trust the folder.")
	}
	check.end(registering.name)
}

func checkGeminiServer(check clientCheck, registering *commentedFile, files []*commentedFile) {
	entry := client.GeminiRegistration(registering.get(serverKey))
	check.checkEntry(registering.name, entry)
	var allowed []string
	allowedByOtherKey := false
	for _, file := range files {
		allowed = append(allowed, allowedInGemini(file)...)
		allowedByOtherKey = allowedByOtherKey || slices.Contains(stringsOf(file.get("mcp.allowed")), serverName)
	}
	isTrusted := registering.get(serverKey + ".trust").Bool()
	allowsAll := allowedByOtherKey || slices.Contains(allowed, hooks.GeminiToolPrefix+"*")
	asks := func(tool string) bool { return !isTrusted && !allowsAll && !slices.Contains(allowed, tool) }
	runsUnasked := func(tool string) bool { return !asks(hooks.GeminiToolPrefix + tool) }
	switch {
	case !entry.HasWorkspaceTools():
	case isTrusted:
		check.fault(Problem, workspaceToolsUnasked)
	case slices.ContainsFunc(bridge.WorkspaceToolNames(), runsUnasked):
		check.report(Problem, check.client.Name(), workspaceToolsUnasked, "Take them out of tools.allowed, and the server out of mcp.allowed.")
	}
	if slices.ContainsFunc(servedTools(hooks.GeminiToolPrefix), asks) {
		check.fault(Warning, "the server is not trusted, so each call asks first, and `gemini -p` has no tools")
	}
	const anHour = 3_600_000
	if registering.get(serverKey+".timeout").Int() <= anHour {
		check.fault(Warning, "its timeout for the server ends a long wait early")
	}
}

// checkGeminiLists checks that the lists of servers to start, and not to start, let ours through.
func checkGeminiLists(check clientCheck, files []*commentedFile) {
	for _, file := range files {
		allowed := stringsOf(file.get("mcp.allowed"))
		if len(allowed) > 0 && !slices.Contains(allowed, serverName) {
			check.report(Problem, check.client.Name(), file.name+" allows only other servers", "Add whiteboard to mcp.allowed.")
		}
		if slices.Contains(stringsOf(file.get("mcp.excluded")), serverName) {
			check.report(Problem, check.client.Name(), file.name+" excludes the server", "Take whiteboard out of mcp.excluded.")
		}
	}
}

func checkGeminiHooks(check clientCheck, installed []installedHook) {
	if len(installed) == 0 {
		check.fault(Warning, "it has no hooks, so agents get no news between calls, and no guard")
		return
	}
	check.checkHookCommands(installed, geminiEvents, geminiGroup)
}

// geminiTrusts reports whether the user has told Gemini CLI to trust a folder. The rule with the longest path decides.
func geminiTrusts(folder, settingsDir string) bool {
	if answer := os.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); answer == "true" || answer == "false" {
		return answer == "true"
	}
	rules, err := readCommented(cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(settingsDir, "trustedFolders.json")))
	if err != nil {
		return false
	}
	resolve := func(path string) string {
		resolved, _ := filepath.EvalSymlinks(path) // A folder that is gone holds no other.
		return resolved
	}
	var deciding, decision string
	for path, level := range rules.get("@this").Map() {
		covered := path
		if level.String() == "TRUST_PARENT" {
			covered = filepath.Dir(path)
		}
		below, err := filepath.Rel(resolve(covered), resolve(folder))
		if err == nil && filepath.IsLocal(below) && len(path) > len(deciding) {
			deciding = path
			decision = level.String()
		}
	}
	return strings.HasPrefix(decision, "TRUST_")
}
