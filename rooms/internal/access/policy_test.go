package access

import (
	"slices"
	"testing"
	"time"

	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// who is a set of the callers below.
type who uint

const (
	anonymous who = 1 << iota // the room token, and no name
	typed                     // the room token, and a worker's name
	typedHub                  // the room token, and the moderator's name
	member
	moderator
	person
	operator
	guest // a read-only member's token

	nobody     who = 0
	everyone       = operator<<1 - 1 // but for the guest
	moderating     = moderator | operator
	proven         = member | moderator | person
	named          = proven | typed | typedHub
	nameless       = anonymous | operator
	// anyName can type any author. noMemberToken adds the person, who signed in with the room token.
	anyName       = nameless | typed | typedHub
	noMemberToken = anyName | person
)

var callers = []struct {
	is    who
	name  string
	given Credentials
}{
	{anonymous, "anonymous", Credentials{Token: "room"}},
	{typed, "typed", Credentials{Token: "room", Name: "worker"}},
	{typedHub, "typedHub", Credentials{Token: "room", Name: "hub"}},
	{member, "member", Credentials{Token: "worker"}},
	{moderator, "moderator", Credentials{Token: "hub"}},
	{person, "person", Credentials{Token: "room", Name: "dana", Person: true}},
	{operator, "operator", Credentials{Operator: true}},
	{guest, "guest", Credentials{Token: "auditor"}},
}

// allowed says who may do an action to what is their own, another member's, the moderator's, another person's and the archive's.
type allowed struct{ own, members, moderators, persons, archives who }

func always(callers who) allowed { return allowed{callers, callers, callers, callers, callers} }

// permissions is the whole policy, in a linked room that only its moderator closes.
var permissions = map[Action]allowed{
	Read:       always(everyone | guest),
	CreateRoom: always(operator), // without the key that the server asks for
	Operate:    always(operator),
	Extend:     always(everyone),
	Close:      always(moderating),
	Unlink:     always(moderating),
	LinkRoom:   always(everyone),
	KeepLink:   always(everyone),

	ActAs:      {everyone | guest, anyName, anyName | moderator, noMemberToken, noMemberToken},
	TakeName:   {everyone&^person | guest, anyName, anyName | moderator, operator, noMemberToken},
	Join:       {everyone&^(typed|person) | guest, nobody, noMemberToken | moderator, nobody, noMemberToken},
	Rejoin:     {everyone&^person | guest, noMemberToken, noMemberToken | moderator, nobody, noMemberToken},
	Dispatch:   {nameless, noMemberToken | moderator, nobody, nobody, everyone},
	TakePart:   always(named),
	Listen:     always(named | guest),
	InviteName: {nameless, nobody, nobody, nobody, everyone},

	Post:           always(everyone),
	Revise:         {everyone, named, named, named, named},
	Reply:          {everyone, everyone, everyone, everyone, nobody},
	Confirm:        {everyone, everyone, everyone, everyone, nobody},
	Withdraw:       {proven | nameless, moderating, moderating, moderating, nobody},
	Redact:         {proven | nameless, moderating, moderating, moderating, nobody},
	ResolveThread:  {proven | nameless, moderating | person, moderating | person, moderating | person, nobody},
	ChooseAnswer:   {proven | nameless, moderating | person, moderating | person, moderating | person, nobody},
	ResolveDispute: {proven | nameless, nobody, moderator, nobody, nobody},

	GiveUp:      {everyone &^ typedHub, nobody, moderator, nobody, nobody},
	ForceClaim:  always(moderating),
	ImportPosts: always(moderating),

	AssignTask:   {everyone &^ anonymous &^ operator, noMemberToken | moderator, noMemberToken | moderator, noMemberToken | moderator, nobody},
	PassReview:   always(moderating),
	AdvanceTask:  {proven | nameless, nobody, moderator, nobody, nobody},
	AbandonTask:  {proven | nameless, moderating, moderating, moderating, moderating},
	HandOverTask: {proven | nameless, nobody, moderator, nobody, nobody},
	Review:       always(proven),
	Approve:      {nobody, proven, member | person, proven, proven},
	Rate:         always(person | operator),
	AcceptOffer:  {nameless, everyone, everyone &^ (moderator | typedHub), everyone, everyone},
	SeizeWork:    {operator, moderating, operator, moderating, moderating},
}

func testRoom() Room {
	came := time.Date(2026, 12, 25, 9, 0, 0, 0, time.UTC)
	return Room{Name: "payments", ModeratorOnlyClose: true, MemberLimit: 7, Roster: &Roster{
		RoomToken: "room", Moderator: "hub", Archive: &Link{Name: "team"}, Retired: []Hash{"dead"},
		Members: []Member{
			{Alias: "hub", Token: "hub", Arrived: came, Proven: true},
			{Alias: "worker", Token: "worker", Arrived: came, Proven: true},
			{Alias: "other", Token: "other", Arrived: came, Proven: true},
			{Alias: "helper", Token: "helper", Arrived: came, Proven: true, Sponsor: "worker"},
			{Alias: "dana", Arrived: came, Person: true},
			{Alias: "erin", Arrived: came, Person: true},
			{Alias: "auditor", Token: "auditor", Arrived: came, Proven: true, Person: true, ReadOnly: true},
		},
	}}
}

// ownedBy returns a question, a task, a claim and a silent member in one target.
func ownedBy(owner string) Target {
	return Target{Type: sections.Question, Owner: owner, Proven: owner != Anonymous, Owners: []string{owner}, OutOfAction: true, Locked: true}
}

func identify(t *testing.T, room Room, given Credentials) Caller {
	t.Helper()
	caller, err := Identify(room, given)
	if err != nil {
		t.Fatal(err)
	}
	return caller
}

func TestEveryCallerActionAndTarget(t *testing.T) {
	room, archived := testRoom(), ownedBy("elder")
	archived.Archive = "team"
	for action := range policy {
		row, found := permissions[action]
		if !found {
			t.Errorf("the action %q has no row", action)
			continue
		}
		for _, one := range callers {
			caller := identify(t, room, one.given)
			for _, cell := range []struct {
				target Target
				may    who
			}{
				{ownedBy(caller.Name()), row.own}, {ownedBy("other"), row.members}, {ownedBy("hub"), row.moderators},
				{ownedBy("erin"), row.persons}, {archived, row.archives},
			} {
				err := Check(room, caller, action, cell.target)
				if may := cell.may&one.is != 0; may != (err == nil) || (err != nil && reason.Of(err) == "") {
					t.Errorf("may %s %s what is %s's? Want %t, got %v", one.name, action, cell.target.Owner, may, err)
				}
			}
		}
	}
}

func TestWhatElseDecides(t *testing.T) {
	typedByHub := Target{Owner: "hub"}
	workersTask := Target{Owners: []string{"worker"}}
	for _, test := range []struct {
		name   string
		given  Credentials
		action Action
		target Target
		want   reason.Reason
	}{
		{"a typed name owns what was typed", Credentials{Token: "room", Name: "hub"}, GiveUp, typedByHub, ""},
		{"a typed person gives up nothing", Credentials{Token: "room", Name: "dana"}, GiveUp, OfMember("dana"), reason.HolderReleases},
		{"the operator speaks for the moderator", Credentials{Operator: true, Name: "hub"}, GiveUp, OfMember("hub"), ""},
		{"a member that has left frees its work", Credentials{Token: "worker"}, SeizeWork, Target{Owner: "hub", Gone: true, Proven: true}, ""},
		{"a typed left frees nothing", Credentials{Token: "worker"}, SeizeWork, Target{Owner: "hub", Gone: true}, reason.WordOnlyTyped},
		{"a typed offer of the moderator's work", Credentials{Token: "worker"}, AcceptOffer, typedByHub, reason.WordOnlyTyped},
		{"an offer to another", Credentials{Token: "worker"}, AcceptOffer, Target{Owner: "other", Addressee: "helper"}, reason.OfferedToOther},
		{"an owner's helper approves", Credentials{Token: "helper"}, Approve, workersTask, reason.ReviewNotIndependent},
		{"it lifts its own rejection", Credentials{Token: "helper"}, Approve, Target{Owners: []string{"worker"}, Rejected: true}, ""},
		{"a person's name with the owner's token approves", Credentials{Token: "worker", Name: "dana", Person: true}, Approve, workersTask, reason.ReviewNotIndependent},
		{"the same with its helper's token rates", Credentials{Token: "helper", Name: "dana", Person: true}, Rate, workersTask, reason.OwnerRates},
		{"an owner signs in as itself and rates", Credentials{Token: "worker", Name: "worker", Person: true}, Rate, workersTask, reason.OwnerRates},
		{"a guest's name is typed", Credentials{Token: "room", Name: "auditor"}, Post, Target{}, reason.ReadOnly},
		{"a task is assigned to a guest", Credentials{Token: "hub"}, AssignTask, OfMember("auditor"), reason.MemberOnlyReads},
		{"a lead dispatches its helper again", Credentials{Token: "worker"}, Dispatch, Target{Owner: "helper", OutOfAction: true}, ""},
		{"but not while that works", Credentials{Token: "worker"}, Dispatch, Target{Owner: "helper"}, reason.AliasInUse},
		{"anyone revises a note", Credentials{Token: "room"}, Revise, Target{Type: sections.Note, Owner: "hub"}, ""},
		{"an author resolves only a question", Credentials{Token: "worker"}, ResolveThread, Target{Type: sections.Finding, Owner: "worker"}, reason.AskerResolves},
	} {
		room := testRoom()
		if err := Check(room, identify(t, room, test.given), test.action, test.target); reason.Of(err) != test.want {
			t.Errorf("%s: got %v, want %q", test.name, err, test.want)
		}
	}
}

func TestWhoGetsIn(t *testing.T) {
	for _, test := range []struct {
		name    string
		archive bool
		given   Credentials
		want    reason.Reason
	}{
		{"a replaced token", false, Credentials{Token: "dead"}, reason.TokenDead},
		{"no token", false, Credentials{}, reason.TokenDead},
		{"a member token under another name", false, Credentials{Token: "worker", Name: "other"}, reason.TokenOfOtherAlias},
		{"a new person", false, Credentials{Token: "room", Name: "sam", SigningIn: true}, ""},
		{"a second browser under a person's name", false, Credentials{Token: "room", Name: "dana", SigningIn: true}, reason.NameTaken},
		{"a worker under a person's name", false, Credentials{Token: "worker", Name: "dana", SigningIn: true}, reason.NameTaken},
		{"the moderator under a person's name", false, Credentials{Token: "hub", Name: "dana", SigningIn: true}, reason.NameTaken},
		{"a person who joined at a terminal", false, Credentials{Token: "worker", Name: "worker", SigningIn: true}, ""},
		{"the room token under that name", false, Credentials{Token: "room", Name: "worker", SigningIn: true}, reason.NameIsAgents},
		{"a guest under a new name", false, Credentials{Token: "auditor", Name: "sam", SigningIn: true}, reason.TokenOfOtherAlias},
		{"a person whose token a restored backup never issued", false, Credentials{Token: "room", OwnToken: "later", Name: "dana", Person: true}, ""},
		{"the same in an archive", true, Credentials{Token: "worker", Name: "worker", SigningIn: true}, ""},
		{"under another's alias in an archive", true, Credentials{Token: "worker", Name: "other", SigningIn: true}, reason.NameIsAgents},
	} {
		room := testRoom()
		room.IsArchive = test.archive
		if _, err := Identify(room, test.given); reason.Of(err) != test.want {
			t.Errorf("%s: got %v, want %q", test.name, err, test.want)
		}
	}
}

func TestACallerWithoutAPlaceOnlyLooks(t *testing.T) {
	for action := range policy {
		err := Check(testRoom(), Caller{Alias: "late", Token: "room", Via: sections.ViaRoom, Moderator: true, NoPlace: true}, action, Target{})
		needsPlace := slices.Contains([]Action{Post, TakePart, Listen, InviteName, Extend, Close}, action)
		if needsPlace != (reason.Of(err) == reason.TooManyMembers) {
			t.Errorf("%s: got %v", action, err)
		}
	}
}

func TestRevokingFreesAPlaceAndJoiningAgainTakesOne(t *testing.T) {
	room := testRoom()
	next := room.Roster.Clone()
	Admit(next, "late", time.Now())
	if err := CheckPlaces(room, next); reason.Of(err) != reason.TooManyMembers {
		t.Errorf("an eighth member: got %v", err)
	}
	if err := Revoke(next, "other"); err != nil || CheckPlaces(room, next) != nil {
		t.Errorf("in place of a revoked one: got %v, %v", err, CheckPlaces(room, next))
	}
	Admit(next, "other", time.Now())
	if err := CheckPlaces(room, next); reason.Of(err) != reason.TooManyMembers {
		t.Errorf("the revoked one again: got %v", err)
	}
}
