package web

import (
	"strconv"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

// How much of each list its own page shows.
const (
	entriesPerPage = 40
	hitsPerPage    = 20
	tasksShown     = 100
)

type entriesView struct {
	*rooms.Listing
	Next string
}

func showEntries(v *visit) error {
	listing, err := call[rooms.Listing](v, "board_list", tools.ListArgs{
		Section: v.field("section"), Channel: v.field("channel"), Status: v.field("status"), Cursor: v.field("cursor"), Limit: entriesPerPage,
		Path: strings.TrimSpace(v.field("path")),
	})
	if err != nil && v.field("path") != "" && rooms.CodeOf(err) == rooms.CodeInvalid { // the form stays, to mend the path in
		v.refusal = err
		return render(v, "entries", "Entries", entriesView{Listing: &rooms.Listing{}})
	}
	if err != nil {
		return err
	}
	view := entriesView{Listing: listing}
	if listing.Cursor != "" {
		view.Next = v.withQuery("cursor", listing.Cursor)
	}
	return render(v, "entries", "Entries", view)
}

type searchView struct {
	*rooms.Found
	Previous, Next string
}

func showSearch(v *visit) error {
	number, _ := strconv.Atoi(v.field("page"))
	number = max(number, 1)
	found, err := call[rooms.Found](v, "board_search", tools.SearchArgs{
		Query: v.field("q"), Section: v.field("section"), Channel: v.field("channel"), Status: v.field("status"),
		Skip: float64(number-1) * hitsPerPage, Limit: hitsPerPage + 1,
	})
	if err != nil {
		return err
	}
	view := searchView{Found: found}
	if len(view.Hits) > hitsPerPage {
		view.Hits = view.Hits[:hitsPerPage]
		view.Next = v.withQuery("page", strconv.Itoa(number+1))
	}
	if number > 1 {
		view.Previous = v.withQuery("page", strconv.Itoa(number-1))
	}
	return render(v, "search", "Search", view)
}

func showTasks(v *visit) error {
	result, err := call[tools.TaskResult](v, "task_status", tools.TaskArgs{Limit: tasksShown})
	if err != nil {
		return err
	}
	return render(v, "tasks", "Tasks", result.Tasks)
}
