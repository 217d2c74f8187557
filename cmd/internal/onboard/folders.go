package onboard

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"whiteboard/cmd/internal/record"
	"whiteboard/cmd/internal/workspace"
)

// usualFolder matches the names that teams give to a folder of decision records.
var usualFolder = regexp.MustCompile(`(?i)^(\d+[-_ ])?(adrs?|(architectur(e|al)[-_ ]?|design[-_ ]?)?decisions?([-_ ]?(records?|logs?))?)$`)

// foreignFolders hold other people's files, or files for tests.
var foreignFolders = []string{"vendor", "node_modules", "third_party", "third-party", "testdata", "fixtures"}

// findFolders returns the folders that hold decision records or an export, sorted. None lies in another.
func findFolders(ctx context.Context, worktree *workspace.Workspace) ([]string, error) {
	files, err := worktree.VisibleFiles(ctx)
	if err != nil {
		return nil, err
	}
	var found []string
	for _, file := range files {
		if !slices.ContainsFunc(strings.Split(file, "/"), isForeign) {
			found = append(found, foldersShownBy(worktree, file)...)
		}
	}
	slices.Sort(found)
	var folders []string
	for _, folder := range slices.Compact(found) {
		if isFolder(worktree, folder) && !workspace.IsWithin(folder, folders...) {
			folders = append(folders, folder)
		}
	}
	return folders, nil
}

func isForeign(name string) bool { return slices.Contains(foreignFolders, name) }

// isFolder reports whether a path from the root is a folder below it, with no link on the way.
func isFolder(worktree *workspace.Workspace, folder string) bool {
	full := filepath.Join(worktree.Root, folder)
	target, _ := filepath.EvalSymlinks(full)
	info, err := os.Stat(full)
	return filepath.IsLocal(folder) && folder != "." && target == full && err == nil && info.IsDir()
}

// foldersShownBy returns the folders that a file shows to hold records: by lying in one, or by naming them.
func foldersShownBy(worktree *workspace.Workspace, file string) []string {
	dir := path.Dir(file)
	switch path.Base(file) {
	case ".adr-dir":
		text, _ := worktree.ReadFile(file)
		return under(dir, strings.TrimSpace(text))
	case ".log4brains.yml", ".log4brains.yaml":
		text, _ := worktree.ReadFile(file)
		return under(dir, log4brainsFolders(text)...)
	case "README.md":
		if text, _ := worktree.ReadFile(file); record.IsExportIndex(text) {
			return []string{dir}
		}
	}
	if !record.IsMarkdown(file) {
		return nil
	}
	parts := strings.Split(dir, "/")
	if last := slices.IndexFunc(parts, usualFolder.MatchString); last >= 0 {
		return []string{path.Join(parts[:last+1]...)}
	}
	return nil
}

// under returns the paths from the root of some folders that a file in dir names.
func under(dir string, named ...string) []string {
	var folders []string
	for _, name := range named {
		if name != "" && !path.IsAbs(name) {
			folders = append(folders, path.Join(dir, name))
		}
	}
	return folders
}

func log4brainsFolders(text string) []string {
	type part struct {
		Folder   string `yaml:"adrFolder"`
		Packages []part `yaml:"packages"`
	}
	var file struct {
		Project part `yaml:"project"`
	}
	_ = yaml.Unmarshal([]byte(text), &file) // another tool's file, which names no folder if it is damaged
	folders := []string{file.Project.Folder}
	for _, one := range file.Project.Packages {
		folders = append(folders, one.Folder)
	}
	return folders
}
