package client

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Citing is a post that cites this repository, with its citations judged.
type Citing struct {
	rooms.CitingPost
	// Room is the room or the archive that holds the post.
	Room     string
	Findings []*workspace.Finding
	// commands is nil until a change is reported. All of the post's changes share it.
	commands *commands
}

func citesOf(post rooms.CitingPost) workspace.Cites {
	return workspace.Cites{Sources: post.Sources, Pins: post.AllPins}
}

// citingIn returns the posts of a result of the operation cited, not yet judged.
func citingIn(result *tools.CitedResult) []*Citing {
	var all []*Citing
	for _, post := range result.Posts {
		citing := &Citing{CitingPost: post, Room: post.Archive}
		if post.Archive == "" {
			citing.Room = result.Searched[0]
		}
		all = append(all, citing)
	}
	return all
}

// judged gives posts their findings, and drops those that have none.
func judged(posts []*Citing, verify func([]workspace.Cites) [][]*workspace.Finding) []*Citing {
	cites := make([]workspace.Cites, len(posts))
	for i, post := range posts {
		cites[i] = citesOf(post.CitingPost)
	}
	for i, findings := range verify(cites) {
		posts[i].Findings = findings
	}
	return slices.DeleteFunc(posts, func(post *Citing) bool { return len(post.Findings) == 0 })
}

// fetchCiting asks the seat's room, and the repository's archive too unless the caller has named a room.
// A room that is linked to that archive answers for both.
func (s *Seat) fetchCiting(ctx context.Context, args tools.CitedArgs) ([]*Citing, error) {
	result, err := As[tools.CitedResult](Call(ctx, s, "cited", args))
	archive := s.Archive()
	mayAskArchive := archive != nil && !archive.Dead && s.Given.Room == "" && s.Given.Token == ""
	lacksPost := reason.Of(err) == reason.NoPost
	var posts []*Citing
	switch {
	case err == nil:
		posts = citingIn(result)
		s.noteUnreadable(result)
		if !mayAskArchive || len(args.IDs) > 0 || slices.Contains(result.Searched, archive.Room) {
			return posts, nil
		}
	case !mayAskArchive, !lacksPost && !IsTokenDead(err):
		return nil, err
	case lacksPost && len(args.IDs) > 1:
		return s.fetchEach(ctx, args)
	}
	args.Who = archive.Who()
	result, err = Do[tools.CitedResult](ctx, s.Client, "cited", args)
	if err != nil {
		return nil, err
	}
	s.noteUnreadable(result)
	return append(posts, citingIn(result)...), nil
}

// noteUnreadable names the files whose citations are missing from a result.
func (s *Seat) noteUnreadable(result *tools.CitedResult) {
	if s.Notify == nil {
		return
	}
	for _, file := range result.Unreadable {
		s.Notify(reason.CitationsUnreadable.With(reason.Facts{Room: file.Room, Path: file.Path, Cause: file.Cause}).Words(s.Voice))
	}
}

// fetchEach is fetchCiting for ids of which some may be the room's and some the archive's.
func (s *Seat) fetchEach(ctx context.Context, args tools.CitedArgs) ([]*Citing, error) {
	var all []*Citing
	for _, id := range args.IDs {
		one := args
		one.IDs = []string{id}
		posts, err := s.fetchCiting(ctx, one)
		if err != nil {
			return nil, err
		}
		all = append(all, posts...)
	}
	return all, nil
}

// makePathRelative lets a read by path take the absolute path that an agent's own tools use.
func (s *Seat) makePathRelative(args *Arguments) {
	given := args.Text("path")
	if !args.Op.Traits.ShowsPosts || !filepath.IsAbs(given) {
		return
	}
	if relative, inside := s.Workspace.Relative(given); inside {
		args.Set("path", relative)
	}
}

// Why returns the standing posts that cite a path, with their texts. With a line, it leaves out those that cite only other lines.
func (s *Seat) Why(ctx context.Context, checkout *workspace.Checkout, place workspace.Place) ([]*Citing, error) {
	posts, err := s.fetchCiting(ctx, tools.CitedArgs{Path: place.Path, Probes: checkout.Probes(ctx, place.Path), Bodies: true})
	if err != nil {
		return nil, err
	}
	isOfOtherLines := func(f *workspace.Finding) bool {
		return place.HasLines() && f.Place.HasLines() && !place.Overlaps(f.Place.Span)
	}
	return judged(posts, func(cites []workspace.Cites) [][]*workspace.Finding {
		findings := checkout.VerifyAt(ctx, place.Path, cites)
		for i := range findings {
			findings[i] = slices.DeleteFunc(findings[i], isOfOtherLines)
		}
		return findings
	}), nil
}

// CitingAt returns the standing posts that one membership can read and that cite a file, and the rooms that were looked at.
func (s *Seat) CitingAt(ctx context.Context, m *Membership, checkout *workspace.Checkout, file string) (posts []*Citing, searched []string) {
	args := tools.CitedArgs{Who: m.Who(), Path: file, Probes: checkout.Probes(ctx, file)}
	result, err := Do[tools.CitedResult](ctx, s.Client, "cited", args)
	if err != nil {
		return nil, nil
	}
	verify := func(cites []workspace.Cites) [][]*workspace.Finding { return checkout.VerifyAt(ctx, file, cites) }
	return judged(citingIn(result), verify), result.Searched
}

// shownID matches the id of a post at the start of a line of a result: in a heading, a list, a hit or a hit's answer.
var shownID = regexp.MustCompile(`(?m)^(?:### |- |  answer )?([a-z]-[0-9a-z]{8})\b`)

// NoteOfChangedCode names those of the posts in a result that cite code which has changed in this worktree. It returns "" if none does.
func (s *Seat) NoteOfChangedCode(ctx context.Context, who tools.Who, result string) string {
	const timeLimit = 3 * time.Second
	const mostNamed = 10
	var ids []string
	for _, found := range shownID.FindAllStringSubmatch(result, -1) {
		ids = append(ids, found[1])
	}
	if settings, _ := s.Workspace.Settings(); len(ids) == 0 || settings.Guard == workspace.GuardOff {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	cited, err := As[tools.CitedResult](Call(ctx, s, "cited", tools.CitedArgs{Who: who, IDs: ids, SkipUnknown: true}))
	if err != nil {
		return ""
	}
	standing := slices.DeleteFunc(citingIn(cited), func(post *Citing) bool { return !post.Status.Stands() })
	var changed []string
	verify := func(cites []workspace.Cites) [][]*workspace.Finding { return s.Workspace.Checkout().Verify(ctx, cites) }
	for _, post := range judged(standing, verify) {
		if slices.ContainsFunc(post.Findings, hasChanged) && len(changed) < mostNamed {
			changed = append(changed, sections.Slug(string(post.ID)))
		}
	}
	if len(changed) == 0 || ctx.Err() != nil { // A search that was cut short takes moved lines for changed.
		return ""
	}
	return fmt.Sprintf("The code cited by %s has changed in this worktree, or is not on its branch, so that text may not hold here. `whiteboard verify %s` shows the lines.",
		strings.Join(changed, ", "), strings.Join(changed, " "))
}

func hasChanged(f *workspace.Finding) bool { return f.Verdict == workspace.Changed }
