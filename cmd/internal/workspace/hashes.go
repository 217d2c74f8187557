package workspace

import (
	"bytes"
	"context"
	"encoding/gob"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// stageHashes stages every file, hidden ones too, and stores no content. It reads
// only the files that have changed since git or an earlier call last read them.
func (x scratchIndex) stageHashes(ctx context.Context, files fileLists) error {
	bases, err := x.entries(ctx)
	if err != nil {
		return err
	}
	known := slices.Concat(files.tracked, files.hidden)
	recent := x.tooRecent(known)
	if err := x.drop(ctx, slices.Concat(files.gone, recent)); err != nil {
		return err
	}
	if err := x.unhide(ctx, without(files.hidden, recent)); err != nil {
		return err
	}
	touched, err := x.touched(ctx)
	if err != nil {
		return err
	}
	toHash := map[string][]string{}
	for _, name := range without(slices.Concat(recent, touched, files.untracked), files.inRooms) {
		if _, isFile := x.workspace.fileTime(name); isFile {
			toHash[name] = bases[name]
		}
	}
	others := without(slices.Concat(known, files.untracked), slices.Collect(maps.Keys(toHash)))
	if err := x.add(ctx, others); err != nil || len(toHash) == 0 {
		return err
	}
	entries, err := x.hashThroughCache(ctx, toHash, "hashes-"+x.workspace.conversionKey(ctx, files))
	if err != nil {
		return err
	}
	return x.put(ctx, entries)
}

// tooRecent returns the named files that are no older than the index, to the second.
// git does not trust their entries, and reads them whenever it compares or writes the index.
func (x scratchIndex) tooRecent(names []string) []string {
	info, err := os.Stat(x.file)
	if err != nil {
		return nil // An index that is not written yet has no entries.
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		modified, isFile := x.workspace.fileTime(name)
		return !isFile || modified.Unix() < info.ModTime().Unix()
	})
}

// touched returns the files whose size, times or mode are not those of their entries.
func (x scratchIndex) touched(ctx context.Context) ([]string, error) {
	listing, err := x.git(ctx, nil, "diff-files", "-z", "--name-only", "--ignore-submodules")
	return splitAtNUL(listing), err
}

// fileTime returns when a path was modified, and whether it is a regular file.
func (w *Workspace) fileTime(name string) (modified time.Time, isFile bool) {
	info, err := os.Lstat(filepath.Join(w.Root, name))
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), info.Mode().IsRegular()
}

// without returns the names that are not among the unwanted, in their order.
func without(names, unwanted []string) []string {
	sorted := slices.Sorted(slices.Values(unwanted))
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, found := slices.BinarySearch(sorted, name)
		return found
	})
}

// keptHashes is what the cache holds of the files that the user's index does not vouch for.
type keptHashes struct {
	// Index is a git index of those files alone, and Written is its time.
	Index   []byte
	Written time.Time
	// Bases holds the entries that each had in the user's index, since git takes a file's mode and line ends from there.
	Bases map[string][]string
	// Versions holds what each was just before it was read. git compares times only
	// to the second, so its index alone overlooks an edit that follows another quickly.
	Versions map[string]fileVersion
}

// fileVersion tells apart two states of a file without reading it. Its times are in nanoseconds.
type fileVersion struct{ Size, Modified, Changed int64 }

// hashThroughCache returns the present entries of the files in bases. cacheName names their keptHashes.
func (x scratchIndex) hashThroughCache(ctx context.Context, bases map[string][]string, cacheName string) ([]string, error) {
	cacheFile := filepath.Join(x.folders.kept, cacheName)
	hashes := x
	hashes.file = filepath.Join(x.folders.temporary, "hashes")
	earlier, err := hashes.restore(cacheFile)
	if err != nil {
		return nil, err
	}
	present := keptHashes{Bases: bases, Versions: map[string]fileVersion{}}
	for name := range bases {
		present.Versions[name] = versionOf(filepath.Join(x.workspace.Root, name))
	}
	if err := hashes.refresh(ctx, earlier, present); err != nil {
		_ = os.Remove(cacheFile) // If it is damaged, the next call starts afresh.
		return nil, err
	}
	_ = hashes.keep(cacheFile, present) // A failure only costs time.
	listing, err := hashes.git(ctx, nil, "ls-files", "-z", "--stage")
	return splitAtNUL(listing), err
}

// refresh turns an index of the earlier files into one of the present files, as they are now.
func (x scratchIndex) refresh(ctx context.Context, earlier, present keptHashes) error {
	indexed := slices.Collect(maps.Keys(earlier.Bases))
	outdated := x.tooRecent(indexed)
	for name, earlierBase := range earlier.Bases {
		base, wanted := present.Bases[name]
		if !wanted || !slices.Equal(base, earlierBase) || present.Versions[name] != earlier.Versions[name] {
			outdated = append(outdated, name)
		}
	}
	if err := x.drop(ctx, outdated); err != nil {
		return err
	}
	touched, err := x.touched(ctx)
	if err != nil {
		return err
	}
	if err := x.drop(ctx, touched); err != nil {
		return err
	}
	upToDate := without(indexed, slices.Concat(outdated, touched))
	toRead := without(slices.Sorted(maps.Keys(present.Bases)), upToDate)
	var entries []string
	for _, name := range toRead {
		entries = append(entries, present.Bases[name]...)
	}
	if err := x.put(ctx, entries); err != nil {
		return err
	}
	return x.add(ctx, toRead)
}

// restore starts the index from a file of keptHashes, and returns them. If that cannot be read, both are empty.
func (x scratchIndex) restore(cacheFile string) (keptHashes, error) {
	var kept keptHashes
	data, _ := os.ReadFile(cacheFile)
	isWhole := gob.NewDecoder(bytes.NewReader(data)).Decode(&kept) == nil
	if !isWhole {
		return keptHashes{}, nil
	}
	return kept, x.write(kept.Index, kept.Written)
}

// keep replaces a file of keptHashes with this index, whole or not at all.
func (x scratchIndex) keep(cacheFile string, kept keptHashes) (err error) {
	kept.Index, kept.Written, err = readIndex(x.file)
	if err != nil {
		return err
	}
	var data bytes.Buffer // gob, unlike JSON, keeps a path that is not UTF-8
	if err := gob.NewEncoder(&data).Encode(kept); err != nil {
		return err
	}
	temporary := filepath.Join(x.folders.temporary, "kept")
	if err := os.WriteFile(temporary, data.Bytes(), 0o600); err != nil {
		return err
	}
	return os.Rename(temporary, cacheFile)
}
