package demo

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
)

// repositorySettings names a check that needs only git, which the scene needs anyway.
const repositorySettings = "checks:\n  unit: [git, grep, --untracked, -c, Idempotency-Key, --, refunds.go]\n"

// taskScene runs a real check in a real repository.
func (s *stage) taskScene(ctx context.Context, c *cast) {
	s.printHeading(`4. "Done" needs evidence`)
	root := filepath.Join(s.scratch, "repository")
	if err := exec.CommandContext(ctx, "git", "init", "--quiet", root).Run(); err != nil {
		s.print("\nThis scene needs git.")
		return
	}
	server, err := client.New(s.url, nil)
	if err != nil {
		s.fail(err)
		return
	}
	shell := &terminal{stage: s, seat: &client.Seat{
		Client:    server,
		Keyring:   &client.Keyring{},
		Workspace: workspace.Find(root),
		Given:     tools.Who{Token: c.payments.token},
	}}
	shell.writeFile(workspace.SettingsFile, repositorySettings)
	if s.failed() {
		return
	}

	task := shell.startTask(ctx)
	shell.edit("writes refunds.go", "package api\n")
	shell.check(ctx, task)
	shell.advance(ctx, task)
	shell.edit("mends it", "package api\n\nconst header = \"Idempotency-Key\"\n")
	shell.check(ctx, task)
	shell.edit("makes one more small change", "package api\n\nconst retryHeader = \"Idempotency-Key\"\n")
	shell.advance(ctx, task)
	shell.check(ctx, task)
	shell.advance(ctx, task)
}

// terminal does what claude-payments would do in its shell, and prints each command with its output.
type terminal struct {
	*stage
	seat *client.Seat
}

func (t *terminal) printCommand(command, output string) {
	t.print("\nclaude-payments $ whiteboard %s\n%s", command, indented(output))
}

func (t *terminal) writeFile(name, content string) {
	if err := os.WriteFile(filepath.Join(t.seat.Workspace.Root, name), []byte(content), 0o600); err != nil {
		t.fail(err)
	}
}

func (t *terminal) edit(description, content string) {
	t.print("\nclaude-payments %s.", description)
	t.writeFile("refunds.go", content)
}

// startTask returns the new task's id.
func (t *terminal) startTask(ctx context.Context) string {
	reply, err := client.Call(ctx, t.seat, "task_start", tools.StartArgs{
		Title:     "Refunds endpoint",
		Objective: "Add POST /refunds.",
		Plan:      "Copy the payment handler, and reverse the amount.",
		Criteria:  []string{"A retried refund is paid once"},
		Checks:    []string{"unit"},
		Contracts: []string{"POST /payments schema"},
	})
	if err != nil {
		t.fail(err)
		return ""
	}
	t.printCommand(`task start "Refunds endpoint" …`, reply.Text)
	return t.find(postIDPattern, reply.Text)
}

func (t *terminal) check(ctx context.Context, task string) {
	results, err := t.seat.RunChecks(ctx, task, nil, time.Minute, io.Discard)
	if err != nil {
		t.fail(err)
		return
	}
	t.printCommand("check", results[0].String())
}

func (t *terminal) advance(ctx context.Context, task string) {
	reply, err := client.Call(ctx, t.seat, "task_advance", tools.AdvanceArgs{ID: task, Summary: "Refunds are paid once."})
	if err != nil {
		t.fail(err)
		return
	}
	t.printCommand("task advance "+task+" --summary …", reply.Text)
}
