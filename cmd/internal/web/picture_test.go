package web

import (
	"strings"
	"testing"

	"whiteboard/rooms"
)

// membersWaiting makes a member of each word. In "a>b", a waits on b.
func membersWaiting(waits string) []rooms.MemberView {
	var members []rooms.MemberView
	for wait := range strings.FieldsSeq(waits) {
		alias, blocker, _ := strings.Cut(wait, ">")
		members = append(members, rooms.MemberView{Alias: alias, State: "waiting", WaitsOn: blocker, WaitsFor: blocker})
	}
	return members
}

func spell(trees []waitTree) string {
	var parts []string
	for _, tree := range trees {
		part := tree.Alias
		if len(tree.Waiters) > 0 {
			part = "(" + spell(tree.Waiters) + ")" + part
		}
		if tree.CircleTo != "" {
			part += "^" + tree.CircleTo
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestThePicturePutsEachWaitingMemberOnceBeforeItsBlocker(t *testing.T) {
	for _, test := range []struct{ name, waits, want string }{
		{"one waits, and a bystander works", "a>b b bystander", "(a)b"},
		{"the blocker is no member", "a>human", "(a)human"},
		{"a chain is listed from its middle", "b>c a>b c", "((a)b)c"},
		{"two wait on one", "a>c b>c", "(a b)c"},
		{"two chains", "a>b c>d d>e", "(a)b ((c)d)e"},
		{"two wait on each other", "a>b b>a", "(b)a^b"},
		{"one waits on a circle", "x>a a>b b>c c>a", "(x (b)c)a^b"},
		{"one waits on itself", "a>a", "a^a"},
	} {
		drawn := draw(membersWaiting(test.waits))
		if got := spell(drawn.Trees); got != test.want || len(drawn.Sentences) != strings.Count(test.waits, ">") {
			t.Errorf("%s: got %s and %q, want %s", test.name, got, drawn.Sentences, test.want)
		}
	}
}

func TestThereIsNoPictureUnlessSomeoneStillWaits(t *testing.T) {
	for _, member := range []rooms.MemberView{
		{Alias: "a", State: "working"},
		{Alias: "a", State: "done", WaitsOn: "b"},
		{Alias: "a", State: "left", WaitsOn: "b"},
	} {
		if drawn := draw([]rooms.MemberView{member}); drawn != nil {
			t.Errorf("a member that is %s gives %+v", member.State, drawn)
		}
	}
}
