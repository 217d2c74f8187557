package systemd

import (
	"slices"
	"strings"
	"testing"
)

func TestAUnitKeepsSystemdFromExpandingWhatTheUserGave(t *testing.T) {
	unit, err := Service{
		Program: "/opt/my $tools/whiteboard", Dir: "/srv/100% ours", NeedsDir: true,
		Flags: []string{"--create-key=a$b%c"}, Environment: []string{"OPERATOR_PASSWORD_HASH=$2a$\"x\"\n%h"},
	}.Unit()
	for _, want := range []string{
		`WorkingDirectory=/srv/100%% ours`,
		`Environment="OPERATOR_PASSWORD_HASH=$2a$\"x\"\n%%h"`,
		`ExecStart="/opt/my $tools/whiteboard" serve "--create-key=a$$b%%c"`,
	} {
		if err != nil || !slices.Contains(strings.Split(unit, "\n"), want) {
			t.Errorf("want the line %s, got %v:\n%s", want, err, unit)
		}
	}
}

func TestAFolderThatAUnitCannotNameIsRefused(t *testing.T) {
	for _, dir := range []string{"/a\nExecStartPre=/bin/false", `/a\`, "/a "} {
		if unit, err := (Service{Dir: dir}).Unit(); err == nil {
			t.Errorf("%q gave:\n%s", dir, unit)
		}
	}
}
