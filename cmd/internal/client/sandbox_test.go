package client

import (
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestASandboxIsNamedOnlyWhereItIsTheCause(t *testing.T) {
	dialing := func(cause error) error { return &net.OpError{Op: "dial", Err: cause} }
	for _, test := range []struct {
		name, variable string
		cause          error
		want           bool
	}{
		{name: "the socket is denied", cause: dialing(os.NewSyscallError("socket", syscall.EPERM)), want: true},
		{name: "a look-up fails in Codex's sandbox", variable: "1", cause: dialing(&net.DNSError{}), want: true},
		{name: "nothing listens", cause: dialing(syscall.ECONNREFUSED)},
		{name: "the server hangs up", variable: "1", cause: io.EOF},
	} {
		t.Setenv("CODEX_SANDBOX_NETWORK_DISABLED", test.variable)
		message := (&UnreachableError{Cause: test.cause}).Error()
		if strings.Contains(message, "MCP tools work") != test.want || strings.Contains(message, "whiteboard serve") == test.want {
			t.Errorf("%s: %s", test.name, message)
		}
	}
}
