//go:build unix

package e2e

import (
	"errors"
	"os/exec"
	"regexp"
	"strconv"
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
			env.Vars = append(append(env.Vars, environment(env.WorkDir, port)...), "URL=http://127.0.0.1:"+port, "ESC=\x1b")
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
				if script.Setenv(args[0], found); found == "" {
					script.Fatalf("the output lacks %s", args[1])
				}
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
