// Package merged keeps an archive up to date with the decision records on a repository's default branch.
// It acts only where the user has run init or join, never because a cloned file asks for it.
package merged

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/process"
	"whiteboard/cmd/internal/record"
	"whiteboard/rooms"
)

const (
	// Command is the hidden command that calls Import.
	Command = "import-merged"
	// LogFile lies beside the keyring, and has a line for each import that failed.
	LogFile = "import.log"
	// timeLimit keeps a server that never answers from holding the lock for good.
	timeLimit = 30 * time.Minute
)

// due returns the archive and the commit to import into it, or nil if no import is called for.
func due(ctx context.Context, seat *client.Seat) (archive *client.Membership, commit string) {
	archive, imported := seat.JoinedArchive()
	if archive == nil {
		return nil, ""
	}
	commit = seat.Workspace.DefaultBranch(ctx).Commit
	if commit == "" || commit == imported {
		return nil, ""
	}
	return archive, commit
}

// Start runs Import in a process of its own, if the default branch has moved. It neither waits nor prints.
func Start(ctx context.Context, seat *client.Seat) {
	if archive, _ := due(ctx, seat); archive != nil {
		logFailure(seat, startProcess(seat))
	}
}

func startProcess(seat *client.Seat) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.Command(program, Command) //nolint:noctx // it must outlive the hook
	if seat.Configured {
		command.Args = append(command.Args, "--url", seat.URL)
	}
	command.Dir = seat.Workspace.Root
	process.Detach(command)
	if err := command.Start(); err != nil {
		return err
	}
	go func() { _ = command.Wait() }()
	return nil
}

// Import imports the default branch's records, unless that is done or under way.
// A failure is logged, and the next call tries again.
func Import(ctx context.Context, seat *client.Seat) error {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	err := importAlone(ctx, seat)
	logFailure(seat, err)
	return err
}

func importAlone(ctx context.Context, seat *client.Seat) (err error) {
	if archive, _ := seat.JoinedArchive(); archive == nil {
		return nil
	}
	name := fmt.Sprintf(".import-%.8x.lock", sha256.Sum256([]byte(seat.URL+" "+seat.Workspace.Repository)))
	lock := flock.New(filepath.Join(seat.Keyring.Dir, name), flock.SetPermissions(0o600))
	locked, err := lock.TryLock()
	if !locked {
		return err
	}
	defer func() { err = errors.Join(err, lock.Close()) }()
	// The branch may move meanwhile, and a session that starts then finds the lock taken.
	for {
		archive, commit := due(ctx, seat)
		if archive == nil {
			return ctx.Err()
		}
		if err := importCommit(ctx, *seat, archive, commit); err != nil {
			return fmt.Errorf("commit %.12s into %s: %w", commit, archive.Room, err)
		}
	}
}

func importCommit(ctx context.Context, seat client.Seat, archive *client.Membership, commit string) error {
	folders, err := seat.Workspace.RecordAt(ctx, commit)
	if err != nil {
		return err
	}
	if len(folders) > 0 {
		seat.Given = archive.Who() // A token in the session's environment may be another room's.
		if _, err := record.Import(ctx, &seat, record.Options{Commit: commit, OnlyRecords: true}); err != nil {
			return err
		}
	}
	return seat.RecordImport(archive, commit)
}

// logFailure does nothing for a nil error. There is nobody to tell if the log cannot be written.
func logFailure(seat *client.Seat, failure error) {
	if failure == nil {
		return
	}
	log, err := os.OpenFile(filepath.Join(seat.Keyring.Dir, LogFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	cause, _ := rooms.Mask(failure.Error())
	_, _ = fmt.Fprintf(log, "%s import from %q failed: %q\n", time.Now().UTC().Format(time.RFC3339), seat.Workspace.Root, cause)
	_ = log.Close()
}
