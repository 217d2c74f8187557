package tasks_test

import (
	"slices"
	"testing"

	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

func TestHowFarATaskHasCome(t *testing.T) {
	type progress struct {
		step       tasks.Step
		open, done bool
		amendments int
	}
	handWritten := func(post *sections.Post) { post.Data = nil }
	withdrawal := &sections.Post{Type: sections.Withdraw, Thread: taskID}
	for _, test := range []struct {
		name  string
		entry []option
		posts thread
		want  progress
	}{
		{"its file was written by hand", []option{handWritten}, nil, progress{step: tasks.Plan, open: true}},
		{"its plan is frozen", nil, nil, progress{step: tasks.Implement, open: true}},
		{"it skips the next steps", []option{onlySteps("review")}, nil, progress{step: tasks.Review, open: true}},
		{"its plan changed before it froze", []option{unfrozen}, thread{newPlan()}, progress{step: tasks.Plan, open: true}},
		{"its plan changed after the review", nil, thread{advance("implement", "test", "review"), newPlan()}, progress{step: tasks.Test, open: true, amendments: 1}},
		{"its plan changed twice", nil, thread{newPlan(), newPlan()}, progress{step: tasks.Implement, open: true, amendments: 2}},
		{"it is finished", nil, thread{finish()}, progress{step: tasks.Finish, done: true}},
		{"a plan came after the finish", nil, thread{finish(), newPlan()}, progress{step: tasks.Finish, done: true}},
		{"a finish came after it was abandoned", nil, thread{abandon(), finish()}, progress{step: tasks.Implement}},
		{"it was withdrawn", nil, thread{withdrawal}, progress{step: tasks.Implement}},
	} {
		t.Run(test.name, func(t *testing.T) {
			task := newTask(test.posts, test.entry...)
			got := progress{step: task.Step(), open: task.Open(), done: task.Done(), amendments: len(task.Amendments)}
			if got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestWhoOwnsATask(t *testing.T) {
	handover := func(author, from string) *sections.Post {
		return &sections.Post{Type: sections.Handover, Author: author, Data: &sections.Data{From: from, Tasks: []sections.ID{taskID}}}
	}
	for _, test := range []struct {
		name  string
		posts thread
		// owners ends with the present owner.
		owners []string
		owning sections.ID
	}{
		{"nobody took it over", nil, []string{"owner"}, taskID},
		{"the owner only offered it", thread{handover("owner", "owner")}, []string{"owner"}, taskID},
		{"it was taken over", thread{takeover("a", "owner")}, []string{"owner", "a"}, "r-1"},
		{"it was taken without an offer", thread{handover("a", "owner")}, []string{"owner", "a"}, "r-1"},
		{"two members took it from the same owner", thread{takeover("a", "owner"), takeover("b", "owner")}, []string{"owner", "a"}, "r-1"},
		{"it changed hands twice", thread{takeover("a", "owner"), takeover("b", "a")}, []string{"owner", "a", "b"}, "r-2"},
		{"it was taken from someone who never had it", thread{takeover("a", "stranger")}, []string{"owner"}, taskID},
	} {
		t.Run(test.name, func(t *testing.T) {
			task := newTask(test.posts)
			if !slices.Equal(task.Owners, test.owners) || task.Owner != test.owners[len(test.owners)-1] {
				t.Errorf("the owner is %s of %v, want the last of %v", task.Owner, task.Owners, test.owners)
			}
			if task.Owning.ID != test.owning {
				t.Errorf("it is owned since %s, want %s", task.Owning.ID, test.owning)
			}
		})
	}
}

func TestWhichWorktreeIsTheTasks(t *testing.T) {
	for _, test := range []struct {
		name  string
		posts thread
		want  string
	}{
		{"nothing was reported after the start", thread{newPlan()}, original},
		{"the owner reported twice", thread{advance(), run("owner", edited)}, edited},
		{"another member reported last", thread{advance(), run("peer", edited)}, changed},
		{"the last report is in a review", thread{advance(), approval("owner", edited)}, changed},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := newTask(test.posts).Worktree().Fingerprint; got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}
