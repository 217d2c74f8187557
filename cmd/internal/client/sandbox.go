package client

import (
	"errors"
	"io/fs"
	"os"
)

// SandboxAdvice names what works where a sandbox denies a command the network.
const SandboxAdvice = "The whiteboard MCP tools work, because they run outside it: call one of those, or ask to run this command outside the sandbox. " +
	"In Codex, the user can also set network_access = true under [sandbox_workspace_write] in config.toml."

// IsSandboxed reports whether a call failed because this process may not open a connection.
func IsSandboxed(err error) bool {
	unreachable, isUnreachable := errors.AsType[*UnreachableError](err)
	if !isUnreachable || !unreachable.NeverSent() {
		return false
	}
	// For a host's name, the error says only that the look-up failed.
	return errors.Is(err, fs.ErrPermission) || os.Getenv("CODEX_SANDBOX_NETWORK_DISABLED") == "1"
}
