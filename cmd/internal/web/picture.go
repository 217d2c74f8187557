package web

import (
	"fmt"
	"slices"

	"whiteboard/rooms"
)

// The picture's measures, in its own units.
const (
	boxWidth, boxHeight = 132, 34
	columnStep, rowStep = 184, 46
	margin              = 4
	maxArrows           = 14
)

// picture shows who waits on whom: those who wait stand to the left of their blockers.
type picture struct {
	Width, Height int
	Boxes         []box
	Arrows        []arrow
}

type box struct {
	X, Y                int
	Alias, Label, State string
}

type arrow struct {
	Path, Title string
	// Back closes a circle.
	Back bool
}

// draw returns nil if nobody waits on anybody.
func draw(members []rooms.MemberView) *picture {
	states, blockers := map[string]string{}, map[string]string{}
	var waiting []rooms.MemberView
	for _, member := range members {
		states[member.Alias] = member.State
		if member.WaitsOn != "" && member.State != "done" && member.State != "left" && len(waiting) < maxArrows {
			blockers[member.Alias], waiting = member.WaitsOn, append(waiting, member)
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	order, depths := layers(waiting, blockers)
	deepest := 0
	for _, depth := range depths {
		deepest = max(deepest, depth)
	}
	drawn, placed, rows := &picture{Width: deepest*columnStep + boxWidth + 2*margin}, map[string]box{}, map[int]int{}
	for _, alias := range order {
		depth, label := depths[alias], []rune(alias)
		if len(label) > 17 {
			label = append(label[:16], '…')
		}
		y := max(margin+rows[depth]*rowStep, placed[blockers[alias]].Y)
		rows[depth] = (y-margin)/rowStep + 1
		placed[alias] = box{margin + (deepest-depth)*columnStep, y, alias, string(label), states[alias]}
		drawn.Boxes, drawn.Height = append(drawn.Boxes, placed[alias]), max(drawn.Height, y+boxHeight+margin)
	}
	for _, member := range waiting {
		from, to := placed[member.Alias], placed[member.WaitsOn]
		line := arrow{Title: member.Alias + " waits for " + member.WaitsFor, Back: to.X <= from.X}
		x, y, middle := from.X+boxWidth, from.Y+boxHeight/2, (from.X+boxWidth+to.X)/2
		line.Path = fmt.Sprintf("M%d %d C%d %[2]d %[3]d %d %d %[4]d", x, y, middle, to.Y+boxHeight/2, to.X-3)
		if line.Back {
			low := max(from.Y, to.Y) + boxHeight + 30
			line.Path = fmt.Sprintf("M%d %d C%[1]d %[3]d %d %[3]d %[4]d %[5]d", from.X+boxWidth/2, from.Y+boxHeight, low, to.X+boxWidth/2, to.Y+boxHeight+3)
			drawn.Height = max(drawn.Height, low)
		}
		drawn.Arrows = append(drawn.Arrows, line)
	}
	return drawn
}

// layers returns each alias's distance from its root blocker, and an order in
// which every blocker comes before those who wait on it.
func layers(waiting []rooms.MemberView, blockers map[string]string) (order []string, depths map[string]int) {
	depths = map[string]int{}
	for _, member := range waiting {
		var path []string
		depth := -1
		for alias := member.Alias; alias != "" && !slices.Contains(path, alias); alias = blockers[alias] {
			if known, found := depths[alias]; found {
				depth = known
				break
			}
			path = append(path, alias)
		}
		for _, alias := range slices.Backward(path) {
			depth++
			order, depths[alias] = append(order, alias), depth
		}
	}
	return order, depths
}
