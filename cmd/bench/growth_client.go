package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"whiteboard/cmd/internal/client"
)

// measureClientGrowth measures what the user's side must not do again at each call.
func (b *bench) measureClientGrowth() {
	few, many := b.startBesideEndedRooms(300), b.startBesideEndedRooms(3000)
	b.printGrowth("Start another session with 3,000 tokens of ended rooms in the keyring", many, "300", few)

	small, large := b.lookBesideUntrackedFile(20), b.lookBesideUntrackedFile(200)
	b.printGrowth("Repeat `task status` with an unchanged untracked file of 200 MB", large, "20 MB", small)
}

// user has a home folder, a repository and a server of its own, and is the moderator of a room there.
type user struct {
	server
	home, repository string
}

func (b *bench) newUser(name string) user {
	u := b.newUserWithoutRoom(name)
	u.run(u.command("create", growthRoom), growthRoom)
	return u
}

func (b *bench) newUserWithoutRoom(name string) user {
	u := user{server: b.serve(name), home: b.scratchPath(name + "-home"), repository: b.scratchPath(name + "-repository")}
	b.check(os.Mkdir(u.repository, 0o700))
	u.run(exec.CommandContext(b.ctx, "git", "init", "--quiet"), "")
	return u
}

func (u user) command(arguments ...string) *exec.Cmd {
	return exec.CommandContext(u.ctx, u.binary, arguments...)
}

// prepare gives a command the user's repository, home folder and server.
func (u user) prepare(command *exec.Cmd) *exec.Cmd {
	command.Dir = u.repository
	command.Env = append(command.Environ(), "HOME="+u.home, "XDG_CONFIG_HOME=", "XDG_CACHE_HOME=", "WHITEBOARD_URL="+u.url)
	return command
}

// run runs a command in the user's repository, and returns its output, which must hold wanted.
func (u user) run(command *exec.Cmd, wanted string) string {
	out, err := u.prepare(command).CombinedOutput()
	if err != nil || !strings.Contains(string(out), wanted) {
		u.fail(fmt.Errorf("%s ended with %s: want %q in %.500s", command, command.ProcessState, wanted, out))
	}
	return string(out)
}

// startBesideEndedRooms fills the keyring with tokens that the server does not know, as it has forgotten their rooms.
func (b *bench) startBesideEndedRooms(tokens int) samples {
	u := b.newUser(fmt.Sprint("keyring-", tokens))
	defer u.stop()
	keyring := client.Keyring{Dir: filepath.Join(u.home, ".config", "whiteboard")}
	b.check(keyring.Update(func(keys *client.Keys) {
		if len(keys.Memberships) == 0 {
			return // The run has failed already.
		}
		for i := range tokens {
			ended := *keys.Memberships[0]
			ended.Room = fmt.Sprint("ended-", i)
			ended.Token = "wbm_" + strings.ToLower(rand.Text())
			keys.Memberships = append(keys.Memberships, &ended)
		}
	}))
	start := func(wanted string) {
		hook := u.command("hook")
		hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"SessionStart","source":"startup","session_id":%q,"cwd":"."}`, rand.Text()))
		u.run(hook, wanted)
	}
	start("")
	return latencies(repeats, func() { start(growthRoom) })[0]
}

var taskID = regexp.MustCompile(`\bt-\w{8}\b`)

func (b *bench) lookBesideUntrackedFile(megabytes int) samples {
	u := b.newUser(fmt.Sprint("untracked-", megabytes))
	defer u.stop()
	task := taskID.FindString(u.run(u.command("task", "start", "Refunds", "Add them.", "--plan", "Write it.", "--criteria", "It refunds", "--checks", "go"), "t-"))
	content := make([]byte, megabytes*1e6)
	_, _ = rand.Read(content) // It never fails.
	file := filepath.Join(u.repository, "large.bin")
	b.check(os.WriteFile(file, content, 0o600))
	// git reads a file again if it was written in the second in which it was first read.
	earlier := time.Now().Add(-time.Minute)
	b.check(os.Chtimes(file, earlier, earlier))
	look := func() { u.run(u.command("task", "status", task), "Stopped at test") }
	look()
	return latencies(repeats, look)[0]
}
