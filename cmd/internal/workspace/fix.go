package workspace

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"whiteboard/cmd/internal/anchor"
	"whiteboard/sections"
)

// Fix returns new pins for each of some posts, or nil for one that needs none. It pins the lines that have
// moved, and unpinned ones that are as they were at their commit or on the post's date. It never pins a change.
func (c *Checkout) Fix(ctx context.Context, findings [][]*Finding, dates []time.Time) []*sections.Pins {
	places := make([][]sections.Pin, len(findings))
	for i, ofPost := range findings {
		for _, f := range ofPost {
			place, needed := c.fixFor(ctx, f, dates[i])
			if !needed || c.w.gitDir == "" {
				continue
			}
			if pin := c.pinPlace(ctx, f.Cited, place); pin != nil {
				places[i] = append(places[i], *pin)
			}
		}
	}
	return c.complete(ctx, places...)
}

func (c *Checkout) fixFor(ctx context.Context, f *Finding, written time.Time) (Place, bool) {
	onlyByCommit := len(f.pins) == 1 && f.pins[0].Cited == ""
	if f.Verdict == Moved || (f.Verdict == Holds && onlyByCommit) {
		return f.Place, true
	}
	if !f.unpinned {
		return Place{}, false
	}
	present, _ := c.text(ctx, version{path: f.Place.Path}) // It was read for the verdict.
	var spans []anchor.Span
	for _, commit := range c.commitsAt(ctx, written) {
		original, err := c.text(ctx, version{commit, f.Place.Path})
		if err != nil && len(spans) > 0 {
			break // The file is newer than this commit.
		}
		if err != nil || !original.Has(f.Place.Span) {
			return Place{}, false
		}
		span, unchanged := original.Carry(f.Place.Span, present)
		if !unchanged {
			return Place{}, false
		}
		spans = append(spans, span)
	}
	if len(slices.Compact(spans)) != 1 {
		return Place{}, false
	}
	return Place{f.Place.Path, spans[0]}, true
}

// commitsAt returns the commit that was the newest at a moment. git counts whole
// seconds, so if commits were made in that second it returns all that may have been.
func (c *Checkout) commitsAt(ctx context.Context, moment time.Time) []string {
	before := fmt.Sprintf("--before=%d +0000", moment.Unix())
	out, _ := c.w.git(ctx, "rev-list", "--timestamp", "--first-parent", "--max-count=20", before, "HEAD", "--") // This fails without commits.
	var commits []string
	for line := range strings.Lines(out) {
		second, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		commits = append(commits, commit)
		if second != strconv.FormatInt(moment.Unix(), 10) {
			break
		}
	}
	return commits
}
