package web

import (
	"cmp"
	"slices"
	"strconv"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// How much of each list the room's page shows.
const (
	cardsPerSection = 6
	eventsShown     = 15
	membersShown    = 20
	claimsShown     = 10
	// sectionsAlwaysShown is how many of the first sections have a column even while they are empty.
	sectionsAlwaysShown = 4
)

type roomView struct {
	*rooms.Info
	Duties rooms.Titles
	// MemberRows come in the order of their need for help. MoreMembers are folded away.
	MemberRows, MoreMembers []memberRow
	Columns                 []column
	Picture                 *picture
	Activity                []rooms.EventView
}

// memberRow is a member with its claims.
type memberRow struct {
	rooms.MemberView
	Claims, MoreClaims []rooms.ClaimView
}

type column struct {
	Section sections.Section
	Posts   []rooms.PostView
	// Total counts the section's entries, and Left those without a card.
	Total, Left int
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
	view := roomView{Info: info.Info, Duties: brief.Duties, Columns: columns, Picture: draw(info.Members), Activity: activity.Events}
	view.MemberRows, view.MoreMembers = splitAt(memberRows(info.Info), membersShown)
	return render(v, "room", info.Room.Name, view)
}

func splitAt[T any](items []T, most int) (first, rest []T) {
	at := min(most, len(items))
	return items[:at], items[at:]
}

func memberRows(info *rooms.Info) []memberRow {
	claims := map[string][]rooms.ClaimView{}
	for _, claim := range info.Claims {
		claims[claim.Holder] = append(claims[claim.Holder], claim)
	}
	var rows []memberRow
	for _, member := range tools.TroubledFirst(info.Members, 0) {
		row := memberRow{MemberView: member}
		row.Claims, row.MoreClaims = splitAt(claims[member.Alias], claimsShown)
		rows = append(rows, row)
	}
	return rows
}

func (v *visit) columns() ([]column, error) {
	var columns []column
	for i, section := range sections.All() {
		shown, err := v.column(section)
		if err != nil {
			return nil, err
		}
		if i < sectionsAlwaysShown || shown.Total > 0 {
			columns = append(columns, shown)
		}
	}
	return columns, nil
}

// column has a section's contested entries first, then its open questions, and then its newest entries.
func (v *visit) column(section sections.Section) (column, error) {
	shown := column{Section: section}
	for _, status := range []sections.Status{sections.Contested, sections.Pending, ""} {
		listing, err := call[rooms.Listing](v, "board_list", tools.ListArgs{Section: string(section), Status: string(status), Limit: cardsPerSection})
		if err != nil {
			return shown, err
		}
		for _, post := range listing.Posts {
			hasCard := slices.ContainsFunc(shown.Posts, func(other rooms.PostView) bool { return other.ID == post.ID })
			if !hasCard && len(shown.Posts) < cardsPerSection {
				shown.Posts = append(shown.Posts, post)
			}
		}
		shown.Total = listing.Total
	}
	shown.Left = max(0, shown.Total-len(shown.Posts))
	return shown, nil
}

func extend(v *visit) error {
	hours, _ := strconv.ParseFloat(v.field("hours"), 64) // zero is refused by name
	_, v.refusal = v.extensions.once(v, func() (*tools.Result, error) {
		return run(v, "room_extend", tools.ExtendArgs{Hours: hours})
	})
	if v.refusal != nil {
		return showRoom(v)
	}
	return v.redirect(roomPath(v.me.Room.Name))
}
