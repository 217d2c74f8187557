package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// team is the agents of one playing of the job, with their server, their repository and what they have paid.
type team struct {
	server
	// name is that of its folder, and program is both its server and its command line.
	name, program string
	// released is set if the program has only the first release's arguments and commands.
	released bool

	agents       []*agent
	calls, bytes int
}

const jobChecks = `checks:
  unit: [sh, -c, "for name in Open Book Cancel Agenda; do echo --- PASS Test$name 0.01s; done; echo ok roombook 0.05s"]
`

func (b *bench) newTeam(name, program string, released bool) *team {
	t := &team{server: b.serveWith(program, filepath.Join(name, "data")), name: name, program: program, released: released}
	main := t.folder("hub")
	b.check(os.MkdirAll(main, 0o700))
	t.git(main, "init", "--quiet")
	t.commit(main, ".whiteboard.yaml", jobChecks)
	return t
}

func (t *team) folder(name string) string { return t.scratchPath(t.name, name) }

func (t *team) addAgent(alias, token string) *agent {
	added := &agent{team: t, alias: alias, token: token, worktree: t.folder(alias)}
	t.agents = append(t.agents, added)
	return added
}

// isolate runs a command in a folder, without the settings of whoever runs the benchmark.
func (t *team) isolate(command *exec.Cmd, folder string) {
	command.Dir = folder
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.folder("home")}
}

func (t *team) git(folder string, arguments ...string) {
	identity := []string{"-c", "user.name=bench", "-c", "user.email=bench@example.com"}
	command := exec.CommandContext(t.ctx, "git", append(identity, arguments...)...)
	t.isolate(command, folder)
	command.Stderr = os.Stderr
	t.check(command.Run())
}

func (t *team) commit(worktree, file, content string) {
	t.check(os.WriteFile(filepath.Join(worktree, file), []byte(content), 0o600))
	t.git(worktree, "add", file)
	t.git(worktree, "commit", "--quiet", "--message", "Write "+file)
}

func (t *team) record(alias string, done turn) {
	t.calls++
	t.bytes += len(done.result)
	if t.printsTranscript {
		fmt.Fprintf(os.Stderr, "=== %s %d, %s: %s\n%s\n\n", t.name, t.calls, alias, done.request, done.result)
	}
}

// settle returns once every call has returned or is parked on the server.
// A waiter that was just woken is still counted there, so that must hold for a few looks in a row.
func (t *team) settle() {
	const looks = 4
	for quiet := 0; quiet < looks && t.ctx.Err() == nil; quiet++ {
		time.Sleep(10 * time.Millisecond)
		running := 0
		for _, a := range t.agents {
			select {
			case done := <-a.running:
				a.takeIn(done)
				quiet = 0
			default:
			}
			if a.running != nil {
				running++
			}
		}
		if t.metric("whiteboard_open_waits") != float64(running) {
			quiet = 0
		}
	}
}
