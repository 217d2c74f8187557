package tasks

import "slices"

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
			score.Points, score.Reasons = score.Points+points, append(score.Reasons, Point{points, why})
		}
	}
	rated := func(verdict string) bool { return t.Rating != nil && t.Rating.Data.Verdict == verdict }
	final := &Sighting{}
	if t.Ended.Data.Worktree != nil {
		final.Worktree = *t.Ended.Data.Worktree
	}
	add(t.Passed(Test), 4, "its checks passed on the final content")
	add(t.Passed(Test) && t.witnessed(final.Fingerprint), 1, "another member ran them too")
	add(t.Approval(final.Fingerprint) != nil, 2, "another member approved it")
	add(len(t.Skipped()) == 0, 1, "it skipped no step")
	add(t.Passed(Plan) && len(t.Amendments) == 0, 1, "its plan was not amended")
	add(rated(Good), 1, "a person rated it good")
	add(rated(Mixed), -1, "a person rated it mixed")
	add(rated(Bad), -4, "a person rated it bad")
	score.Points = max(0, score.Points)
	return score
}

// witnessed does not go through Checks, since a later revision of a contract changes no score.
func (t *Task) witnessed(content string) bool {
	unwitnessed := slices.Clone(t.Spec.Data.Checks)
	for _, post := range t.Runs {
		if run := post.Data.Run; passed(run) && !run.Disturbed && post.Data.Under == t.Spec.ID && fingerprint(post) == content && t.Independent(post) {
			unwitnessed = slices.DeleteFunc(unwitnessed, func(name string) bool { return name == run.Check })
		}
	}
	return len(unwitnessed) == 0
}

// Standing is a member's record over its finished tasks.
type Standing struct {
	Alias string `json:"alias"`
	// Scores has one for each task, oldest first. Mean is that of the last ten.
	Scores []int   `json:"scores"`
	Mean   float64 `json:"mean"`
	// Trend is rising, falling or level. Level is new, learning, steady or trusted.
	Trend string `json:"trend"`
	Level string `json:"level"`
}

// StandingOf sums up a member's scores, oldest first.
func StandingOf(alias string, scores []int) Standing {
	const counted, recent = 10, 3
	last := scores[max(0, len(scores)-counted):]
	standing := Standing{Alias: alias, Scores: scores, Mean: mean(last), Trend: "level", Level: "trusted"}
	if split := max(len(last)-recent, len(last)/2); split > 0 {
		if change := mean(last[split:]) - mean(last[:split]); change >= 1 {
			standing.Trend = "rising"
		} else if change <= -1 {
			standing.Trend = "falling"
		}
	}
	switch {
	case len(scores) < recent:
		standing.Level = "new"
	case standing.Mean < 5:
		standing.Level = "learning"
	case standing.Mean < 8:
		standing.Level = "steady"
	}
	return standing
}

func mean(scores []int) float64 {
	total := 0
	for _, score := range scores {
		total += score
	}
	return float64(total) / float64(max(1, len(scores)))
}
