//go:build unix

// Package process checks, detaches and stops other processes, on Unix and on Windows.
package process

import (
	"errors"
	"os/exec"
	"syscall"
)

// Alive reports whether a process exists.
func Alive(pid int) bool {
	if pid <= 0 {
		return false
	}
	// Signal 0 is never delivered. EPERM means that the process belongs to another user.
	err := syscall.Kill(pid, 0)
	return err == nil || errors.Is(err, syscall.EPERM)
}

// Detach makes a command outlive this process and its terminal.
func Detach(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// CancelWithChildren makes a command and all its children stop when its context ends.
// They have no terminal, so a prompt for a password fails and does not hang.
func CancelWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
