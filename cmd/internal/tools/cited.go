package tools

import (
	"context"

	"whiteboard/rooms"
)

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
	// Unreadable names files that cannot be read as posts, and so may cite anything.
	Unreadable []rooms.UnreadableFile `json:"unreadable,omitempty"`
}

var citedPosts = define(Operation{
	Name: "cited", Effect: reads, entry: entersQuietly,
	Traits:      Traits{OnlyLooks: true, ServedByArchive: true},
	Description: "The posts of the room and its archive that cite files or folders, with their sources and pins. `whiteboard verify` and the hooks call it.",
}, func(_ context.Context, c *call, args *CitedArgs) (*CitedResult, error) {
	ids, err := parseIDs("ids", args.IDs)
	if err != nil {
		return nil, err
	}
	found, err := c.Citations().Posts(rooms.CitedQuery{IDs: ids, Path: args.Path, Probes: args.Probes, SkipUnknown: args.SkipUnknown, Bodies: args.Bodies})
	if err != nil {
		return nil, err
	}
	return &CitedResult{Searched: found.Searched, Posts: found.Posts, Unreadable: found.Unreadable}, nil
}, func(out *text, _ *CitedArgs, result *CitedResult) {
	out.line("%s with citations.", pluralize(len(result.Posts), "post"))
	writeList(out, result.Posts, textBudget-100, func(post rooms.CitingPost) string { return citerLine(post.PostView) })
})

func citerLine(post rooms.PostView) string {
	return postLabel(&post, 100) + ": " + joinFew(quoteEach(post.Sources))
}

// RepinArgs are the arguments of repin.
type RepinArgs struct {
	Who
	ID string `json:"id" arg:"required" doc:"the entry or answer"`
	Pinned
}

var repin = define(Operation{
	Name: "repin", Effect: repeats,
	Description: "Give a post fresh pins. It confirms nothing, and nobody is told. `whiteboard verify --fix` calls it.",
}, func(_ context.Context, c *call, args *RepinArgs) (*rooms.Written, error) {
	id, err := parseID("id", args.ID)
	if err != nil {
		return nil, err
	}
	return c.Citations().Repin(id, args.Pins)
}, func(out *text, _ *RepinArgs, written *rooms.Written) { out.written(written) })

// DriftArgs are the arguments of drift.
type DriftArgs struct {
	Who
	ID      string `json:"id" arg:"required" doc:"the entry or answer"`
	Key     string `json:"key" arg:"required" doc:"names what has changed; a post is disputed once for each key"`
	Content string `json:"content" arg:"required"`
}

var drift = define(Operation{
	Name: "drift", Effect: repeats,
	Description: "Dispute a post because code that it cites has changed, unless such a dispute is open. A confirmation settles it. `whiteboard verify --dispute` calls it.",
}, func(_ context.Context, c *call, args *DriftArgs) (*rooms.Written, error) {
	id, err := parseID("id", args.ID)
	if err != nil {
		return nil, err
	}
	return c.Citations().Drift(id, args.Key, args.Content)
}, func(out *text, _ *DriftArgs, written *rooms.Written) { out.written(written) })
