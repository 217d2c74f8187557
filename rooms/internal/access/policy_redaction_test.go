package access

import (
	"testing"

	"whiteboard/sections"
)

func TestALinkGivesNoMoreInTheArchiveThanItsToken(t *testing.T) {
	archive := testRoom()
	lead := Caller{Alias: "lead", Holder: "lead", Via: sections.ViaMember, Moderator: true}
	namesake := Caller{Alias: "worker", Holder: "worker", Via: sections.ViaMember}
	for _, test := range []struct {
		name   string
		link   Hash
		caller Caller
		target Target
		may    bool
	}{
		{"a moderator, by the archive's moderator's link", "hub", lead, ownedBy("other"), true},
		{"a member, by the same link", "hub", namesake, ownedBy("other"), false},
		{"a moderator, on what the link's holder wrote", "worker", lead, ownedBy("worker"), true},
		{"a moderator, on another's post", "worker", lead, ownedBy("other"), false},
		{"a member with the alias of an author there", "room", namesake, ownedBy("worker"), false},
		{"the room token, on a typed name's post", "room", namesake, Target{Owner: "worker"}, true},
		{"a dead token, on the same", "dead", namesake, Target{Owner: "worker"}, false},
		{"the operator", "dead", Caller{Operator: true, Moderator: true}, ownedBy("other"), true},
	} {
		caller := InArchive(archive.Roster, &Link{Token: test.link}, test.caller)
		if may := Allows(archive, caller, Redact, test.target); may != test.may {
			t.Errorf("%s: may is %t", test.name, may)
		}
	}
}
