//go:build unix

package workspace_test

import (
	"fmt"
	"path/filepath"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func TestOnlyTrackedTextInTheWorktreeIsPublishable(t *testing.T) {
	here, sh := repository(t)
	sh(`mkdir api; printf 'a: 1\nb: 2\n' >api/plain; printf '\357\273\277a: 1\r\nb: 2\r\n' >api/windows
		printf '\377\376a\0:\0 \0001\0\n\0b\0:\0 \0002\0' >api/wide; cp api/plain kept.log; ln -s api/plain link
		printf 'a\0b' >binary; : >empty; echo x >"$HOME/far"; ln -s "$HOME/far" out
		git add -N .; git add -f kept.log; echo x >build.log; echo x >"it's new"`)
	api := filepath.Join(here.Root, "api")
	for name, path := range map[string]string{
		"plain": "api/plain", "api/plain": "api/plain", filepath.Join(api, "plain"): "api/plain", "../link": "api/plain",
		"windows": "api/windows", "wide": "api/wide", "kept.log": "kept.log",
	} {
		file, err := here.Publishable(t.Context(), api, name)
		kit.Must(t, err)
		if file.Path != path || file.Text != "a: 1\nb: 2" || file.Hash != here.PublishedHash("api/plain") {
			t.Errorf("%s: got %+v", name, file)
		}
	}
	for name, cause := range map[string]string{
		"it's new": `git add -N 'it'\''s new'`, "build.log": "ignored", "out": "outside", "../x": "outside", ".git/config": "outside",
		"binary": "NUL", "empty": "is empty", "missing": "does not exist", "api": "not a readable file",
	} {
		_, err := here.Publishable(t.Context(), here.Root, name)
		kit.Holds(t, fmt.Sprint(err), cause)
	}
}
