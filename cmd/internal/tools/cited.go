package tools

import "whiteboard/rooms"

// The operations in this file are for `whiteboard verify`, `whiteboard why` and the hooks.

// CitedArgs are the arguments of cited.
type CitedArgs struct {
	Who
	IDs         []string `json:"ids,omitempty" arg:"split" doc:"these posts, with their standing answers; default: every post that stands"`
	Path        string   `json:"path,omitempty" doc:"only those that cite this file or folder, a folder above it or a file in it"`
	Probes      []string `json:"probes,omitempty" doc:"with path: also those pinned to a line that has one of these checksums, since it may have moved there"`
	SkipUnknown bool     `json:"skip_unknown,omitempty" doc:"pass over the ids that name no post"`
	Bodies      bool     `json:"bodies,omitempty" doc:"with their texts, which makes the caller their reader"`
}

// CitedResult is the result of cited.
type CitedResult struct {
	// Searched names the room, and its archive if that was looked at too.
	Searched []string           `json:"searched"`
	Posts    []rooms.CitingPost `json:"posts"`
}

// RepinArgs are the arguments of repin.
type RepinArgs struct {
	Who
	ID string `json:"id" arg:"required" doc:"the entry or answer"`
	Pinned
}

// DriftArgs are the arguments of drift.
type DriftArgs struct {
	Who
	ID      string `json:"id" arg:"required" doc:"the entry or answer"`
	Key     string `json:"key" arg:"required" doc:"names what has changed; a post is disputed once for each key"`
	Content string `json:"content" arg:"required"`
}
