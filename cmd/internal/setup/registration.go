package setup

import (
	"fmt"
	"os/exec"
	"path/filepath"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
)

// servedTools returns the names of the tools that the server offers over MCP, each after a client's prefix.
func servedTools(prefix string) []string {
	var names []string
	for _, op := range tools.All() {
		if op.Toolset != "" {
			names = append(names, prefix+op.Name)
		}
	}
	return names
}

// bridgeCommand returns the command of a bridge. With no address, the bridge may start a server.
func (t Target) bridgeCommand() []string {
	if t.Configured {
		return []string{t.Program, "stdio", "--url", t.Address}
	}
	return []string{t.Program, "stdio"}
}

// isOwnedBy reports whether a client's entry means the target's server. It refuses
// to move an entry that names another server to an address that nobody has asked for.
func (t Target) isOwnedBy(entry client.Registration) (bool, error) {
	named := entry.Address()
	switch {
	case named == "":
		return entry.IsBridge(), nil
	case client.IsSameServer(named, t.Address):
		return true, nil
	case t.Configured:
		return false, nil
	}
	return false, fmt.Errorf("it names the server %q, so nothing was changed; say with --url which server you mean", named)
}

// isPlainBridge reports whether a bridge has no flags but the address, as in a snippet that setup has printed.
func isPlainBridge(entry client.Registration) bool {
	return entry.IsBridge() && (len(entry.Command) == 2 || (len(entry.Command) == 4 && entry.Command[2] == "--url"))
}

// serverMustRun ends what --install says for a client that it connects over HTTP.
const serverMustRun = "The server has to be running: `whiteboard serve`, or see `whiteboard setup systemd`."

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
	case entry.Address() != "":
		c.checkAddressOf(file, entry.Address())
	case !entry.IsBridge():
		c.fault(Problem, file+" has another program under the name whiteboard, which is given no token")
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
	onPath, err := exec.LookPath(programName)
	if err == nil && filepath.IsAbs(program) && program != onPath && isThisProgram(onPath) {
		c.fault(Warning, fmt.Sprintf("%s runs %s and not %s, so an upgrade may leave it behind", user, program, onPath))
	}
}
