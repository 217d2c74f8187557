package record

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/sections"
)

// Change is a file that changed the archive.
type Change struct {
	Path string `json:"path"`
	// What is added, revised, renamed or removed.
	What string      `json:"what"`
	ID   sections.ID `json:"id,omitempty"`
}

// Outcome is what an import did, or would do.
type Outcome struct {
	Archive   string   `json:"archive"`
	DryRun    bool     `json:"dry_run,omitempty"`
	Changes   []Change `json:"changes"`
	Unchanged int      `json:"unchanged"`
	// Statuses counts the records in the files that were read, and Exported the exported posts.
	Statuses map[sections.Status]int `json:"statuses"`
	Exported int                     `json:"exported,omitempty"`
	Skipped  []Skipped               `json:"skipped"`
	Keys     []FileWithKeys          `json:"key_warnings,omitempty"`
}

// FileWithKeys is an imported file that holds a well-known key.
type FileWithKeys struct {
	Path string `json:"path"`
	tools.KeyWarning
}

// String reports the changes, if they are few or only planned, then the counts, and then each skipped file.
func (o *Outcome) String() string {
	const mostListed = 10
	var out strings.Builder
	counts := map[string]int{}
	for _, change := range o.Changes {
		counts[change.What]++
		if o.DryRun || len(o.Changes) <= mostListed {
			fmt.Fprintln(&out, strings.TrimSpace(fmt.Sprintf("%s %q %s", change.What, change.Path, change.ID)))
		}
	}
	verb := "Imported"
	if o.DryRun {
		verb = "Would import"
	}
	fmt.Fprintf(&out, "%s into %s: %d added, %d revised, %d renamed, %d removed, %d unchanged.\n",
		verb, o.Archive, counts["added"], counts["revised"], counts["renamed"], counts["removed"], o.Unchanged)
	var statuses []string
	records := 0
	for _, status := range slices.Sorted(maps.Keys(o.Statuses)) {
		records += o.Statuses[status]
		statuses = append(statuses, fmt.Sprintf("%d %s", o.Statuses[status], status))
	}
	if records > 0 {
		fmt.Fprintf(&out, "Records: %d (%s).\n", records, strings.Join(statuses, ", "))
	}
	if o.Exported > 0 {
		fmt.Fprintf(&out, "Exported posts: %d.\n", o.Exported)
	}
	for _, skipped := range o.Skipped {
		fmt.Fprintln(&out, skipped)
	}
	for _, file := range o.Keys {
		if o.DryRun {
			fmt.Fprintf(&out, "%q holds %s. Take it out first.\n", file.Path, strings.Join(file.Kinds, ", "))
		} else {
			fmt.Fprintf(&out, "%q: %s\n", file.Path, file.Message)
		}
	}
	return out.String()
}

func (s Skipped) String() string {
	return fmt.Sprintf("Skipped %q: %s", s.Path, strings.Join(strings.Fields(s.Reason), " "))
}
