package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"whiteboard/cmd/internal/anchor"
	"whiteboard/sections"
)

// Verdict says what has become of a citation in this worktree.
type Verdict string

// The verdicts. Only Changed fails.
const (
	Holds     Verdict = "holds"
	Moved     Verdict = "moved"
	Changed   Verdict = "changed"
	Unchecked Verdict = "unchecked"
)

// Place is some lines of a file. With no lines it is the whole file or folder.
type Place struct {
	Path string
	anchor.Span
}

// HasLines reports whether the place is lines of a file.
func (p Place) HasLines() bool { return p.First > 0 }

func (p Place) String() string {
	if !p.HasLines() {
		return p.Path
	}
	return p.Path + ":" + p.Span.String()
}

// Cites is what one post cites.
type Cites struct {
	Sources []string
	// Pins holds all of the post's pins, newest first.
	Pins []sections.Pins
}

// Finding is one citation, judged.
type Finding struct {
	Cited   sections.Citation
	Verdict Verdict
	// Note says why the verdict is not Holds.
	Note string
	// Place is where the lines are now. If they have changed it is what stands in their place, which may be no lines.
	Place Place
	// Elsewhere is set if the citation is another repository's.
	Elsewhere bool

	// pins are those of the citation that were made in this repository, newest first.
	pins []*sections.Pin
	// lost is set while the pinned lines may still turn up in another file.
	lost bool
	// unpinned is set if the lines exist, and nothing says what they were.
	unpinned bool
}

// HasLeftItsFile reports whether the lines have moved to another file than any that they were pinned in.
func (f *Finding) HasLeftItsFile() bool {
	return f.Verdict == Moved && !slices.ContainsFunc(f.pins, func(pin *sections.Pin) bool { return pin.Path == f.Place.Path })
}

func (f *Finding) conclude(verdict Verdict, note string) {
	f.Verdict = verdict
	f.Note = note
}

// foundAt concludes that the lines which were at one place are unchanged at another, or at the same.
func (f *Finding) foundAt(was, is Place) {
	f.Place = is
	f.conclude(Holds, "")
	if is != was {
		f.conclude(Moved, "moved to "+is.String())
	}
}

func placeOf(pin *sections.Pin) Place {
	return Place{pin.Path, anchor.Span{First: pin.First, Last: pin.Last}}
}

func spanOf(cited sections.Citation) anchor.Span {
	return anchor.Span{First: cited.First, Last: cited.Last}
}

// Verify judges the citations of some posts, and returns their findings in the same order.
// It reads the rest of the repository at most once, for the lines that have left their files.
func (c *Checkout) Verify(ctx context.Context, posts []Cites) [][]*Finding {
	findings := c.verifyInPlace(ctx, posts)
	c.followLost(findings, func(pins []*sections.Pin) *anchor.Search { return c.searchWorktree(ctx, pins) })
	return findings
}

// VerifyAt returns only the findings that concern a path: those in it, above it or under it.
// It is quick, since it follows lines that have left their files only to that path.
func (c *Checkout) VerifyAt(ctx context.Context, name string, posts []Cites) [][]*Finding {
	findings := c.verifyInPlace(ctx, posts)
	c.followLost(findings, func(pins []*sections.Pin) *anchor.Search {
		files := []string{name}
		for _, pin := range pins {
			files = append(files, pin.Copies...)
		}
		slices.Sort(files)
		return c.search(ctx, pins, "", slices.Compact(files))
	})
	isUnrelated := func(f *Finding) bool {
		isAtOrAbove := slices.Contains(sections.PathAndFolders(name), f.Place.Path)
		return f.Elsewhere || (!isAtOrAbove && !strings.HasPrefix(f.Place.Path, name+"/"))
	}
	for i := range findings {
		findings[i] = slices.DeleteFunc(findings[i], isUnrelated)
	}
	return findings
}

// followLost looks in other files for the lines that are not in their own.
func (c *Checkout) followLost(findings [][]*Finding, search func([]*sections.Pin) *anchor.Search) {
	var lost []*Finding
	var pins []*sections.Pin
	for _, finding := range slices.Concat(findings...) {
		if finding.lost {
			lost = append(lost, finding)
			pins = append(pins, finding.pins...)
		}
	}
	if len(lost) == 0 {
		return
	}
	found := search(pins)
	for _, finding := range lost {
		for _, pin := range finding.pins {
			if name, span, sure := found.Follow(pin, !c.w.exists(pin.Path)); sure {
				finding.foundAt(placeOf(pin), Place{name, span})
				break
			}
		}
	}
}

func (c *Checkout) verifyInPlace(ctx context.Context, posts []Cites) [][]*Finding {
	findings := make([][]*Finding, len(posts))
	for i, post := range posts {
		for _, cited := range sections.Citations(post.Sources...) {
			finding := &Finding{Cited: cited, Place: Place{Path: cited.Path}}
			if c.judge(ctx, finding, post.Pins) {
				findings[i] = append(findings[i], finding)
			}
		}
	}
	return findings
}

