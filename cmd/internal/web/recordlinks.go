package web

import (
	"sync"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/sections"
	"whiteboard/sections/records"
)

// recordPageOf returns a function that gives the page of the record which a link in an imported record leads to, or "".
func recordPageOf(v *visit, record *sections.Record) func(address string) string {
	pages := sync.OnceValue(func() map[string]string { return recordPages(v, record.Repository) })
	return func(address string) string {
		file := records.LinkedPath(record.Path, address)
		if file == "" {
			return ""
		}
		return pages()[file]
	}
}

// recordPages returns the page of each record of a repository, by its path.
func recordPages(v *visit, repository []string) map[string]string {
	imported, err := call[rooms.Imported](v, "imported", tools.ImportedArgs{Repository: repository})
	if err != nil {
		return nil // Only an archive lists its records. Elsewhere the links stay text.
	}
	pages := map[string]string{}
	for _, head := range imported.Records {
		pages[head.Path] = tools.ThreadPath(imported.Room, head.ID)
	}
	return pages
}
