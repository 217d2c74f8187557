package rooms

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"whiteboard/rooms/internal/format"
	"whiteboard/sections"
	"whiteboard/storage"
)

// retryWindow is how long the same alert, question or reply counts as a retry.
const retryWindow = 60 * time.Second

// commit is the one path of a write. decide runs under the room's lock, perhaps
// more than once, and returns the post to store, or nil if there is none. The
// post's title and thread stay reserved while its file is made durable outside
// the lock. Then it is applied, and done runs with the members that were woken.
func (l *live) commit(decide func() (*sections.Post, error), done func(post *sections.Post, woken []string)) error {
	return l.change(func() error {
		for {
			job, busy, err := l.reserve(decide)
			if busy != nil {
				<-busy
				continue
			}
			if job == nil {
				return err
			}
			return l.complete(job, done)
		}
	})
}

type reservation struct {
	post     *sections.Post
	path     string
	keys     []string
	released chan struct{}
}

func reservationKeys(post *sections.Post) []string {
	keys := []string{string(post.Entry())}
	if post.IsEntry() {
		keys = append(keys, string(post.Type)+" "+sections.FoldTitle(post.Title))
	}
	linked := post.Supersedes
	if post.Data != nil {
		linked = slices.Concat(linked, post.Data.Tasks)
		if post.Data.From != "" {
			keys = append(keys, "work of "+post.Data.From)
		}
	}
	for _, id := range linked {
		keys = append(keys, string(id))
	}
	return keys
}

func (l *live) reserve(decide func() (*sections.Post, error)) (job *reservation, busy <-chan struct{}, err error) {
	defer l.lock()()
	post, err := decide()
	if post == nil || err != nil {
		return nil, nil, err
	}
	for post.ID == "" || l.board.Post(post.ID) != nil {
		post.ID = format.NewID(post.Type)
	}
	if post.Created.IsZero() {
		post.Created = l.store.postTime()
	}
	job = &reservation{post: post, keys: reservationKeys(post), released: make(chan struct{})}
	for _, key := range job.keys {
		if busy := l.reserved[key]; busy != nil {
			return nil, busy, nil
		}
	}
	if err := l.checkSpace(1, len(post.Body)); err != nil {
		return nil, nil, err
	}
	job.path = l.catalog.PathFor(post)
	for _, key := range job.keys {
		l.reserved[key] = job.released
	}
	l.writing++
	return job, nil, nil
}

func (l *live) checkSpace(posts, bytes int) error {
	limits := l.store.limits
	if l.board.Len()+l.writing+posts > limits.Posts {
		return Errorf(CodeLimit, "Room %s is full: the limit posts is %d. Go on in a new room.", l.name, limits.Posts)
	}
	if l.catalog.Size()+int64(bytes) > int64(limits.RoomBytes) {
		return Errorf(CodeLimit, "Room %s is full: the limit room_bytes is %d. Go on in a new room.", l.name, limits.RoomBytes)
	}
	return nil
}

func (l *live) complete(job *reservation, done func(*sections.Post, []string)) error {
	defer func() {
		defer l.lock()()
		for _, key := range job.keys {
			delete(l.reserved, key)
		}
		l.writing--
		close(job.released)
	}()
	defer l.store.writes.takeTurn()()
	data, err := format.Encode(job.post)
	if err == nil {
		err = l.tree.Create(job.path, data)
	}
	if err != nil {
		return l.store.failed(l.name, err)
	}
	defer l.lock()()
	l.file(fileNews{path: job.path, file: &format.File{Path: job.path, Post: job.post, Size: int64(len(data))}})
	woken := l.arrive(job.post, true)
	if done != nil {
		done(job.post, woken)
	}
	return nil
}

// Text is what a caller writes into a post.
type Text struct {
	Body    string
	Sources []string
}

// draft checks a text, and returns it as a post by the caller.
func (s *Session) draft(postType sections.Type, title string, text Text) (*sections.Post, error) {
	limits := s.live.store.limits
	post := &sections.Post{
		Type: postType, Title: validUTF8(title), Author: s.Alias(), Via: s.via,
		Body: storage.NormalizeLineEnds(validUTF8(text.Body)),
	}
	sourceBytes := 0
	for _, source := range sections.CleanSources(text.Sources) {
		post.Sources, sourceBytes = append(post.Sources, validUTF8(source)), sourceBytes+len(strconv.Quote(source))
	}
	switch {
	case !postType.IsReply() && strings.TrimSpace(title) == "":
		return nil, Errorf(CodeInvalid, "title is empty. Give one that others can find, such as \"POST /payments schema\".")
	case utf8.RuneCountInString(title) > limits.TitleChars:
		return nil, Errorf(CodeLimit, "The title is too long: the limit title_chars is %d. Move the detail into content.", limits.TitleChars)
	case len(post.Body) > limits.ContentBytes:
		return nil, Errorf(CodeLimit, "The content has %d bytes, and the limit content_bytes is %d. Split it, or cite the file in sources.",
			len(post.Body), limits.ContentBytes)
	case len(post.Sources) > limits.Sources:
		return nil, Errorf(CodeLimit, "There are %d sources, and the limit sources is %d. Keep those that matter most.", len(post.Sources), limits.Sources)
	case sourceBytes > maxSourcesBytes:
		return nil, Errorf(CodeLimit, "The sources have %d bytes, and at most %d fit. Point to the text; quotations go in content.", sourceBytes, maxSourcesBytes)
	}
	if len(post.Sources) == 0 && postType.Asserts() && s.via == sections.ViaWeb {
		post.Sources = []string{"the word of " + s.alias}
	}
	return post, nil
}

