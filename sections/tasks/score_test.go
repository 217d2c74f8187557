package tasks_test

import (
	"testing"

	"whiteboard/sections/tasks"
)

func TestTheScoreOfAFinishedTask(t *testing.T) {
	const checked, witnessed, approved, noneSkipped, notAmended = 4, 1, 2, 1, 1
	const usual = checked + noneSkipped + notAmended
	passing := run("owner", changed)
	onV1 := relyingOn("c-1", "v1")
	onlyImplement := []option{unfrozen, withoutChecks, onlySteps("implement")}
	for _, test := range []struct {
		name  string
		entry []option
		posts thread
		want  int
	}{
		{"the owner worked alone", nil, thread{passing, finish()}, usual},
		{"another member ran the check", nil, thread{passing, run("peer", changed), finish()}, usual + witnessed},
		{"another member ran one of two checks", []option{withLint}, thread{passing, run("owner", changed, ofLint), run("peer", changed), finish()}, usual},
		{"another member ran the check after the finish", nil, thread{passing, finish(), run("peer", changed)}, usual},
		{"a contract was revised after the finish", []option{onV1}, thread{run("peer", changed, onV1), finish(), contract("c-2", "v2", "c-1")}, usual + witnessed},
		{"another member approved", nil, thread{passing, approval("peer", changed), finish()}, usual + approved},
		{"another member approved earlier content", nil, thread{approval("peer", edited), passing, finish()}, usual},
		{"the review step was skipped", []option{onlySteps("plan", "implement", "test")}, thread{passing, advance("implement", "test", "finish")}, checked + notAmended},
		{"the plan was amended", nil, thread{newPlan(), run("owner", changed, under("r-1")), finish()}, checked + noneSkipped},
		{"only implement was chosen", onlyImplement, thread{advance("implement", "finish")}, 0},
		{"it earned every point", nil, thread{passing, run("peer", changed), approval("peer", changed), finish(), rating(tasks.Good)}, 10},
		{"it was rated mixed", nil, thread{passing, finish(), rating(tasks.Mixed)}, usual - 1},
		{"it was rated good and then bad", nil, thread{passing, finish(), rating(tasks.Good), rating(tasks.Bad)}, usual - 4},
		{"a bad rating takes more than it earned", onlyImplement, thread{advance("implement", "finish"), rating(tasks.Bad)}, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := newTask(test.posts, test.entry...).Score()
			if got == nil || got.Points != test.want {
				t.Errorf("got %+v, want %d points", got, test.want)
			}
		})
	}
}

func TestOnlyAFinishedTaskHasAScore(t *testing.T) {
	for name, posts := range map[string]thread{"in progress": {advance("implement", "test")}, "abandoned": {abandon()}} {
		if got := newTask(posts).Score(); got != nil {
			t.Errorf("a task that is %s has the score %+v", name, got)
		}
	}
}

func TestAMembersStanding(t *testing.T) {
	for _, test := range []struct {
		name         string
		scores       []int
		mean         float64
		level, trend string
	}{
		{"no task", nil, 0, "new", "level"},
		{"one task", []int{10}, 10, "new", "level"},
		{"two tasks, the second a point better", []int{9, 10}, 9.5, "new", "rising"},
		{"three tasks with a mean of 5", []int{5, 5, 5}, 5, "steady", "level"},
		{"a mean just under 5", []int{5, 5, 5, 4}, 4.75, "learning", "level"},
		{"a mean just under 8", []int{7, 8, 8, 8}, 7.75, "steady", "level"},
		{"a mean of 8", []int{8, 8, 8}, 8, "trusted", "level"},
		{"the last three are a point worse", []int{9, 9, 9, 9, 9, 8, 8, 8}, 8.625, "trusted", "falling"},
		{"a bad score is older than the last ten", []int{0, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8}, 8, "trusted", "level"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := tasks.StandingOf("owner", test.scores)
			if got.Mean != test.mean || got.Level != test.level || got.Trend != test.trend {
				t.Errorf("got %+v, want the mean %v, %s and %s", got, test.mean, test.level, test.trend)
			}
		})
	}
}
