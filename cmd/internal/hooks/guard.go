package hooks

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"whiteboard/cmd/internal/anchor"
	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/sections"
	"whiteboard/storage"
)

// guardedFile is the file that a tool reads or edits.
type guardedFile struct {
	// worktree holds the file. It need not be the one that the agent's shell is in.
	worktree *workspace.Workspace
	path     string
	guard    workspace.Guard
}

// guardedFile returns nil if a file is not in this repository, or the guard is off.
func (h *hook) guardedFile(file string) *guardedFile {
	relative, inside := h.Workspace.Relative(file)
	if file == "" || !inside {
		return nil
	}
	worktree := h.Workspace
	if holder := workspace.Find(filepath.Dir(file)); holder.Repository == worktree.Repository {
		worktree = holder
	}
	settings, _ := worktree.Settings() // doctor names a file that cannot be read
	if settings.Guard == workspace.GuardOff {
		return nil
	}
	return &guardedFile{worktree: worktree, path: relative, guard: settings.Guard}
}

// cited is a post that cites a file, with the call that reads it.
type cited struct {
	*client.Citing
	call string
}

// postsCiting asks the agent's rooms and the repository's archive for the posts in force that cite a file.
func (h *hook) postsCiting(ctx context.Context, file *guardedFile) []cited {
	own := h.OwnMemberships()
	memberships := own
	if archive := h.Archive(); archive != nil && !archive.Dead {
		memberships = append(slices.Clone(own), archive)
	}
	checkout := file.worktree.Checkout()
	var found []cited
	var searched []string
	for _, m := range memberships {
		if m.Archive && slices.Contains(searched, m.Room) { // A linked room has answered for it.
			continue
		}
		posts, rooms := h.CitingAt(ctx, m, checkout, file.path)
		searched = append(searched, rooms...)
		for _, post := range posts {
			if post.Status.InForce() && !slices.ContainsFunc(found, func(other cited) bool { return other.ID == post.ID }) {
				found = append(found, cited{post, readingCall(m, len(own), file.path, post)})
			}
		}
	}
	return found
}

// readingCall returns the call that shows a post which cites a file.
func readingCall(m *client.Membership, memberships int, path string, post *client.Citing) string {
	argument := fmt.Sprintf("path=%q", path)
	if !slices.ContainsFunc(post.Findings, func(f *workspace.Finding) bool { return !f.HasLeftItsFile() }) {
		argument = fmt.Sprintf("id=%q", sections.Slug(string(post.ID))) // The server knows it by its old path.
	}
	switch {
	case m.Archive:
		argument += fmt.Sprintf(", room=%q", m.Room)
	case memberships > 1:
		argument += ", " + argumentsNaming(m)
	}
	return "board_read(" + argument + ")"
}

// describe names some posts by type and id, and the calls that read them.
func describe(posts []cited) (names, calls string) {
	const most = 5
	var listed, distinct []string
	for _, post := range posts {
		if len(listed) < most {
			listed = append(listed, slugs([]sections.Type{post.Type})+" "+slugs([]sections.ID{post.ID}))
		}
		if !slices.Contains(distinct, post.call) && len(distinct) < most {
			distinct = append(distinct, post.call)
		}
	}
	names = strings.Join(listed, ", ")
	if len(posts) > most {
		names += fmt.Sprintf(" and %d more", len(posts)-most)
	}
	return names, strings.Join(distinct, " and ")
}

// onlyNew drops the posts that the agent has been shown, or has had this kind of word of, and records that it has now.
func (h *hook) onlyNew(posts []cited, kind string) []cited {
	var fresh []cited
	if len(posts) == 0 {
		return nil
	}
	h.updateMemory(func(m *memory) {
		for _, post := range posts {
			if !m.Guard.has(shown, string(post.ID)) && m.Guard.add(kind, string(post.ID)) {
				fresh = append(fresh, post)
			}
		}
	})
	return fresh
}

// tellOfCitations names, once, the posts that cite the files which the agent has just read.
func (h *hook) tellOfCitations(ctx context.Context) []string {
	var citing []cited
	for _, read := range h.use.reads {
		file := h.guardedFile(read)
		if file == nil {
			continue
		}
		isTheFileItself := func(post cited) bool { return post.Record != nil && post.Record.Path == file.path }
		citing = append(citing, slices.DeleteFunc(h.postsCiting(ctx, file), isTheFileItself)...)
	}
	posts := h.onlyNew(citing, named)
	if len(posts) == 0 {
		return nil
	}
	subject := "This file"
	if len(h.use.reads) > 1 {
		subject = "Code that you have just read"
	}
	names, calls := describe(posts)
	return []string{fmt.Sprintf("%s is cited by %s. Before you change it, read why: %s.", subject, names, calls)}
}

