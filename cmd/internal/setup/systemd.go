package setup

import (
	"strconv"
	"strings"
)

// SystemdUnit returns a user unit that keeps a server running.
func SystemdUnit(program string) string {
	// systemd expands % and $, unless they are doubled.
	quoted := strings.NewReplacer("%", "%%", "$", "$$").Replace(strconv.Quote(program))
	return `# Save as ~/.config/systemd/user/whiteboard.service, then:
#   systemctl --user enable --now whiteboard
[Unit]
Description=Whiteboard

[Service]
ExecStart=` + quoted + ` serve
Restart=on-failure

[Install]
WantedBy=default.target`
}
