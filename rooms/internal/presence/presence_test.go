package presence_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// scene is a room with the members hub, ann and bob, and its time.
type scene struct {
	t    *testing.T
	room *state.Room
	now  time.Time
}

func newScene(t *testing.T) *scene { return &scene{t, roomtest.New("ann", "bob"), roomtest.Start} }

// pass lets time go by, at the end of which hub and bob make a call. So only ann falls silent.
func (s *scene) pass(span time.Duration) {
	s.now = s.now.Add(span)
	s.call("hub")
	s.call("bob")
	presence.RaiseAlarms(s.room, s.now)
}

func (s *scene) restartAfter(down time.Duration) {
	s.room.Server.Started = s.now.Add(down)
	s.pass(down)
}

func (s *scene) call(alias string) { presence.RecordContact(s.room, roomtest.Member(alias), s.now) }

func (s *scene) say(alias string, declared state.Presence, note string) {
	s.call(alias)
	err := presence.RecordCheckIn(s.room, roomtest.Member(alias), presence.CheckIn{State: string(declared), Note: note}, s.now)
	roomtest.WantReason(s.t, err, "")
}

// expect has a lead dispatch an alias, which is due in five minutes. It reports whether a token was issued.
func (s *scene) expect(lead, alias string) bool {
	next := s.room.Roster.Clone()
	terms := access.Member{Sponsor: lead, Expected: s.now, Due: s.now.Add(5 * time.Minute)}
	if presence.Dispatch(s.room, roomtest.Member(lead), next, []string{alias}, terms, s.now)[0].MemberToken == "" {
		return false
	}
	s.room.SetRoster(next, s.now)
	presence.RecordDispatch(s.room, roomtest.Member(lead), alias, s.now)
	return true
}

func (s *scene) write(author string, postType sections.Type, title string) {
	s.put(sections.Post{Author: author, Type: postType, Title: title})
}

func (s *scene) put(post sections.Post) {
	presence.SettleWaits(s.room, roomtest.Put(s.room, post), s.now)
}

// ask has bob put the question q-1.
func (s *scene) ask(to string) {
	s.put(sections.Post{ID: "q-1", Author: "bob", Type: sections.Question, Title: "Port?", To: to})
}

func (s *scene) answer() { s.put(sections.Post{Author: "ann", Type: sections.Answer, Thread: "q-1"}) }

func (s *scene) wait(alias string, wait state.Wait) { presence.BeginWait(s.room, alias, wait, s.now) }

// postNews stands for the news of a post among the reasons of notices.
const postNews reason.Reason = "a post"

type reasons = []reason.Reason

// takeNews empties a member's inbox, and returns the reasons.
func (s *scene) takeNews(alias string) (told reasons) {
	member := s.room.Member(alias)
	for _, item := range slices.Clone(member.News) {
		why := postNews
		if item.Notice != nil {
			why = item.Notice.Reason
		}
		told = append(told, why)
		member.Show(item, s.now)
	}
	return told
}

// steps is what happens in one row of a table.
type steps []func(*scene)

func (all steps) play(t *testing.T) *scene {
	s := newScene(t)
	for _, step := range all {
		step(s)
	}
	return s
}

func minutes(count time.Duration) func(*scene) { return func(s *scene) { s.pass(count * time.Minute) } }

func says(alias string, declared state.Presence) func(*scene) {
	return func(s *scene) { s.say(alias, declared, "") }
}

func waits(alias string, wait state.Wait) func(*scene) { return func(s *scene) { s.wait(alias, wait) } }

func writes(author string, postType sections.Type, title string) func(*scene) {
	return func(s *scene) { s.write(author, postType, title) }
}

