package record

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms"
	"whiteboard/sections"
)

// index returns the README of an export: a table for each section, with what stands first and newest first.
// It holds nothing that depends on when it was written.
func (l *layout) index() string {
	var out strings.Builder
	fmt.Fprintf(&out, "# The record of %s\n\nWhat is marked **current** is in force. Read it with `whiteboard search`, `why` or `verify`, which need no server.\n", escape(l.archive))
	byID := map[sections.ID]*rooms.ExportedPost{}
	replies := map[sections.ID][]*rooms.ExportedPost{}
	for _, post := range l.listed {
		byID[post.ID] = post
		if !post.IsEntry() {
			replies[post.Thread] = append(replies[post.Thread], post)
		}
	}
	for _, section := range sections.All() {
		var standing, past []string
		for _, post := range slices.Backward(l.listed) {
			switch {
			case !post.IsEntry() || post.Type.Section() != section:
			case post.Status.Stands():
				standing = append(standing, l.row(post, byID, replies[post.ID]))
			default:
				past = append(past, l.row(post, byID, replies[post.ID]))
			}
		}
		heading := strings.ToUpper(string(section[:1])) + string(section[1:])
		if len(standing)+len(past) > 0 {
			fmt.Fprintf(&out, "\n## %s\n", heading)
		}
		writeTable(&out, standing)
		if len(past) > 0 {
			fmt.Fprintf(&out, "\n### %s no longer in force\n", heading)
		}
		writeTable(&out, past)
	}
	return out.String()
}

func writeTable(out *strings.Builder, rows []string) {
	if len(rows) > 0 {
		out.WriteString("\n| Title | Status | By | Date | Replies |\n|---|---|---|---|---|\n" + strings.Join(rows, ""))
	}
}

func (l *layout) row(post *rooms.ExportedPost, byID map[sections.ID]*rooms.ExportedPost, replies []*rooms.ExportedPost) string {
	status := string(post.Status)
	var successors []string
	for _, id := range post.SupersededBy {
		if successor := byID[id]; successor != nil {
			successors = append(successors, l.link(successor.Title, id))
		}
	}
	switch {
	case post.Record != nil && post.Record.Removed:
		status = "removed"
	case len(successors) > 0:
		status += " by " + strings.Join(successors, ", ")
	case post.Status == sections.Current:
		status = "**current**"
	}
	if own := post.OwnWords(); own != "" && len(successors) == 0 {
		status += " (" + escape(own) + ")"
	}
	var links []string
	for _, reply := range replies {
		words := string(reply.Type)
		if reply.Status != sections.Current {
			words += ", " + string(reply.Status)
		}
		links = append(links, l.link(words, reply.ID))
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s |\n",
		l.link(post.Title, post.ID), status, escape(post.Author), post.Created.UTC().Format(time.DateOnly), strings.Join(links, " · "))
}

func (l *layout) link(words string, id sections.ID) string {
	target, found := l.targets[id]
	if !found {
		return escape(words)
	}
	var parts []string
	for part := range strings.SplitSeq(target, "/") {
		parts = append(parts, strings.ReplaceAll(url.QueryEscape(part), "+", "%20"))
	}
	return "[" + escape(words) + "](" + strings.Join(parts, "/") + ")"
}

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$@!]")

// escape keeps a member's text as text, and on one line of a table.
func escape(text string) string {
	return markup.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
}
