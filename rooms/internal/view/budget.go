package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
)

// Budget is how many bytes of text the posts of one result may take. The door sets its size.
type Budget struct{ Size, Left int }

// NewBudget returns the budget of a whole result.
func NewBudget(size int) *Budget { return &Budget{Size: size, Left: size} }

// Share returns a separate budget of so many bytes, within a result of the same size.
func (b *Budget) Share(bytes int) *Budget { return &Budget{Size: b.Size, Left: bytes} }

// Spend takes a cost that fits, or with must any cost. It reports whether it did.
func (b *Budget) Spend(cost int, must bool) bool {
	if cost > b.Left && !must {
		return false
	}
	b.Left -= cost
	return true
}

// Cost bounds the bytes of a view as text, body aside.
func Cost(v *PostView) int {
	const forWords, perLink, mostLinks, forData, forConfirmation = 200, 14, 30, 400, 40
	links := len(v.SupersededBy) + len(v.ContestedBy) + len(v.Supersedes)
	total := forWords + perLink*min(mostLinks, links)
	total += recordCost(v)
	total += len(strconv.Quote(v.Title + v.ThreadTitle + v.Origin))
	total += len(v.Author) + len(v.Addressee) + len(v.To) + len(v.Channel) + len(v.Archive)
	for _, source := range v.Sources {
		total += len(strconv.Quote(source)) + 2
	}
	if v.Confirmed != nil {
		total += forConfirmation + len(v.Confirmed.By)
	}
	if v.Data != nil {
		total += forData
	}
	return total
}

// FencedCost is the bytes of a text within its code fence.
func FencedCost(text string) int { return len(text) + 2*len(words.Fence(text)) }

// Excerpt returns a post with its body from offset on, and takes its cost from
// the budget. If that does not fit, it returns as much as does when must is set.
func (v Viewer) Excerpt(post *sections.Post, offset int, budget *Budget, must bool) (view PostView, fits bool) {
	return excerpt(v.Heading(post), post, offset, budget, must)
}

// excerpt adds the text of a post to its heading, as Excerpt describes.
func excerpt(heading PostView, post *sections.Post, offset int, budget *Budget, must bool) (view PostView, fits bool) {
	view = heading
	view.Offset = nextCharacter(post.Body, offset)
	view.Body = post.Body[view.Offset:]
	if view.Offset == 0 {
		view.Data = post.Data
		view.Record = post.Record
		fitSources(&view, post.Sources, budget.Size*2/3)
	}
	space := budget.Left - Cost(&view)
	if len(view.Body) > space || FencedCost(view.Body) > space {
		if !must {
			return view, false
		}
		if part := fittingStart(view.Body, space); len(part) < len(view.Body) {
			view.Body = part
			view.Rest = cursor{post.Entry(), post.ID, view.Offset + len(part)}.String()
		}
	}
	return view, budget.Spend(Cost(&view)+FencedCost(view.Body), true)
}

// Show is Excerpt, and makes the viewer's member a reader of the post.
func (v Viewer) Show(post *sections.Post, offset int, budget *Budget, must bool) (view PostView, fits bool) {
	view, fits = v.Excerpt(post, offset, budget, must)
	if fits {
		v.room.MarkRead(v.reader, post)
		v.room.MarkTaskSeen(v.reader, post.ID)
	}
	if fits && view.Rest == "" {
		state.MarkRiddenPostRead(v.room, v.reader, post.ID)
	}
	return view, fits
}

// nextCharacter returns the first offset from this one on that does not split a character.
func nextCharacter(text string, offset int) int {
	offset = min(offset, len(text))
	for offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset++
	}
	return offset
}

// fitSources gives a view as many sources as fit. Only a file can have more.
func fitSources(view *PostView, sources []string, space int) {
	view.Sources = sources
	for kept := len(sources); Cost(view) > space && kept > 0; {
		kept /= 2
		view.Sources = append(slices.Clone(sources[:kept]), fmt.Sprintf("… and %d more in its file", len(sources)-kept))
	}
}

// fittingStart returns the start of a text that fits a space with its fences, but never next to nothing.
func fittingStart(text string, space int) string {
	const least, shortestFences = 200, 6
	part := cutAt(text, max(space-shortestFences, least))
	for len(part) > least && FencedCost(part) > space {
		part = cutAt(part, len(part)*3/4)
	}
	return part
}

// cutAt returns at most size bytes of text, up to a line end if one is near.
func cutAt(text string, size int) string {
	if len(text) <= size {
		return text
	}
	if end := strings.LastIndexByte(text[:size], '\n'); end > size*3/4 {
		return text[:end+1]
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

// DiffCost bounds the bytes of a heading with its SuccessorDiff. The view may be nil.
func DiffCost(v *PostView) int {
	if v == nil {
		return 0
	}
	return Cost(v) + FencedCost(v.SuccessorDiff)
}
