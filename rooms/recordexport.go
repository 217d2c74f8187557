package rooms

import (
	"slices"
	"time"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// ExportedPost is a post without its text, and the file that an export writes for it.
type ExportedPost struct {
	PostView
	// Path is that of its file within the room.
	Path string `json:"path"`
	File string `json:"file"`
}

// Export is a part of all that an archive holds.
type Export struct {
	Room  string         `json:"room"`
	Posts []ExportedPost `json:"posts"`
	// Cursor is where the next part starts, if there is one.
	Cursor sections.ID `json:"cursor,omitempty"`
	// Unreadable counts the archive's files that are missing from it because they cannot be read.
	Unreadable int `json:"unreadable,omitempty"`
}

// Export returns the posts from a cursor on, in the order of their ids. No token is in them.
func (r Records) Export(from sections.ID) (*Export, error) {
	const partBytes, bytesForEach = 4 << 20, 500
	export := &Export{Room: r.session.handle.folder.name, Posts: []ExportedPost{}}
	if !r.session.handle.isArchive() {
		return nil, reason.ImportNeedsArchive.Refuse(reason.Facts{Room: export.Room})
	}
	var stamps []format.Stamp
	r.session.loaded.read(func(room *state.Room, _ time.Time) {
		export.Unreadable = len(room.Catalog.Problems())
		ids := slices.DeleteFunc(room.Catalog.IDs(), func(id sections.ID) bool { return id < from })
		slices.Sort(ids)
		size := 0
		for _, id := range ids {
			if size > partBytes {
				export.Cursor = id
				break
			}
			post := room.Board.Post(id)
			size += len(post.Body) + bytesForEach
			export.Posts = append(export.Posts, ExportedPost{PostView: view.Of(room).Whole(post), Path: room.Catalog.File(id).Path})
			stamps = append(stamps, room.Catalog.StampOf(post))
		}
	})
	for i := range export.Posts {
		exported := &export.Posts[i]
		file, err := format.EncodeStamped(&exported.Post, stamps[i])
		if err != nil {
			return nil, err
		}
		exported.File, _ = Mask(string(file))
		exported.Title, _ = Mask(exported.Title)
		exported.Body = ""
	}
	return export, nil
}
