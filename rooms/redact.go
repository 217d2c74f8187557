package rooms

import (
	"cmp"
	"crypto/rand"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/redaction"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Redaction says what Redact removes.
type Redaction = redaction.Request

// Redacted is the result of Redact.
type Redacted struct {
	ID sections.ID `json:"id"`
	By string      `json:"by"`
	// Rooms holds the caller's room, and then its archive.
	Rooms []RedactedRoom `json:"rooms"`
	// Unreached says why the room's archive could not be searched.
	Unreached string `json:"unreached,omitempty"`
}

// RedactedRoom is what a redaction did in one room.
type RedactedRoom struct {
	Room      string `json:"room"`
	IsArchive bool   `json:"is_archive,omitempty"`
	// Posts have lost some text. Files counts every file that was changed or renamed.
	Posts []sections.ID `json:"posts,omitempty"`
	Files int           `json:"files"`
	// Left names the posts and files that still hold the text.
	Left []string `json:"left,omitempty"`
	// Unsearched names the files that are too large, or may not be read.
	Unsearched []string `json:"unsearched,omitempty"`
}

// Redact removes a text from a room and its archive, for good. No write to either goes on meanwhile.
func Redact(s *Session, request Redaction) (*Redacted, error) {
	if s.store.host.isInMemory() {
		return nil, reason.ReadOnlyRecord.Err()
	}
	if err := s.check(access.Post, access.Target{}); err != nil {
		return nil, err
	}
	redactor := &s.store.redactor
	redactor.mu.Lock()
	defer redactor.mu.Unlock()
	if err := redactor.resume(s.store); err != nil {
		return nil, err
	}
	result := &Redacted{ID: request.ID, By: s.Alias()}
	if s.caller.Operator && s.caller.Alias == "" {
		result.By = "operator"
	}
	sites := []*site{{handle: s.handle, loaded: s.loaded, board: redaction.Board{Caller: s.caller}}}
	if link := s.boards().link; link != nil {
		archive, err := s.archiveSite(link)
		switch {
		case err == nil:
			defer archive.handle.release()
			sites = append(sites, archive)
		case CodeOf(err) == CodeStorage || CodeOf(err) == CodeUnavailable:
			return nil, err
		default:
			result.Unreached = reason.StatementOf(err).What(s.voice)
		}
	}
	for _, each := range sites {
		each.handle.folder.life.Lock()
		defer each.handle.folder.life.Unlock()
	}
	if err := s.checkStillIn(); err != nil {
		return nil, err
	}
	journal, err := prepareRedaction(request, result, sites)
	if err != nil {
		return nil, err
	}
	return result, redactor.commit(s.store.host, journal, sites)
}

// archiveSite returns the room's archive, whose handle must then be released.
func (s *Session) archiveSite(link *access.Link) (*site, error) {
	h, err := s.store.followLink(link)
	if err != nil {
		return nil, err
	}
	l, err := h.use()
	if err != nil {
		return nil, err
	}
	return &site{handle: h, loaded: l, board: redaction.Board{Caller: access.InArchive(h.roster.Load(), link, s.caller)}}, nil
}

// prepareRedaction returns the changes to the files, and fills in the result. It also
// scrubs and saves each room's state, since the journal must not hold the text to do that later.
func prepareRedaction(request Redaction, result *Redacted, sites []*site) (*journal, error) {
	var boards []*redaction.Board
	for _, each := range sites {
		if err := each.look(); err != nil {
			return nil, err
		}
		boards = append(boards, &each.board)
	}
	mark := sections.Redaction{By: result.By, At: time.Now().UTC().Truncate(time.Second)}
	plan, err := redaction.Decide(request, mark, boards...)
	if err != nil {
		return nil, err
	}
	made := &journal{ID: request.ID, By: result.By, Salt: rand.Text()}
	foundAny := false
	for _, each := range sites {
		folder := each.handle.folder
		changes, done, err := each.planFiles(plan, made)
		if err != nil {
			return nil, folder.writeFailed(err) // its words name no file, whose name may hold the text
		}
		changes.texts = plan.InState(&each.board, len(done.Posts) > 0)
		if done.IsArchive {
			changes.Trace = plan.Trace(&each.board, done.Posts, made.Salt)
		}
		inSettings, settingsErr := each.scrubSettings(plan.Anywhere(&each.board))
		inState := each.stateHolds(changes.texts)
		if err := cmp.Or(settingsErr, each.loaded.saveScrubbed(changes.texts)); err != nil {
			return nil, folder.writeFailed(err)
		}
		foundAny = foundAny || inSettings || inState || done.Files > 0 || len(done.Left) > 0
		made.Rooms = append(made.Rooms, changes)
		result.Rooms = append(result.Rooms, done)
	}
	if !foundAny && !request.Whole {
		return nil, reason.NothingToRedact.Refuse(reason.Facts{ID: request.ID})
	}
	return made, nil
}
