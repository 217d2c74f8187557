package work_test

import (
	"testing"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/work"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

func TestTheArgumentsOfAnOffer(t *testing.T) {
	for _, row := range []struct {
		name    string
		offer   work.Offer
		refusal reason.Reason
	}{
		{"no last output", work.Offer{NextSteps: "x"}, reason.TextEmpty},
		{"no next steps", work.Offer{LastOutput: "x", Notes: "x"}, reason.TextEmpty},
		{"to yourself", work.Offer{LastOutput: "x", NextSteps: "x", To: "Ann"}, reason.HandoverToSelf},
	} {
		t.Run(row.name, func(t *testing.T) {
			_, err := work.DraftOffer(roomtest.Limits, ann, row.offer)
			roomtest.WantReason(t, err, row.refusal)
		})
	}
}

func TestAHandoverMovesTasksClaimsQuestionsAndContracts(t *testing.T) {
	m := newTeam(t)
	contract := m.writeContract("v1")
	m.start(ann, work.NewTask{Contracts: []string{"API"}})
	m.claim(ann, "api")
	question := func(author, to string) sections.ID {
		return m.store(&sections.Post{Type: sections.Question, Title: "Why?", Author: author, To: to}, nil).ID
	}
	asked, owed := question("ann", "hub"), question("hub", "ann")
	question("hub", "dana")
	m.offer(ann, "")
	m.report(ann, work.Report{Left: true})
	takeover := m.takeOver(bob, "")
	equal(t, "what moved", takeover.Data, &sections.Data{From: "ann", Tasks: []sections.ID{m.task}, Claims: []string{"api"}, Questions: []sections.ID{owed, asked}})
	equal(t, "the owner", m.find().Owner, "bob")

	work.PassOn(m.room, takeover, m.now.Add(2*time.Hour))
	equal(t, "claims from a takeover that arrives hours late", m.room.Claims, nil)
	work.PassOn(m.room, takeover, m.now)
	equal(t, "the taker's claims", claims.HeldBy(m.room, "bob", m.now).Paths(), []string{"api"})
	equal(t, "the contract's readers", m.room.Readers(contract.ID), []string{"bob"})
	equal(t, "the questions that the taker can hand on", m.offer(bob, "").Data.Questions, takeover.Data.Questions)
}

func TestAnOfferIsRepeatedOrReplaced(t *testing.T) {
	m := newTeam(t)
	unproven := m.offer(typed("hub"), "")
	proven := m.offer(hub, "")
	equal(t, "the same offer with the member token replaces", proven.Supersedes, []sections.ID{unproven.ID})
	equal(t, "a retry", m.offer(hub, "").ID, proven.ID)
	equal(t, "a retry under the typed name", m.offer(typed("hub"), "").ID, proven.ID)
	equal(t, "an offer to someone else replaces", m.offer(hub, "bob").Supersedes, []sections.ID{proven.ID})
	_, err := work.DecideTakeover(m.room, ann, proven.ID, "", m.now)
	roomtest.WantReason(t, err, reason.PostSuperseded)
}

func TestTheOfferedSnapshotHoldsUntilTheNextCommit(t *testing.T) {
	for commit, want := range map[string]string{"c0c0": "5555", "c1c1": ""} {
		m := newTeam(t)
		m.store(m.decideOffer(ann, "", &tasks.Sighting{Worktree: sections.Worktree{Commit: "c0c0", Snapshot: "5555"}}))
		m.report(ann, work.Report{Worktree: sections.Worktree{Commit: commit}})
		equal(t, "the worktree", *m.takeOver(bob, "").Data.Worktree, sections.Worktree{Commit: commit, Snapshot: want})
	}
}

func TestWhoTakesWorkOver(t *testing.T) {
	nothing := func(*team) {}
	toBob := func(m *team) { m.offer(ann, "bob") }
	leaves := func(m *team) { m.report(ann, work.Report{Left: true}) }
	for _, row := range []struct {
		name    string
		before  func(*team)
		caller  access.Caller
		id      sections.ID
		from    string
		refusal reason.Reason
	}{
		{name: "the addressee", before: toBob, caller: bob},
		{name: "someone else", before: toBob, caller: dana, from: "ann", refusal: reason.OfferedToOther},
		{name: "the moderator, whoever it is offered to", before: toBob, caller: hub, from: "ann"},
		{name: "the moderator's typed name", before: toBob, caller: typed("hub"), from: "ann", refusal: reason.OfferedToOther},
		{name: "the giver, by id", before: toBob, caller: ann, id: "h-p0000002", refusal: reason.OwnOffer},
		{name: "the giver, by name", before: toBob, caller: ann, from: "Ann", refusal: reason.WorkIsYours},
		{name: "a task's id", before: toBob, caller: bob, id: "t-p0000001", refusal: reason.NoHandover},
		{name: "nothing is offered to the caller", before: toBob, caller: dana, refusal: reason.NoOffer},
		{name: "an offer to the caller comes before one to anyone", caller: bob, before: func(m *team) {
			m.offer(hub, "")
			toBob(m)
		}},
		{name: "two offers are open", caller: bob, refusal: reason.SeveralOffers, before: func(m *team) {
			m.offer(hub, "bob")
			toBob(m)
		}},
		{name: "another member took the offer first", caller: bob, id: "h-p0000002", refusal: reason.WorkTaken, before: func(m *team) {
			toBob(m)
			m.takeOver(hub, "ann")
		}},
		{name: "no offer, and the owner has left", before: leaves, caller: bob, from: "ann"},
		{name: "no offer, and the owner is at work", before: nothing, caller: bob, from: "ann", refusal: reason.MemberNotGone},
		{name: "no offer, and the owner is only silent", before: func(m *team) { m.now = m.now.Add(time.Hour) }, caller: bob, from: "ann", refusal: reason.MemberNotGone},
		{name: "the moderator needs no offer", before: nothing, caller: hub, from: "ann"},
		{name: "the moderator's typed name needs one", before: nothing, caller: typed("hub"), from: "ann", refusal: reason.MemberNotGone},
		{name: "a mistyped alias", before: nothing, caller: hub, from: "anne", refusal: reason.NoMember},
		{name: "another member took the leaver's work first", caller: bob, from: "ann", refusal: reason.WorkTaken, before: func(m *team) {
			leaves(m)
			m.takeOver(dana, "ann")
		}},
	} {
		t.Run(row.name, func(t *testing.T) {
			m := newTeam(t)
			m.start(ann, work.NewTask{})
			row.before(m)
			takeover, err := work.DecideTakeover(m.room, row.caller, row.id, row.from, m.now)
			roomtest.WantReason(t, err, row.refusal)
			if err != nil {
				return
			}
			takeover = m.store(takeover, nil)
			equal(t, "the owner", m.find().Owner, row.caller.Alias)
			equal(t, "a retry", m.takeOver(row.caller, "ann").ID, takeover.ID)
		})
	}
}

func TestWhatATypedNameDoesToWork(t *testing.T) {
	// Each row returns the outcome of its last step. An owner is protected if it is the moderator or a person.
	offer := func(m *team, owner access.Caller) error {
		_, err := m.decideOffer(typed(owner.Alias), "bob", nil)
		return err
	}
	take := func(m *team, owner access.Caller) error {
		_, err := work.DecideTakeover(m.room, bob, "", owner.Alias, m.now)
		return err
	}
	for _, row := range []struct {
		name                string
		before              func(m *team, owner access.Caller)
		last                func(m *team, owner access.Caller) error
		protected, ordinary reason.Reason
	}{
		{"it offers a task", func(m *team, owner access.Caller) { m.start(owner, work.NewTask{}) }, offer, reason.OwnerHandsOver, reason.OwnerHandsOver},
		{"it offers a claim", func(m *team, owner access.Caller) { m.claim(owner, "api") }, offer, reason.HolderReleases, ""},
		{"it redirects an offer", func(m *team, owner access.Caller) { m.offer(owner, "") }, offer, reason.HolderReleases, ""},
		{"it hands over what it started itself", func(m *team, owner access.Caller) {
			m.start(typed(owner.Alias), work.NewTask{})
			m.claim(typed(owner.Alias), "api")
			m.offer(typed(owner.Alias), "")
		}, take, "", ""},
		{"its offer would cover a task started since", func(m *team, owner access.Caller) {
			m.offer(typed(owner.Alias), "")
			m.start(owner, work.NewTask{})
		}, take, reason.WordOnlyTyped, ""},
		{"its offer would cover a claim made since", func(m *team, owner access.Caller) {
			m.offer(typed(owner.Alias), "")
			m.claim(owner, "api")
		}, take, reason.WordOnlyTyped, ""},
		{"it says that the owner has left", func(m *team, owner access.Caller) {
			m.start(owner, work.NewTask{})
			m.report(typed(owner.Alias), work.Report{Left: true})
		}, take, reason.WordOnlyTyped, ""},
		{"the owner itself says so afterwards", func(m *team, owner access.Caller) {
			m.report(typed(owner.Alias), work.Report{Left: true})
			m.report(owner, work.Report{Left: true})
		}, take, "", ""},
	} {
		for owner, refusal := range map[access.Caller]reason.Reason{hub: row.protected, dana: row.protected, ann: row.ordinary} {
			t.Run(row.name+"/"+owner.Alias, func(t *testing.T) {
				m := newTeam(t)
				row.before(m, owner)
				roomtest.WantReason(t, row.last(m, owner), refusal)
			})
		}
	}
}
