package rooms_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms"
	"whiteboard/sections"
	"whiteboard/storage"
)

func open(dir string, wrap func(storage.Disk) storage.Disk) (*rooms.Store, error) {
	options := rooms.Defaults(dir)
	options.WrapDisk, options.Limits.CallsPerSecond = wrap, 0
	return rooms.Open(options)
}

func mustOpen(t testing.TB, dir string, wrap func(storage.Disk) storage.Disk) *rooms.Store {
	t.Helper()
	store, err := open(dir, wrap)
	must(t, err)
	return store
}

// in makes one call.
func in[R any](store *rooms.Store, caller rooms.Caller, call func(*rooms.Session) (R, error)) (result R, err error) {
	session, err := store.Enter(caller)
	if err != nil {
		return result, err
	}
	defer session.Leave(0)
	return call(session)
}

func write(section sections.Section, title, body string, supersedes ...sections.ID) func(*rooms.Session) (*rooms.Written, error) {
	return func(s *rooms.Session) (*rooms.Written, error) {
		return s.Write(rooms.Entry{Section: section, Title: title, Text: rooms.Text{Body: body, Sources: []string{"a.go:1"}}, Supersedes: supersedes})
	}
}

func everything(s *rooms.Session) (posts []rooms.PostView, err error) {
	listing, err := s.List(sections.Filter{Statuses: append(sections.Standing(), sections.Superseded, sections.Withdrawn)}, "", 0)
	for _, entry := range cmp.Or(listing, &rooms.Listing{}).Posts {
		thread, err := s.Thread(entry.ID)
		if err != nil {
			return nil, err
		}
		posts = append(append(posts, thread.Entry), thread.Replies...)
	}
	return posts, err
}

// story is one run through every kind of write.
type story struct {
	store                        *rooms.Store
	archive, hub, guest, scratch rooms.Caller
	worker, expected, rotated    rooms.Caller
	question, task               sections.ID
}

type step struct {
	name string
	do   func(*story) error
	// holds reports whether the step has taken effect.
	holds func(*story) (bool, error)
}

func (s *story) create(name string, more rooms.NewRoom, moderator *rooms.Caller) (guest rooms.Caller, err error) {
	more.Name = name
	created, err := s.store.Create(more)
	if err != nil {
		return guest, err
	}
	*moderator = rooms.Caller{Token: created.MemberToken}
	return rooms.Caller{Token: created.RoomToken}, nil
}

func admits(caller func(*story) rooms.Caller) func(*story) (bool, error) {
	return func(s *story) (bool, error) {
		if caller(s).Token == "" {
			return false, nil
		}
		return in(s.store, caller(s), func(*rooms.Session) (bool, error) { return true, nil })
	}
}

// posting is a step that writes one post, which is then there once and whole.
func posting(body string, do func(*story, *rooms.Session, rooms.Text) error) step {
	return step{body, func(s *story) error {
		_, err := in(s.store, s.worker, func(session *rooms.Session) (bool, error) { return true, do(s, session, rooms.Text{Body: body}) })
		return err
	}, func(s *story) (bool, error) { return s.has(s.hub, body) }}
}

func (s *story) has(reader rooms.Caller, body string) (bool, error) {
	posts, err := in(s.store, reader, everything)
	found := slices.DeleteFunc(posts, func(post rooms.PostView) bool { return !strings.HasSuffix(post.Body, body) })
	if len(found) > 1 {
		return true, fmt.Errorf("%q is there %d times", body, len(found))
	}
	return len(found) == 1, err
}

func only[R any](_ R, err error) error { return err }

func informs(test func(*rooms.Info) bool) func(*story) (bool, error) {
	return func(s *story) (bool, error) {
		return in(s.store, s.hub, func(session *rooms.Session) (bool, error) { return test(session.Info()), nil })
	}
}

func isGone(err error) bool {
	return rooms.CodeOf(err) == rooms.CodeGone || rooms.CodeOf(err) == rooms.CodeUnauthorized
}

func closing(name string, caller func(*story) rooms.Caller) step {
	return step{name, func(s *story) error {
		return only(in(s.store, caller(s), func(session *rooms.Session) (*rooms.Closed, error) { return session.Close("", rooms.ArchiveLink{}) }))
	}, func(s *story) (bool, error) {
		if _, err := admits(caller)(s); !isGone(err) {
			return false, err
		}
		return true, nil
	}}
}

var record = []string{"first text", "second text", "the question", "the answer", "the dispute"}

