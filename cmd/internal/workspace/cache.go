package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"
)

// cacheLife is how long a file stays in the cache after it was last written.
const cacheLife = 7 * 24 * time.Hour

// cacheDir returns the worktree's folder in the user's cache. What is kept there
// only saves time or names changed files, so it may be deleted at any moment.
func (w *Workspace) cacheDir() (string, error) {
	userCache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(w.Root))
	return filepath.Join(userCache, "whiteboard", "worktrees", hex.EncodeToString(sum[:8])), nil
}

// scratch is where git writes while a fingerprint is taken.
type scratch struct {
	// temporary is removed afterwards.
	temporary string
	// kept is the cache or, in a sandbox that denies writing there, temporary.
	kept string
}

func (s scratch) remove() { _ = os.RemoveAll(s.temporary) }

// objectsDir returns the folder for git's objects within the cache, or within what stands in for it.
func objectsDir(kept string) string { return filepath.Join(kept, "objects") }

func (w *Workspace) newScratch() (scratch, error) {
	if cached, err := w.newScratchInCache(); err == nil {
		return cached, nil
	}
	temporary, err := os.MkdirTemp("", "whiteboard-index")
	if err != nil {
		return scratch{}, err
	}
	made := scratch{temporary: temporary, kept: temporary}
	return made, os.Mkdir(objectsDir(made.kept), 0o700)
}

func (w *Workspace) newScratchInCache() (scratch, error) {
	dir, err := w.cacheDir()
	if err != nil {
		return scratch{}, err
	}
	made := scratch{kept: dir}
	if err := os.MkdirAll(objectsDir(made.kept), 0o700); err != nil {
		return scratch{}, err
	}
	// The cache may lie inside a worktree, and must not change its fingerprint.
	if err := writeOnce(filepath.Join(filepath.Dir(dir), ".gitignore"), "*\n"); err != nil {
		return scratch{}, err
	}
	made.temporary, err = os.MkdirTemp(dir, "scratch")
	return made, err
}

func writeOnce(name, text string) error {
	if _, err := os.Stat(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.WriteFile(name, []byte(text), 0o600)
}

// pruneCache deletes the old files and folders of every worktree, also of those that are gone.
func (w *Workspace) pruneCache() {
	dir, err := w.cacheDir()
	if err != nil {
		return
	}
	_ = filepath.WalkDir(filepath.Dir(dir), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() != ".gitignore" && isOld(entry) {
			_ = os.Remove(name) // A folder stays while it holds anything.
		}
		return nil
	})
}

func isOld(entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err == nil && time.Since(info.ModTime()) > cacheLife
}

// conversionKey changes with the settings and attributes by which git converts a
// file as it reads it. What git read under other rules must be read again.
func (w *Workspace) conversionKey(ctx context.Context, files fileLists) string {
	settings, _ := w.git(ctx, "config", "--get-regexp", `^(core|filter)\.`) // This fails if none is set.
	attributeFiles := []string{filepath.Join(w.Repository, "info", "attributes")}
	for _, name := range slices.Concat(files.tracked, files.hidden, files.untracked) {
		if path.Base(name) == ".gitattributes" && w.typeOf(name).IsRegular() {
			attributeFiles = append(attributeFiles, filepath.Join(w.Root, name))
		}
	}
	slices.Sort(attributeFiles) // so that adding one to git changes nothing
	hash := sha256.New()
	_, _ = io.WriteString(hash, settings)
	for _, name := range attributeFiles {
		attributes, _ := os.ReadFile(name) // git too takes one that it cannot read for empty.
		_, _ = fmt.Fprintf(hash, "%q %q", name, attributes)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// objectsIn returns the environment in which git writes objects to a folder, and reads the repository's too.
func (w *Workspace) objectsIn(dir string) []string {
	return []string{"GIT_OBJECT_DIRECTORY=" + dir, "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + quoteForGit(filepath.Join(w.Repository, "objects"))}
}
