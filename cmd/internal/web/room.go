package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// How much of each list a page shows.
const (
	cardsPerSection = 6
	eventsShown     = 15
	membersShown    = 60
	entriesPerPage  = 40
	hitsPerPage     = 20
	tasksShown      = 100
	claimsShown     = 10
	// sectionsAlwaysShown is how many of the first sections have a column even while they are empty.
	sectionsAlwaysShown = 4
)

type roomView struct {
	*rooms.Info
	Duties     rooms.Titles
	MemberRows []memberRow
	Columns    []column
	Picture    *picture
	Activity   []rooms.EventView
}

// memberRow is a member with its claims.
type memberRow struct {
	rooms.MemberView
	Claims []rooms.ClaimView
}

type column struct {
	Section sections.Section
	*rooms.Listing
}

func showRoom(v *visit) error {
	info, infoErr := call[tools.InfoResult](v, "room_info", tools.InfoArgs{})
	brief, briefErr := call[rooms.Brief](v, "room_brief", tools.Who{})
	activity, activityErr := call[rooms.Activity](v, "events", tools.EventsArgs{Limit: eventsShown})
	columns, columnsErr := v.columns()
	if err := cmp.Or(infoErr, briefErr, activityErr, columnsErr); err != nil {
		return err
	}
	slices.Reverse(activity.Events)
	return render(v, "room", info.Room.Name, roomView{
		Info: info.Info, Duties: brief.Duties, MemberRows: memberRows(info.Info), Columns: columns,
		Picture: draw(info.Members), Activity: activity.Events,
	})
}

func memberRows(info *rooms.Info) []memberRow {
	var rows []memberRow
	for _, member := range tools.TroubledFirst(info.Members, membersShown)[:min(membersShown, len(info.Members))] {
		held := slices.DeleteFunc(slices.Clone(info.Claims), func(claim rooms.ClaimView) bool { return claim.Holder != member.Alias })
		rows = append(rows, memberRow{member, held[:min(len(held), claimsShown)]})
	}
	return rows
}

func (v *visit) columns() ([]column, error) {
	var columns []column
	for i, section := range sections.All() {
		listing, err := call[rooms.Listing](v, "board_list", tools.ListArgs{Section: string(section), Limit: cardsPerSection})
		if err != nil {
			return nil, err
		}
		if i < sectionsAlwaysShown || listing.Total > 0 {
			columns = append(columns, column{section, listing})
		}
	}
	return columns, nil
}

// follow tells an open page when to load itself again.
func follow(v *visit) error {
	const quietRefresh, betweenRefreshes = 10 * time.Second, 250 * time.Millisecond
	v.w.Header().Set("Content-Type", "text/event-stream")
	v.w.Header().Set("X-Accel-Buffering", "no")
	control, ctx := http.NewResponseController(v.w), v.r.Context()
	after, _ := strconv.ParseInt(v.field("after"), 10, 64)
	for control.Flush() == nil {
		activity, err := call[rooms.Activity](v, "events", tools.EventsArgs{After: new(float64(max(0, after))), WaitSeconds: quietRefresh.Seconds()})
		if code := rooms.CodeOf(err); code == rooms.CodeGone || code == rooms.CodeUnauthorized {
			_, _ = fmt.Fprint(v.w, "data: ended\n\n")
		}
		if err != nil || activity.Waited == rooms.WaitShutdown {
			break // the browser connects again
		}
		after = activity.Last
		_, _ = fmt.Fprintf(v.w, "data: %d\n\n", after)
		_ = control.Flush()
		select {
		case <-time.After(betweenRefreshes):
		case <-ctx.Done():
		}
	}
	return nil
}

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
	number = min(max(number, 1), rooms.MaxHits/hitsPerPage)
	found, err := call[rooms.Found](v, "board_search", tools.SearchArgs{
		Query: v.field("q"), Section: v.field("section"), Channel: v.field("channel"), Status: v.field("status"), Limit: float64(number*hitsPerPage + 1),
	})
	if err != nil {
		return err
	}
	view := searchView{Found: found}
	if len(view.Hits) > number*hitsPerPage {
		view.Next = v.withQuery("page", strconv.Itoa(number+1))
	}
	if number > 1 {
		view.Previous = v.withQuery("page", strconv.Itoa(number-1))
	}
	view.Hits = view.Hits[min((number-1)*hitsPerPage, len(view.Hits)):min(number*hitsPerPage, len(view.Hits))]
	return render(v, "search", "Search", view)
}

func showTasks(v *visit) error {
	result, err := call[tools.TaskResult](v, "task_status", tools.TaskArgs{Limit: tasksShown})
	if err != nil {
		return err
	}
	return render(v, "tasks", "Tasks", result.Tasks)
}

func extend(v *visit) error {
	hours, _ := strconv.ParseFloat(v.field("hours"), 64) // zero is refused by name
	_, v.refusal = run(v, "room_extend", tools.ExtendArgs{Hours: hours})
	if v.refusal != nil {
		return showRoom(v)
	}
	return v.redirect(roomPath(v.me.Room.Name))
}
