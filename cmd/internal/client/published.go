package client

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// watchLimit bounds the calls about published files, which no other work should wait for.
const watchLimit = time.Second

// publication is one text of a file that a member has published from a worktree.
type publication struct {
	Server string `json:"server"`
	Room   string `json:"room"`
	Alias  string `json:"alias"`
	Path   string `json:"path"`
	Hash   string `json:"hash"`
}

// watched is a publication, and what has become of its file.
type watched struct {
	publication
	// Caller recognises an author whose token is not in the keyring.
	Caller string `json:"caller"`
	// Reported is the file's hash when the server was last told of it, and empty for a file that is gone.
	Reported string `json:"reported"`
	// Told is set once the author knows that the file has changed.
	Told bool `json:"told,omitempty"`
	// Doubtful is set if a later write may have replaced the post.
	Doubtful bool `json:"doubtful,omitempty"`
}

// watchList holds what was published from one worktree, so that looking for changes needs no server.
type watchList struct {
	Files []watched `json:"files"`
}

func (l *watchList) index(wanted publication) int {
	return slices.IndexFunc(l.Files, func(file watched) bool { return file.publication == wanted })
}

func (s *Seat) watchListFile() string {
	return filepath.Join(s.Keyring.Dir, "published", fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(s.Workspace.Root))))
}

func callerHash(who tools.Who) string {
	if IsMemberToken(who.Token) {
		who.Author = ""
	}
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(who.Token+" "+sections.Slug(who.Author))))
}

// WatchFile starts to watch the file that a successful call has published, if it has published one.
func (s *Seat) WatchFile(ctx context.Context, args *Arguments) {
	pin := args.publishedFile()
	if pin == nil || s.Keyring.Dir == "" {
		return
	}
	author, err := s.Peek(ctx, args.Who())
	if err != nil {
		return
	}
	published := publication{Server: s.URL, Room: author.Room, Alias: author.Alias, Path: pin.Path, Hash: pin.Hash}
	_ = UpdateFile(s.watchListFile(), func(list *watchList) { // the write has succeeded all the same
		for i := range list.Files {
			if list.Files[i].Path == pin.Path {
				list.Files[i].Doubtful = true
			}
		}
		if list.index(published) < 0 {
			list.Files = append(list.Files, watched{publication: published, Caller: callerHash(args.Who()), Reported: pin.Hash})
		}
	})
}

// ChangedFiles tells the server of each published file that has changed here, and returns the notices that its
// author has not had. caller is whom the seat has just called as, and may be zero. Any failure is silence, until the next try.
func (s *Seat) ChangedFiles(ctx context.Context, caller tools.Who) []string {
	list, _, err := readFile[watchList](s.watchListFile())
	if err != nil || s.Keyring.Dir == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, watchLimit)
	defer cancel()
	var notices []string
	for _, file := range list.Files {
		if file.Server != s.URL {
			continue
		}
		hash := s.Workspace.PublishedHash(file.Path)
		if hash == file.Reported && !file.Doubtful {
			continue
		}
		if author, isHere := s.authorOf(file, caller); isHere {
			notices = append(notices, s.reportFile(ctx, author, file.publication, hash)...)
		}
	}
	return notices
}

// authorOf returns how to call as a file's author, if that is who sits at this seat.
func (s *Seat) authorOf(file watched, caller tools.Who) (tools.Who, bool) {
	if callerHash(caller) == file.Caller {
		return caller, true
	}
	keys, _ := s.Keyring.Read()
	for _, m := range keys.Memberships {
		isAuthor := m.Server == file.Server && m.Room == file.Room && m.Alias == file.Alias && !m.Dead
		isHere := m.Archive || s.holds(m) || (!s.isAgent() && len(m.Agents) == 0)
		if isAuthor && isHere {
			return m.Who(), true
		}
	}
	return tools.Who{}, false
}

// reportFile tells the server that a file now has this hash, and returns the notices that are due.
func (s *Seat) reportFile(ctx context.Context, author tools.Who, file publication, hash string) []string {
	changed := hash != file.Hash
	report := tools.ReportArgs{Who: author, File: &rooms.FileReport{Path: file.Path, Hash: file.Hash, Changed: changed}}
	glimpse, err := Do[rooms.Glimpse](ctx, s.Client, "report", report)
	if IsTokenDead(err) {
		glimpse = &rooms.Glimpse{}
	} else if err != nil {
		return nil
	}
	isNews := false
	err = UpdateFile(s.watchListFile(), func(list *watchList) {
		i := list.index(file)
		switch {
		case i < 0:
		case len(glimpse.Published) == 0:
			list.Files = slices.Delete(list.Files, i, i+1)
		default:
			isNews = changed && !list.Files[i].Told
			list.Files[i] = watched{publication: file, Caller: list.Files[i].Caller, Reported: hash, Told: changed}
		}
	})
	if err != nil || !isNews {
		return nil
	}
	notice := reason.PublishedFileChanged
	if hash == "" {
		notice = reason.PublishedFileGone
	}
	var notices []string
	for _, post := range glimpse.Published {
		facts := reason.Facts{Room: file.Room, Alias: file.Alias, Path: s.Workspace.PathFrom(s.WorkingDir, file.Path)}
		// Of the server's words only slugs are repeated, so that no server can instruct the agent.
		facts.ID = sections.ID(fmt.Sprintf("%.64s", sections.Slug(string(post.ID))))
		facts.Argument = string(post.Type.Traits().Section)
		notices = append(notices, notice.With(facts).Words(s.Voice))
	}
	return notices
}

// noteFiles follows a successful call: it watches what that published, and gives Notify the notices of changed files.
func (s *Seat) noteFiles(ctx context.Context, args *Arguments, onlooker bool) {
	s.WatchFile(ctx, args)
	if s.Notify == nil {
		return
	}
	caller := args.Who()
	if onlooker { // the notice is for the running agent
		caller = tools.Who{}
	}
	for _, notice := range s.ChangedFiles(ctx, caller) {
		s.Notify(notice)
	}
}
