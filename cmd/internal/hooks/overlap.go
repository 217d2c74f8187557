package hooks

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
)

// timeLimitOfMerges bounds all the trial merges of one hook.
const timeLimitOfMerges = 600 * time.Millisecond

// overlapped is the kind of word that tells of one notice of overlap.
const overlapped = "overlapped"

// editedIn returns where the event's first file was edited, which may be another worktree than the agent's own.
func (h *hook) editedIn(ctx context.Context, edited []string) rooms.Checkout {
	if len(edited) == 0 {
		return rooms.Checkout{}
	}
	holder := workspace.Find(filepath.Dir(h.use.edits[0].file))
	if holder.Repository != h.Workspace.Repository {
		holder = h.Workspace
	}
	return rooms.Checkout{Path: holder.Root, Repository: holder.QuickNames(ctx)}
}

// overlapNotice is a notice of overlap whose merge has not been tried with all its files.
type overlapNotice struct {
	rooms.Partner
	// key tells it from any other notice, and stays the same as files join it.
	key string
	// isNew is false if the agent was told of it when it had fewer files.
	isNew bool
}

// tellOfOverlaps says, once for each notice of overlap, what a trial merge comes to.
// When further files join a notice, it speaks again only of other conflicts.
func (h *hook) tellOfOverlaps(ctx context.Context, glimpses []*rooms.Glimpse) []string {
	notices := h.untriedOverlaps(glimpses)
	ctx, cancel := context.WithTimeout(ctx, timeLimitOfMerges)
	defer cancel()
	var lines []string
	for _, notice := range notices[:min(3, len(notices))] {
		if words := h.describeOverlap(ctx, notice); words != "" {
			lines = append(lines, words)
		}
	}
	return lines
}

func (h *hook) untriedOverlaps(glimpses []*rooms.Glimpse) (notices []overlapNotice) {
	for _, glimpse := range glimpses {
		if glimpse == nil || len(glimpse.Overlaps) == 0 {
			continue
		}
		h.updateMemory(func(m *memory) {
			for _, partner := range glimpse.Overlaps {
				key := fmt.Sprint(glimpse.Room, " ", partner.Alias, " ", partner.Since.UnixNano())
				if m.Guard.add(overlapped, fmt.Sprint(key, " ", partner.Files)) {
					notices = append(notices, overlapNotice{Partner: partner, key: key, isNew: m.Guard.add(overlapped, key)})
				}
			}
		})
	}
	return notices
}

// describeOverlap adds only the trial merge to a notice that has ridden on a result.
func (h *hook) describeOverlap(ctx context.Context, notice overlapNotice) string {
	alias := slugs([]string{notice.Alias})
	merge, conflicts := h.describeMerge(ctx, alias, notice.Partner)
	isNewConflict := false
	if conflicts {
		h.updateMemory(func(m *memory) { isNewConflict = m.Guard.add(overlapped, notice.key+" "+merge) })
	}
	switch {
	case !notice.isNew && !isNewConflict:
		return ""
	case !notice.isNew || notice.Sent:
		return merge
	}
	return strings.TrimSpace(alias + " edits files that you edit too, in another worktree. " + merge)
}

// describeMerge takes the names of files from git, and never from the server.
func (h *hook) describeMerge(ctx context.Context, alias string, partner rooms.Partner) (words string, conflicts bool) {
	const mostFiles = 5
	trial, err := h.Workspace.TryMerge(ctx, alias, partner.Worktree)
	if err != nil {
		return "", false // the notice names the command, which says what is wrong
	}
	defer trial.Remove()
	theirs := "the work of " + alias + ", committed or not,"
	if trial.Theirs.Unseen {
		theirs = "the last commit of " + alias
	}
	words = "A trial merge of your work with " + theirs
	if trial.Clean {
		return words + " has no conflict so far.", false
	}
	var files []string
	for _, name := range trial.Conflicts[:min(mostFiles, len(trial.Conflicts))] {
		files = append(files, fmt.Sprintf("%.100q", name))
	}
	if more := len(trial.Conflicts) - len(files); more > 0 {
		files = append(files, fmt.Sprintf("%d more", more))
	}
	if len(files) == 0 {
		return words + " conflicts.", true
	}
	return words + " conflicts in " + strings.Join(files, ", ") + ".", true
}
