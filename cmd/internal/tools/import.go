package tools

import (
	"context"
	"reflect"

	"whiteboard/cmd/internal/secrets"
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
	Files      []rooms.Incoming `json:"files,omitempty" arg:"unscreened" doc:"a list of {record}, {exported, edited} or {removed}"`
	Newest     bool             `json:"newest,omitempty" doc:"keep mark as that of the newest import"`
	DryRun     bool             `json:"dry_run,omitempty"`
}

// ImportResult is the result of import. It has an arrival for each file, in order.
type ImportResult struct {
	Arrivals []rooms.Arrival `json:"arrivals"`
	// KeyWarnings holds a warning for each stored file that had a well-known key, by its index.
	KeyWarnings map[int]*KeyWarning `json:"key_warnings,omitempty"`
}

var importFiles = define(Operation{
	Name: "import", Effect: repeats,
	Description: "Store decision records in an archive and, for its moderator or the operator, exported posts. `whiteboard import` calls it.",
}, func(_ context.Context, c *call, args *ImportArgs) (*ImportResult, error) {
	return importScreened(c, args)
}, func(out *text, _ *ImportArgs, result *ImportResult) {
	out.line("Looked at %s.", pluralize(len(result.Arrivals), "file"))
})

// importScreened screens each file alone, so that a key in one stops no other.
func importScreened(c *call, args *ImportArgs) (*ImportResult, error) {
	result := &ImportResult{Arrivals: make([]rooms.Arrival, len(args.Files)), KeyWarnings: map[int]*KeyWarning{}}
	batch := rooms.Import{Repository: args.Repository, Mark: args.Mark, IsNewest: args.Newest, DryRun: args.DryRun}
	screens := make([]keyScreen, len(args.Files))
	var accepted []int
	for i := range args.Files {
		screens[i].policy = c.table.Secrets
		screens[i].value(reflect.ValueOf(&args.Files[i]))
		if refusal := screens[i].refusal(); refusal != nil {
			result.Arrivals[i].Refusal = refusal.In(c.request.Voice)
			continue
		}
		accepted = append(accepted, i)
		batch.Files = append(batch.Files, args.Files[i])
	}
	arrivals, err := c.Records().Import(batch)
	for n, arrival := range arrivals {
		i := accepted[n]
		result.Arrivals[i] = arrival
		if c.table.Secrets != secrets.Mask { // a key that was redacted has not been stored
			screens[i].kinds = nil
			screens[i].value(reflect.ValueOf(arrival.Post))
		}
		if warning := screens[i].warning(c, &arrival); warning != nil && arrival.Post != nil {
			result.KeyWarnings[i] = warning
		}
	}
	return result, err
}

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
