package tools

import (
	"encoding/json"
	"fmt"
	"strings"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// checkFile refuses a write that names a file whose text no client has supplied.
func (args *WriteArgs) checkFile() error {
	if args.File != "" && args.OldText != "" {
		return reason.OldTextAndContent.Err()
	}
	if args.File == "" || args.Pins.PublishedFile() != nil {
		return nil
	}
	return reason.FileNotSupplied.Refuse(reason.Facts{Path: args.File, Example: args.command()})
}

// command returns the command line that makes this write.
func (args *WriteArgs) command() string {
	var flags []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags = append(flags, flag, rooms.ShellQuote(value))
			}
		}
	}
	add("--file", args.File)
	add("--source", args.Sources...)
	add("--supersedes", args.Supersedes...)
	add("--channel", args.Channel)
	add("--room", args.Room)
	add("--as", args.Author)
	if args.Alert {
		flags = append(flags, "--alert")
	}
	words := rooms.ShellQuote(args.Section) + " " + rooms.ShellQuote(args.Title)
	if strings.HasPrefix(args.Title, "-") { // it would be taken for a flag
		return fmt.Sprintf("whiteboard write %s -- %s", strings.Join(flags, " "), words)
	}
	return fmt.Sprintf("whiteboard write %s %s", words, strings.Join(flags, " "))
}

// ReadSources reads the argument sources as the server does.
func ReadSources(raw json.RawMessage) (sources []string, isList bool) {
	if len(raw) == 0 {
		return nil, true
	}
	return asList(raw, false)
}

func (t *text) unpublished(entries []rooms.Unpublished) {
	if len(entries) == 0 {
		return
	}
	t.heading("Unpublished: the file has changed in its author's worktree")
	writeList(t, entries, 18_500, func(entry rooms.Unpublished) string {
		return fmt.Sprintf("%s by %s: %s", postLabel(&entry.Post, 100), entry.Post.Author, quoteStart(entry.Path, 200))
	})
}
