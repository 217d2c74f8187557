package rooms

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"whiteboard/sections"
)

// A result is a page. Its posts may cost pageBudget bytes as text, which leaves
// the door room for its own words within 24,000.
const (
	pageBudget    = 20_000
	maxTitleShown = 1000
	maxDiffBytes  = 4000
)

// PostView is a post with all that is derived about it. Its Body may be a part, or left out.
type PostView struct {
	sections.Post
	Status       sections.Status `json:"status"`
	SupersededBy []sections.ID   `json:"superseded_by,omitempty"`
	// ContestedBy lists the rivals and the open disputes.
	ContestedBy []sections.ID `json:"contested_by,omitempty"`
	Unsourced   bool          `json:"unsourced,omitempty"`
	// Addressee is whom a question is for now.
	Addressee string `json:"addressee,omitempty"`
	Replies   int    `json:"replies,omitempty"`
	// ThreadTitle is the title of a reply's entry.
	ThreadTitle string `json:"thread_title,omitempty"`
	// Archive is set on a post that is in the room's archive, and not in the room.
	Archive string `json:"archive,omitempty"`
	// Length is that of the whole body in bytes, and Offset is where Body starts in it.
	Length int `json:"length"`
	Offset int `json:"offset,omitempty"`
	// Rest is the cursor with which reading its thread goes on, if Body stops short.
	Rest string `json:"rest,omitempty"`
}

// heading returns a post without its body and its sources.
func (l *live) heading(post *sections.Post) PostView {
	const mostLinks = 10
	view := PostView{
		Post: *post, Status: l.board.Status(post.ID), Replies: len(l.board.Replies(post.ID)), Length: len(post.Body),
		SupersededBy: sections.IDs(head(l.board.Successors(post), mostLinks)),
		Unsourced:    len(post.Sources) == 0 && post.Type.Asserts() && l.isArchive(),
	}
	view.Title, view.Body, view.Sources, view.Data = clip(post.Title, maxTitleShown), "", nil, nil
	if hidden := l.catalog.HiddenSuccessors(post.ID); hidden != nil {
		view.Status, view.SupersededBy = sections.Superseded, head(hidden, mostLinks)
	}
	if view.Status == sections.Contested {
		against := slices.Concat(l.board.Rivals(post), l.board.Disputes(post))
		for _, answer := range l.board.Answers(post.ID) {
			if l.board.Status(answer.ID) == sections.Contested {
				against = append(against, answer)
			}
		}
		view.ContestedBy = sections.IDs(head(against, mostLinks))
	}
	if post.Type == sections.Question {
		view.Addressee = l.board.Referral(post).To
	}
	if entry := l.board.Post(post.Thread); entry != nil {
		view.ThreadTitle = clip(entry.Title, 200)
	}
	return view
}

func (l *live) headings(posts []*sections.Post, most int) []PostView {
	var views []PostView
	for _, post := range head(posts, most) {
		views = append(views, l.heading(post))
	}
	return views
}

func (l *live) whole(post *sections.Post) PostView {
	view := l.heading(post)
	view.Post = *post
	return view
}

// cost bounds the bytes of a view as text, body aside.
func (v *PostView) cost() int {
	const words, perLink, forData = 200, 14, 400
	total := words + len(strconv.Quote(v.Title+v.ThreadTitle+v.Origin)) + len(v.Author) + len(v.Addressee) + len(v.To) + len(v.Channel) +
		len(v.Archive) + perLink*min(30, len(v.SupersededBy)+len(v.ContestedBy)+len(v.Supersedes))
	for _, source := range v.Sources {
		total += len(strconv.Quote(source)) + 2
	}
	if v.Data != nil {
		total += forData
	}
	return total
}

// Fence returns a Markdown code fence that text cannot close.
func Fence(text string) string {
	longest, run := 2, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}

func fencedCost(text string) int { return len(text) + 2*len(Fence(text)) }

