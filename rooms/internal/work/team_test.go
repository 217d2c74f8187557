package work_test

import (
	"reflect"
	"testing"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/work"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

var (
	hub, ann, bob = roomtest.Member("hub"), roomtest.Member("ann"), roomtest.Member("bob")
	dana          = roomtest.Person(roomtest.New(), "dana")
	typed         = roomtest.Typed
	wholePlan     = work.Spec{Plan: "Write it.", Criteria: []string{"It works"}, Checks: []string{"unit"}}
	finish        = work.Advance{Summary: "Done."}
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// at returns a worktree with this content.
func at(content string) *tasks.Sighting {
	return &tasks.Sighting{Worktree: sections.Worktree{Path: "/" + content, Fingerprint: content}}
}

// team is a room with the moderator, the agents ann and bob, and the person dana. Each post takes it a second.
type team struct {
	t    *testing.T
	room *state.Room
	now  time.Time
	// task is the one that was started last.
	task sections.ID
}

func newTeam(t *testing.T) *team {
	room := roomtest.New("ann", "bob")
	roomtest.Person(room, "dana")
	return &team{t: t, room: room, now: roomtest.Start}
}

func (m *team) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

// store puts the result of a decision on the board, unless it is there already.
func (m *team) store(post *sections.Post, err error) *sections.Post {
	m.t.Helper()
	m.must(err)
	if post.ID != "" {
		return post
	}
	post.Created = m.now
	m.now = m.now.Add(time.Second)
	return roomtest.Put(m.room, *post)
}

func (m *team) writeContract(body string, supersedes ...sections.ID) *sections.Post {
	return m.store(&sections.Post{Type: sections.Contract, Title: "API", Body: body, Supersedes: supersedes}, nil)
}

func (m *team) decideTask(caller access.Caller, request work.NewTask) (*sections.Post, error) {
	draft, err := work.DraftTask(roomtest.Limits, caller, request, at("aaaa"))
	if err != nil {
		return nil, err
	}
	return work.DecideTask(m.room, caller, *draft, request, m.now)
}

// start opens a task with a whole plan, at the content aaaa.
func (m *team) start(caller access.Caller, request work.NewTask) {
	request.Title = "Refunds"
	request.Objective = "Add refunds."
	request.Spec = wholePlan
	m.task = m.store(m.decideTask(caller, request)).ID
}

func (m *team) find() *tasks.Task {
	task, err := work.Find(m.room, m.task)
	m.must(err)
	return task
}

func (m *team) decideRun(caller access.Caller, content string, run sections.Run) (*sections.Post, error) {
	draft, err := work.DraftEvidence(roomtest.Limits, caller, run, at(content).Worktree, "the output")
	if err != nil {
		return nil, err
	}
	return work.DecideEvidence(m.room, caller, m.task, *draft, m.now)
}

func unit(exitCode int, arguments ...string) sections.Run {
	return sections.Run{Check: "unit", Command: append([]string{"make"}, arguments...), ExitCode: exitCode}
}

func (m *team) run(caller access.Caller, content string, run sections.Run) {
	m.store(m.decideRun(caller, content, run))
}

func (m *team) decideAdvance(caller access.Caller, content string, advance work.Advance) (work.Move, error) {
	draft, err := work.DraftAdvance(roomtest.Limits, caller, advance)
	if err != nil {
		return work.Move{}, err
	}
	return work.DecideAdvance(m.room, caller, m.task, *draft, advance, at(content))
}

func (m *team) advance(caller access.Caller, content string, advance work.Advance) work.Move {
	move, err := m.decideAdvance(caller, content, advance)
	m.store(move.Post, err)
	return move
}

// submit passes the checks on some content, and tries to finish with it.
func (m *team) submit(caller access.Caller, content string) {
	m.run(caller, content, unit(0))
	m.advance(caller, content, finish)
}

func (m *team) decideReview(caller access.Caller, verdict string, present *tasks.Sighting) (*sections.Post, error) {
	draft, err := work.DraftReview(roomtest.Limits, caller, verdict, posting.Text{Body: "I looked."})
	if err != nil {
		return nil, err
	}
	return work.DecideReview(m.room, caller, m.task, *draft, present, m.now)
}

func (m *team) review(caller access.Caller, verdict string) {
	m.store(m.decideReview(caller, verdict, nil))
}

func (m *team) claim(caller access.Caller, path string) {
	change, err := claims.Decide(m.room, caller, claims.Lease{Paths: []string{path}, Duration: time.Hour}, m.now)
	m.must(err)
	claims.Apply(m.room, caller, change, m.now)
}

func (m *team) report(caller access.Caller, report work.Report) (holders []string) {
	holders, err := work.RecordReport(m.room, caller, report, m.now)
	m.must(err)
	return holders
}

func (m *team) decideOffer(caller access.Caller, to string, present *tasks.Sighting) (*sections.Post, error) {
	draft, err := work.DraftOffer(roomtest.Limits, caller, work.Offer{To: to, LastOutput: "Half.", NextSteps: "The rest."})
	if err != nil {
		return nil, err
	}
	return work.DecideOffer(m.room, caller, *draft, present, m.now)
}

func (m *team) offer(caller access.Caller, to string) *sections.Post {
	return m.store(m.decideOffer(caller, to, nil))
}

func (m *team) takeOver(caller access.Caller, from string) *sections.Post {
	return m.store(work.DecideTakeover(m.room, caller, "", from, m.now))
}
