package config_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"whiteboard/cmd/internal/config"
	kit "whiteboard/cmd/internal/testkit"
)

func load(t *testing.T, file string, flags map[string]string) (*config.Config, error) {
	t.Chdir(t.TempDir())
	kit.Must(t, os.WriteFile(config.LocalFile, []byte(file), 0o600))
	return config.Load(config.Sources{TryLocalFile: true, Flags: flags})
}

func TestFlagsOverrideTheEnvironmentWhichOverridesTheFile(t *testing.T) {
	t.Setenv("SERVER_PORT", "2")
	t.Setenv("DEFAULT_TTL_HOURS", "0.5")
	c, err := load(t, "\uFEFFWhiteboard:\r\n  default-ttl-hours: 1\r\n  Silent_After_Minutes: '3'\r\nserver:\r\n  port: 1\r\n  allowed_hosts: [A.example, b.example]\r\n", map[string]string{"port": "3"})
	kit.Must(t, err)
	if c.Port != 3 || c.Store.DefaultLife != 30*time.Minute || c.Store.SilentAfter != 3*time.Minute || strings.Join(c.AllowedHosts, " ") != "a.example b.example" {
		t.Errorf("got %+v", c)
	}
}

func TestAnotherProgramsFileIsPassedOver(t *testing.T) {
	for _, file := range []string{"server:\n  port: 1\n  colour: red\n", "{{ not yaml", "- a list", "name: whiteboard\nserver: {port: 1}"} {
		if c, err := load(t, file, nil); err != nil || c.Port != config.DefaultPort {
			t.Errorf("%q: %v", file, err)
		}
	}
}

func TestOurFileInUTF16WithoutABOMIsNamed(t *testing.T) {
	file := strings.Join(strings.Split("whiteboard:\n", ""), "\x00") + "\x00"
	if _, err := load(t, file, nil); err == nil || !strings.Contains(err.Error(), "config.yaml has NUL bytes") {
		t.Errorf("got %v", err)
	}
}

func TestAFileOfOnlyCommentsGivesTheDefaults(t *testing.T) {
	loaded, err := load(t, "---\n# port: 1\n", nil)
	if err != nil || loaded.Port != config.Defaults().Port {
		t.Errorf("got %+v and %v", loaded, err)
	}
}

func TestTheSpellingsOfTrueAndFalse(t *testing.T) {
	for given, want := range map[string]bool{"true": true, "Yes": true, "ON": true, "1": true, "FALSE": false, "no": false, "off": false, "0": false} {
		c, err := load(t, "", map[string]string{"run-as-data-owner": given})
		if err != nil || c.RunAsDataOwner != want {
			t.Errorf("%q is not %t: %v", given, want, err)
		}
	}
}

func TestABadSettingGetsOneClearLine(t *testing.T) {
	for file, wanted := range map[string]string{
		"server:\n  prot: 1":                      "line 3: server.prot is not a setting; the closest is server.port",
		"  port: 1":                               "whiteboard.port is not a setting; the closest is server.port",
		"server:\n  port: many":                   `server.port is "many"; it must be a whole number`,
		"server:\n  port: 70000":                  "at most 65535",
		"server:\n  port: 1\n  port: 2":           "set twice",
		"---\nserver:\n  port: 1":                 "a second YAML document at line 2",
		"server: 8080":                            "must hold settings",
		"  default_ttl_hours: 0":                  "above 0",
		"  default_ttl_hours: 1,5":                "such as 24 or 0.5",
		"  default_ttl_hours: 999":                "more than limits.life_hours",
		"server:\n\tport: 1":                      "bad YAML: line 3",
		"server:\n\u00a0\u00a0port: 1":            "line 3: a no-break space",
		"server:\n  port:\u00a01":                 "line 3: a no-break space",
		"server:\n  allowed_hosts: [*.a.example]": "line 3: an item that starts with * needs quotes",
		"  secrets: hide":                         "must be warn, mask or refuse",
		"  run_as_data_owner: maybe":              "must be true or false",
		"server:\n  tls_cert: a.pem":              "go together",
		"server:\n  operator_password_hash: word": "whiteboard passwd",
	} {
		_, err := load(t, "whiteboard:\n"+file, nil)
		if err == nil || strings.Contains(err.Error(), "\n") || !strings.Contains(err.Error(), wanted) {
			t.Errorf("%q: want %q, got %v", file, wanted, err)
		}
	}
}

func TestTheShippedFileAndTheManualShowEverySetting(t *testing.T) {
	shipped, err := os.ReadFile("../../../config.yaml")
	kit.Must(t, err)
	manual, err := os.ReadFile("../../../docs/configuration.md")
	kit.Must(t, err)
	c, err := load(t, regexp.MustCompile(`(?m)^  # ([a-z_]+: \S+)$`).ReplaceAllString(string(shipped), "  $1"), nil)
	kit.Must(t, err)
	defaults := config.Defaults()
	defaults.Store.Path = filepath.Clean("./data")
	for i, setting := range c.Settings() {
		_, leaf, _ := strings.Cut(setting.Key, ".")
		kit.Holds(t, string(shipped), " "+leaf+": ")
		kit.Holds(t, string(manual), "`"+setting.Key+"` | `"+setting.Env+"`")
		if want := defaults.Settings()[i].Value.String(); setting.Value.String() != want {
			t.Errorf("%s is shown as %s, and its default is %s", setting.Key, setting.Value, want)
		}
	}
}

func TestACutValueIsNamedAndNotShown(t *testing.T) {
	for file, wanted := range map[string]string{
		"server:\n  create_key: #k3y":     "line 3: YAML cut the value of server.create_key",
		"server:\n  Create-Key: abc #k3y": "line 3: YAML cut the value of server.create_key",
		"server:\n  create_key: '#k3y'":   "",
		"server: #later":                  "",
	} {
		c, err := load(t, "whiteboard:\n"+file, nil)
		kit.Must(t, err)
		got := strings.Join(c.Warnings, "\n")
		if !strings.HasPrefix(got, wanted) || (got == "") != (wanted == "") || strings.Contains(got, "k3y") {
			t.Errorf("%q: want %q, got %q", file, wanted, got)
		}
	}
}
