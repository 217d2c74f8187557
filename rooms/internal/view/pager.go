package view

import (
	"slices"

	"whiteboard/sections"
)

// Pager fills one page with entries of two boards: first the room's, and then its archive's.
type Pager struct {
	Page
	// Titles leaves out the bodies. Most then bounds the entries further than the budget does, unless it is zero.
	Titles bool
	Most   int
	Budget *Budget

	at cursor
}

// Resume sets the pager to a cursor. It returns those of this board's entries, which are in
// the order of sections.CompareListed, that are still to come. It fails if the cursor is another board's.
func (p *Pager) Resume(board Viewer, entries []*sections.Post, from string) ([]*sections.Post, error) {
	start, at, err := board.resume(from)
	if err != nil || start == nil {
		return entries, err
	}
	p.at = at
	first, _ := slices.BinarySearchFunc(entries, start, sections.CompareListed)
	return entries[first:], nil
}

// Add puts entries of one board on the page until it is full, and counts the rest as left.
func (p *Pager) Add(board Viewer, entries []*sections.Post) {
	left := p.Left
	for _, entry := range entries {
		if p.Cursor != "" || !p.addOne(board, entry) {
			left++
		}
	}
	p.Left = left
}

func (p *Pager) addOne(board Viewer, entry *sections.Post) (fitted bool) {
	if !p.Titles {
		return board.fill(&p.Page, withContext(board.room.Board, entry), p.at, p.Budget)
	}
	return board.addTitle(&p.Page, entry, p.Most, p.Budget)
}
