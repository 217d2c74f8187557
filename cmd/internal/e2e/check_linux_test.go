package e2e

import (
	"fmt"
	"os"
	"strconv"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	system "whiteboard/cmd/internal/process"
	kit "whiteboard/cmd/internal/testkit"
)

// withTask returns a repository whose member has a task with one check, and the server.
func withTask(t *testing.T, settings string) (*machine, *process) {
	m := newMachine(t).repository("code")
	m.write(".whiteboard.yaml", settings)
	server := m.serve()
	m.run("create", "r")
	m.run("task", "start", "T", "O", "--plan", "P", "--criteria", "C", "--checks", "unit")
	return m, server
}

// newTerminal returns a program's end of a new pseudo-terminal, at which nobody types.
func newTerminal(t *testing.T) *os.File {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	kit.Must(t, err)
	t.Cleanup(func() { _ = keyboard.Close() })
	kit.Must(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	kit.Must(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	kit.Must(t, err)
	t.Cleanup(func() { _ = terminal.Close() })
	return terminal
}

func TestACheckThatPromptsFailsAndDoesNotHang(t *testing.T) {
	t.Parallel()
	m, _ := withTask(t, `checks: {unit: [sh, -c, "read password </dev/tty"]}`)
	check := m.command("whiteboard", "check", "--timeout", "20s")
	check.Stdin = newTerminal(t)
	check.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	out, _ := check.CombinedOutput()
	kit.Holds(t, string(out), "/dev/tty", "failed with exit code")
}

func TestAHangupEndsACheckWithItsChildren(t *testing.T) {
	t.Parallel()
	m, _ := withTask(t, `checks: {unit: [sh, -c, "sleep 600 & echo child $! runs; wait"]}`)
	check := m.start(m.command("whiteboard", "check")).await(t, " runs")
	child, err := strconv.Atoi(kit.Find(t, `\d+`, check.printed.String()))
	kit.Must(t, err)
	kit.Must(t, check.Process.Signal(syscall.SIGHUP))
	kit.Eventually(t, "the child has ended", func() bool { return !system.Alive(child) })
}

func TestAHangupStopsTheServerInGoodOrderUnlessItRunsUnderNohup(t *testing.T) {
	t.Parallel()
	m, server := withTask(t, "")
	waiter := m.start(m.command("whiteboard", "call", "board_pending", `{"wait_seconds": 50}`))
	kit.Eventually(t, "the call waits", func() bool { return m.metric("whiteboard_open_waits") == 1 })
	kit.Must(t, server.Process.Signal(syscall.SIGHUP))
	kit.Must(t, server.wait())
	waiter.await(t, "The server is shutting down")

	server = m.start(m.command("nohup", "whiteboard", "serve")).await(t, "claude mcp add")
	kit.Must(t, server.Process.Signal(syscall.SIGHUP))
	m.run("write", "alerts", "Still here", "x")
	m.run("health")
}

func TestAFailureOfGitAndAnUnknownSettingAreShown(t *testing.T) {
	t.Parallel()
	m, _ := withTask(t, "colour: red\nchecks: {unit: [\"true\"]}")
	kit.Holds(t, m.run("check"), `Warning: .whiteboard.yaml has the key "colour"`, "passed")
	m.write(".git/index", "damaged")
	task := kit.Find(t, `t-\w{8}`, kit.Holds(t, m.run("task", "status"), "was not reported", "index file"))
	kit.Holds(t, m.exits(1, "whiteboard", "task", "advance", task, "--summary", "Done."), "index file")
}
