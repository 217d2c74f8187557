// Package redaction decides what a redaction takes out of which posts and files.
//
// A text goes from the posts that the caller may redact, and from the later posts of
// the named thread, which may quote it. A well-known key goes from every post.
package redaction

import (
	"cmp"
	"slices"
	"strings"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/scrub"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Request says what to remove. Exactly one of Text, Keys and Whole is set.
type Request struct {
	ID   sections.ID
	Text string
	// Keys means the well-known keys in the post's thread, and Whole the title and the body of the post and its revisions.
	Keys, Whole bool
	// FindKeys returns the well-known keys in a text. It may be nil.
	FindKeys func(text string) []string
}

// Board is a room or its archive, as it is at the time of the redaction.
type Board struct {
	Access access.Room
	// Caller is who the caller is there.
	Caller access.Caller
	// Files holds the files of its posts, by path.
	Files map[string]*format.File
}

func (b *Board) allows(post *sections.Post) bool {
	return access.Allows(b.Access, b.Caller, access.Redact, access.OfPost(post))
}

// Plan is a redaction that has been allowed.
type Plan struct {
	request Request
	mark    sections.Redaction
	posts   map[sections.ID]*sections.Post
	// revisions are those of the named post. threads are the entries of its thread, in every revision.
	revisions, threads map[sections.ID]bool
	// first is the oldest post of those threads that is the caller's to redact, and has something to remove. It may be nil.
	first *sections.Post

	keys, lines []string
	// Each of these holds what the one before it does, and more: the text, and then the lines of a whole post.
	onlyKeys, withText, withLines *scrub.Texts
	// whole holds each title and body that is removed whole.
	whole *scrub.Texts
}

// Decide checks a request. The first board is the caller's room, and any other is its archive.
func Decide(request Request, mark sections.Redaction, boards ...*Board) (*Plan, error) {
	request.Text = strings.TrimSpace(format.AsStored(request.Text))
	if err := checkRequest(request); err != nil {
		return nil, err
	}
	p := &Plan{request: request, mark: mark, posts: map[sections.ID]*sections.Post{}}
	homes := map[sections.ID]*Board{}
	for _, board := range slices.Backward(boards) {
		for _, file := range board.Files {
			p.posts[file.Post.ID] = file.Post
			homes[file.Post.ID] = board
		}
	}
	named := p.posts[request.ID]
	if named == nil {
		return nil, reason.NoPost.Refuse(reason.Facts{ID: request.ID})
	}
	p.revisions = revisionsOf(p.posts, named.ID)
	p.threads = revisionsOf(p.posts, named.Entry())
	p.collect(func(post *sections.Post) bool { return homes[post.ID].allows(post) })
	// Whoever wrote a text into another's thread may remove it by that thread's id.
	if home := homes[named.ID]; !home.allows(named) && (request.Whole || p.first == nil) {
		target := access.OfPost(named)
		if home != boards[0] {
			target.Archive = home.Access.Name
		}
		return nil, access.Check(boards[0].Access, boards[0].Caller, access.Redact, target)
	}
	if p.first == nil && !boards[0].Caller.Moderator {
		p.keys = nil
	}
	p.onlyKeys = scrub.Of(p.keys...)
	p.withText = scrub.Of(append(slices.Clone(p.keys), request.Text)...)
	p.withLines = scrub.Of(slices.Concat(p.keys, p.lines, []string{request.Text})...)
	return p, nil
}

func checkRequest(request Request) error {
	ways := slices.DeleteFunc([]bool{request.Text != "", request.Keys, request.Whole}, func(given bool) bool { return !given })
	switch {
	case len(ways) != 1:
		return reason.RedactWhat.Err()
	case request.Text != "" && len(request.Text) < scrub.LeastBytes:
		return reason.RedactTooShort.Refuse(reason.Facts{Limit: scrub.LeastBytes})
	}
	return nil
}

// revisionsOf returns a post and all that supersedes links it to. The links may cross from a room to its archive.
func revisionsOf(posts map[sections.ID]*sections.Post, id sections.ID) map[sections.ID]bool {
	linked := map[sections.ID][]sections.ID{}
	for _, newer := range posts {
		for _, olderID := range newer.Supersedes {
			if older := posts[olderID]; older != nil && sections.Replaces(newer, older) {
				linked[olderID] = append(linked[olderID], newer.ID)
				linked[newer.ID] = append(linked[newer.ID], olderID)
			}
		}
	}
	found := map[sections.ID]bool{}
	for queue := []sections.ID{id}; len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]] = true
			queue = append(queue, linked[queue[0]]...)
		}
	}
	return found
}