var steps = []step{
	{"create an archive", func(s *story) error { return only(s.create("team", rooms.NewRoom{Mode: rooms.Archive}, &s.archive)) },
		admits(func(s *story) rooms.Caller { return s.archive })},
	{"create a room", func(s *story) (err error) {
		s.guest, err = s.create("sprint", rooms.NewRoom{Archive: rooms.ArchiveLink{Token: s.archive.Token}}, &s.hub)
		return err
	}, admits(func(s *story) rooms.Caller { return s.hub })},
	{"join", func(s *story) error {
		joined, err := in(s.store, s.guest, func(session *rooms.Session) (*rooms.Joined, error) { return session.Join("worker", false) })
		s.worker.Token = cmp.Or(joined, &rooms.Joined{}).MemberToken
		return err
	}, admits(func(s *story) rooms.Caller { return s.worker })},
	posting(record[0], func(_ *story, session *rooms.Session, text rooms.Text) error {
		return only(write("contracts", "API", text.Body)(session))
	}),
	posting(record[1], func(_ *story, session *rooms.Session, text rooms.Text) error {
		return only(write("contracts", "API", text.Body)(session))
	}),
	posting(record[2], func(s *story, session *rooms.Session, text rooms.Text) error {
		asked, err := session.Ask(context.Background(), rooms.Question{Title: "Q", Text: text})
		s.question = cmp.Or(asked, &rooms.Asked{}).ID
		return err
	}),
	posting(record[3], func(s *story, session *rooms.Session, text rooms.Text) error {
		return only(session.Answer(s.question, text, nil))
	}),
	posting(record[4], func(s *story, session *rooms.Session, text rooms.Text) error {
		return only(session.Reply(rooms.Reply{ID: s.question, Kind: sections.Dispute, Text: text}))
	}),
	{"claim", func(s *story) error {
		return only(in(s.store, s.worker, func(session *rooms.Session) (*rooms.Leased, error) {
			return session.Claim(rooms.Lease{Paths: []string{"api"}, Duration: time.Hour})
		}))
	}, informs(func(info *rooms.Info) bool { return len(info.Claims) == 1 })},
	{"expect", func(s *story) error {
		expected, err := in(s.store, s.hub, func(session *rooms.Session) (*rooms.Expectation, error) {
			return session.Expect([]string{"next"}, time.Hour, "")
		})
		if err == nil {
			s.expected.Token = expected.Invitations[0].MemberToken
		}
		return err
	}, informs(func(info *rooms.Info) bool { return len(info.Members) == 3 })},
	{"extend", func(s *story) error {
		return only(in(s.store, s.hub, func(session *rooms.Session) (rooms.RoomView, error) { return session.Extend(100 * time.Hour) }))
	}, informs(func(info *rooms.Info) bool { return time.Until(info.Room.Expires) > 100*time.Hour })},
	posting("the objective", func(s *story, session *rooms.Session, text rooms.Text) error {
		task, err := session.StartTask(rooms.NewTask{Title: "T", Objective: text.Body})
		s.task = cmp.Or(task, &rooms.TaskView{}).ID
		return err
	}),
	posting("the output", func(s *story, session *rooms.Session, text rooms.Text) error {
		return only(session.RecordRun(s.task, sections.Run{Check: "go", Command: []string{"go"}}, sections.Worktree{Fingerprint: "aaaa"}, text.Body))
	}),
	posting("the next steps", func(_ *story, session *rooms.Session, text rooms.Text) error {
		return only(session.PrepareHandover(rooms.Offer{LastOutput: "x", NextSteps: text.Body}))
	}),
	{"take over", func(s *story) error {
		return only(in(s.store, s.expected, func(session *rooms.Session) (*rooms.TakenOver, error) { return session.TakeOver("", "") }))
	}, informs(func(info *rooms.Info) bool { return len(info.Claims) == 1 && info.Claims[0].Holder == "next" })},
	{"rotate", func(s *story) error {
		rotated, err := in(s.store, rooms.Caller{Room: "sprint", Operator: true}, func(session *rooms.Session) (*rooms.Rotated, error) { return session.Rotate("") })
		s.rotated.Token = cmp.Or(rotated, &rooms.Rotated{}).RoomToken
		return err
	}, admits(func(s *story) rooms.Caller { return s.rotated })},
	{"create a second room", func(s *story) error { return only(s.create("scratch", rooms.NewRoom{}, &s.scratch)) },
		func(s *story) (bool, error) { return s.scratch.Token != "", nil }},
	closing("close it", func(s *story) rooms.Caller { return s.scratch }),
	closing("close into the archive", func(s *story) rooms.Caller { return s.hub }),
}

// verify checks that the first steps have taken effect, and that the close is whole or absent.
func (s *story) verify(acknowledged int) error {
	closed, err := false, error(nil)
	if acknowledged >= len(steps)-1 {
		closed, err = steps[len(steps)-1].holds(s)
	}
	errs := []error{err}
	for i, one := range steps[:acknowledged] {
		if inSprint := i > 0 && i < len(steps)-3; closed && inSprint {
			continue
		}
		if holds, err := one.holds(s); !holds || err != nil {
			errs = append(errs, fmt.Errorf("%q was acknowledged, and is lost: %w", one.name, err))
		}
	}
	for _, body := range record[:min(len(record), acknowledged*len(record))] {
		if saved, err := s.has(s.archive, body); saved != closed || err != nil {
			errs = append(errs, fmt.Errorf("closed is %t, and %q in the archive is %t: %w", closed, body, saved, err))
		}
	}
	return errors.Join(errs...)
}

// fsck also checks the stamps, so every room must have been used.
func fsck(dir string) error {
	found, err := rooms.Check(dir)
	if err == nil && len(found.Damage)+len(found.Notes) > 0 {
		return fmt.Errorf("fsck: %v %v", found.Damage, found.Notes)
	}
	return err
}

// reopen verifies a folder as the next server finds it.
func (s story) reopen(dir string, acknowledged int) (err error) {
	if s.store, err = open(dir, unsynced); err != nil {
		return err
	}
	return errors.Join(s.verify(acknowledged), s.store.Close(), fsck(dir))
}
