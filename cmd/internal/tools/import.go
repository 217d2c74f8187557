package tools

import (
	"context"

	"whiteboard/rooms"
	"whiteboard/sections"
)

// The operations in this file are for `whiteboard import` and `whiteboard export`.

// ImportedArgs are the arguments of imported.
type ImportedArgs struct {
	Who
	Repository []string `json:"repository" arg:"required" doc:"the repository's names"`
}

var imported = define(Operation{
	Name: "imported", Effect: reads, entry: entersQuietly,
	Traits:      Traits{OnlyLooks: true},
	Description: "The current version of each decision record that an archive has from a repository. `whiteboard import` calls it.",
}, func(_ context.Context, c *call, args *ImportedArgs) (*rooms.Imported, error) {
	return c.Records().Imported(args.Repository)
}, func(out *text, _ *ImportedArgs, result *rooms.Imported) {
	out.line("%s in %s.", pluralize(len(result.Records), "record"), result.Room)
})

// ImportArgs are the arguments of import.
type ImportArgs struct {
	Who
	Repository []string         `json:"repository" arg:"required" doc:"the repository's names"`
	Mark       rooms.ImportMark `json:"mark,omitzero" doc:"{commit, time} that the files are from"`
	Files      []rooms.Incoming `json:"files,omitempty" doc:"a list of {record}, {exported, edited} or {removed}"`
	Newest     bool             `json:"newest,omitempty" doc:"keep mark as that of the newest import"`
	DryRun     bool             `json:"dry_run,omitempty"`
}

// ImportResult is the result of import. It has an arrival for each file, in order.
type ImportResult struct {
	Arrivals []rooms.Arrival `json:"arrivals"`
}

var importFiles = define(Operation{
	Name: "import", Effect: repeats,
	Description: "Store decision records in an archive and, for its moderator or the operator, exported posts. `whiteboard import` calls it.",
}, func(_ context.Context, c *call, args *ImportArgs) (*ImportResult, error) {
	arrivals, err := c.Records().Import(rooms.Import{Repository: args.Repository, Mark: args.Mark, Files: args.Files, IsNewest: args.Newest, DryRun: args.DryRun})
	return &ImportResult{arrivals}, err
}, func(out *text, _ *ImportArgs, result *ImportResult) {
	out.line("Looked at %s.", pluralize(len(result.Arrivals), "file"))
})

// ExportArgs are the arguments of export.
type ExportArgs struct {
	Who
	Cursor string `json:"cursor,omitempty"`
}

var export = define(Operation{
	Name: "export", Effect: reads, entry: entersQuietly,
	Traits:      Traits{OnlyLooks: true},
	Description: "Every post of an archive as a file, in parts. `whiteboard export` calls it.",
}, func(_ context.Context, c *call, args *ExportArgs) (*rooms.Export, error) {
	return c.Records().Export(sections.ID(args.Cursor))
}, func(out *text, _ *ExportArgs, result *rooms.Export) {
	out.line("%s of %s.", pluralize(len(result.Posts), "post"), result.Room)
})