func annCalls(s *scene)      { s.call("ann") }
func annOpensWait(s *scene)  { presence.RecordWaitOpened(s.room, "ann", true) }
func annClosesWait(s *scene) { presence.RecordWaitClosed(s.room, "ann", true, s.now) }
func annEndsTurn(s *scene)   { s.room.ChangeMember("ann").Idle = true }
func clientListens(s *scene) { presence.RecordWaitOpened(s.room, "ann", false) }
func clientHangsUp(s *scene) { presence.RecordWaitClosed(s.room, "ann", false, s.now) }
func annRejoins(s *scene)    { presence.RecordJoin(s.room, "ann", true, s.now) }
func hubExpectsCy(s *scene)  { s.expect("hub", "cy") }
func bobExpectsCy(s *scene)  { s.expect("bob", "cy") }
func bobAsksAnn(s *scene)    { s.ask("ann") }
func annAnswers(s *scene)    { s.answer() }
func downAnHour(s *scene)    { s.restartAfter(time.Hour) }
func inAnArchive(s *scene)   { s.room = roomtest.NewArchive("ann", "bob") }

func TestWhatAMemberIsDoingAndWhatItsLeadIsTold(t *testing.T) {
	changed, silent, neverStarted := reasons{reason.MemberChanged}, reasons{reason.MemberSilent}, reasons{reason.MemberNeverStarted}
	cyCalls := func(s *scene) { s.call("cy") }
	danaSignsIn := func(s *scene) { roomtest.Person(s.room, "dana") }
	for _, row := range []struct {
		name  string
		steps steps
		alias string
		want  state.Presence
		told  reasons
	}{
		{"it called nine minutes ago", steps{minutes(9)}, "ann", state.Working, nil},
		{"it called ten minutes ago", steps{minutes(10)}, "ann", state.Silent, silent},
		{"it calls again", steps{minutes(10), annCalls}, "ann", state.Working, silent},
		{"it has a wait open", steps{annOpensWait, minutes(60)}, "ann", state.Waiting, nil},
		{"its long wait has just ended", steps{annOpensWait, minutes(60), annClosesWait, minutes(9)}, "ann", state.Working, nil},
		{"it is between two calls of a wait", steps{waits("ann", state.Wait{Title: "API"})}, "ann", state.Waiting, nil},
		{"its turn has ended, and its client listens", steps{annEndsTurn, clientListens, minutes(60)}, "ann", state.Idle, nil},
		{"its client has just hung up", steps{annEndsTurn, clientListens, minutes(60), clientHangsUp, minutes(9)}, "ann", state.Idle, nil},
		{"its client is long gone", steps{annEndsTurn, clientListens, clientHangsUp, minutes(10)}, "ann", state.Silent, silent},
		{"its client listens in the middle of a turn", steps{clientListens, minutes(10)}, "ann", state.Silent, silent},
		{"it is blocked", steps{says("ann", state.Blocked)}, "ann", state.Blocked, changed},
		{"it is done, and quiet since", steps{says("ann", state.Done), minutes(60)}, "ann", state.Done, changed},
		{"it was done, and waits for more", steps{says("ann", state.Done), waits("ann", state.Wait{Title: "API"})}, "ann", state.Waiting, changed},
		{"it has left", steps{says("ann", state.Left)}, "ann", state.Left, changed},
		{"it left, and calls again", steps{says("ann", state.Left), annCalls}, "ann", state.Working, changed},
		{"it was done, and is replaced", steps{says("ann", state.Done), annRejoins}, "ann", state.Working, changed},
		{"its token is revoked", steps{annIsRevoked}, "ann", state.Left, changed},
		{"the moderator is not told of itself", steps{says("hub", state.Blocked)}, "hub", state.Blocked, nil},
		{"it is not due yet", steps{hubExpectsCy, minutes(4)}, "cy", state.Expected, nil},
		{"it is due", steps{hubExpectsCy, minutes(5)}, "cy", state.NeverStarted, neverStarted},
		{"it starts late", steps{hubExpectsCy, minutes(5), cyCalls}, "cy", state.Working, neverStarted},
		{"the server was down", steps{downAnHour, minutes(9)}, "ann", state.Working, nil},
		{"the server was down when it was due", steps{hubExpectsCy, downAnHour, minutes(4)}, "cy", state.Expected, nil},
		{"it was silent before the restart", steps{minutes(10), downAnHour}, "ann", state.Silent, silent},
		{"it was overdue before the restart", steps{hubExpectsCy, minutes(5), downAnHour}, "cy", state.NeverStarted, neverStarted},
		{"an archive's member is away", steps{inAnArchive, minutes(60)}, "ann", state.Idle, nil},
		{"a person is away", steps{danaSignsIn, annOpensWait, minutes(60)}, "dana", state.Idle, nil},
		{"it never joined", nil, "zed", "", nil},
	} {
		t.Run(row.name, func(t *testing.T) {
			s := row.steps.play(t)
			equal(t, "presence", presence.Of(s.room, row.alias, s.now), row.want)
			equal(t, "the lead is told", s.takeNews("hub"), row.told)
			s.pass(time.Second)
			equal(t, "the lead is told again", s.takeNews("hub"), nil)
		})
	}
}

