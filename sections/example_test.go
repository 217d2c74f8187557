package sections_test

import (
	"fmt"

	"whiteboard/sections"
)

// A post is never changed. Its status follows from the posts that point at it.
func Example() {
	board := sections.NewBoard()
	board.Put(&sections.Post{ID: "c-cents", Type: sections.Contract, Title: "Amounts", Body: "Integer cents."})
	fmt.Println(board.Status("c-cents"))

	// Another entry takes the same title.
	board.Put(&sections.Post{ID: "c-floats", Type: sections.Contract, Title: "amounts", Body: "Floats."})
	fmt.Println(board.Status("c-cents"))

	// A revision of both settles the contest.
	board.Put(&sections.Post{
		ID:         "c-agreed",
		Type:       sections.Contract,
		Title:      "Amounts",
		Body:       "Integer cents, with a currency.",
		Supersedes: []sections.ID{"c-cents", "c-floats"},
	})
	fmt.Println(board.Status("c-cents"))
	fmt.Println(board.Latest(board.Post("c-cents")).Body)
	// Output:
	// current
	// contested
	// superseded
	// Integer cents, with a currency.
}