// excerpt returns a post with its body from offset on, and takes its cost from
// budget. If that does not fit, it returns as much as does when must is set.
func (l *live) excerpt(post *sections.Post, offset int, budget *int, must bool) (view PostView, fits bool) {
	view = l.heading(post)
	for offset = min(offset, len(post.Body)); offset < len(post.Body) && !utf8.RuneStart(post.Body[offset]); {
		offset++
	}
	if view.Offset, view.Body = offset, post.Body[offset:]; offset == 0 {
		view.Sources, view.Data = post.Sources, post.Data
		for kept := len(post.Sources); view.cost() > pageBudget*2/3 && kept > 0; { // only a file can have that many
			kept /= 2
			view.Sources = append(slices.Clone(post.Sources[:kept]), fmt.Sprintf("… and %d more in its file", len(post.Sources)-kept))
		}
	}
	space := *budget - view.cost()
	if len(view.Body) > space || fencedCost(view.Body) > space {
		if !must {
			return view, false
		}
		const least = 200
		part := cutAt(view.Body, max(space-6, least))
		for len(part) > least && fencedCost(part) > space {
			part = cutAt(part, len(part)*3/4)
		}
		if len(part) < len(view.Body) {
			view.Body, view.Rest = part, cursor{post.Entry(), post.ID, offset + len(part)}.String()
		}
	}
	*budget -= view.cost() + fencedCost(view.Body)
	return view, true
}

// show is excerpt for a post of the caller's room, of which it makes the caller a reader.
func (s *Session) show(post *sections.Post, offset int, budget *int, must bool) (PostView, bool) {
	view, fits := s.live.excerpt(post, offset, budget, must)
	if fits {
		s.live.markRead(s.alias, post)
		s.sawTask(post.ID)
	}
	return view, fits
}

func (l *live) markRead(alias string, post *sections.Post) {
	m := l.Members[alias]
	if m == nil {
		return
	}
	if post.IsEntry() || post.Type == sections.Answer {
		l.stale.marks = l.marks.Set(alias, post) || l.stale.marks
	}
	m.Behind = slices.DeleteFunc(m.Behind, func(id sections.ID) bool {
		older := l.board.Post(id)
		return older == nil || l.board.Latest(older) == post
	})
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

// clip shortens text to so many characters, and shows that it did.
func clip(text string, most int) string {
	if len(text) <= most || utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most-1]) + "…"
}

func head[T any](list []T, most int) []T { return list[:min(len(list), most)] }

// Diff returns the lines that differ between two posts' texts, in unified form
// with so many lines of context.
func Diff(before, after *sections.Post, context int) string {
	text := func(post *sections.Post) string {
		if before.Title != after.Title {
			return "title: " + post.Title + "\n" + strings.TrimRight(post.Body, "\n") + "\n"
		}
		return strings.TrimRight(post.Body, "\n") + "\n"
	}
	diff, _ := udiff.ToUnified("", "", text(before), udiff.Lines(text(before), text(after)), context) // its own edits always apply
	if start := strings.Index(diff, "@@"); start >= 0 {
		return diff[start:]
	}
	return ""
}

// compare returns a compact diff, or nothing if there is none that is.
func compare(before, after *sections.Post) string {
	if diff := Diff(before, after, 1); fencedCost(diff) <= maxDiffBytes {
		return diff
	}
	return ""
}

// Spell writes a duration for a reader: "40 s", "12 min", "3 h 5 min", "4 days".
func Spell(d time.Duration) string {
	switch minutes := int(d.Round(time.Minute).Minutes()); {
	case d < 90*time.Second:
		return fmt.Sprintf("%d s", max(0, int(d.Round(time.Second).Seconds())))
	case minutes < 60:
		return fmt.Sprintf("%d min", minutes)
	case minutes >= 48*60:
		return fmt.Sprintf("%d days", (minutes+12*60)/(24*60))
	case minutes%60 == 0:
		return fmt.Sprintf("%d h", minutes/60)
	default:
		return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
	}
}

// listed joins names, and counts those beyond the first few.
func listed(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