func TestTheLeadIsWhoeverExpectedAMemberWhileThatIsAtWork(t *testing.T) {
	s := steps{bobExpectsCy, minutes(5)}.play(t)
	equal(t, "bob", s.takeNews("bob"), reasons{reason.MemberNeverStarted})
	equal(t, "hub", s.takeNews("hub"), nil)

	s = steps{bobExpectsCy, says("bob", state.Done), minutes(5)}.play(t)
	equal(t, "bob, who is done", s.takeNews("bob"), nil)
	equal(t, "hub in its place", s.takeNews("hub"), reasons{reason.MemberChanged, reason.MemberNeverStarted})
}

func TestAWorkerThatKeepsFallingSilentFillsOneLineOfTheInbox(t *testing.T) {
	s := newScene(t)
	s.ask("ann")
	for i := range 3 {
		s.say("ann", state.Working, fmt.Sprint("test run ", i))
		s.pass(10*time.Minute + time.Duration(i)*300*time.Millisecond) // a tick is never exactly on time
	}
	equal(t, "the lead", s.takeNews("hub"), reasons{reason.MemberSilent})
	equal(t, "the asker", s.takeNews("bob"), reasons{reason.QuestionStranded})
}

func TestANewNoteIsProgressAndNews(t *testing.T) {
	s := newScene(t)
	for _, row := range []struct {
		note  string
		isNew bool
	}{{"no key", true}, {"no key", false}, {"", false}, {"no database", true}} {
		s.pass(time.Minute)
		s.say("ann", state.Blocked, row.note)
		equal(t, row.note+": progress", s.room.Member("ann").Progress.Equal(s.now), row.isNew)
		equal(t, row.note+": the lead is told", len(s.takeNews("hub")) == 1, row.isNew)
	}
	equal(t, "situation", presence.Situation(s.room, "ann", s.now), reason.Situation{State: "blocked", Note: "no database"})
}

func TestACheckInIsRefused(t *testing.T) {
	ann := roomtest.Member("ann")
	for _, row := range []struct {
		name   string
		caller access.Caller
		word   presence.CheckIn
		want   reason.Reason
	}{
		{"a state that only the server derives", ann, presence.CheckIn{State: "waiting"}, reason.BadState},
		{"no alias", roomtest.Typed(""), presence.CheckIn{State: "done"}, reason.AliasNeeded},
		{"an endless note", ann, presence.CheckIn{State: "done", Note: strings.Repeat("x", 9000)}, reason.ArgumentTooLong},
		{"an endless branch", ann, presence.CheckIn{State: "done", Branch: strings.Repeat("x", 201)}, reason.ArgumentTooLong},
	} {
		t.Run(row.name, func(t *testing.T) {
			s := newScene(t)
			roomtest.WantReason(t, presence.RecordCheckIn(s.room, row.caller, row.word, s.now), row.want)
			equal(t, "presence", presence.Of(s.room, "ann", s.now), state.Working)
		})
	}
}

func TestWhoseWordThatItHasLeftFreesItsWork(t *testing.T) {
	for _, row := range []struct {
		name   string
		caller access.Caller
		want   bool
	}{
		{"the moderator's, with its token", roomtest.Member("hub"), true},
		{"the moderator's name, typed", roomtest.Typed("hub"), false},
		{"a worker's name, typed", roomtest.Typed("ann"), true},
	} {
		s := newScene(t)
		presence.Declare(s.room, row.caller, state.Left, s.now)
		equal(t, row.name, s.room.Member(row.caller.Alias).HasReleasedWork(), row.want)
		equal(t, row.name+", as the policy sees it", presence.Target(s.room, row.caller.Alias, s.now).Proven, row.want)
	}
}

