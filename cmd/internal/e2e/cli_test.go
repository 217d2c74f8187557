//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"whiteboard/cmd/internal/client"
	kit "whiteboard/cmd/internal/testkit"
)

func TestTheCommandLine(t *testing.T) {
	t.Parallel()
	kit.Must(t, build())
	testscript.Run(t, testscript.Params{
		Dir: "testdata/cli",
		Setup: func(env *testscript.Env) error {
			port := freePort()
			env.Vars = append(env.Vars, environment(env.WorkDir, port)...)
			env.Vars = append(env.Vars, "URL=http://127.0.0.1:"+port, "ESC=\x1b")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE ARGS… runs whiteboard, which must end with that code.
			"exits": func(script *testscript.TestScript, _ bool, args []string) {
				exit, failed := errors.AsType[*exec.ExitError](script.Exec("whiteboard", args[1:]...))
				if !failed || strconv.Itoa(exit.ExitCode()) != args[0] {
					script.Fatalf("want exit code %s, got %v", args[0], exit)
				}
			},
			// keep NAME PATTERN sets a variable to the first match in the last output.
			"keep": func(script *testscript.TestScript, _ bool, args []string) {
				found := regexp.MustCompile(args[1]).FindString(script.ReadFile("stdout"))
				if found == "" {
					script.Fatalf("the output lacks %s", args[1])
				}
				script.Setenv(args[0], found)
			},
			// ready returns once the server answers.
			"ready": func(script *testscript.TestScript, _ bool, _ []string) {
				api, err := client.New(script.Getenv("URL"), nil)
				script.Check(err)
				kit.Eventually(t, "the server answers", func() bool {
					_, err := api.Health(t.Context())
					return err == nil
				})
			},
		},
	})
}

func TestReadPrintsEveryPageWholeAndNoToolCall(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve()
	m.run("create", "r")
	var lastLines []string
	for i := range 6 {
		lastLine := fmt.Sprint("The end of entry ", i)
		lastLines = append(lastLines, lastLine)
		m.run("write", "contracts", fmt.Sprint("Entry ", i), strings.Repeat("word ", 2000)+"\n\n"+lastLine)
	}
	kit.Lacks(t, kit.Holds(t, m.run("read"), lastLines...), "Go on with")
	kit.Holds(t, m.run("call", "board_read"), "Go on with")
}

func TestOpenAsksAsTheOperatorForAPersonsLink(t *testing.T) {
	t.Parallel()
	requests := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, password, _ := r.BasicAuth()
		requests <- fmt.Sprintln(r.URL, password, string(body))
		_, _ = io.WriteString(w, `{"path": "/enter/code"}`)
	}))
	defer server.Close()
	m := newMachine(t, "WHITEBOARD_PASSWORD=sesame", "WHITEBOARD_TOKEN=wbm_member")
	kit.Holds(t, m.run("open", "--url", server.URL, "--room", "day", "--person", "Dana"), server.URL+"/enter/code")
	kit.Holds(t, <-requests, "/api/v1/sign_in", "voice=terminal", "sesame", `{"person":"Dana","room":"day"}`)
}
