package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/server"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

// The results of one check.
const (
	OK      = "ok"
	Warning = "warning"
	Problem = "problem"
)

// Diagnosis is one check of the doctor's.
type Diagnosis struct {
	Check  string `json:"check"`
	Result string `json:"result"`
	Found  string `json:"found"`
	// Remedy says what to do, unless the result is OK.
	Remedy string `json:"remedy,omitempty"`
}

type doctor struct {
	*client.Seat
	found []Diagnosis
}

func (d *doctor) add(check, result, remedy, found string, args ...any) {
	d.found = append(d.found, Diagnosis{check, result, fmt.Sprintf(found, args...), remedy})
}

// Diagnose checks everything between an agent and its rooms, and changes nothing.
func Diagnose(ctx context.Context, seat *client.Seat, dataPath string) []Diagnosis {
	d := &doctor{Seat: seat}
	if d.server(ctx) {
		d.tokens(ctx)
	}
	user, _ := UserScope()
	scopes := []Scope{user}
	if project := ProjectScope(seat.Workspace.Root); project.Settings != user.Settings {
		scopes = append(scopes, project)
	}
	d.registrations(scopes)
	d.hooks(scopes)
	if _, err := seat.Workspace.Settings(); err != nil {
		d.add("repository", Problem, "Mend the file.", "%v", err)
	}
	d.data(dataPath)
	return d.found
}

func (d *doctor) server(ctx context.Context) bool {
	health, err := d.Health(ctx)
	if err != nil {
		d.add("server", Problem, "Run `whiteboard serve`, or give its address with --url or WHITEBOARD_URL.", "%s does not answer: %v", d.URL, cmp.Or(errors.Unwrap(err), err))
		return false
	}
	if !d.IsLocal() && strings.HasPrefix(d.URL, "http:") {
		d.add("server", Warning, "Give the server a certificate, or put it behind a proxy that has one.", "%s answers, but tokens reach it unencrypted", d.URL)
	} else {
		d.add("server", OK, "", "%s answers", d.URL)
	}
	if health.Version != server.Version() {
		d.add("version", Warning, "Upgrade the older one, and restart the server if that is it.", "the server is %q and this program is %s", health.Version, server.Version())
	} else {
		d.add("version", OK, "", "both are %s", health.Version)
	}
	return true
}

func (d *doctor) tokens(ctx context.Context) {
	before := len(d.found)
	try := func(name string, who tools.Who, result string) {
		if _, err := client.Do[rooms.Activity](ctx, d.Client, "events", tools.EventsArgs{Who: who}); err != nil {
			d.add("token", result, "Get a new one with `whiteboard join`.", "%s is refused: %v", name, err)
		} else {
			d.add("token", OK, "", "%s works", name)
		}
	}
	if d.Given.Token != "" {
		try("the token that was given", tools.Who{Room: d.Given.Room, Token: d.Given.Token}, Problem)
	}
	keys, err := d.Keyring.Read()
	if err != nil {
		d.add("token", Problem, "Mend or remove the file.", "%v", err)
	}
	archive := d.Archive()
	for _, m := range keys.Memberships {
		if m.Server == d.URL && m.Worktree == d.Workspace.Root && !m.Dead && !m.Archive {
			try(m.Alias+" in "+m.Room, m.Who(), Warning)
		}
	}
	if settings, _ := d.Workspace.Settings(); archive != nil {
		try(archive.Alias+" in the archive "+archive.Room, archive.Who(), Problem)
	} else if settings.Archive != "" {
		d.add("token", Warning, "Ask a teammate for its room token, and run `whiteboard join`.", "you have not joined this repository's archive, %s", settings.Archive)
	}
	if len(d.found) == before {
		d.add("token", OK, "", "this worktree is in no room yet")
	}
}