// judge fills in a finding. It returns false if what was cited is no path.
func (c *Checkout) judge(ctx context.Context, f *Finding, all []sections.Pins) (isPath bool) {
	var foreign []*sections.Pin
	isOurs := len(all) == 0
	for _, pins := range all {
		ours := c.names.include(ctx, pins.Repository)
		isOurs = isOurs || ours
		for i := range pins.Places {
			switch pin := &pins.Places[i]; {
			case pin.Cited != f.Cited.Key():
			case ours:
				f.pins = append(f.pins, pin)
			default:
				foreign = append(foreign, pin)
			}
		}
	}
	switch {
	case len(f.pins) > 0:
		c.judgePinned(ctx, f)
	case len(foreign) > 0:
		c.judgeForeign(ctx, f, foreign)
	case isOurs:
		return c.judgeUnpinned(ctx, f)
	default:
		c.judgeForeign(ctx, f, nil)
		return f.Cited.Doubt != sections.Unlikely
	}
	return true
}

// judgeForeign judges a citation that was pinned under other names than this repository has. One
// that does not know its root commit may still be that repository, so what is found there holds.
func (c *Checkout) judgeForeign(ctx context.Context, f *Finding, pins []*sections.Pin) {
	note := "it was pinned in another repository"
	if !c.names.hasRoot && len(pins) > 0 {
		trial := *f
		trial.pins = pins
		c.judgePinned(ctx, &trial)
		if trial.Verdict == Holds || trial.Verdict == Moved {
			*f = trial
			return
		}
		note += ", or this checkout lacks the name that it had; set repository in " + SettingsFile
	}
	f.Elsewhere = true
	f.conclude(Unchecked, note)
}

// judgePinned gives the best verdict of any pin, since other branches have the lines of the earlier ones.
func (c *Checkout) judgePinned(ctx context.Context, f *Finding) {
	for _, pin := range f.pins {
		if is, found := c.find(ctx, pin); found && (f.Verdict == "" || is == placeOf(pin)) {
			f.foundAt(placeOf(pin), is)
		}
		if f.Verdict == Holds {
			break
		}
	}
	if f.Verdict != "" {
		return
	}
	newest := f.pins[0]
	at := c.entryAt(ctx, newest.Path)
	f.Place = Place{Path: newest.Path}
	text, err := c.text(ctx, version{path: at.path})
	switch {
	case at.obstacle != "":
		f.conclude(Unchecked, at.obstacle)
	case !at.exists || at.isFolder:
		f.conclude(Changed, goneNote(f.Cited))
	case err != nil:
		f.conclude(Unchecked, err.Error())
	default:
		f.changedIn(text, newest)
	}
	f.lost = f.Verdict == Changed && !f.Cited.Whole
}

// find returns where a pin's place is now, within its own file.
func (c *Checkout) find(ctx context.Context, pin *sections.Pin) (Place, bool) {
	if !placeOf(pin).HasLines() {
		_, err := c.w.confine(pin.Path)
		return placeOf(pin), err == nil && c.w.exists(pin.Path)
	}
	text, err := c.text(ctx, version{path: pin.Path})
	if err != nil {
		return Place{}, false
	}
	span, found := text.Find(pin)
	return Place{pin.Path, span}, found
}

func (f *Finding) changedIn(text *anchor.Text, pin *sections.Pin) {
	span, replaced := text.Estimate(pin)
	if !replaced {
		f.conclude(Changed, "the lines are gone")
		return
	}
	f.Place.Span = span
	f.conclude(Changed, "the lines have changed")
}

func goneNote(cited sections.Citation) string {
	if cited.Whole {
		return "the path is gone"
	}
	return "the file is gone"
}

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
	case !f.Cited.Whole && (f.Cited.First < 1 || f.Cited.Last < f.Cited.First):
		f.conclude(Changed, "that is no range of lines")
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
	out, _ := w.git(ctx, "diff", "--find-renames", "--diff-filter=R", "--name-status", "-z", of.commit+"^{commit}", "--")
	// A row holds a status, the old name and the new name.
	for row := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(row) == 3 && row[1] == of.path {
			return row[2]
		}
	}
	return of.path
}

// Lines returns the text of a finding's place. A file that may not be shown has no place with lines.
func (c *Checkout) Lines(ctx context.Context, place Place) []string {
	text, err := c.text(ctx, version{path: place.Path})
	if err != nil || !text.Has(place.Span) || c.entryAt(ctx, place.Path).obstacle != "" {
		return nil
	}
	return text.Lines(place.Span)
}

// Probes returns what finds the pins whose lines may have moved to a file. An ignored
// file has none, since the checksum of a short secret gives it away.
func (c *Checkout) Probes(ctx context.Context, name string) []string {
	if c.w.gitDir == "" || c.w.ignoring(ctx, name) != "" {
		return nil
	}
	text, err := c.text(ctx, version{path: name})
	if err != nil {
		return nil
	}
	return text.Probes()
}
