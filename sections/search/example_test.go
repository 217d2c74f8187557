package search_test

import (
	"cmp"
	"fmt"

	"whiteboard/sections/search"
)

func Example() {
	bodies := map[string]string{
		"Timers leak":  "Stop each timer when its call ends.",
		"Build notes":  "A leaking goroutine broke the build.",
		"Which format": "Amounts are cents.",
	}
	index := search.NewIndex(cmp.Compare[string])
	for title, body := range bodies {
		index.Add(title, search.Text{Title: title, Body: body})
	}

	query := search.Parse("timer leaks")
	for title := range index.Ranked(query) {
		snippet, marks := query.Snippet(bodies[title], 80)
		fmt.Printf("%s: %s\n", title, snippet[marks[0].Start:marks[0].End])
	}
	// Output:
	// Timers leak: timer
	// Build notes: leaking
}
