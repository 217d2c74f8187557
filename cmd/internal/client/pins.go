package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// addPins pins what a write cites. published is the pin of the file that it publishes,
// or nil. It returns what the writer should know of the citations that it could not pin, or "".
func (s *Seat) addPins(ctx context.Context, args *Arguments, published *sections.Pin) string {
	if !args.takesSources() {
		return ""
	}
	checkout := s.Workspace.Checkout()
	sources, _ := args.sources()
	var pins *sections.Pins
	var unpinned []workspace.Unpinned
	var moves []string
	if isConfirmation(args) {
		pins, unpinned = checkout.Confirm(ctx, s.findingsOfTarget(ctx, checkout, args), sources, s.WorkingDir)
	} else {
		pins, unpinned = checkout.Pin(ctx, sources, s.WorkingDir)
		for _, f := range checkout.KeepPlaces(ctx, pins, s.findingsOfRevised(ctx, checkout, args, pins)) {
			moves = append(moves, fmt.Sprintf("The lines that %.200q cited before have moved, and are pinned at %.200q.", f.Cited.Key(), f.Place))
		}
	}
	if published != nil {
		pins = cmp.Or(pins, &sections.Pins{})
		pins.Places = slices.DeleteFunc(pins.Places, func(pin sections.Pin) bool { return pin.Cited == published.Cited })
		pins.Places = append(pins.Places, *published)
	}
	args.setPins(pins)
	return strings.TrimSpace(strings.Join(append(moves, describeUnpinned(unpinned)), " "))
}

func isConfirmation(args *Arguments) bool {
	return strings.HasPrefix(sections.Slug(args.Text("kind")), "confirm")
}

// findingsOfTarget judges the citations of the post that a reply is about. If they cannot be had, the reply's own result says why.
func (s *Seat) findingsOfTarget(ctx context.Context, checkout *workspace.Checkout, args *Arguments) []*workspace.Finding {
	id, _ := sections.ParseID(args.Text("id"))
	cited, err := Do[tools.CitedResult](ctx, s.Client, "cited", tools.CitedArgs{Who: args.Who(), IDs: []string{string(id)}})
	if err != nil {
		return nil
	}
	for _, post := range cited.Posts {
		if post.ID == id {
			return checkout.Verify(ctx, []workspace.Cites{citesOf(post)})[0]
		}
	}
	return nil
}

// findingsOfRevised judges the citations of the entry that a write revises, by its id or its title, in the files whose lines the write pins.
func (s *Seat) findingsOfRevised(ctx context.Context, checkout *workspace.Checkout, args *Arguments, pins *sections.Pins) []*workspace.Finding {
	if pins == nil || !args.takes("supersedes") {
		return nil
	}
	var findings []*workspace.Finding
	var asked []string
	for _, pin := range pins.Places {
		if pin.First == 0 || slices.Contains(asked, pin.Path) {
			continue
		}
		asked = append(asked, pin.Path)
		cited, err := Do[tools.CitedResult](ctx, s.Client, "cited", tools.CitedArgs{Who: args.Who(), Path: pin.Path})
		if err != nil { // The write's own result says why.
			return nil
		}
		for _, post := range cited.Posts {
			if s.revises(ctx, args, post.PostView) {
				findings = append(findings, checkout.VerifyAt(ctx, pin.Path, []workspace.Cites{citesOf(post)})[0]...)
			}
		}
	}
	return findings
}

// revises reports whether a write names a post in supersedes, or is its author's own title again in a volatile room.
func (s *Seat) revises(ctx context.Context, args *Arguments, post rooms.PostView) bool {
	if superseded := args.Text("supersedes"); superseded != "" {
		return strings.Contains(superseded, string(post.ID))
	}
	section, _ := sections.ParseSection(args.Text("section"))
	if post.Archive != "" || post.Type.Section() != section || sections.FoldTitle(post.Title) != sections.FoldTitle(args.Text("title")) {
		return false
	}
	writer, err := s.Peek(ctx, args.Who())
	return err == nil && writer.Alias == post.Author && writer.Mode != rooms.Archive
}

func describeUnpinned(all []workspace.Unpinned) string {
	const most = 5
	var wrong, others []string
	for _, one := range all {
		words := fmt.Sprintf("%.200q (%s)", one.Cited, one.Why)
		switch {
		case one.Cited == "":
			others = slices.Compact(append(others, one.Why))
		case one.Wrong:
			wrong = append(wrong, words)
		default:
			others = append(others, words)
		}
	}
	list := func(items []string) string {
		if len(items) > most {
			items = append(slices.Clone(items[:most]), fmt.Sprintf("%d more", len(items)-most))
		}
		return strings.Join(items, ", ")
	}
	var sentences []string
	if len(wrong) > 0 {
		sentences = append(sentences, "Cited, but not in this worktree: "+list(wrong)+". Revise the post with the right source.")
	}
	if len(others) > 0 {
		sentences = append(sentences, "Not pinned: "+list(others)+".")
	}
	return strings.Join(sentences, " ")
}
