package web

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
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
)

type roomView struct {
	*rooms.Info
	Duties   rooms.Titles
	Seats    []seat
	Columns  []column
	Picture  *picture
	Activity []rooms.EventView
}

// seat is a member with its claims.
type seat struct {
	rooms.MemberView
	Claims []rooms.ClaimView
}

type column struct {
	Section sections.Section
	*rooms.Listing
}

func showRoom(v *visit) error {
	view := roomView{Info: v.session.Info(), Duties: v.session.Brief().Duties, Activity: v.session.Recent(eventsShown).Events}
	slices.Reverse(view.Activity)
	view.Picture = draw(view.Members)
	for _, member := range tools.TroubledFirst(view.Members, membersShown)[:min(membersShown, len(view.Members))] {
		held := slices.DeleteFunc(slices.Clone(view.Claims), func(claim rooms.ClaimView) bool { return claim.Holder != member.Alias })
		view.Seats = append(view.Seats, seat{member, held[:min(len(held), 10)]})
	}
	for i, section := range sections.All() {
		listing, err := v.session.List(sections.Filter{Section: section}, "", cardsPerSection)
		if err != nil {
			return err
		}
		if mainSection := i < 4; mainSection || listing.Total > 0 {
			view.Columns = append(view.Columns, column{section, listing})
		}
	}
	return render(v, "room", view.Room.Name, view)
}

// follow tells an open page when to load itself again.
func follow(v *visit) error {
	const quietRefresh, betweenRefreshes = 10 * time.Second, 250 * time.Millisecond
	v.w.Header().Set("Content-Type", "text/event-stream")
	v.w.Header().Set("X-Accel-Buffering", "no")
	control, ctx := http.NewResponseController(v.w), v.r.Context()
	after, _ := strconv.ParseInt(v.field("after"), 10, 64)
	for control.Flush() == nil {
		activity, err := v.session.Follow(ctx, after, quietRefresh)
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

func (v *visit) filter() (sections.Filter, error) {
	return tools.ParseFilter(v.field("section"), v.field("channel"), v.field("status"))
}

func showEntries(v *visit) error {
	filter, err := v.filter()
	if err != nil {
		return err
	}
	listing, err := v.session.List(filter, v.field("cursor"), entriesPerPage)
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
	filter, err := v.filter()
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(v.field("page"))
	number = min(max(number, 1), rooms.MaxHits/hitsPerPage)
	view := searchView{Found: v.session.Search(v.field("q"), filter, number*hitsPerPage+1)}
	if len(view.Hits) > number*hitsPerPage {
		view.Next = v.withQuery("page", strconv.Itoa(number+1))
	}
	if number > 1 {
		view.Previous = v.withQuery("page", strconv.Itoa(number-1))
	}
	view.Hits = view.Hits[min((number-1)*hitsPerPage, len(view.Hits)):min(number*hitsPerPage, len(view.Hits))]
	return render(v, "search", "Search", view)
}

func showTasks(v *visit) error { return render(v, "tasks", "Tasks", v.session.Tasks(tasksShown)) }

func (v *visit) who() tools.Who { return tools.Who{Room: v.session.Room().Name} }

func extend(v *visit) error {
	hours, _ := strconv.ParseFloat(v.field("hours"), 64) // zero is refused by name
	if _, _, v.refusal = act[rooms.RoomView](v, "room_extend", tools.ExtendArgs{Who: v.who(), Hours: hours}); v.refusal != nil {
		return showRoom(v)
	}
	return v.redirect(roomPath(v.who().Room))
}

func closeRoom(v *visit) error {
	if v.field("sure") == "" {
		v.refusal = rooms.Errorf(rooms.CodeInvalid, "Closing deletes the room for everyone. Tick the box to confirm.")
	} else {
		_, _, v.refusal = act[rooms.Closed](v, "room_close", tools.CloseArgs{Who: v.who(), Reason: v.field("reason")})
	}
	if v.refusal != nil {
		return showRoom(v)
	}
	v.save(v.grants.without(v.who().Room))
	return v.redirect("/")
}