func (d *doctor) registrations(scopes []Scope) {
	var places []string
	look := func(place string, servers gjson.Result) {
		for name, entry := range servers.Map() {
			address, _ := client.Canonical(entry.Get("url").String())
			bridged := strings.Contains(filepath.Base(entry.Get("command").String()), "whiteboard")
			if name != "whiteboard" && address != d.URL && !bridged {
				continue
			}
			places = append(places, fmt.Sprintf("%q in the %s scope", name, place))
			if name != "whiteboard" {
				d.add("registration", Warning, "Remove it, and run `whiteboard setup claude`.", "the hooks know the server only as \"whiteboard\", not as %q", name)
			} else if !bridged && address != d.URL {
				d.add("registration", Problem, "Run `whiteboard setup claude --url` with the right one.", "the %s scope points to %q, but this program uses %s", place, entry.Get("url").String(), d.URL)
			}
		}
	}
	for _, scope := range scopes {
		_, text, err := readObject(scope.Servers)
		if err != nil {
			d.add("registration", Problem, "Mend the file.", "%v", err)
		}
		look(scope.Name, gjson.Get(text, "mcpServers"))
		look("local", gjson.Get(text, "projects").Map()[d.Workspace.Root].Get("mcpServers"))
		if _, settings, _ := readObject(scope.Settings); gjson.Get(settings, serverKey).Exists() {
			d.add("registration", Warning, "Remove it, and run `whiteboard setup claude`.", "Claude Code ignores mcpServers in %s", scope.Settings)
		}
	}
	switch slices.Sort(places); len(places) {
	case 0:
		d.add("registration", Warning, "Run `whiteboard setup claude`.", "Claude Code does not know the server")
	case 1:
		d.add("registration", OK, "", "Claude Code has %s", places[0])
	default:
		d.add("registration", Warning, "Keep one, and remove the rest with `claude mcp remove`.", "Claude Code has the server %d times: %s", len(places), strings.Join(places, ", "))
	}
}

func (d *doctor) hooks(scopes []Scope) {
	const again = "Run `whiteboard setup claude`."
	var hooked, commands []string
	missing := slices.Clone(events)
	for _, scope := range scopes {
		_, text, err := readObject(scope.Settings)
		if err != nil {
			d.add("hooks", Problem, "Mend the file.", "%v", err)
		}
		for _, event := range events {
			for _, command := range gjson.Get(text, "hooks."+event+".#.hooks.#.command|@flatten").Array() {
				if _, _, ours := ourHook(command.String()); ours {
					hooked, commands = append(hooked, scope.Name), append(commands, command.String())
					missing = slices.DeleteFunc(missing, func(other string) bool { return other == event })
				}
			}
		}
	}
	if len(commands) == 0 {
		d.add("hooks", Warning, again, "none are set, so agents have to remember their inbox and their token")
		return
	}
	program, address, _ := ourHook(commands[0])
	switch _, lookErr := exec.LookPath(program); {
	case len(slices.Compact(hooked)) > 1:
		d.add("hooks", Warning, "Run `whiteboard setup claude --remove` for one scope.", "they are set for both the user and the project")
	case len(missing) > 0:
		d.add("hooks", Problem, again, "%s has none", strings.Join(missing, ", "))
	case lookErr != nil:
		d.add("hooks", Problem, again, "they run %s, which is not there", program)
	case address != "" && address != d.URL:
		d.add("hooks", Problem, again, "they use %s, but this program uses %s", address, d.URL)
	default:
		d.add("hooks", OK, "", "set in the %s scope", hooked[0])
	}
}

func (d *doctor) data(path string) {
	switch found, err := rooms.Check(path); {
	case errors.Is(err, fs.ErrNotExist):
		d.add("data", OK, "", "there is no data folder at %s; --data names another", path)
	case err != nil:
		d.add("data", Problem, "Run this as the folder's owner.", "%v", err)
	case len(found.Damage) > 0:
		d.add("data", Problem, "`whiteboard fsck` names them all.", "%q %s (%d damaged in all)", found.Damage[0].Path, found.Damage[0].Cause, len(found.Damage))
	default:
		d.add("data", OK, "", "%s is sound: %d rooms, %d posts", path, found.Rooms, found.Posts)
	}
}