func validUTF8(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func needBody(argument string, text Text) error {
	if strings.TrimSpace(text.Body) == "" {
		return Errorf(CodeInvalid, "%s is empty. Say what you have to say in it.", argument)
	}
	return nil
}

// checkSources holds an archive to its rule. It needs the room's lock.
func (l *live) checkSources(post *sections.Post) error {
	if !l.isArchive() {
		return nil
	}
	if len(post.Sources) == 0 && post.Type.Asserts() {
		return Errorf(CodeInvalid, "%s is an archive, so every %s needs a source. Call again with sources, "+
			`such as ["api/payments.go:40-72@9f2c1ab"], a URL, a post id, or in plain words how you know.`, l.name, post.Type)
	}
	for _, id := range sections.CitedPosts(post.Sources) {
		if l.board.Post(id) == nil {
			return Errorf(CodeInvalid, "The source %s is no post of this archive. Find the id with board_search, or cite something else.", id)
		}
	}
	return nil
}

// retried returns the post among the newest candidates that a draft only repeats, or nil.
func (l *live) retried(draft *sections.Post, candidates []*sections.Post) *sections.Post {
	for _, earlier := range slices.Backward(candidates) {
		if time.Since(earlier.Created) > retryWindow {
			break
		}
		if earlier.Author == draft.Author && earlier.SameContent(draft) && l.board.Status(earlier.ID).Stands() && subset(draft.Supersedes, earlier.Supersedes) {
			return earlier
		}
	}
	return nil
}

func subset(ids, of []sections.ID) bool {
	return !slices.ContainsFunc(ids, func(id sections.ID) bool { return !slices.Contains(of, id) })
}

// Outcome says what a write did.
type Outcome string

// The outcomes.
const (
	OutcomeCreated   Outcome = "created"
	OutcomeRevised   Outcome = "revised"
	OutcomeUnchanged Outcome = "unchanged"
)

// Written is the result of a write.
type Written struct {
	Outcome Outcome `json:"outcome"`
	// PostView is the post, without its body.
	PostView
	// Told lists the members that it woke.
	Told []string `json:"told,omitempty"`
	// Rivals contest it. Near have almost its title, and InArchive the same one.
	Rivals    []PostView `json:"rivals,omitempty"`
	Near      []PostView `json:"near,omitempty"`
	InArchive []PostView `json:"in_archive,omitempty"`
	// SourcesDropped is set on a revision that cites nothing, of a text that did.
	SourcesDropped bool `json:"sources_dropped,omitempty"`
	// ThreadStatus is that of a reply's entry.
	ThreadStatus sections.Status `json:"thread_status,omitempty"`
}

// write commits what decide returns. A post that is on the board already is reported as unchanged.
func (s *Session) write(decide func() (*sections.Post, error)) (*Written, error) {
	l := s.live
	var written *Written
	err := l.commit(func() (*sections.Post, error) {
		if err := s.shutOut(); err != nil {
			return nil, err
		}
		post, err := decide()
		if err != nil {
			return nil, err
		}
		if post.ID != "" {
			if written = l.written(post, OutcomeUnchanged, nil); post.Type.Revisable() {
				l.markRead(s.alias, post) // who writes the same text relies on it
			}
			return nil, nil
		}
		attempt := *post // a second attempt starts from the draft again
		return &attempt, l.checkSources(post)
	}, func(post *sections.Post, woken []string) {
		if written = l.written(post, OutcomeCreated, woken); len(post.Supersedes) > 0 {
			older := l.board.Post(post.Supersedes[0])
			written.Outcome, written.SourcesDropped = OutcomeRevised, older != nil && len(older.Sources) > 0 && len(post.Sources) == 0
		}
		if me := s.me(); me != nil {
			me.Progress = time.Now()
		}
	})
	return written, err
}

func (l *live) written(post *sections.Post, outcome Outcome, woken []string) *Written {
	return &Written{
		Outcome: outcome, PostView: l.heading(post), Told: woken,
		Rivals: l.headings(l.board.Rivals(post), 5), ThreadStatus: l.board.Status(post.Thread),
	}
}
