package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/server"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// The results of one check.
const (
	OK      = "ok"
	Warning = "warning"
	Problem = "problem"
)

// Diagnosis is the result of one check of `whiteboard doctor`.
type Diagnosis struct {
	Check  string `json:"check"`
	Result string `json:"result"`
	Found  string `json:"found"`
	// Remedy says what to do, unless the result is OK.
	Remedy string `json:"remedy,omitempty"`
}

// The remedies that several checks share.
const (
	mendFile          = "Mend the file."
	runSetup          = "Run `whiteboard setup claude`."
	removeAndRunSetup = "Remove it, and run `whiteboard setup claude`."
)

type doctor struct {
	*client.Seat
	diagnoses []Diagnosis
}

func (d *doctor) report(result, check, found, remedy string) {
	d.diagnoses = append(d.diagnoses, Diagnosis{Check: check, Result: result, Found: found, Remedy: remedy})
}

func (d *doctor) reportOK(check, found string) { d.report(OK, check, found, "") }

// Diagnose checks everything between an agent and its rooms, and changes nothing.
func Diagnose(ctx context.Context, seat *client.Seat, dataPath string) []Diagnosis {
	d := &doctor{Seat: seat}
	answers := d.checkServer(ctx)
	if answers {
		d.checkTokens(ctx)
	}
	countBefore := len(d.diagnoses)
	for _, other := range Clients {
		other.diagnose(d)
	}
	hasOtherClient := len(d.diagnoses) > countBefore
	d.checkClaude(hasOtherClient)
	d.checkSettings()
	d.checkData(dataPath)
	return d.diagnoses
}

func (d *doctor) checkSettings() {
	settings, err := d.Workspace.Settings()
	if err != nil {
		d.report(Problem, "repository", err.Error(), mendFile)
	}
	for _, warning := range settings.Warnings() {
		d.report(Warning, "repository", warning, mendFile)
	}
}

// checkServer also reports whether the server answers.
func (d *doctor) checkServer(ctx context.Context) bool {
	health, err := d.Health(ctx)
	if reason.Of(err) == reason.DataFolderMoved {
		d.report(Problem, "server", d.URL+" answers, but its data folder was moved or replaced", "Move the folder back, or restart the server.")
		return false
	}
	if client.IsSandboxed(err) {
		d.report(Problem, "server", "a sandbox denies this command the network, so it cannot reach "+d.URL, client.SandboxAdvice)
		return false
	}
	if err != nil {
		cause := cmp.Or(errors.Unwrap(err), err)
		d.report(Problem, "server", fmt.Sprintf("%s does not answer: %v", d.URL, cause),
			"Run `whiteboard serve`, or give its address with --url or WHITEBOARD_URL.")
		return false
	}
	if !d.IsLocal() && strings.HasPrefix(d.URL, "http:") {
		d.report(Warning, "server", d.URL+" answers, but tokens reach it unencrypted",
			"Give the server a certificate, or put it behind a proxy that has one.")
	} else {
		d.reportOK("server", d.URL+" answers")
	}
	if health.Version != server.Version() {
		d.report(Warning, "version", fmt.Sprintf("the server is %q and this program is %s", health.Version, server.Version()),
			"Upgrade the older one, and restart the server if that is it.")
	} else {
		d.reportOK("version", "both are "+health.Version)
	}
	return true
}

func (d *doctor) checkTokens(ctx context.Context) {
	countBefore := len(d.diagnoses)
	if d.Given.Token != "" {
		d.checkToken(ctx, "the token that was given", tools.Who{Room: d.Given.Room, Token: d.Given.Token}, Problem)
	}
	keys, err := d.Keyring.Read()
	if err != nil {
		d.report(Problem, "token", err.Error(), "Mend or remove the file.")
	}
	archive := d.Archive()
	for _, member := range keys.Memberships {
		belongsHere := member.Server == d.URL && member.Worktree == d.Workspace.Root
		if belongsHere && !member.Dead && !member.Archive {
			d.checkToken(ctx, member.Alias+" in "+member.Room, member.Who(), Warning)
		}
	}
	settings, _ := d.Workspace.Settings() // Diagnose reports a broken file.
	switch {
	case archive != nil:
		d.checkToken(ctx, archive.Alias+" in the archive "+archive.Room, archive.Who(), Problem)
	case settings.Archive != "":
		d.report(Warning, "token", "you have not joined this repository's archive, "+settings.Archive,
			"Ask a teammate for its room token, and run `whiteboard join`.")
	}
	if len(d.diagnoses) == countBefore {
		d.reportOK("token", "this worktree is in no room yet")
	}
}

func (d *doctor) checkToken(ctx context.Context, name string, who tools.Who, resultIfRefused string) {
	_, err := client.Do[rooms.Activity](ctx, d.Client, "events", tools.EventsArgs{Who: who})
	if err != nil {
		d.report(resultIfRefused, "token", fmt.Sprintf("%s is refused: %v", name, err), "Get a new one with `whiteboard join`.")
		return
	}
	d.reportOK("token", name+" works")
}

func (d *doctor) checkData(path string) {
	found, err := rooms.Check(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		d.reportOK("data", fmt.Sprintf("there is no data folder at %s; --data names another", path))
	case err != nil:
		d.report(Problem, "data", err.Error(), "Run this as the folder's owner.")
	case len(found.Damage) > 0:
		first := found.Damage[0]
		d.report(Problem, "data", fmt.Sprintf("%q %s (%d damaged in all)", first.Path, first.Cause, len(found.Damage)),
			"`whiteboard fsck` names them all.")
	default:
		d.reportOK("data", fmt.Sprintf("%s is sound (rooms: %d, posts: %d)", path, found.Rooms, found.Posts))
	}
}
