package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"whiteboard/sections"
)

// Difference is the files in which the worktree differs from a commit.
type Difference struct {
	checkout *Checkout
	commit   string
	files    []string
	isFile   map[string]bool
	// isAbove holds the folders above those files.
	isAbove map[string]bool
}

// Since compares the worktree with a commit, which may be named in any way that git takes.
func (c *Checkout) Since(ctx context.Context, ref string) (*Difference, error) {
	if c.w.gitDir == "" {
		return nil, ErrNoRepository
	}
	commit, err := c.w.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("this repository has no commit %.100q; a shallow clone must fetch it first", ref)
	}
	d := &Difference{checkout: c, commit: strings.TrimSpace(commit), isFile: map[string]bool{}, isAbove: map[string]bool{}}
	changed, err := c.w.git(ctx, "diff", "--name-only", "--no-renames", "--no-relative", "--ignore-submodules=none", "-z", d.commit, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := c.w.git(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	d.files = splitAtNUL(changed)
	for _, name := range splitAtNUL(changed + untracked) {
		d.isFile[name] = true
		for _, folder := range sections.PathAndFolders(name) {
			d.isAbove[folder] = true
		}
	}
	return d, nil
}

// differs reports whether a path differs, holds a file that does, or is in a submodule that does.
func (d *Difference) differs(name string) bool {
	return d.isAbove[name] || slices.ContainsFunc(sections.PathAndFolders(name), func(above string) bool { return d.isFile[above] })
}

// Concerns reports whether a finding's place, as it is or as it was pinned, differs from the commit.
func (d *Difference) Concerns(f *Finding) bool {
	return d.differs(f.Place.Path) || slices.ContainsFunc(f.pins, func(pin *sections.Pin) bool { return d.differs(pin.Path) })
}

// Broken returns those of some findings that have changed, and still held at the commit.
func (d *Difference) Broken(ctx context.Context, findings []*Finding) map[*Finding]bool {
	broken := map[*Finding]bool{}
	var lost []*Finding
	var pins []*sections.Pin
	for _, f := range findings {
		switch {
		case f.Verdict != Changed:
		case d.Concerns(f) && d.heldInPlace(ctx, f):
			broken[f] = true
		case f.lost: // The lines may have moved before the commit, to a file that has changed since.
			lost = append(lost, f)
			pins = append(pins, f.pins...)
		}
	}
	search := d.checkout.search(ctx, pins, d.commit, d.files)
	for _, f := range lost {
		for _, pin := range f.pins {
			if _, _, sure := search.Follow(pin, !d.checkout.w.exists(pin.Path)); sure {
				broken[f] = true
			}
		}
	}
	return broken
}

func (d *Difference) heldInPlace(ctx context.Context, f *Finding) bool {
	if f.Cited.Whole {
		return d.checkout.w.commitHas(ctx, d.commit, f.Place.Path)
	}
	if len(f.pins) == 0 {
		text, err := d.checkout.text(ctx, version{d.commit, f.Place.Path})
		return err == nil && text.Has(spanOf(f.Cited)) && f.Cited.Commit == ""
	}
	return slices.ContainsFunc(f.pins, func(pin *sections.Pin) bool {
		text, err := d.checkout.text(ctx, version{d.commit, pin.Path})
		if err != nil {
			return false
		}
		_, found := text.Find(pin)
		return found
	})
}

// Identity names what a finding's lines were last pinned as. It changes when the post is confirmed.
func (f *Finding) Identity() string {
	if len(f.pins) == 0 {
		return f.Cited.Key()
	}
	return f.Cited.Key() + " " + f.pins[0].Hash
}
