package server_test

import (
	"os"
	"path/filepath"
	"testing"

	"whiteboard/cmd/internal/config"
	kit "whiteboard/cmd/internal/testkit"
)

func TestHealthFailsWhileTheDataFolderIsReplaced(t *testing.T) {
	data, old := filepath.Join(t.TempDir(), "data"), filepath.Join(t.TempDir(), "old")
	running := kit.Serve(t, func(c *config.Config) { c.Store.Path = data })
	kit.Must(t, os.Rename(data, old))
	kit.Must(t, os.Mkdir(data, 0o700))
	kit.Holds(t, send(t, "GET", running.URL+"/health", ""), "503", "data_folder_moved")
	kit.Must(t, os.Remove(data))
	kit.Must(t, os.Rename(old, data))
	kit.Holds(t, send(t, "GET", running.URL+"/health", ""), `200 {"status":"ok"`)
}
