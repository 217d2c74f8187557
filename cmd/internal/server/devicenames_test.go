package server_test

import (
	"io/fs"
	"os"
	"regexp"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestNoAliasTitleOrChannelNamesAFileAsWindowsNamesADevice(t *testing.T) {
	running := kit.Serve(t)
	_, room := running.Create(t, kit.Args{"name": "r"})
	for _, name := range []string{"aux", "CON", "nul.txt", "com1"} {
		token := kit.Find(t, kit.MemberToken, running.Do(t, "room_join", kit.Args{"token": room, "alias": name}))
		written := running.Do(t, "board_write", kit.Args{"token": token, "section": "notes", "title": name, "channel": name, "content": "x"})
		running.Do(t, "board_reply", kit.Args{"token": token, "id": kit.Find(t, kit.ID, written), "content": name})
	}
	running.Stop()
	device := regexp.MustCompile(`(?i)(^|/)(aux|con|nul|com1)(\.|$)`)
	kit.Must(t, fs.WalkDir(os.DirFS(running.Data), ".", func(name string, _ fs.DirEntry, err error) error {
		if device.MatchString(name) {
			t.Errorf("Windows could not have %s", name)
		}
		return err
	}))
}
