package presence

import (
	"slices"
	"time"

	"whiteboard/rooms/internal/state"
)

// Circle is some members that wait for each other.
type Circle struct {
	// Aliases are sorted.
	Aliases []string
	// Since is when the last of their waits began.
	Since time.Time
}

// Deadlocks returns each circle of waits once. A member that only waits behind one is not in it.
func Deadlocks(room *state.Room) (circles []Circle) {
	for i := range room.Roster.Members {
		alias := room.Roster.Members[i].Alias
		isFound := slices.ContainsFunc(circles, func(circle Circle) bool { return slices.Contains(circle.Aliases, alias) })
		if isFound || room.Member(alias).Wait == nil {
			continue
		}
		path, cycle := chain(room, alias)
		if cycle && len(path) > 1 && path[len(path)-1] == alias {
			circles = append(circles, circleOf(room, path))
		}
	}
	return circles
}

func circleOf(room *state.Room, path []string) Circle {
	slices.Sort(path)
	circle := Circle{Aliases: slices.Compact(path)}
	for _, alias := range circle.Aliases {
		if wait := room.Member(alias).Wait; wait != nil {
			circle.Since = later(circle.Since, wait.Since)
		}
	}
	return circle
}
