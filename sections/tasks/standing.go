package tasks

// Standing is a member's record over its finished tasks.
type Standing struct {
	Alias string `json:"alias"`
	// Scores has one score for each task, oldest first.
	Scores []int `json:"scores"`
	// Mean is the mean of the last ten scores.
	Mean float64 `json:"mean"`
	// Trend is rising, falling or level.
	Trend string `json:"trend"`
	// Level is new, learning, steady or trusted.
	Level string `json:"level"`
}

// StandingOf sums up a member's scores, which are given oldest first.
func StandingOf(alias string, scores []int) Standing {
	const maxCounted = 10
	counted := scores[max(0, len(scores)-maxCounted):]
	return Standing{Alias: alias, Scores: scores, Mean: mean(counted), Trend: trend(counted), Level: level(counted)}
}

// trend compares the last three scores with the earlier ones. With fewer than
// six scores, it compares the two halves.
func trend(scores []int) string {
	const maxRecent = 3
	split := max(len(scores)-maxRecent, len(scores)/2)
	if split == 0 {
		return "level"
	}
	change := mean(scores[split:]) - mean(scores[:split])
	switch {
	case change >= 1:
		return "rising"
	case change <= -1:
		return "falling"
	}
	return "level"
}

func level(scores []int) string {
	const minScores = 3
	switch {
	case len(scores) < minScores:
		return "new"
	case mean(scores) < 5:
		return "learning"
	case mean(scores) < 8:
		return "steady"
	}
	return "trusted"
}

// mean returns 0 if there are no scores.
func mean(scores []int) float64 {
	total := 0
	for _, score := range scores {
		total += score
	}
	return float64(total) / float64(max(1, len(scores)))
}
