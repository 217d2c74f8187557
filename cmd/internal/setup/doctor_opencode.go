package setup

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"whiteboard/cmd/internal/hooks"
)

func (o openCode) diagnose(d *doctor) {
	check := d.beginCheck(o)
	places, _ := findOpenCodePlaces()
	projectFiles := slices.Concat(openCodeFilesIn(d.Workspace.Root), openCodeFilesIn(filepath.Join(d.Workspace.Root, ".opencode")))
	files := check.readForCheck(slices.Concat(places.files, projectFiles))
	var plugin []byte
	for _, dir := range places.dirs {
		if found, err := os.ReadFile(pluginFileIn(dir)); err == nil {
			plugin = found
		}
	}
	// A project may change only a part of the entry, such as enabled.
	registering := lastWith(files, openCodeServerKey+".type")
	if registering == nil {
		if plugin != nil {
			check.fault(Problem, "OpenCode has the plugin, but does not know the server")
		}
		return
	}
	countBefore := len(d.diagnoses)
	checkOpenCodeServer(check, registering, files)
	if slices.Contains(projectFiles, registering.name) {
		check.blameProject(countBefore, registering.name)
	}
	if !slices.ContainsFunc(servedTools(hooks.OpenCodeToolPrefix), func(tool string) bool { return isOffered(files, tool) }) {
		check.report(Problem, o.Name(), "its settings turn all of the server's tools off", "Take that rule out of tools or permission.")
	}
	checkOpenCodePlugin(check, plugin)
	check.end(registering.name)
}

func checkOpenCodeServer(check clientCheck, registering *commentedFile, files []*commentedFile) {
	entry := openCodeEntry(registering)
	check.checkEntry(registering.name, entry)
	const enabledKey = openCodeServerKey + ".enabled"
	if file := turningOff(files, enabledKey); file != nil {
		check.report(Warning, check.client.Name(), file.name+" turns the server off", "Take out "+enabledKey+".")
	}
	if entry.HasWorkspaceTools() && len(workspaceToolsAllowed(files)) > 0 {
		check.fault(Problem, workspaceToolsUnasked)
	}
	if len(toolsToAllow(files)) > 0 {
		check.fault(Warning, "its permissions hold the server's tools back, so `opencode run` refuses them")
	}
	if hasShortOpenCodeTimeout(registering) {
		check.fault(Warning, "its timeout for the server may end a wait early")
	}
}

func checkOpenCodePlugin(check clientCheck, plugin []byte) {
	target := targetOfPlugin(plugin)
	switch {
	case plugin == nil:
		check.fault(Warning, "it has no plugin, so agents get no news between calls, and no guard")
	case !bytes.Equal(plugin, openCodePluginFor(target)):
		check.fault(Warning, "its plugin is not the one that this version writes")
	}
	if target.Program != "" {
		check.checkProgramOf("the plugin", target.Program)
		check.checkAddressOf("the plugin", target.Address)
	}
}
