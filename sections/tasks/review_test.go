package tasks_test

import (
	"slices"
	"testing"

	"whiteboard/sections"
)

func TestWhoIsIndependent(t *testing.T) {
	task := newTask(thread{takeover("heir", "owner")})
	for _, test := range []struct {
		name   string
		review *sections.Post
		want   bool
	}{
		{"another member with its member token", approval("peer", changed), true},
		{"a person on the web pages", approval("dana", changed, via(sections.ViaWeb)), true},
		{"a member that a third member brought in", approval("peer", changed, sponsoredBy("third")), true},
		{"an author named with the room token", approval("peer", changed, via(sections.ViaRoom)), false},
		{"an author named in a file", approval("peer", changed, via(sections.ViaFile)), false},
		{"the present owner", approval("heir", changed), false},
		{"a past owner", approval("owner", changed), false},
		{"a member that the owner brought in", approval("peer", changed, sponsoredBy("heir")), false},
		{"a member that a past owner brought in through another", approval("peer", changed, sponsoredBy("third", "owner")), false},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := task.Independent(test.review); got != test.want {
				t.Errorf("got %t, want %t", got, test.want)
			}
		})
	}
}

func TestWhichApprovalCounts(t *testing.T) {
	for _, test := range []struct {
		name  string
		posts thread
		want  sections.ID
	}{
		{"another member approved this content", thread{approval("peer", changed)}, "r-1"},
		{"two members approved it", thread{approval("peer", changed), approval("third", changed)}, "r-2"},
		{"it was rejected", thread{rejection("peer")}, ""},
		{"other content was approved", thread{approval("peer", edited)}, ""},
		{"the owner approved it", thread{approval("owner", changed)}, ""},
		{"the reviewer then took the task over", thread{approval("peer", changed), takeover("peer", "owner")}, ""},
		{"the plan was amended afterwards", thread{approval("peer", changed), newPlan()}, ""},
		{"it was approved under the amended plan", thread{newPlan(), approval("peer", changed, under("r-1"))}, "r-2"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got sections.ID
			if review := newTask(test.posts).Approval(changed); review != nil {
				got = review.ID
			}
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestWhichRejectionsStand(t *testing.T) {
	for _, test := range []struct {
		name      string
		moderator string
		posts     thread
		want      []sections.ID
	}{
		{"two members rejected", moderator, thread{rejection("a"), rejection("b")}, []sections.ID{"r-1", "r-2"}},
		{"one member rejected twice", moderator, thread{rejection("a"), rejection("a")}, []sections.ID{"r-2"}},
		{"one of two then approved", moderator, thread{rejection("a"), rejection("b"), approval("a", changed)}, []sections.ID{"r-2"}},
		{"another member approved", moderator, thread{rejection("a"), approval("b", changed)}, []sections.ID{"r-1"}},
		{"the owner amended the plan", moderator, thread{rejection("a"), newPlan()}, []sections.ID{"r-1"}},
		{"the moderator approved afterwards", moderator, thread{rejection("a"), rejection("b"), approval(moderator, changed)}, nil},
		{"the moderator approved before", moderator, thread{approval(moderator, changed), rejection("a")}, []sections.ID{"r-2"}},
		{"the room token approved as the moderator", moderator, thread{rejection("a"), approval(moderator, changed, via(sections.ViaRoom))}, []sections.ID{"r-1"}},
		{"the moderator approved its own task", "owner", thread{rejection("a"), approval("owner", changed)}, []sections.ID{"r-1"}},
		{"another member approved the moderator's task", "owner", thread{rejection("a"), approval("b", changed)}, nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := sections.IDs(newTask(test.posts).Rejections(test.moderator))
			if !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

func TestWhenATaskAwaitsAReview(t *testing.T) {
	required := []option{reviewRequired}
	tested := advance("implement", "test")
	for _, test := range []struct {
		name  string
		entry []option
		posts thread
		want  bool
	}{
		{"a review is required and the test step is passed", required, thread{tested}, true},
		{"the test step is not passed", required, thread{advance("implement")}, false},
		{"a review is optional", nil, thread{tested}, false},
		{"a rejection has just come", required, thread{tested, rejection("peer")}, false},
		{"the owner advanced again after a rejection", nil, thread{tested, rejection("peer"), advance()}, true},
		{"the owner advanced the approved content", required, thread{tested, approval("peer", changed), advance("review")}, false},
		{"the owner advanced other content than was approved", required, thread{tested, approval("peer", edited), advance()}, true},
		{"the task skips the review step", []option{onlySteps("test")}, thread{tested, rejection("peer"), advance()}, false},
		{"the task was abandoned", required, thread{tested, abandon()}, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := newTask(test.posts, test.entry...).AwaitsReview(moderator); got != test.want {
				t.Errorf("got %t, want %t", got, test.want)
			}
		})
	}
}
