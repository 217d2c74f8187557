//go:build unix

package e2e

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

// binary is the program under test.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "whiteboard-e2e-")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "whiteboard")
	code := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

var build = sync.OnceValue(func() error {
	if out, err := exec.CommandContext(context.Background(), "go", "build", "-o", binary, "whiteboard/cmd/whiteboard").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	// go test keeps a result until a file that the test has looked at changes.
	return filepath.WalkDir("../..", func(_ string, _ fs.DirEntry, err error) error { return err })
})

var (
	firstPort = 20000 + rand.IntN(8000)
	portsUsed atomic.Int32
)

// freePort lies below the ports of outgoing connections, so it is still free after a restart.
func freePort() string {
	for {
		port := strconv.Itoa(firstPort + int(portsUsed.Add(1)))
		listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:"+port)
		if err == nil {
			_ = listener.Close()
			return port
		}
	}
}

// environment is all that a program under test is told: nothing of the real user's reaches it.
func environment(home, port string) []string {
	return []string{
		"HOME=" + home, "PATH=" + filepath.Dir(binary) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"SERVER_PORT=" + port, "DATA_PATH=" + filepath.Join(home, "data"), "CALLS_PER_SECOND=0",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@localhost", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@localhost",
	}
}

// machine is one user's empty home folder, with a default address of its own.
type machine struct {
	*kit.Server
	t    *testing.T
	home string
	env  []string
	// dir is where commands run.
	dir string
}

func newMachine(t *testing.T, env ...string) *machine {
	kit.Must(t, build())
	home, err := filepath.EvalSymlinks(t.TempDir())
	kit.Must(t, err)
	port := freePort()
	return &machine{&kit.Server{URL: "http://127.0.0.1:" + port, Data: filepath.Join(home, "data")}, t, home, append(environment(home, port), env...), home}
}

// in returns the same machine, in another folder.
func (m *machine) in(dir string) *machine {
	moved := *m
	moved.dir = filepath.Join(m.home, dir)
	return &moved
}

func (m *machine) command(program string, args ...string) *exec.Cmd {
	if program == "whiteboard" {
		program = binary
	}
	command := exec.CommandContext(context.WithoutCancel(m.t.Context()), program, args...)
	command.Dir = m.dir
	command.Env = m.env
	return command
}

// exits runs a program that must end with a code, and returns all that it printed.
func (m *machine) exits(code int, program string, args ...string) string {
	m.t.Helper()
	command := m.command(program, args...)
	out, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != code {
		m.t.Fatalf("%s %q: want exit code %d, got %v:\n%s", program, args, code, err, out)
	}
	return string(out)
}

func (m *machine) run(args ...string) string {
	m.t.Helper()
	return m.exits(0, "whiteboard", args...)
}

func (m *machine) sh(script string) string {
	m.t.Helper()
	return m.exits(0, "sh", "-ec", script)
}

func (m *machine) write(name, content string) {
	m.t.Helper()
	name = filepath.Join(m.dir, name)
	kit.Must(m.t, os.MkdirAll(filepath.Dir(name), 0o700))
	kit.Must(m.t, os.WriteFile(name, []byte(content), 0o600))
}

// repository makes one with a first commit, and moves there.
func (m *machine) repository(name string) *machine {
	m.t.Helper()
	m.write(name+"/src/a.txt", "one\n")
	m.sh("cd " + name + " && git init -qb main && git add . && git commit -qm first")
	return m.in(name)
}

// output collects what a process prints while a test reads it.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// process is a program in the background. It ends with its test at the latest.
type process struct {
	*exec.Cmd
	printed *output
	wait    func() error
}

func (m *machine) start(command *exec.Cmd) *process {
	m.t.Helper()
	started := &process{command, &output{}, sync.OnceValue(command.Wait)}
	command.Stdout = started.printed
	command.Stderr = started.printed
	kit.Must(m.t, command.Start())
	m.t.Cleanup(started.kill)
	return started
}

func (p *process) kill() {
	_ = p.Process.Kill()
	_ = p.wait()
}

func (p *process) stop() error {
	_ = p.Process.Signal(syscall.SIGTERM)
	return p.wait()
}

func (p *process) await(t *testing.T, text string) *process {
	t.Helper()
	defer func() {
		if !strings.Contains(p.printed.String(), text) {
			t.Log(p.printed)
		}
	}()
	kit.Eventually(t, "the output has "+text, func() bool { return strings.Contains(p.printed.String(), text) })
	return p
}

func (m *machine) serve(flags ...string) *process {
	m.t.Helper()
	return m.start(m.command("whiteboard", append([]string{"serve"}, flags...)...)).await(m.t, "claude mcp add")
}

// metric returns one of the server's gauges.
func (m *machine) metric(name string) float64 {
	m.t.Helper()
	request, _ := http.NewRequestWithContext(m.t.Context(), http.MethodGet, m.URL+"/metrics", nil)
	response, err := http.DefaultClient.Do(request)
	kit.Must(m.t, err)
	defer func() { _, _ = io.Copy(io.Discard, response.Body); _ = response.Body.Close() }()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		if text, found := strings.CutPrefix(lines.Text(), name+" "); found {
			value, err := strconv.ParseFloat(text, 64)
			kit.Must(m.t, err)
			return value
		}
	}
	m.t.Fatalf("there is no metric %s", name)
	return 0
}

// together runs count copies of work, and returns when all have ended.
func together(count int, work func(i int)) {
	var all sync.WaitGroup
	for i := range count {
		all.Go(func() { work(i) })
	}
	all.Wait()
}
