//go:build unix

package workspace_test

import (
	"path/filepath"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/workspace"
)

func TestWhichCommandACheckRuns(t *testing.T) {
	for _, test := range []struct {
		name, settings, check string
		// want is the command's words joined by |, or a part of the error.
		want string
	}{
		{"a preset needs no entry", "", "go", "go|test|./..."},
		{"an entry replaces a preset", "checks: {go: [make, test]}", "go", "make|test"},
		{"a list keeps its words whole", `checks: {lint: [sh, -c, "a && b"]}`, "lint", "sh|-c|a && b"},
		{"a plain string is split", "checks: {unit: make  test}", "unit", "make|test"},
		{"a string that needs a shell", "checks: {unit: a && b}", "unit", "no shell runs it"},
		{"an entry without words", "checks: {unit: []}", "unit", `there is no check "unit"`},
		{"an unknown name", "checks: {unit: make}", "other", "one of: cargo, go, mypy, npm, pytest, ruff, unit"},
		{"a block of one line", "checks:\n  unit: |\n    make test\n", "unit", "make|test"},
		{"a folded block of one line", "checks:\n  unit: >\n    make test\n", "unit", "make|test"},
		{"a line under its key", "checks:\n  unit:\n    make test\n", "unit", "make|test"},
		{"a comment", "checks:\n  unit: make test # quick\n", "unit", "make|test"},
		{"an alias", "checks:\n  a: &all [make, test]\n  unit: *all\n", "unit", "make|test"},
		{"a merge", "x: &base {unit: make test}\nchecks: {<<: *base}\n", "unit", "make|test"},
		{"words that look like other types", "checks: {unit: [true, 010, 1.10, 'null', '!', '']}", "unit", "true|010|1.10|null|!|"},
		{"a script of several lines", "checks:\n  unit:\n  - sh\n  - -ec\n  - |\n    a\n    b\n", "unit", "sh|-ec|a\nb\n"},
		{"a long script that is folded", "checks:\n  unit:\n  - sh\n  - -c\n  - >-\n    go vet\n    ./... &&\n    make\n", "unit", "sh|-c|go vet ./... && make"},
		{"packages on lines of their own", "checks:\n  unit:\n  - sh\n  - -c\n  - >-\n    go test\n    ./api\n", "unit", "sh|-c|go test ./api"},
		{"a command under its runner", "checks:\n  unit:\n  - sh\n  - -c\n  - >-\n    uv run --frozen\n    pytest -q\n", "unit", "sh|-c|uv run --frozen pytest -q"},
		{"a line that another repeats", "checks:\n  unit:\n  - sh\n  - -c\n  - |-\n    make\n    nice make\n", "unit", "sh|-c|make\nnice make"},
		{"a shell's name as a value", "checks: {unit: [shfmt, -ln, bash, -ci, a.sh, b.sh]}", "unit", "shfmt|-ln|bash|-ci|a.sh|b.sh"},
		{"a script without quotes", "checks:\n  unit:\n  - sh\n  - -c\n  - make a && make b\n", "unit", "sh|-c|make a && make b"},
		{"a script that takes another", "checks:\n  unit:\n  - ./run.sh\n  - './test.sh'\n", "unit", "./run.sh|./test.sh"},
		{"a script with parameters", `checks: {unit: [sh, -c, 'a "$0"', b]}`, "unit", `sh|-c|a "$0"|b`},
		{"the end of a command in find", `checks: {unit: [find, -exec, a, "{}", ";"]}`, "unit", "find|-exec|a|{}|;"},
		{"a key that hides nothing", "notes: {unit: a}\n", "go", "go|test|./..."},
		{"only a document marker", "---\n# nothing yet\n", "go", "go|test|./..."},
		{"a marker at each end", "---\nchecks: {go: make}\n---\n", "go", "make"},

		{"a block of two commands", "checks:\n  unit: |\n    true\n    false\n", "unit", `line 2, check "unit": its lines would run as one`},
		{"a folded block of two commands", "checks:\n  unit: >\n    true\n    false\n", "unit", "its lines would run as one"},
		{"two commands under their key", "checks:\n  unit:\n    true\n    false\n", "unit", "its lines would run as one"},
		{"&& as a word", `checks: {unit: [true, "&&", false]}`, "unit", "&& would be a word like any other"},
		{"a pipe as a word", `checks: {unit: [true, "|", false]}`, "unit", "| would be a word"},
		{"a semicolon as a word", `checks: {unit: [true, ";", false]}`, "unit", "; would be a word"},
		{"a redirection as a word", `checks: {unit: [true, "2>&1"]}`, "unit", "2>&1 would be a word"},
		{"a script in pieces", "checks: {unit: [bash, -ec, go, test]}", "unit", `bash would run only "go"`},
		{"a script in pieces after options", "checks: {unit: [env, CI=1, bash, -euo, pipefail, -c, a, b]}", "unit", `bash would run only "a"`},
		{"a list of commands", "checks:\n  unit:\n  - ./lint.sh\n  - go test ./...\n", "unit", `"go test ./..." would be an argument of ./lint.sh`},
		{"a list of scripts", "checks:\n  unit:\n  - ./lint.sh\n  - ./test.sh\n", "unit", "would be an argument"},
		{"a folded script", "checks:\n  unit:\n  - sh\n  - -c\n  - >\n    ./lint.sh\n    ./test.sh\n", "unit", "joins its lines"},
		{"a quoted script on two lines", "checks:\n  unit: [sh, -c, \"make lint\n    make test\"]\n", "unit", "joins its lines"},
		{"&& inside a word", "checks: {unit: [./lint.sh, --fast && ./test.sh]}", "unit", "would be an argument"},
		{"a semicolon after a word", "checks: {unit: [./lint.sh, -v, --fast;, ./test.sh]}", "unit", "would be an argument"},
		{"a negation", "checks:\n  ok: ! grep -rq TODO src\n", "ok", "starts with !; put it in quotes"},
		{"a negation in quotes", "checks:\n  ok: '! grep -rq TODO src'\n", "ok", "! would be a word"},
		{"a negation without a space", "checks:\n  ok: !grep -rq TODO src\n", "ok", "starts with !"},
		{"a negation after an anchor", "checks:\n  ok: &a ! grep -rq TODO src\n", "ok", "starts with !"},
		{"a negation in a list", "checks: {é: a, ok: [test, ! -e, x]}", "ok", "starts with !"},
		{"null as a word", "checks: {ok: [grep, -q, null, a]}", "ok", "as no word; put it in quotes"},
		{"the home folder as a word", "checks: {ok: [ls, ~]}", "ok", "as no word"},
		{"a word that starts with #", "checks:\n  ok: grep -rq #todo src\n", "ok", "cuts a value at #"},
		{"a mapping", "checks: {unit: {run: make}}", "unit", "a list of words, such as"},
		{"a list of lists", "checks: {unit: [[a], [b]]}", "unit", "a list of words, such as"},
		{"check for checks", "check: {go: [make]}", "go", `the key "check", which is no setting`},
		{"a check that is not indented", "checks:\ngo: [make]", "go", `the key "go", which is no setting`},
		{"checks one level too deep", "whiteboard: {checks: {go: [make]}}", "go", `the key "whiteboard"`},
		{"a check in capitals", "checks: {Go: [make]}", "go", "spell them alike"},
		{"a second document", "archive: team\n---\nchecks: {go: [make]}", "go", "second YAML document at line 2"},
		{"a broken file", "checks: [", "go", ".whiteboard.yaml"},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			if test.settings != "" {
				writeFile(t, filepath.Join(dir, workspace.SettingsFile), test.settings)
			}
			command, err := workspace.Find(dir).CheckCommand(test.check)
			if err != nil {
				kit.Holds(t, err.Error(), test.want)
			} else if got := strings.Join(command, "|"); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestTheArchiveAndTheWarningsOutliveARefusedCheck(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, workspace.SettingsFile), "archive: Team\ncolour: red\nchecks: {unit: a && b}")
	settings, err := workspace.Find(dir).Settings()
	if err == nil || settings.Archive != "team" {
		t.Errorf("got the archive %q and the error %v", settings.Archive, err)
	}
	kit.Holds(t, strings.Join(settings.Warnings(), "\n"), `has the key "colour"`)
}
