package setup

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"whiteboard/cmd/internal/client"
)

const (
	workspaceToolsUnasked = "the bridge's workspace tools, which run the repository's code, are allowed unasked"
	lacksEndpoint         = "gives the server's address without /mcp, where there are no tools"
)

// clientCheck collects what the doctor finds in one client's set-up.
type clientCheck struct {
	*doctor
	client Client
	// countBefore is the number of diagnoses when the check began.
	countBefore int
}

func (d *doctor) beginCheck(of Client) clientCheck {
	return clientCheck{doctor: d, client: of, countBefore: len(d.diagnoses)}
}

// fault reports something that --install mends.
func (c clientCheck) fault(result, found string) {
	c.report(result, c.client.Name(), found, "Run `whiteboard setup "+c.client.Name()+" --install`.")
}

// end reports that all is well, unless a fault was found.
func (c clientCheck) end(file string) {
	if len(c.diagnoses) == c.countBefore {
		c.reportOK(c.client.Name(), c.client.Title()+" is set up in "+file)
	}
}

// checkEntry checks where an entry of a file leads.
func (c clientCheck) checkEntry(file string, entry client.Registration) {
	if entry.IsBridge() {
		c.checkProgramOf("the bridge", entry.Command[0])
	}
	switch {
	case entry.Reaches(c.URL):
		c.checkEndpoint(file, entry)
	case entry.Address() != "":
		c.checkAddressOf(file, entry.Address())
	case !entry.IsBridge():
		c.report(Problem, c.client.Name(), file+" has another program under the name whiteboard, which is given no token",
			"Rename it, or replace it with `whiteboard setup "+c.client.Name()+" --install --url "+c.URL+"`.")
	}
}

func (c clientCheck) checkEndpoint(file string, entry client.Registration) {
	if entry.LacksEndpoint() {
		c.fault(Problem, file+" "+lacksEndpoint)
	}
}

// checkHookCommands checks that hooks which are there can run, reach the server and do all that setup's would.
func (c clientCheck) checkHookCommands(installed []installedHook, events []string, groupFor func(event string, target Target) hookGroup) {
	if missing := eventsWithout(installed, events); len(missing) > 0 {
		c.fault(Problem, "it has no hook for "+strings.Join(missing, ", "))
	}
	programs, addresses := programsAndAddresses(installed)
	for _, program := range programs {
		c.checkProgramOf("a hook", program)
	}
	for _, address := range addresses {
		c.checkAddressOf("a hook", address)
	}
	for _, shortfall := range shortfalls(installed, func(event string) hookGroup { return groupFor(event, Target{}) }) {
		c.fault(Warning, shortfall)
	}
}

func (c clientCheck) checkAddressOf(user, address string) {
	if address != "" && !client.IsSameServer(address, c.URL) {
		c.report(Problem, c.client.Name(), fmt.Sprintf("%s points to %q, but this program uses %s", user, address, c.URL),
			"Run `whiteboard setup "+c.client.Name()+" --install --url` with the right one.")
	}
}

// checkProgramOf checks that a program is there, and will be after an upgrade.
func (c clientCheck) checkProgramOf(user, program string) {
	if _, err := exec.LookPath(program); err != nil {
		c.fault(Problem, fmt.Sprintf("%s runs %s, which is not there", user, program))
		return
	}
	if onPath, isBypassed := bypassedPlaceOnPath(program); isBypassed {
		c.fault(Warning, fmt.Sprintf("%s runs %s and not %s, so an upgrade may leave it behind", user, program, onPath))
	}
}

// blameProject changes the remedy of the diagnoses from a position on, since --install leaves a project's file alone.
func (c clientCheck) blameProject(from int, file string) {
	for i := from; i < len(c.diagnoses); i++ {
		c.diagnoses[i].Remedy = "Mend or remove the entry in " + file + ", which hides your own."
	}
}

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
