package work_test

import (
	"testing"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/work"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

func TestReportsThatAreRefused(t *testing.T) {
	for _, row := range []struct {
		name    string
		report  work.Report
		refusal reason.Reason
	}{
		{"an absolute path", work.Report{Editing: []string{"/a.go"}}, reason.PathAbsolute},
		{"a path outside the repository", work.Report{Edited: []string{"../a.go"}}, reason.PathOutside},
		{"a commit that is no hash", work.Report{Worktree: sections.Worktree{Commit: "HEAD"}}, reason.BadHash},
		{"eleven changes", work.Report{Changes: make([]tasks.Change, 11)}, reason.TooManyChanges},
		{"a change of 51 paths", work.Report{Changes: []tasks.Change{{Paths: make([]string, 51)}}}, reason.TooManyChanges},
	} {
		t.Run(row.name, func(t *testing.T) {
			_, err := work.RecordReport(roomtest.New(), hub, row.report, roomtest.Start)
			roomtest.WantReason(t, err, row.refusal)
		})
	}
}

func TestWhichWorktreeACallSees(t *testing.T) {
	for _, row := range []struct {
		name          string
		since         func(*team)
		carried, want *tasks.Sighting
	}{
		{"the one reported two minutes ago", func(m *team) { m.now = m.now.Add(2 * time.Minute) }, nil, at("bbbb")},
		{"none after a longer pause", func(m *team) { m.now = m.now.Add(121 * time.Second) }, nil, nil},
		{"none after another call used it", func(m *team) { work.TakeSighting(m.room, "ann", nil, m.now) }, nil, nil},
		{"none after an edit", func(m *team) { m.report(ann, work.Report{Edited: []string{"a.go"}}) }, nil, nil},
		{"still the one reported after a list of tasks", func(m *team) { work.List(m.room, 10) }, nil, at("bbbb")},
		{"the one that it carries itself", func(*team) {}, at("cccc"), at("cccc")},
	} {
		t.Run(row.name, func(t *testing.T) {
			m := newTeam(t)
			m.report(ann, work.Report{Worktree: at("bbbb").Worktree})
			row.since(m)
			equal(t, "the worktree", work.TakeSighting(m.room, "ann", row.carried, m.now), row.want)
		})
	}
}

func TestEditingUnderAnothersClaim(t *testing.T) {
	m, paths := newTeam(t), []string{"api/a.go", "api/b.go", "web/a.js", "free.go"}
	m.claim(bob, "api")
	m.claim(ann, "web")
	equal(t, "the holders", m.report(ann, work.Report{Editing: paths}), []string{"bob"})
	equal(t, "trespasses before the edit", m.room.Member("ann").Trespasses, nil)
	m.report(ann, work.Report{Edited: paths})
	event := m.room.LastEvent()
	m.report(ann, work.Report{Edited: paths})
	equal(t, "trespasses after two edits", m.room.Member("ann").Trespasses, paths[:2])
	equal(t, "the same edit again adds no event", m.room.LastEvent(), event)
}

func TestEditingUnderAClaimThatIsSpelledAnotherWay(t *testing.T) {
	for claimed, edited := range map[string]string{"Src/App.ts": "src/app.ts", "caf\u00e9": "cafe\u0301/menu.md"} {
		m, paths := newTeam(t), []string{edited}
		m.claim(bob, claimed)
		equal(t, "the holders of "+edited, m.report(ann, work.Report{Editing: paths}), []string{"bob"})
		m.report(ann, work.Report{Edited: paths})
		equal(t, "trespasses", m.room.Member("ann").Trespasses, paths)
	}
}

func TestAnOwnerIsToldOfWhoSharesItsWorktree(t *testing.T) {
	m := newTeam(t)
	isAdvised := func() bool {
		const implement = 2
		return work.Show(m.room, "ann", m.find(), nil).Gates[implement].Advice != ""
	}
	m.start(ann, work.NewTask{})
	equal(t, "before any report", isAdvised(), false)
	m.report(ann, work.Report{Worktree: sections.Worktree{Path: "/shared"}})
	m.report(bob, work.Report{Worktree: sections.Worktree{Path: "/shared"}})
	equal(t, "while both work there", isAdvised(), true)
	m.report(bob, work.Report{Left: true})
	equal(t, "once the other has left", isAdvised(), false)
}

func TestASessionEnds(t *testing.T) {
	for _, row := range []struct {
		name          string
		room          *state.Room
		caller        access.Caller
		before, after state.Presence
		claims        int
	}{
		{"a member that works has left", roomtest.New(), hub, state.Working, state.Left, 0},
		{"a member that is done stays done", roomtest.New(), hub, state.Done, state.Done, 0},
		{"an archive's member never leaves", roomtest.NewArchive(), hub, state.Working, state.Working, 0},
		{"the moderator's typed name frees no claim", roomtest.New(), typed("hub"), state.Working, state.Left, 1},
	} {
		t.Run(row.name, func(t *testing.T) {
			m := &team{t: t, room: row.room, now: roomtest.Start}
			m.claim(hub, "api")
			m.room.ChangeMember("hub").Declared = row.before
			m.report(row.caller, work.Report{Left: true})
			equal(t, "the state", m.room.Member("hub").Declared, row.after)
			equal(t, "claims", len(m.room.Claims), row.claims)
		})
	}
}
