package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"whiteboard/cmd/internal/anchor"
	"whiteboard/sections"
)

// judgeUnpinned is judge for a citation that has no pin. It goes by the citation's commit, or else by what exists.
func (c *Checkout) judgeUnpinned(ctx context.Context, f *Finding) (isPath bool) {
	at := c.resolve(ctx, f.Cited, c.w.Root)
	f.Place = Place{Path: at.path}
	hasCommit := sections.IsHash(f.Cited.Commit) && !f.Cited.Whole
	doubt := sections.Certain
	if !at.exists {
		doubt = c.doubtOf(ctx, f.Cited)
	}
	switch {
	case doubt == sections.Unlikely:
		return false
	case at.obstacle != "":
		f.conclude(Unchecked, at.obstacle)
	case doubt == sections.Likely:
		f.conclude(Unchecked, "there is no such path, and it may be none")
	case !f.Cited.Whole && !isRange(f.Cited):
		f.conclude(Changed, noRange)
	case hasCommit:
		c.compareWithCommit(ctx, f, at)
	case !at.exists:
		f.conclude(Changed, goneNote(f.Cited))
	case f.Cited.Whole:
		f.conclude(Holds, "")
	case at.isFolder: // as in "redis:7" beside a folder of that name
		f.conclude(Unchecked, "it is a folder, which has no lines")
		return f.Cited.Doubt != sections.Unlikely
	default:
		c.checkLinesExist(ctx, f, "it has no pin")
	}
	return true
}

// checkLinesExist is all that can be done for lines with nothing to compare them with. lack says what is missing.
func (c *Checkout) checkLinesExist(ctx context.Context, f *Finding, lack string) {
	text, err := c.text(ctx, version{path: f.Place.Path})
	switch {
	case err != nil:
		f.conclude(Unchecked, err.Error())
	case !text.Has(spanOf(f.Cited)):
		f.conclude(Changed, endsAt(text))
	default:
		f.Place.Span = spanOf(f.Cited)
		f.unpinned = true
		f.conclude(Unchecked, "the lines exist, but "+lack)
	}
}

const noRange = "that is no range of lines"

func isRange(cited sections.Citation) bool { return 1 <= cited.First && cited.First <= cited.Last }

func endsAt(text *anchor.Text) string { return fmt.Sprintf("the file ends at line %d", text.Len()) }

// compareWithCommit looks for the cited lines, as they were at the cited commit, in the file as it is now.
func (c *Checkout) compareWithCommit(ctx context.Context, f *Finding, at entry) {
	was := Place{at.path, spanOf(f.Cited)}
	original, err := c.text(ctx, version{f.Cited.Commit, at.path})
	switch {
	case errors.Is(err, errNoCommit) && at.exists:
		c.checkLinesExist(ctx, f, err.Error())
		return
	case errors.Is(err, fs.ErrNotExist), err == nil && !original.Has(was.Span):
		f.conclude(Changed, "those lines did not exist at its commit")
		return
	case err != nil:
		f.conclude(Unchecked, err.Error())
		return
	}
	pin := original.Pin(was.Span)
	pin.Path = at.path
	f.pins = []*sections.Pin{&pin}
	if !at.exists {
		at = c.entryAt(ctx, c.w.presentName(ctx, version{f.Cited.Commit, at.path}))
	}
	present, err := c.text(ctx, version{path: at.path})
	switch {
	case !at.exists:
		f.conclude(Changed, goneNote(f.Cited))
	case err != nil:
		f.conclude(Unchecked, err.Error())
	default:
		f.Place = Place{Path: at.path}
		if span, unchanged := original.Carry(was.Span, present); unchanged {
			f.foundAt(was, Place{at.path, span})
		} else {
			f.changedIn(present, &pin)
		}
	}
}

// presentName returns what a commit's file is called now, or else its old name.
func (w *Workspace) presentName(ctx context.Context, of version) string {
	for name, oldName := range w.oldNames(ctx, of.commit+"^{commit}") {
		if oldName == of.path {
			return name
		}
	}
	return of.path
}
