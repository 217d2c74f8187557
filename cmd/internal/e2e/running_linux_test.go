package e2e

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	kit "whiteboard/cmd/internal/testkit"
)

// startUnit does what systemd does with a unit that needs no escapes: nothing of the shell reaches it.
func (m *machine) startUnit(unit string) *process {
	command := m.command("whiteboard")
	command.Env = []string{"HOME=" + m.home}
	command.Dir = m.home
	for line := range strings.Lines(strings.ReplaceAll(unit, `"`, "")) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), "="); key {
		case "WorkingDirectory":
			command.Dir = value
		case "Environment":
			command.Env = append(command.Env, value)
		case "ExecStart":
			command.Args = strings.Fields(value)
		}
	}
	return m.start(command).await(m.t, "claude mcp add")
}

func TestTheSystemdUnitServesWhatServeDidAndABridgeWaitsForIt(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "DATA_PATH=", "MAX_TITLE_CHARS=5")
	m.write("checkout/config.yaml", "whiteboard:\n  data_path: ./data\n")
	checkout := m.in("checkout")
	byHand := checkout.serve()
	_, room := m.Create(t, kit.Args{"name": "earlier"})
	kit.Must(t, byHand.stop())

	const file = "~/.config/systemd/user/whiteboard.service"
	note := checkout.sh("mkdir -p ~/.config/systemd/user; whiteboard setup systemd --max-name-chars 8 >" + file)
	kit.Holds(t, note, checkout.dir+"/data", "loginctl enable-linger")

	bridge := m.stdio()
	joined := make(chan string)
	go func() { joined <- <-bridge.Begin(t.Context(), "room_join", kit.Args{"token": room, "alias": "codex"}) }()
	m.startUnit(m.sh("cat " + file))
	kit.Holds(t, <-joined, "earlier")
	kit.Holds(t, refusal(t, bridge, "board_write", kit.Args{"section": "notes", "title": "Too long", "content": "x"}), "title_chars")
	kit.Holds(t, refusal(t, bridge, "room_create", kit.Args{"name": "much-too-long"}), "name_chars")
	kit.Lacks(t, m.sh("find ."), "server.log", ".local")
}

func TestAsTheDataFoldersOwnerItUsesACertificateThere(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can become another user")
	}
	setpriv := kit.Need(t, "setpriv")
	m := newMachine(t, "RUN_AS_DATA_OWNER=true", "TLS_CERT=data/cert.pem", "TLS_KEY=data/key.pem", "LOG_LEVEL=debug")
	trusted := m.in("data").certify("localhost")
	m.sh("chown -R 4242:4242 data; chmod 755 . " + filepath.Dir(m.home))
	// As in the container, root cannot read what is another user's.
	confined := func(args ...string) []string {
		return append([]string{"--bounding-set=-all,+setuid,+setgid,+chown", "--inh-caps=-all", binary}, args...)
	}
	serve := strings.Join(confined("serve"), " ")
	server := m.start(m.command("sh", "-c", "exec "+setpriv+" "+serve+" 2>log")).await(t, "claude mcp add")
	kit.Holds(t, m.exits(0, setpriv, confined("health")...), "ok", "https://")
	kit.Holds(t, m.exits(0, setpriv, confined("rooms", "list")...), "no rooms")

	scraper := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted, ServerName: "localhost"}, DisableKeepAlives: true}}
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, strings.Replace(m.URL, "http", "https", 1)+"/metrics", nil)
	response, err := scraper.Do(request)
	kit.Must(t, err)
	page, _ := io.ReadAll(response.Body)
	_ = response.Body.Close()
	kit.Holds(t, string(page), "\nprocess_resident_memory_bytes ")
	kit.Lacks(t, string(page), "\nprocess_io_read_bytes_total 0\n", "\nprocess_open_fds 0\n")

	kit.Must(t, server.stop())
	for line := range strings.Lines(kit.Holds(t, m.sh("cat log"), "started")) {
		if !json.Valid([]byte(line)) {
			t.Errorf("this line of the log is not JSON: %s", line)
		}
	}
}

// atTerminal starts whiteboard at a terminal of its own, and returns the side that a person types on.
func (m *machine) atTerminal(args ...string) (*process, *os.File) {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	kit.Must(m.t, err)
	m.t.Cleanup(func() { _ = keyboard.Close() })
	kit.Must(m.t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(int(keyboard.Fd()), unix.TIOCGPTN)
	kit.Must(m.t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	kit.Must(m.t, err)
	m.t.Cleanup(func() { _ = terminal.Close() })
	command := m.command("whiteboard", args...)
	command.Stdin = terminal
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	return m.start(command), keyboard
}

func echoes(t *testing.T, terminal *os.File) bool {
	state, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
	kit.Must(t, err)
	return state.Lflag&unix.ECHO != 0
}

func TestHoweverPasswdEndsTheTerminalEchoesAgain(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for _, test := range []struct{ name, keys, want string }{
		{"Ctrl-C", "half\x03", "cancelled"},
		{"Ctrl-C at the second prompt", "long enough\r\x03", "cancelled"},
		{"Ctrl-D", "\x04", "cancelled"},
		{"SIGTERM", "", "terminated"},
		{"two passwords", "long enough\rlong enoughh\x7f\r", "$2a$"},
	} {
		passwd, keyboard := m.atTerminal("passwd")
		passwd.await(t, "Password: ")
		if echoes(t, keyboard) {
			t.Errorf("%s: the password would show", test.name)
		}
		_, err := keyboard.WriteString(test.keys)
		kit.Must(t, err)
		if test.keys == "" {
			kit.Must(t, passwd.Process.Signal(syscall.SIGTERM))
		}
		err = passwd.await(t, test.want).wait()
		if succeeds := test.want == "$2a$"; succeeds != (err == nil) || !echoes(t, keyboard) {
			t.Errorf("%s: it ended with %v, and echo is %t", test.name, err, echoes(t, keyboard))
		}
		kit.Lacks(t, passwd.printed.String(), "half", "enough")
	}
}

func TestCtrlCEndsACommandThatWaitsForItsInput(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for _, args := range [][]string{{"write", "notes", "Title", "-"}, {"call", "board_list", "-"}, {"passwd"}} {
		command := m.command("whiteboard", args...)
		input, err := command.StdinPipe()
		kit.Must(t, err)
		waiting := m.start(command)
		// More than a pipe holds, so that the command is reading once this returns.
		_, err = input.Write(make([]byte, 2<<20))
		kit.Must(t, err)
		kit.Must(t, waiting.Process.Signal(os.Interrupt))
		if err := waiting.await(t, "interrupt").wait(); err == nil {
			t.Errorf("%v succeeded", args)
		}
	}
}