// isInThread reports whether a post is in the named thread, or is a lesson that a gate made from it.
func (p *Plan) isInThread(post *sections.Post) bool {
	return p.threads[post.Entry()] || (post.Data != nil && p.threads[post.Data.Task])
}

// collect finds what there is to remove in those posts of the thread that the caller may redact.
func (p *Plan) collect(allows func(*sections.Post) bool) {
	var whole []string
	text := scrub.Of(p.request.Text)
	p.keys = p.findKeys(p.request.Text)
	for _, post := range p.posts {
		if !p.isInThread(post) || !allows(post) {
			continue
		}
		prose := strings.Join(scrub.ProseOf(post), "\n")
		holds := text.In(prose)
		if p.request.Whole && p.revisions[post.ID] {
			holds = true
			whole = append(whole, post.Title, post.Body)
			p.lines = append(p.lines, scrub.Lines(post.Title+"\n"+post.Body)...)
		}
		if p.request.Keys || (p.request.Whole && holds) {
			keys := p.findKeys(prose)
			holds = holds || len(keys) > 0
			p.keys = append(p.keys, keys...)
		}
		if holds && (p.first == nil || sections.Compare(post, p.first) < 0) {
			p.first = post
		}
	}
	p.keys = slices.Compact(slices.Sorted(slices.Values(p.keys)))
	p.lines = slices.Compact(slices.Sorted(slices.Values(p.lines)))
	p.whole = scrub.Of(slices.DeleteFunc(whole, func(text string) bool { return len(scrub.Lines(text)) == 0 })...)
}

func (p *Plan) findKeys(text string) []string {
	if p.request.FindKeys == nil {
		return nil
	}
	return p.request.FindKeys(text)
}

// textsFor returns what is taken out of one post.
func (p *Plan) textsFor(board *Board, post *sections.Post) *scrub.Texts {
	switch {
	case p.first != nil && p.isInThread(post) && sections.Compare(post, p.first) >= 0:
		return p.withLines
	case board.allows(post):
		return p.withText
	}
	return p.onlyKeys
}

// Anywhere returns what is taken out of that part of a board which is nobody's own, such as its description.
func (p *Plan) Anywhere(board *Board) *scrub.Texts {
	if board.Caller.Moderator {
		return p.withText
	}
	return p.onlyKeys
}

// InState returns what is taken out of a board's inboxes, notes and activity. wasChanged says whether any of its posts was.
func (p *Plan) InState(board *Board, wasChanged bool) *scrub.Texts {
	if wasChanged {
		return p.withLines
	}
	return p.Anywhere(board)
}

// redacted returns a post as it is after the redaction. It is the same post if nothing of it is removed.
func (p *Plan) redacted(board *Board, post *sections.Post) *sections.Post {
	after := p.textsFor(board, post).FromPost(post, p.request.ID)
	if p.request.Whole && p.revisions[post.ID] && board.allows(post) {
		after.Body = scrub.Marker
		if post.Title != "" {
			after.Title = scrub.TitleMarker(p.request.ID)
		}
	}
	if after.Equal(post) {
		return post
	}
	after.Redactions = append(after.Redactions, p.mark)
	return after
}

// Trace returns what an archive must remember, once these of its posts are changed. It is nil if there is nothing.
func (p *Plan) Trace(archive *Board, changed []sections.ID, salt string) *scrub.Trace {
	trace := &scrub.Trace{Redaction: p.mark, ID: p.request.ID, Posts: changed, Salt: salt}
	for _, key := range p.keys {
		trace.Everywhere = append(trace.Everywhere, trace.PrintOf(key))
	}
	switch text := p.request.Text; {
	case text == "" || slices.Contains(p.keys, text):
	case archive.Caller.Moderator:
		trace.Everywhere = append(trace.Everywhere, trace.PrintOf(text))
	default:
		trace.Nearby = append(trace.Nearby, trace.PrintOf(text))
	}
	if len(changed) == 0 && len(trace.Everywhere) == 0 {
		return nil
	}
	for _, line := range p.lines {
		trace.Lines = append(trace.Lines, trace.Hash(line))
	}
	return trace
}

// entryOf returns the entry that a post's file is named after: its own, or the post itself if that is missing.
func (p *Plan) entryOf(post *sections.Post) *sections.Post {
	if post.IsEntry() {
		return post
	}
	return cmp.Or(p.posts[post.Thread], post)
}
