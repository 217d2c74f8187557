package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/hooks"
	"whiteboard/cmd/internal/workspace"
)

const (
	roundingLine = "return (cents*rate + 5000) / 10000"
	feesSource   = "package fees\n\nfunc Fee(cents, rate int64) int64 {\n\t" + roundingLine + "\n}\n"
)

// guardScene runs the real hook on an edit of lines that a decision cites.
func (s *stage) guardScene(ctx context.Context, c *cast) {
	s.printHeading("5. A decision stops an edit")
	root := filepath.Join(s.scratch, "fees")
	if err := exec.CommandContext(ctx, "git", "init", "--quiet", root).Run(); err != nil {
		s.print("\nThis scene needs git.")
		return
	}
	if err := s.playGuard(ctx, root, c.archiveToken); err != nil {
		s.fail(err)
	}
}

func (s *stage) playGuard(ctx context.Context, root, archiveToken string) error {
	if err := os.WriteFile(filepath.Join(root, "fees.go"), []byte(feesSource), 0o600); err != nil {
		return err
	}
	server, err := client.New(s.url, nil)
	if err != nil {
		return err
	}
	keyring := &client.Keyring{Dir: filepath.Join(s.scratch, "keyring")}
	person := &client.Seat{Client: server, Keyring: keyring, Workspace: workspace.Find(root), WorkingDir: root}
	if _, err := client.Call(ctx, person, "room_join", args{"token": archiveToken, "alias": "you"}); err != nil {
		return err
	}
	const title, why = "Fees round half up", "The bank's statements do, and ours must match to the cent."
	written, err := client.Call(ctx, person, "board_write", args{"section": "decisions", "title": title, "content": why, "sources": []string{"fees.go:3-5"}})
	if err != nil {
		return err
	}
	s.print("\nyou $ whiteboard write decisions %q %q -s fees.go:3-5\n%s", title, why, indented(written.Text))

	const simpler = "return cents * rate / 10000"
	s.print("\nLater, an agent that knows nothing of it edits fees.go:\n    - %s\n    + %s", roundingLine, simpler)
	refusal, err := s.refusalOfEdit(ctx, keyring, root, args{"file_path": "fees.go", "old_string": roundingLine, "new_string": simpler})
	if err != nil {
		return err
	}
	s.print("\nThe hook stops the edit:\n%s", indented(refusal))

	read, err := client.Call(ctx, person, "board_read", args{"path": "fees.go", "room": "team"})
	if err != nil {
		return err
	}
	s.print("\nThat call shows why:\n%s", indented(read.Text))
	return nil
}

// refusalOfEdit gives the hook the event that Claude Code sends before an edit, and returns the words with which it denies that.
func (s *stage) refusalOfEdit(ctx context.Context, keyring *client.Keyring, root string, edit args) (string, error) {
	event, err := json.Marshal(args{"hook_event_name": "PreToolUse", "session_id": "demo", "cwd": root, "tool_name": "Edit", "tool_input": edit})
	if err != nil {
		return "", err
	}
	// A hook that runs out of its second says nothing, as it may on a busy machine.
	const attempts = 5
	for range attempts {
		var output bytes.Buffer
		hooks.Handle(ctx, bytes.NewReader(event), &output, hooks.Options{Client: hooks.DefaultClient, Address: s.url, Keyring: keyring})
		var answer hooks.Answer
		_ = json.Unmarshal(output.Bytes(), &answer) // silence is no JSON
		if answer.Specific != nil && answer.Specific.Permission == "deny" {
			return answer.Specific.PermissionReason, nil
		}
	}
	return "", errors.New("the hook did not stop the edit")
}
