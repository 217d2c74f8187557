package rooms

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
	"whiteboard/storage"
)

// Inspection is what Check found in a data folder.
type Inspection struct {
	Rooms int `json:"rooms"`
	Posts int `json:"posts"`
	// Damage needs a person. Notes need nothing, or are mended by the server.
	Damage []Problem `json:"damage"`
	Notes  []Problem `json:"notes"`
}

// Check reads every file of a data folder, or of one room's folder. It changes
// nothing and takes no lock, so it works beside a running server.
func Check(dataPath string) (_ *Inspection, err error) {
	folder, err := storage.Inspect(dataPath)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	dirs, err := folder.List(".")
	if err != nil {
		return nil, err
	}
	found := &Inspection{Damage: []Problem{}, Notes: []Problem{}}
	if slices.Contains(dirs, format.RoomFile) {
		found.checkRoom(folder, ".")
		return found, nil
	}
	seen := map[string]string{}
	for _, dir := range dirs {
		info, err := folder.Stat(dir)
		name := sections.Slug(dir)
		switch {
		case strings.HasPrefix(dir, ".") || errors.Is(err, fs.ErrNotExist) || (err == nil && !info.IsDir()):
		case err != nil:
			found.addNote(dir, "", format.Cause(err))
		case !found.checkRoom(folder, dir):
		case seen[name] != "" || name == "":
			found.addDamage(dir, "", fmt.Sprintf("gives no room name of its own (%q); rename the folder", name))
		default:
			seen[name] = dir
		}
	}
	found.noteCopies(folder, slices.Sorted(maps.Values(seen)))
	return found, nil
}

// noteCopies names each room that has the tokens of another.
func (in *Inspection) noteCopies(folder *storage.Folder, dirs []string) {
	holders := map[access.Hash]string{}
	for _, dir := range dirs {
		roster, _ := readRoster(folder, dir) // checkRoom names one that cannot be read.
		if other := holders[roster.RoomToken]; other != "" && roster.RoomToken != "" {
			in.addNote(dir, format.AccessFile, fmt.Sprintf("has the same tokens as %s, and they open only one of the two; move the copy out of the data folder", other))
		}
		holders[roster.RoomToken] = dir
	}
}

func (in *Inspection) addDamage(dir, name, cause string) {
	in.Damage = append(in.Damage, Problem{Path: path.Join(dir, name), Cause: cause})
}

func (in *Inspection) addNote(dir, name, cause string) {
	in.Notes = append(in.Notes, Problem{Path: path.Join(dir, name), Cause: cause})
}

// checkRoom reports whether the folder is a room.
func (in *Inspection) checkRoom(folder *storage.Folder, dir string) bool {
	const noSettings = "has no room.yaml, so it is not a room and is left alone"
	settings, err := readSettings(folder, dir)
	_, rosterErr := readRoster(folder, dir)
	hasNoRoster := errors.Is(rosterErr, fs.ErrNotExist)
	switch {
	case errors.Is(err, fs.ErrNotExist) && hasNoRoster:
		in.addNote(dir, "", noSettings)
		return false
	case errors.Is(err, fs.ErrNotExist):
		in.addDamage(dir, "", noSettings)
		return false
	}
	in.Rooms++
	switch {
	case err != nil:
		in.addDamage(dir, format.RoomFile, describeFileError(err))
		return true
	case hasNoRoster:
		in.addNote(dir, format.AccessFile, "is missing, so the room has no tokens; whiteboard rooms rotate issues them")
	case rosterErr != nil:
		in.addDamage(dir, format.AccessFile, describeFileError(rosterErr))
	}
	if data, err := folder.Read(path.Join(dir, format.RoomFile)); err == nil {
		for _, cut := range storage.FindCuts(data) {
			in.addNote(dir, format.RoomFile, cut.String())
		}
	}
	for _, part := range stateParts {
		name := path.Join(format.StateDir, string(part))
		if data, err := folder.Read(path.Join(dir, name)); err == nil && !json.Valid(data) {
			in.addDamage(dir, name, "is not JSON; the server starts it afresh")
		}
	}
	in.checkChanges(folder, dir)
	in.checkPosts(folder, dir, settings.Created.Time())
	return true
}

// checkChanges names a damaged change file in a note, since it may be left over and count for nothing.
func (in *Inspection) checkChanges(folder *storage.Folder, dir string) {
	for number := 1; ; number++ {
		name := path.Join(format.StateDir, changeName(number))
		data, err := folder.Read(path.Join(dir, name))
		if err != nil {
			return
		}
		if json.Unmarshal(data, &state.Change{}) != nil {
			in.addNote(dir, name, "is damaged; the server passes over it and the later changes, so some news may repeat")
		}
	}
}

func (in *Inspection) checkPosts(folder *storage.Folder, dir string, roomCreated time.Time) {
	for _, name := range strays(folder, dir) {
		in.addNote(dir, name, "is not read: a post is a .md file in a section's folder, such as decisions/")
	}
	catalog, err := readPosts(newPostTree(folder, dir, Defaults("").Limits.ContentBytes), roomCreated)
	if err != nil {
		in.addDamage(dir, "", describeFileError(err))
	}
	in.Posts += catalog.Board.Len()
	for _, problem := range catalog.Problems() {
		in.addDamage(dir, problem.Path, problem.Cause)
	}
	for _, cut := range catalog.Cuts() {
		in.addNote(dir, cut.Path, cut.Cause)
	}
	for _, passed := range catalog.PassedOver() {
		in.addNote(dir, passed.Path, passed.Cause)
	}
	for _, job := range catalog.Restamps(slices.Sorted(slices.Values(catalog.IDs()))) {
		in.addNote(dir, job.File.Path, "has an outdated stamp, which the server mends when the room is next used")
	}
}

// strays returns what someone may have meant as a post, and put where or under a name that is not read.
func strays(folder *storage.Folder, dir string) (found []string) {
	names, _ := folder.List(dir)
	for _, name := range names {
		if strings.HasPrefix(name, ".") || name == format.OverviewFile || strings.EqualFold(name, "README.md") {
			continue
		}
		inside, err := folder.List(path.Join(dir, name))
		if !slices.Contains(format.Folders(), name) {
			if isFolder := err == nil; isFolder || format.IsPostName(name) {
				found = append(found, name)
			}
			continue
		}
		for _, base := range inside {
			if strings.HasSuffix(base, ".txt") && !format.IsPostName(base) {
				found = append(found, path.Join(name, base))
			}
		}
	}
	return found
}
