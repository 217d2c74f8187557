package rooms

import (
	"encoding/json"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/inbox"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/scrub"
	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

// decision returns the post that a write comes to. It runs under the room's lock, perhaps more than once.
type decision func(room *state.Room, now time.Time) (*sections.Post, error)

// afterCommit runs under the room's lock, once a post is on the board, with the members that it woke.
type afterCommit func(room *state.Room, now time.Time, post *sections.Post, woken []string)

// reservation is a post on its way to the disk.
type reservation struct {
	post     *sections.Post
	path     string
	keys     []string
	released chan struct{}
}

// commit is the one path of a write. If decide returns no post, there is nothing
// to store. Otherwise the post's title and thread stay reserved while its file
// is made durable outside the lock. Then it is delivered. after may be nil.
func (l *loaded) commit(decide decision, after afterCommit) error {
	return l.folder.unlessOver(func() error {
		for {
			job, busy, err := l.reserve(decide)
			switch {
			case busy != nil:
				<-busy
			case job == nil:
				return err
			default:
				defer l.release(job)
				return l.store(job, after)
			}
		}
	})
}

// reserve returns busy if another write must end first, after which the decision is made again.
func (l *loaded) reserve(decide decision) (job *reservation, busy <-chan struct{}, err error) {
	l.update(func(room *state.Room, now time.Time) {
		var post *sections.Post
		post, err = decide(room, now)
		if post != nil && err == nil {
			job, busy, err = l.reservePost(post)
		}
	})
	return job, busy, err
}

func (l *loaded) reservePost(post *sections.Post) (job *reservation, busy <-chan struct{}, err error) {
	for post.ID == "" || l.room.Board.Post(post.ID) != nil {
		post.ID = format.NewID(post.Type)
	}
	if post.Created.IsZero() {
		post.Created = l.folder.host.postTime()
	}
	keys := posting.Conflicts(post)
	for _, key := range keys {
		if other := l.reserved[key]; other != nil {
			return nil, other, nil
		}
	}
	if err := posting.CheckSpace(l.room, l.writing+1, len(post.Body)); err != nil {
		return nil, nil, err
	}
	job = &reservation{post: post, path: l.room.Catalog.PathFor(post), keys: keys, released: make(chan struct{})}
	for _, key := range keys {
		l.reserved[key] = job.released
	}
	l.writing++
	return job, nil, nil
}

func (l *loaded) release(job *reservation) {
	l.update(func(*state.Room, time.Time) {
		for _, key := range job.keys {
			delete(l.reserved, key)
		}
		l.writing--
		close(job.released)
	})
}

// store writes a post's file, which is the commit point, and then delivers the post.
func (l *loaded) store(job *reservation, after afterCommit) error {
	endTurn := l.folder.host.writes.takeTurn()
	defer endTurn()
	content, err := format.Encode(job.post)
	if err == nil {
		err = l.tree.Create(job.path, content)
	}
	if err != nil {
		return l.folder.writeFailed(err)
	}
	l.update(func(room *state.Room, now time.Time) {
		l.putFile(state.FoundFile{Path: job.path, File: &format.File{Path: job.path, Post: job.post, Size: int64(len(content))}})
		woken := inbox.Deliver(room, job.post, true, now)
		if after != nil {
			after(room, now, job.post, woken)
		}
	})
	return nil
}

// commitRecord stores those posts of another room's record that this archive lacks, so it can be repeated.
func (l *loaded) commitRecord(record []*sections.Post) error {
	var traces scrub.Traces
	l.read(func(archive *state.Room, _ time.Time) { traces = archive.Traces })
	for _, post := range record {
		post = traces.Apply(post, nil)
		ifMissing := func(archive *state.Room, _ time.Time) (*sections.Post, error) {
			if archive.Board.Post(post.ID) != nil {
				return nil, nil
			}
			return post, nil
		}
		if err := l.commit(ifMissing, nil); err != nil {
			return err
		}
	}
	// A file that was found here may be one whose write a crash cut short of its last sync.
	return l.folder.unlessOver(func() error {
		if err := l.tree.Sync(); err != nil {
			return l.folder.writeFailed(err)
		}
		return nil
	})
}

// commitLease makes a change to the claims durable, and only then uses it.
func (l *loaded) commitLease(caller access.Caller, lease Lease) (leased *Leased, err error) {
	l.claiming.Lock()
	defer l.claiming.Unlock()
	var change claims.Change
	var after state.Claims
	l.update(func(room *state.Room, now time.Time) {
		claims.DropLapsed(room, now)
		change, err = claims.Decide(room, caller, lease, now)
		after = change.After(room.Claims)
	})
	if err != nil {
		return nil, err
	}
	content, err := json.Marshal(after)
	if err == nil {
		err = l.folder.writeState(string(state.ClaimList), content)
	}
	if err != nil {
		return nil, l.folder.writeFailed(err)
	}
	l.update(func(room *state.Room, now time.Time) { leased = claims.Apply(room, caller, change, now) })
	return leased, nil
}
