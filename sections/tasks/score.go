package tasks

import "whiteboard/sections"

// The verdicts of a rating.
const (
	Good  = "good"
	Mixed = "mixed"
	Bad   = "bad"
)

// Score is a finished task's mark, and where each point comes from.
type Score struct {
	Points  int     `json:"points"`
	Reasons []Point `json:"reasons"`
}

// Point is one part of a score.
type Point struct {
	Points int    `json:"points"`
	Why    string `json:"why"`
}

// Score returns a mark from 0 to 10, or nil unless the task is done.
func (t *Task) Score() *Score {
	if !t.Done() {
		return nil
	}
	score := &Score{}
	add := func(earned bool, points int, why string) {
		if earned {
			score.Points += points
			score.Reasons = append(score.Reasons, Point{Points: points, Why: why})
		}
	}
	rated := func(verdict string) bool { return t.Rating != nil && t.Rating.Data.Verdict == verdict }
	finalContent := contentOf(t.Ended)
	add(t.Passed(Test), 4, "its checks passed on the final content")
	add(t.Passed(Test) && t.allChecksWitnessed(finalContent), 1, "another member ran them too")
	add(t.ApprovalOf(finalContent) != nil, 2, "another member approved it")
	add(len(t.Skipped()) == 0, 1, "it skipped no step")
	add(t.Passed(Plan) && len(t.Amendments) == 0, 1, "its plan was not amended")
	add(rated(Good), 1, "a person rated it good")
	add(rated(Mixed), -1, "a person rated it mixed")
	add(rated(Bad), -4, "a person rated it bad")
	score.Points = max(0, score.Points)
	return score
}

// allChecksWitnessed reports whether every check has a witness on this content. It does
// not call Checks, because a later revision of a contract must not change a score.
func (t *Task) allChecksWitnessed(content *sections.Worktree) bool {
	final := &Sighting{Worktree: *content}
	for _, name := range t.Spec.Data.Checks {
		runs, _ := t.validRuns(name, final)
		if t.witness(runs, final) == "" {
			return false
		}
	}
	return true
}
