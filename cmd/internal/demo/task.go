package demo

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
)

// The check needs only git, which the scene needs anyway.
const repositorySettings = "checks:\n  unit: [git, grep, --untracked, -c, Idempotency-Key, --, refunds.go]\n"

// task runs a real check in a real repository.
func (s *stage) task(ctx context.Context, c *cast) {
	s.scene(`4. "Done" needs evidence`)
	root := filepath.Join(s.scratch, "repository")
	if exec.CommandContext(ctx, "git", "init", "--quiet", root).Run() != nil {
		s.print("\nThis scene needs git.")
		return
	}
	server, err := client.New(s.url, nil)
	if s.fail(errors.Join(err, os.WriteFile(filepath.Join(root, workspace.SettingsFile), []byte(repositorySettings), 0o600))) != nil {
		return
	}
	seat := &client.Seat{Client: server, Keyring: &client.Keyring{}, Workspace: workspace.Find(root), Given: tools.Who{Token: c.payments.token}}
	shell := func(command string, reply *client.Reply, err error) string {
		if s.fail(err) != nil {
			return ""
		}
		s.print("\nclaude-payments $ whiteboard %s\n%s", command, indented(reply.Text))
		return reply.Text
	}
	edit := func(why, content string) {
		s.print("\nclaude-payments %s.", why)
		_ = s.fail(os.WriteFile(filepath.Join(root, "refunds.go"), []byte(content), 0o600))
	}
	reply, err := client.Call(ctx, seat, "task_start", tools.StartArgs{
		Title: "Refunds endpoint", Objective: "Add POST /refunds.", Plan: "Copy the payment handler, and reverse the amount.",
		Criteria: []string{"A retried refund is paid once"}, Checks: []string{"unit"}, Contracts: []string{"POST /payments schema"},
	})
	id := s.find(postID, shell(`task start "Refunds endpoint" …`, reply, err))
	check := func() {
		if all, err := seat.RunChecks(ctx, id, nil, time.Minute, io.Discard); s.fail(err) == nil {
			s.print("\nclaude-payments $ whiteboard check\n%s", indented(all[0].String()))
		}
	}
	advance := func() {
		reply, err := client.Call(ctx, seat, "task_advance", tools.AdvanceArgs{ID: id, Summary: "Refunds are paid once."})
		shell("task advance "+id+" --summary …", reply, err)
	}
	edit("writes refunds.go", "package api\n")
	check()
	advance()
	edit("mends it", "package api\n\nconst header = \"Idempotency-Key\"\n")
	check()
	edit("makes one more small change", "package api\n\nconst retryHeader = \"Idempotency-Key\"\n")
	advance()
	check()
	advance()
}