func TestAnAliasIsDispatchedAgainOnlyOnceItIsOutOfAction(t *testing.T) {
	for _, row := range []struct {
		name  string
		steps steps
		want  state.Presence
	}{
		{"working", nil, state.Working},
		{"blocked", steps{says("ann", state.Blocked)}, state.Blocked},
		{"silent", steps{minutes(10)}, state.Expected},
		{"done", steps{says("ann", state.Done)}, state.Expected},
		{"left", steps{says("ann", state.Left)}, state.Expected},
	} {
		s := row.steps.play(t)
		equal(t, row.name+": a token is issued", s.expect("hub", "ann"), row.want == state.Expected)
		equal(t, row.name, presence.Of(s.room, "ann", s.now), row.want)
	}
}

func TestWhatAnAskerIsTold(t *testing.T) {
	stranded := reasons{reason.QuestionStranded}
	neededSoon := func(s *scene) { s.room.SetDeadline("q-1", s.now.Add(5*time.Minute)) }
	seesAddressee := func(s *scene) { presence.ShowAddressee(s.room, "q-1", "ann", s.now) }
	for _, row := range []struct {
		name  string
		steps steps
		want  reasons
	}{
		{"the addressee falls silent", steps{bobAsksAnn, minutes(10)}, stranded},
		{"the addressee leaves", steps{bobAsksAnn, says("ann", state.Left)}, stranded},
		{"the addressee leaves while the asker waits", steps{bobAsksAnn, waits("bob", state.Wait{ID: "q-1"}), says("ann", state.Left)}, stranded},
		{"the addressee is done", steps{bobAsksAnn, says("ann", state.Done)}, stranded},
		{"the addressee is done, but waits for news", steps{bobAsksAnn, annOpensWait, says("ann", state.Done)}, nil},
		{"the addressee is blocked", steps{bobAsksAnn, says("ann", state.Blocked)}, nil},
		{"the addressee answers and leaves", steps{bobAsksAnn, annAnswers, says("ann", state.Left)}, nil},
		{"the result of the ask said that it is silent", steps{minutes(10), bobAsksAnn, seesAddressee, minutes(1)}, nil},
		{"needed_by has not passed", steps{bobAsksAnn, neededSoon, minutes(4)}, nil},
		{"needed_by passes", steps{bobAsksAnn, neededSoon, minutes(5)}, reasons{reason.QuestionOverdue}},
		{"the answer came in time", steps{bobAsksAnn, neededSoon, annAnswers, minutes(5)}, nil},
	} {
		t.Run(row.name, func(t *testing.T) {
			s := row.steps.play(t)
			equal(t, "told", s.takeNews("bob"), row.want)
			s.pass(time.Second)
			equal(t, "told again", s.takeNews("bob"), nil)
		})
	}
}

func TestWhoseAnswerIsWorthWaitingFor(t *testing.T) {
	s := steps{hubExpectsCy, minutes(10), says("hub", state.Left)}.play(t)
	for to, want := range map[string]bool{"": true, access.Human: true, "ann": true, "cy": false, "hub": false, "bob": false, "zed": false} {
		equal(t, "bob asks "+to, presence.CanAnswer(presence.AddresseeOf(s.room, to, s.now), "bob"), want)
	}
	equal(t, "a mistyped alias", presence.AddresseeOf(s.room, "anne", s.now).Near, []string{"ann"})
	equal(t, "an alias like none", presence.AddresseeOf(s.room, "zebra", s.now).Members, []string{"hub", "ann", "bob", "cy"})
}

func annIsRevoked(s *scene) {
	next := s.room.Roster.Clone()
	_ = access.Revoke(next, "ann") // the table's row fails if this does
	s.room.SetRoster(next, s.now)
	presence.RecordRevocation(s.room, "ann", s.now)
}
