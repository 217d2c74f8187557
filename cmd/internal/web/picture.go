package web

import (
	"fmt"
	"image"
	"maps"
	"slices"

	"whiteboard/rooms"
)

// The picture's measures, in SVG units.
const (
	boxWidth   = 132
	boxHeight  = 34
	columnStep = 184
	rowStep    = 46
	margin     = 4
	// arrowGap is the space between an arrow's tip and the box that it points at.
	arrowGap = 3
	// backArrowDrop is how far below its boxes a back arrow is bent.
	backArrowDrop = 30
)

const (
	maxArrows     = 14
	maxLabelRunes = 17
)

// picture shows who waits on whom. A member's blocker is the member that it waits on.
// A waiting member is drawn to the left of its blocker.
type picture struct {
	Width, Height int
	Boxes         []box
	Arrows        []arrow
}

// box is a member. X and Y are its top left corner.
type box struct {
	X, Y                int
	Alias, Label, State string
}

// arrow leads from a waiting member to its blocker.
type arrow struct {
	Path, Title string
	// Back is true if the arrow closes a cycle, so that it cannot point to the right.
	Back bool
}

// draw returns nil if nobody waits on anybody.
func draw(members []rooms.MemberView) *picture {
	states := map[string]string{}
	blockers := map[string]string{}
	var waiting []rooms.MemberView
	for _, member := range members {
		states[member.Alias] = member.State
		hasFinished := member.State == "done" || member.State == "left"
		if member.WaitsOn != "" && !hasFinished && len(waiting) < maxArrows {
			blockers[member.Alias] = member.WaitsOn
			waiting = append(waiting, member)
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	drawn := &picture{}
	boxes := drawn.addBoxes(waiting, blockers, states)
	for _, member := range waiting {
		drawn.addArrow(boxes[member.Alias], boxes[member.WaitsOn], member.Alias+" waits for "+member.WaitsFor)
	}
	return drawn
}

// addBoxes places the waiting members and their blockers, and returns their boxes by alias.
// Each depth has a column. A box takes the first free row that is not above its blocker.
func (p *picture) addBoxes(waiting []rooms.MemberView, blockers, states map[string]string) map[string]box {
	order, depths := waitDepths(waiting, blockers)
	deepest := slices.Max(slices.Collect(maps.Values(depths)))
	p.Width = deepest*columnStep + boxWidth + 2*margin

	boxes := map[string]box{}
	freeY := slices.Repeat([]int{margin}, deepest+1) // by depth
	for _, alias := range order {
		depth := depths[alias]
		placed := box{
			X:     margin + (deepest-depth)*columnStep,
			Y:     max(freeY[depth], boxes[blockers[alias]].Y),
			Alias: alias,
			Label: boxLabel(alias),
			State: states[alias],
		}
		freeY[depth] = placed.Y + rowStep
		boxes[alias] = placed
		p.Boxes = append(p.Boxes, placed)
		p.Height = max(p.Height, placed.Y+boxHeight+margin)
	}
	return boxes
}

// boxLabel shortens an alias to fit in a box.
func boxLabel(alias string) string {
	runes := []rune(alias)
	if len(runes) <= maxLabelRunes {
		return alias
	}
	return string(runes[:maxLabelRunes-1]) + "…"
}

// addArrow joins the facing sides of two boxes. A back arrow joins their bottoms instead.
func (p *picture) addArrow(from, to box, title string) {
	added := arrow{Title: title, Back: to.X <= from.X}
	if added.Back {
		start := image.Pt(from.X+boxWidth/2, from.Y+boxHeight)
		end := image.Pt(to.X+boxWidth/2, to.Y+boxHeight+arrowGap)
		bendY := max(from.Y, to.Y) + boxHeight + backArrowDrop
		added.Path = svgCurve(start, image.Pt(start.X, bendY), image.Pt(end.X, bendY), end)
		p.Height = max(p.Height, bendY)
	} else {
		start := image.Pt(from.X+boxWidth, from.Y+boxHeight/2)
		end := image.Pt(to.X-arrowGap, to.Y+boxHeight/2)
		bendX := (start.X + to.X) / 2
		added.Path = svgCurve(start, image.Pt(bendX, start.Y), image.Pt(bendX, end.Y), end)
	}
	p.Arrows = append(p.Arrows, added)
}

// svgCurve returns the path of a cubic Bézier curve.
func svgCurve(start, control1, control2, end image.Point) string {
	return fmt.Sprintf("M%d %d C%d %d %d %d %d %d", start.X, start.Y, control1.X, control1.Y, control2.X, control2.Y, end.X, end.Y)
}

// waitDepths returns each alias's distance from the end of its chain of blockers. It also
// returns an order in which a blocker comes before those who wait on it, except in a cycle.
func waitDepths(waiting []rooms.MemberView, blockers map[string]string) (order []string, depths map[string]int) {
	depths = map[string]int{}
	for _, member := range waiting {
		// Follow the blockers until the chain ends, repeats, or meets an alias whose depth is known.
		var chain []string
		nextDepth := 0
		for alias := member.Alias; alias != "" && !slices.Contains(chain, alias); alias = blockers[alias] {
			if known, found := depths[alias]; found {
				nextDepth = known + 1
				break
			}
			chain = append(chain, alias)
		}
		for _, alias := range slices.Backward(chain) {
			order = append(order, alias)
			depths[alias] = nextDepth
			nextDepth++
		}
	}
	return order, depths
}
