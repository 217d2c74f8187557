package setup

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/hooks"
)

// bridgeWorkspaceTools are the tools that `whiteboard stdio --workspace` adds.
var bridgeWorkspaceTools = []string{"run_check", "verify_file_refs", "repo_status", "git_diff", "search_code", "read_file"}

// readForCheck returns those of some files that can be read. It reports one that is broken and names us.
func (c clientCheck) readForCheck(names []string) []*commentedFile {
	var files []*commentedFile
	for _, name := range slices.Compact(names) {
		file, err := readCommented(name)
		if err == nil {
			files = append(files, file)
		} else if raw, _ := os.ReadFile(name); bytes.Contains(raw, []byte(serverName)) {
			c.report(Problem, c.client.Name(), err.Error(), mendFile)
		}
	}
	return files
}

// lastWith returns the last of the files that has a key, which is the one that counts, or nil.
func lastWith(files []*commentedFile, key string) *commentedFile {
	for _, file := range slices.Backward(files) {
		if file.get(key).Exists() {
			return file
		}
	}
	return nil
}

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
	if registering.name != userFile { // --install leaves a project's file alone.
		for i := range d.diagnoses[countBefore:] {
			d.diagnoses[countBefore+i].Remedy = "Mend or remove the entry in " + registering.name + ", which hides your own."
		}
	}
	checkGeminiHooks(check, installed)
	if file := lastWith(files, "hooksConfig.enabled"); file != nil && !file.get("hooksConfig.enabled").Bool() {
		check.report(Warning, g.Name(), file.name+" turns all hooks off", "Take out hooksConfig.enabled.")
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
	const found = "the bridge's workspace tools, which run the repository's code, are allowed unasked"
	switch {
	case !entry.HasWorkspaceTools():
	case isTrusted:
		check.fault(Problem, found)
	case slices.ContainsFunc(bridgeWorkspaceTools, runsUnasked):
		check.report(Problem, check.client.Name(), found, "Take them out of tools.allowed, and the server out of mcp.allowed.")
	}
	if slices.ContainsFunc(servedTools(hooks.GeminiToolPrefix), asks) {
		check.fault(Warning, "the server is not trusted, so each call asks first, and `gemini -p` has no tools")
	}
	const anHour = 3_600_000
	if registering.get(serverKey+".timeout").Int() <= anHour {
		check.fault(Warning, "its timeout for the server ends a long wait early")
	}
}

func checkGeminiHooks(check clientCheck, installed []installedHook) {
	if len(installed) == 0 {
		check.fault(Warning, "it has no hooks, so agents get no news between calls, and no guard")
		return
	}
	if missing := eventsWithout(installed, geminiEvents); len(missing) > 0 {
		check.fault(Problem, fmt.Sprintf("it has no hook for %s", strings.Join(missing, ", ")))
	}
	check.checkProgramOf("a hook", installed[0].program)
	check.checkAddressOf("a hook", installed[0].address)
}
