package rooms

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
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
		switch name := sections.Slug(dir); {
		case strings.HasPrefix(dir, ".") || errors.Is(err, fs.ErrNotExist) || (err == nil && !info.IsDir()):
		case err != nil:
			found.Notes = append(found.Notes, Problem{Path: dir, Cause: format.Cause(err)})
		case !found.checkRoom(folder, dir):
		case seen[name] != "" || name == "":
			found.Damage = append(found.Damage, Problem{Path: dir, Cause: fmt.Sprintf("gives no room name of its own (%q); rename the folder", name)})
		default:
			seen[name] = dir
		}
	}
	return found, nil
}

// checkRoom reports whether the folder is a room.
func (in *Inspection) checkRoom(folder *storage.Folder, dir string) bool {
	add := func(list *[]Problem, name, cause string) {
		*list = append(*list, Problem{Path: path.Join(dir, name), Cause: cause})
	}
	data, err := folder.Read(path.Join(dir, format.RoomFile))
	if errors.Is(err, fs.ErrNotExist) {
		list := &in.Notes
		if _, err := folder.Stat(path.Join(dir, format.AccessFile)); err == nil {
			list = &in.Damage
		}
		add(list, "", "has no room.yaml, so it is not a room and is left alone")
		return false
	}
	in.Rooms++
	var meta format.Room
	if err == nil {
		meta, err = format.ParseRoom(data)
	}
	if err != nil {
		add(&in.Damage, format.RoomFile, predicate(err))
		return true
	}
	if data, err = folder.Read(path.Join(dir, format.AccessFile)); err == nil {
		err = storage.UnmarshalYAML(data, &access.Roster{})
	}
	if errors.Is(err, fs.ErrNotExist) {
		add(&in.Notes, format.AccessFile, "is missing, so the room has no tokens; whiteboard rooms rotate issues them")
	} else if err != nil {
		add(&in.Damage, format.AccessFile, predicate(err))
	}
	for _, name := range []string{stateFile, marksFile, claimsFile} {
		if data, err := folder.Read(path.Join(dir, format.StateDir, name)); err == nil && !json.Valid(data) {
			add(&in.Damage, path.Join(format.StateDir, name), "is not JSON; the server starts it afresh")
		}
	}
	for _, name := range strays(folder, dir) {
		add(&in.Notes, name, "is not read: a post is a .md file in a section's folder, such as decisions/")
	}
	catalog := format.NewCatalog()
	if err := readPosts(newPostTree(folder, dir, Defaults("").Limits), catalog, meta.Created.Time()); err != nil {
		add(&in.Damage, "", predicate(err))
	}
	in.Posts += catalog.Board.Len()
	for _, problem := range catalog.Problems() {
		add(&in.Damage, problem.Path, problem.Cause)
	}
	for _, job := range catalog.Restamps(slices.Sorted(slices.Values(catalog.IDs()))) {
		add(&in.Notes, job.File.Path, "has an outdated stamp, which the server mends when the room is next used")
	}
	return true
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
