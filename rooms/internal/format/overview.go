package format

import (
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode"

	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

const overviewEntries = 25 // for each heading

// Overview returns BOARD.md: the newest standing entries, with relative links.
func (c *Catalog) Overview(room Room) []byte {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\n", escapeMarkdown(room.Name))
	if room.Description != "" {
		fmt.Fprintf(&out, "%s\n\n", escapeMarkdown(room.Description))
	}
	if room.Mode == Archive {
		out.WriteString("An archive: it never expires.")
	} else {
		fmt.Fprintf(&out, "A volatile room: it is deleted at %s.", room.Expires.Time().Format("2006-01-02 15:04 UTC"))
	}
	out.WriteString(" Whiteboard generates this page; edit the posts, not the page.\n")
	c.writeEntries(&out, "Open", sections.Filter{Statuses: []sections.Status{sections.Pending, sections.Contested}})
	for _, section := range sections.All() {
		heading := strings.ToUpper(string(section[:1])) + string(section[1:])
		c.writeEntries(&out, heading, sections.Filter{Section: section, Statuses: sections.Standing()})
	}
	return []byte(out.String())
}

func (c *Catalog) writeEntries(out *strings.Builder, heading string, filter sections.Filter) {
	total := c.Board.Count(filter)
	if total == 0 {
		return
	}
	fmt.Fprintf(out, "\n## %s (%d)\n\n", heading, total)
	listed := 0
	for entry := range c.Board.Entries(filter, nil) {
		c.writeEntry(out, entry)
		listed++
		if listed == min(total, overviewEntries) {
			break
		}
	}
	if total > listed {
		fmt.Fprintf(out, "- and %d more\n", total-listed)
	}
}

// parentheses would end a Markdown link.
var parentheses = strings.NewReplacer("(", "%28", ")", "%29")

func (c *Catalog) writeEntry(out *strings.Builder, entry *sections.Post) {
	file := url.URL{Path: c.File(entry.ID).Path}
	link := parentheses.Replace(file.EscapedPath())
	fmt.Fprintf(out, "- [%s](%s), %s, %s", escapeMarkdown(entry.Title), link, escapeMarkdown(entry.Author), entry.Created.Format(time.DateOnly))
	if status := c.Board.Status(entry.ID); status != sections.Current {
		fmt.Fprintf(out, ", **%s**", status)
	}
	if entry.Type == sections.Task {
		out.WriteString(taskProgress(tasks.Of(c.Board, entry)))
	}
	out.WriteString("\n")
}

func taskProgress(task *tasks.Task) string {
	switch {
	case task.Done():
		return ", done by " + escapeMarkdown(task.Owner)
	case task.Open():
		return fmt.Sprintf(", **at %s** with %s", task.Step(), escapeMarkdown(task.Owner))
	}
	return ", given up"
}

// escapeMarkdown makes one line of Markdown that shows text and does nothing else. A colon is escaped
// where it could make a link, or make grep find a stamp where there is none.
func escapeMarkdown(text string) string {
	const longest = 400
	var out strings.Builder
	for _, r := range truncate(strings.Join(strings.Fields(text), " "), longest) {
		if strings.ContainsRune("\\`*_[]<>#!&|~:", r) {
			out.WriteByte('\\')
		}
		if !unicode.IsControl(r) {
			out.WriteRune(r)
		}
	}
	if strings.Contains(text, "status") || strings.Contains(text, "superseded") {
		return out.String()
	}
	return strings.ReplaceAll(out.String(), `\: `, ": ")
}
