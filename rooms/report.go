package rooms

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/presence"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Report is what a member's client has seen. Every field may be empty.
type Report struct {
	// Idle says that the agent's turn has ended; Left, that its session has.
	Idle, Left bool
	// Worktree has a fingerprint only just before a call that needs one.
	Worktree sections.Worktree
	// Changes lists the files that differ from content that was checked earlier.
	Changes []tasks.Change
	// Editing lists the paths that it is about to edit; Edited, those that it has.
	Editing, Edited []string
}

// Glimpse is what awaits a member, in counts and ids: nobody else's text.
type Glimpse struct {
	Room  string `json:"room"`
	Mode  string `json:"mode"`
	Alias string `json:"alias"`
	State string `json:"state"`
	// Unshown counts what board_pending has not shown yet, and From names its authors.
	Unshown Attention     `json:"unshown"`
	From    []string      `json:"from,omitempty"`
	IDs     []sections.ID `json:"ids,omitempty"`
	// Mark changes whenever something is added to that, and is empty if there is nothing.
	Mark string `json:"mark,omitempty"`
	// Holders have claims on the paths that are being edited.
	Holders []string `json:"holders,omitempty"`
	// Attended is set while the member has a wait of its own open.
	Attended bool    `json:"attended,omitempty"`
	Waited   WaitEnd `json:"waited,omitempty"`
}

// sighting is a worktree's content as reported for the next call.
type sighting struct {
	tasks.Sighting
	at time.Time
}

// sightingLasts allows for a person who is slow to permit that call.
const sightingLasts = 2 * time.Minute

// Report takes in what the caller's client has seen.
func (s *Session) Report(report Report) (*Glimpse, error) {
	l := s.live
	editing, editingErr := cleanPaths(report.Editing)
	edited, editedErr := cleanPaths(report.Edited)
	if err := cmp.Or(s.needAlias("report"), editingErr, editedErr, checkWorktree(report.Worktree), checkChanges(report.Changes)); err != nil {
		return nil, err
	}
	defer l.lock()()
	me := s.me()
	me.moveTo(report.Worktree)
	me.Idle = report.Idle
	if len(edited) > 0 {
		s.noteEdits(edited)
	}
	if me.sighting = nil; report.Worktree.Fingerprint != "" {
		me.sighting = &sighting{tasks.Sighting{Worktree: report.Worktree, Changes: report.Changes}, time.Now()}
	}
	if report.Left {
		l.claims, l.stale.claims = l.claims.Without(l.claimsOf(s.alias)), l.stale.claims || len(l.claims) > 0
		if me.Declared != presence.Done && !l.isArchive() {
			l.happen(Event{Member: s.alias, Kind: string(presence.Left)})
			s.declare(presence.Left)
		}
	}
	glimpse := s.glimpse()
	for _, claim := range l.standingClaims().Against(s.alias, editing) {
		if !slices.Contains(glimpse.Holders, claim.Holder) {
			glimpse.Holders = append(glimpse.Holders, claim.Holder)
		}
	}
	return glimpse, nil
}

func (s *Session) noteEdits(paths []string) {
	const mostTrespasses = 20
	l, me := s.live, s.me()
	me.Progress = time.Now()
	standing := l.standingClaims()
	for _, name := range paths {
		if len(standing.Against(s.alias, []string{name})) > 0 && !slices.Contains(me.Trespasses, name) {
			me.Trespasses = append(me.Trespasses[max(0, len(me.Trespasses)+1-mostTrespasses):], name)
		}
	}
	text := clip(listed(paths), 200)
	if n := len(l.Activity); n == 0 || l.Activity[n-1].Member != s.alias || l.Activity[n-1].Text != text {
		l.happen(Event{Member: s.alias, Kind: "touched", Text: text})
	}
}

func cleanPaths(paths []string) ([]string, error) {
	var cleaned []string
	for _, name := range head(paths, maxPathsPerCall) {
		clean, err := claims.Clean(name)
		if err != nil {
			return nil, Errorf(CodeInvalid, "The path %.200q %v.", name, err)
		}
		cleaned = append(cleaned, clean)
	}
	return cleaned, nil
}

func checkWorktree(worktree sections.Worktree) error {
	for _, hash := range []string{worktree.Commit, worktree.Fingerprint, worktree.Snapshot} {
		if hash != "" && !sections.IsHash(hash) {
			return Errorf(CodeInvalid, "A worktree's commit, fingerprint and snapshot are hexadecimal git hashes, and %.80q is none.", hash)
		}
	}
	return cmp.Or(checkLength("path", worktree.Path, maxNoteChars), checkLength("branch", worktree.Branch, maxRefChars))
}

func checkChanges(changes []tasks.Change) error {
	const most = 10
	if len(changes) > most || slices.ContainsFunc(changes, func(change tasks.Change) bool { return len(change.Paths) > maxPathsPerCall }) {
		return Errorf(CodeLimit, "A report holds at most %d changes, of %d paths each.", most, maxPathsPerCall)
	}
	return nil
}

// Peek returns what awaits the caller, and marks nothing as shown. It first
// waits, for at most wait, until there is something whose mark is not known.
func (s *Session) Peek(ctx context.Context, known string, wait time.Duration) (*Glimpse, error) {
	if err := s.needAlias("peek"); err != nil {
		return nil, err
	}
	defer s.live.lock()()
	end, err := s.await(ctx, wait, func() bool {
		glimpse := s.glimpse()
		return glimpse.Mark != "" && glimpse.Mark != known && !glimpse.Attended
	})
	if err != nil {
		return nil, err
	}
	glimpse := s.glimpse()
	glimpse.Waited = end
	return glimpse, nil
}

func (s *Session) glimpse() *Glimpse {
	const most = 5
	l, me := s.live, s.me()
	duties, news := l.newDuties(s.alias), l.news(me)
	glimpse := &Glimpse{Room: l.name, Mode: l.meta.Load().Mode, Alias: s.alias, State: string(l.stateOf(s.alias)), Unshown: attention(duties, len(news)), Attended: me.OpenWaits > 0}
	mark := fnv.New64a()
	name := func(post *sections.Post) {
		if post != nil && len(glimpse.IDs) < most {
			if glimpse.IDs = append(glimpse.IDs, post.ID); !slices.Contains(glimpse.From, post.Author) {
				glimpse.From = append(glimpse.From, post.Author)
			}
		}
	}
	for _, owed := range duties {
		name(owed.entry)
		_, _ = fmt.Fprint(mark, owed.cause.ID)
	}
	for _, item := range news {
		name(l.board.Post(item.Post))
		_, _ = fmt.Fprint(mark, item.Post, item.About, item.At.UnixNano())
	}
	if len(duties)+len(news) > 0 {
		glimpse.Mark = fmt.Sprintf("%x", mark.Sum64())
	}
	return glimpse
}

// takeSighting returns the caller's worktree as just reported, or nil. A report
// serves one call, since the next may come after an edit.
func (s *Session) takeSighting() *tasks.Sighting {
	defer s.live.lock()()
	me := s.me()
	if me == nil || me.sighting == nil {
		return nil
	}
	seen := me.sighting
	if me.sighting = nil; time.Since(seen.at) > sightingLasts {
		return nil
	}
	return &seen.Sighting
}
