package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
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
	if isConfirmation(args) {
		pins, unpinned = checkout.Confirm(ctx, s.findingsOfTarget(ctx, checkout, args), sources, s.WorkingDir)
	} else {
		pins, unpinned = checkout.Pin(ctx, sources, s.WorkingDir)
	}
	if published != nil {
		pins = cmp.Or(pins, &sections.Pins{})
		pins.Places = slices.DeleteFunc(pins.Places, func(pin sections.Pin) bool { return pin.Cited == published.Cited })
		pins.Places = append(pins.Places, *published)
	}
	args.setPins(pins)
	return describeUnpinned(unpinned)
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
