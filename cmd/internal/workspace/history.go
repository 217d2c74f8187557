package workspace

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// History answers what an import asks of the commits behind a tree.
type History struct {
	w *Workspace
	// Commit is the tree's, or the one that the worktree is on. It is empty if there is none.
	Commit string
	Time   time.Time
	// ofWorktree is set if the tree may differ from Commit.
	ofWorktree bool
	relations  map[string]Relation
}

// History returns the history behind the tree.
func (t *Tree) History(ctx context.Context) *History {
	h := &History{w: t.checkout.w, ofWorktree: t.commit == "", relations: map[string]Relation{}}
	out, _ := h.w.git(ctx, "rev-list", "--timestamp", "--max-count=1", cmp.Or(t.commit, "HEAD"), "--") // This fails without commits.
	if seconds, commit, found := strings.Cut(strings.TrimSpace(out), " "); found {
		h.Commit = commit
		h.Time = fromSeconds(seconds)
	}
	return h
}

func fromSeconds(text string) time.Time {
	seconds, _ := strconv.ParseInt(text, 10, 64)
	return time.Unix(seconds, 0).UTC()
}

// Relation says where another commit is.
type Relation int

// The relations.
const (
	// Unknown is a commit that this repository lacks, or that a shallow clone cannot place.
	Unknown Relation = iota
	// Contained is the history's own commit, or one before it.
	Contained
	// Ahead is one that follows it, and Beside is one on another branch.
	Ahead
	Beside
)

// RelationOf places a commit, which must be a hash.
func (h *History) RelationOf(ctx context.Context, commit string) Relation {
	relation, known := h.relations[commit]
	if known || commit == "" || h.Commit == "" {
		return relation
	}
	out, err := h.w.git(ctx, "merge-base", "--end-of-options", commit, h.Commit)
	switch base := strings.TrimSpace(out); {
	case err != nil:
		relation = Unknown
	case base == commit:
		relation = Contained
	case base == h.Commit:
		relation = Ahead
	default:
		relation = Beside
	}
	h.relations[commit] = relation
	return relation
}

// Predates reports whether the history's version of a file is older than that of another commit:
// the commit is not in it, and none of its own commits since they parted has touched the file.
func (h *History) Predates(ctx context.Context, commit, name string) bool {
	switch h.RelationOf(ctx, commit) {
	case Ahead:
		return true
	case Beside:
		touched, err := h.w.git(ctx, "rev-list", "--max-count=1", h.Commit, "^"+commit, "--", name)
		return err == nil && touched == "" && !h.isEdited(ctx, name)
	default:
		return false
	}
}

func (h *History) isEdited(ctx context.Context, name string) bool {
	if !h.ofWorktree {
		return false
	}
	status, _ := h.w.git(ctx, "status", "--porcelain", "--untracked-files=all", "--", name)
	return status != ""
}

// Had reports whether a commit has a file.
func (h *History) Had(ctx context.Context, commit, name string) bool {
	return h.w.commitHas(ctx, commit, name)
}

// RenamesSince returns the old name of each file that git takes to have been renamed since a commit.
func (h *History) RenamesSince(ctx context.Context, commit string) map[string]string {
	if h.RelationOf(ctx, commit) == Unknown {
		return nil
	}
	if h.ofWorktree {
		return h.w.oldNames(ctx, commit)
	}
	return h.w.oldNames(ctx, commit, h.Commit)
}

// oldNames returns the old name of each file that git sees renamed between two commits, or between one and the worktree.
func (w *Workspace) oldNames(ctx context.Context, commits ...string) map[string]string {
	args := slices.Concat([]string{"diff", "--find-renames", "--diff-filter=R", "--name-status", "-z"}, commits, []string{"--"})
	out, _ := w.git(ctx, args...)
	oldNames := map[string]string{}
	// A row holds a status, the old name and the new name.
	for row := range slices.Chunk(splitAtNUL(out), 3) {
		oldNames[row[len(row)-1]] = row[len(row)/2]
	}
	return oldNames
}

// Origin is who first committed a file, and when.
type Origin struct {
	Author string
	Time   time.Time
}

// Origins returns the origins of the files under some paths, through renames among those. A shallow clone knows none.
func (h *History) Origins(ctx context.Context, roots []string) map[string]Origin {
	if h.Commit == "" || !h.w.hasWholeHistory(ctx, h.w.Root) {
		return nil
	}
	const commitMark = "\x01"
	args := []string{"log", "--reverse", "--no-show-signature", "--find-renames", "--diff-filter=AR", "--name-status", "-z", "--format=%x01%at %aN", h.Commit, "--"}
	out, _ := h.w.git(ctx, append(args, roots...)...)
	origins := map[string]Origin{}
	for commit := range strings.SplitSeq(out, commitMark) {
		head, changes, _ := strings.Cut(commit, "\x00")
		seconds, author, _ := strings.Cut(head, " ")
		fields := splitAtNUL(strings.TrimPrefix(changes, "\n"))
		for len(fields) >= 2 {
			if strings.HasPrefix(fields[0], "R") && len(fields) >= 3 {
				origins[fields[2]] = origins[fields[1]]
				fields = fields[3:]
			} else {
				origins[fields[1]] = Origin{author, fromSeconds(seconds)}
				fields = fields[2:]
			}
		}
	}
	return origins
}
