package presence

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
)

// Verdict says why a room is quiet, in sentences.
type Verdict struct {
	// Holdups name what holds anyone up, and Others say what the rest are doing.
	Holdups, Others []string
}

func (v Verdict) String() string {
	if len(v.Holdups) == 0 {
		return strings.Join(append([]string{"Nobody is stuck."}, v.Others...), " ")
	}
	return strings.Join(slices.Concat(v.Holdups, v.Others), " ")
}

// groups holds aliases by their presence.
type groups map[state.Presence][]string

// sentence names one group after a label, and is empty if the group is.
func (g groups) sentence(presence state.Presence, label string) []string {
	if len(g[presence]) == 0 {
		return nil
	}
	return []string{label + ": " + words.List(g[presence]) + "."}
}

// VerdictOn returns the verdict on a room whose members are as Views returned them.
func VerdictOn(room *state.Room, members []MemberView, now time.Time) Verdict {
	const mostStuck = 6
	by, stuck := sortMembers(room, members, now)
	stuck = slices.Concat(stuck, undelivered(room), holdupsOfPlan(room, now))
	if more := len(stuck) - mostStuck; more > 0 {
		stuck = append(stuck[:mostStuck], fmt.Sprintf("%d more are waiting, silent or blocked.", more))
	}
	dispatched := 0
	for _, listed := range room.Roster.Members {
		if !listed.Expected.IsZero() {
			dispatched++
		}
	}
	if room.IsArchive() {
		delete(by, state.Idle)
	}
	return Verdict{
		Holdups: slices.Concat(
			by.sentence(state.NeverStarted, fmt.Sprintf("%d of %d never started", len(by[state.NeverStarted]), dispatched)),
			stuck,
			by.sentence(state.Expected, fmt.Sprintf("%d of %d not started yet", len(by[state.Expected]), dispatched))),
		Others: slices.Concat(
			by.sentence(state.Working, "Working"), by.sentence(state.Waiting, "Waiting for news"),
			by.sentence(state.Done, "Done"), by.sentence(state.Left, "Left"), by.sentence(state.Idle, "Idle")),
	}
}

// sortMembers returns a sentence for each member that is stuck, and the other agents by their presence.
func sortMembers(room *state.Room, members []MemberView, now time.Time) (by groups, stuck []string) {
	situation := func(alias string) string { return fmt.Sprintf("%s %s.", alias, Situation(room, alias, now)) }
	by = groups{}
	for _, member := range members {
		presence := state.Presence(member.State)
		onlyTasksWait := room.Member(member.Alias).Wait == nil && presence != state.Silent
		switch {
		case len(member.Unfinished) > 0:
			stuck = append(stuck, situation(member.Alias))
		case member.WaitsFor != "" && (presence == state.Waiting || presence == state.Blocked || onlyTasksWait):
			stuck = append(stuck, waitInWords(room, member, now))
		case !member.Person:
			by[presence] = append(by[presence], member.Alias)
		}
	}
	for _, alias := range slices.Concat(by[state.Silent], by[state.Blocked]) {
		stuck = append(stuck, situation(alias))
	}
	return by, stuck
}

// undelivered names the questions that are for an alias which has not joined.
func undelivered(room *state.Room) (sentences []string) {
	if room.IsArchive() {
		return nil
	}
	for _, alias := range room.Board.Addressees() {
		if alias != "" && alias != access.Human && room.Member(alias) == nil {
			question := room.Board.PendingFor(alias)[0]
			sentences = append(sentences, fmt.Sprintf("%s is for %s, who has not joined.", question.ID, words.Clip(alias, 64)))
		}
	}
	return sentences
}

func waitInWords(room *state.Room, member MemberView, now time.Time) string {
	if member.WaitsOn == "" {
		return fmt.Sprintf("%s waits for %s.", member.Alias, member.WaitsFor)
	}
	start := fmt.Sprintf("%s waits on %s for %s", member.Alias, member.WaitsOn, member.WaitsFor)
	path, cycle := chain(room, member.Alias)
	root := path[len(path)-1]
	switch {
	case cycle:
		return start + ": a deadlock (" + strings.Join(words.First(path, mostInAChain), " → ") + ")."
	case len(path) > 2 && root == access.Human:
		return start + "; at the root, a person has to answer."
	case len(path) > 2:
		return fmt.Sprintf("%s; the root blocker is %s, who %s.", start, root, Situation(room, root, now))
	}
	return start + "."
}
