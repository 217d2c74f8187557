package workspace

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"whiteboard/sections"
)

// repositoryNames finds out what a repository is called, and asks git only as far as it must.
type repositoryNames struct {
	w *Workspace
	// found holds the names so far, and remaining the ways to more, the cheapest first.
	found     []string
	remaining []func(context.Context) []string
	// hasRoot is set once the root commit is among the names. A shallow clone does not know it.
	hasRoot bool
}

func (w *Workspace) newNames() *repositoryNames {
	names := &repositoryNames{w: w}
	names.remaining = []func(context.Context) []string{names.fromSettings, names.fromRemotes, names.fromHistory}
	return names
}

func (n *repositoryNames) findMore(ctx context.Context) {
	for _, name := range n.remaining[0](ctx) {
		if !slices.Contains(n.found, name) {
			n.found = append(n.found, name)
		}
	}
	n.remaining = n.remaining[1:]
}

func (n *repositoryNames) all(ctx context.Context) []string {
	for len(n.remaining) > 0 {
		n.findMore(ctx)
	}
	return n.found
}

// include reports whether this repository has one of some names. No names at all fit any repository.
func (n *repositoryNames) include(ctx context.Context, names []string) bool {
	for len(names) > 0 && !sections.ShareAName(names, n.found) {
		if len(n.remaining) == 0 {
			return false
		}
		n.findMore(ctx)
	}
	return true
}

func (n *repositoryNames) fromSettings(context.Context) []string {
	settings, _ := n.w.Settings() // doctor and verify name a file that cannot be read
	return strings.Fields(settings.Repository)
}

// fromRemotes names each remote by its host and path. One on this machine is named by its root commit instead.
func (n *repositoryNames) fromRemotes(ctx context.Context) []string {
	out, _ := n.w.git(ctx, "config", "--null", "--get-regexp", `^remote\..*\.url$`) // This fails if there is none.
	var names []string
	for _, setting := range splitAtNUL(out) {
		_, address, _ := strings.Cut(setting, "\n")
		if name, isRemote := remoteName(address); isRemote {
			names = append(names, name)
		} else {
			names = append(names, n.w.rootCommit(ctx, joinIfRelative(n.w.Root, strings.TrimPrefix(address, "file://")))...)
		}
	}
	return names
}

func (n *repositoryNames) fromHistory(ctx context.Context) []string {
	root := n.w.rootCommit(ctx, n.w.Root)
	n.hasRoot = len(root) > 0
	return root
}

// rootCommit returns the first commit of the repository in a folder, or nothing if that is shallow, empty or not there.
func (w *Workspace) rootCommit(ctx context.Context, dir string) []string {
	if !w.hasWholeHistory(ctx, dir) {
		return nil
	}
	inDir := gitInput{flags: []string{"-C", dir}}
	root, _ := w.gitWith(ctx, inDir, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")
	return strings.Fields(root)
}

// scpAddress is git's short form of an SSH address, user@host:path.
var scpAddress = regexp.MustCompile(`^(?:[^/]*@)?([^/:@]{2,}):(.*)$`)

// remoteName returns an address's host and path, without credentials, port or scheme. It returns false for a local path.
func remoteName(address string) (string, bool) {
	var host, path string
	if strings.Contains(address, "://") {
		parsed, err := url.Parse(address)
		if err != nil {
			return "", false
		}
		host, path = parsed.Hostname(), parsed.Path
	} else if parts := scpAddress.FindStringSubmatch(address); parts != nil {
		host, path = parts[1], parts[2]
	}
	path = strings.TrimSuffix(strings.Trim(path, "/"), ".git")
	return strings.ToLower(host + "/" + path), host != ""
}