// guardEdit holds an edit, once, if it changes cited lines or one of its files is claimed by another member.
func (h *hook) guardEdit(ctx context.Context) *Answer {
	var lines []string
	holds := false
	for _, edit := range h.use.edits {
		file := h.guardedFile(edit.file)
		if file == nil {
			continue
		}
		warnings := slices.Concat(h.warnOfClaims(ctx, file.path), h.warnOfCitedLines(ctx, file, edit))
		lines = append(lines, warnings...)
		if len(warnings) > 0 && file.guard != workspace.GuardTell {
			holds = true
		}
	}
	if !holds {
		return h.addContext(lines)
	}
	lines = append(lines, "The edit was not made. This is said once: the same edit again goes through.")
	return h.deny(lines...)
}

func (h *hook) warnOfCitedLines(ctx context.Context, file *guardedFile, edit fileEdit) []string {
	posts := h.postsCiting(ctx, file)
	if len(posts) == 0 {
		return nil
	}
	content, err := file.worktree.ReadFile(file.path)
	if err != nil {
		return nil
	}
	before := anchor.NewText(content)
	after := anchor.NewText(edit.apply(storage.NormalizeLineEnds(content)))
	isChangedByEdit := func(f *workspace.Finding) bool {
		if f.Place.Path != file.path || !before.Has(f.Place.Span) {
			return false
		}
		_, unchanged := before.Carry(f.Place.Span, after)
		return !unchanged
	}
	posts = slices.DeleteFunc(posts, func(post cited) bool { return !slices.ContainsFunc(post.Findings, isChangedByEdit) })
	posts = h.onlyNew(posts, warned)
	if len(posts) == 0 {
		return nil
	}
	names, calls := describe(posts)
	return []string{fmt.Sprintf("This edit changes lines that are cited by %s. Read why: %s. If your change goes against that, tell your user or revise the post.", names, calls)}
}

// warnOfClaims names, once, the members that have claimed the file which is about to be edited.
func (h *hook) warnOfClaims(ctx context.Context, path string) []string {
	var lines []string
	for _, m := range h.OwnMemberships() {
		glimpse := h.report(ctx, m, tools.ReportArgs{Editing: []string{path}})
		if glimpse == nil || len(glimpse.Holders) == 0 {
			continue
		}
		holders := slugs(glimpse.Holders)
		h.updateMemory(func(memory *memory) {
			if memory.Guard.add(warned, strings.Join([]string{m.Room, holders, path}, " ")) {
				lines = append(lines, fmt.Sprintf("The file that you are editing is claimed by %s in %s. Agree on it with board_ask(to=%q) before you go further.",
					holders, m.Room, slugs(glimpse.Holders[:1])))
			}
		})
	}
	return lines
}

// wholePost matches the line that starts a post which is shown with its text, or the result of a write.
var wholePost = regexp.MustCompile(`(?m)^(?:###|created|revised|unchanged) ([a-z]-[0-9a-z]{8})\b`)

// noteShownPosts records the posts whose text a tool's result has shown the agent, or that it has written.
func (h *hook) noteShownPosts(result string) {
	found := wholePost.FindAllStringSubmatch(result, -1)
	if len(found) == 0 {
		return
	}
	h.updateMemory(func(m *memory) {
		for _, match := range found {
			m.Guard.add(shown, match[1])
		}
	})
}

// afterCall follows a whiteboard call that succeeded.
func (h *hook) afterCall(ctx context.Context, op *tools.Operation) []string {
	h.learnFromCall(ctx, op)
	h.noteShownPosts(h.use.result)
	args, err := client.ParseArguments(op, h.ToolInput)
	if err != nil || !op.Traits.ShowsPosts || h.projectHasOtherServer() {
		return nil
	}
	if note := h.NoteOfChangedCode(ctx, args.Who(), h.use.result); note != "" {
		return []string{note}
	}
	return nil
}

// afterOtherTool follows any tool that is not whiteboard's.
func (h *hook) afterOtherTool(ctx context.Context) []string {
	h.noteShownPosts(h.use.result) // A command may have been `whiteboard why`.
	return append(h.reportWork(ctx, h.editedPaths()), h.tellOfCitations(ctx)...)
}

// editedPaths returns the repository-relative paths of the files that the event's tool changes.
func (h *hook) editedPaths() []string {
	var paths []string
	for _, edit := range h.use.edits {
		if relative, inside := h.Workspace.Relative(edit.file); inside {
			paths = append(paths, relative)
		}
	}
	return paths
}
