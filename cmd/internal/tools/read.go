package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// ReadArgs are the arguments of board_read.
type ReadArgs struct {
	Who
	Section string `json:"section,omitempty"`
	ID      string `json:"id,omitempty" also:"question_id" doc:"read this post's whole thread"`
	Title   string `json:"title,omitempty" also:"key"`
	Path    string `json:"path,omitempty" doc:"entries that cite this file or folder, archive included"`
	Channel string `json:"channel,omitempty"`
	Status  string `json:"status,omitempty" doc:"open, superseded, all, …"`
	Since   string `json:"since,omitempty" doc:"id, time, or duration such as 15m"`
	Cursor  string `json:"cursor,omitempty"`
}

var boardRead = define(Operation{
	Name: "board_read", Toolset: ToolsetBoard, Effect: reads,
	Traits:      Traits{ShowsPosts: true},
	Description: "Read current entries in full, or one thread by id. You are then told when what you read changes.",
}, func(_ context.Context, c *call, args *ReadArgs) (*rooms.Page, error) {
	id, idErr := parseOptionalID(args.ID)
	filter, filterErr := parseFilter(args.Section, args.Channel, args.Status)
	since, sinceErr := parseSince(args.Since)
	if err := cmp.Or(idErr, filterErr, sinceErr); err != nil {
		return nil, err
	}
	if id != "" {
		return c.ReadThread(id, args.Cursor)
	}
	filter.Title = args.Title
	filter.Since = since.Time
	if !since.Time.IsZero() {
		args.Since = since.Time.UTC().Format(time.RFC3339Nano) // the next page must start from the same moment
	}
	if args.Path != "" {
		return c.Citations().Read(args.Path, filter, since.ID, args.Cursor)
	}
	return c.Read(filter, since.ID, args.Cursor)
}, func(out *text, args *ReadArgs, page *rooms.Page) {
	if len(page.Instead) > 0 {
		out.line("No entries of this room match. One of these may be what you want; %s shows it, and %s finds more.", out.step("board_read(id)", "read ID"), out.step("board_search", "search"))
		writeList(out, page.Instead, textBudget, postLine)
		for i := range page.Instead {
			out.successorDiff(&page.Instead[i])
		}
		return
	}
	if len(page.Posts) == 0 && args.Path != "" {
		out.noCiters(args)
		return
	}
	if len(page.Posts) == 0 {
		out.line("No entries match. %s shows what there is, and %s waits for one to come.", out.step("board_list", "info"), out.step("board_wait(title=…)", "tail"))
		return
	}
	if args.ID != "" {
		out.revisions(page)
	} else if args.Cursor == "" && args.Path != "" {
		out.line("%s citing %s.", pluralize(page.Total, "entry"), quoteStart(args.Path, 250))
	} else if args.Cursor == "" {
		out.line("%s, newest first in each section.", pluralize(page.Total, "entry"))
	}
	out.pagePosts(page)
	if page.Cursor != "" && out.voice != reason.Terminal { // `whiteboard read` fetches the next page itself
		out.gap()
		unit := "entry"
		if args.ID != "" {
			unit = "post"
		}
		out.line("%s left. Go on with %s.", pluralize(page.Left, unit), nextCall("board_read",
			"id", args.ID, "section", args.Section, "title", args.Title, "path", args.Path, "channel", args.Channel, "status", args.Status, "since", args.Since, "cursor", page.Cursor))
	}
})

func (t *text) noCiters(args *ReadArgs) {
	which := "standing entry"
	if args.Section+args.Title+args.Channel+args.Status+args.Since != "" {
		which = "entry that matches"
	}
	t.line("No %s cites %s.", which, quoteStart(args.Path, 250))
}

// pagePosts writes the posts of a page. The resolution and the standing text follow
// the entry, and come again among the replies only if they were cut short.
func (t *text) pagePosts(page *rooms.Page) {
	t.post(&page.Posts[0])
	shownWhole := map[sections.ID]bool{}
	if page.Resolution != nil {
		t.post(page.Resolution)
		shownWhole[page.Resolution.ID] = page.Resolution.Rest == ""
	}
	if page.Standing != nil {
		t.gap()
		if page.Standing.Status.InForce() {
			t.line("You asked for a superseded text. This one now stands:")
		} else {
			t.line("You asked for a superseded text. The one in its place is only proposed:")
		}
		t.postAlone(page.Standing)
		shownWhole[page.Standing.ID] = page.Standing.Rest == ""
	}
	for _, post := range page.Posts[1:] {
		if !shownWhole[post.ID] {
			t.post(&post)
		}
	}
}

func (t *text) revisions(page *rooms.Page) {
	if len(page.Revisions) == 0 {
		return
	}
	var chain []string
	for _, revision := range page.Revisions {
		chain = append(chain, fmt.Sprintf("%s (%s, %s, %s)", revision.ID, revision.Author, ago(revision.Created), revision.Status))
	}
	t.line("Revisions, oldest first: %s.", strings.Join(chain, ", "))
}

// nextCall spells a call from names and values in turn, and leaves out the empty ones.
func nextCall(tool string, pairs ...string) string {
	var arguments []string
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			arguments = append(arguments, pair[0]+"="+quoteStart(pair[1], 250))
		}
	}
	return tool + "(" + strings.Join(arguments, ", ") + ")"
}

// ListArgs are the arguments of board_list.
type ListArgs struct {
	Who
	Section string  `json:"section,omitempty"`
	Channel string  `json:"channel,omitempty"`
	Status  string  `json:"status,omitempty" doc:"open lists unanswered and contested"`
	Cursor  string  `json:"cursor,omitempty"`
	Limit   float64 `json:"limit,omitempty" arg:"unlisted" doc:"default: as many as fit"`
	Path    string  `json:"path,omitempty" arg:"unlisted" doc:"as for board_read"`
}

var boardList = define(Operation{
	Name: "board_list", Toolset: ToolsetBoard, Effect: reads,
	Traits:      Traits{OnlyLooks: true},
	Description: "List sections, channels and titles with their ids, without bodies.",
}, func(_ context.Context, c *call, args *ListArgs) (*rooms.Listing, error) {
	filter, err := parseFilter(args.Section, args.Channel, args.Status)
	if err != nil {
		return nil, err
	}
	if args.Path != "" {
		return c.Citations().List(args.Path, filter, args.Cursor, countOr(args.Limit, 0))
	}
	return c.List(filter, args.Cursor, countOr(args.Limit, 0))
}, func(out *text, args *ListArgs, listing *rooms.Listing) {
	ifEmpty := "all empty. board_write fills " + strings.Join(WrittenSections(), ", ") + ", and board_ask questions"
	out.line("Sections: %s.", entryCounts(listing.Sections, ifEmpty))
	if len(listing.Channels) > 0 {
		out.line("Channels: %s.", entryCounts(listing.Channels, ""))
	}
	if len(listing.Posts) == 0 && len(listing.Sections) > 0 {
		out.line("No entries match.")
	}
	for _, post := range listing.Posts {
		out.line("- %s", postLine(post))
	}
	if listing.Cursor != "" {
		out.line("%s left. Go on with %s.", pluralize(listing.Left, "entry"),
			nextCall("board_list", "section", args.Section, "path", args.Path, "channel", args.Channel, "status", args.Status, "cursor", listing.Cursor))
	}
})

// SearchArgs are the arguments of board_search.
type SearchArgs struct {
	Who
	Query   string  `json:"query" arg:"required" also:"q text" doc:"plain words; \"a quoted phrase\" matches as one"`
	Section string  `json:"section,omitempty"`
	Channel string  `json:"channel,omitempty"`
	Status  string  `json:"status,omitempty"`
	Limit   float64 `json:"limit,omitempty" doc:"default 10"`
	Skip    float64 `json:"skip,omitempty" arg:"unlisted" doc:"how many of the best hits to pass over"`
}

var boardSearch = define(Operation{
	Name: "board_search", Toolset: ToolsetBoard, Effect: reads,
	Traits:      Traits{OnlyLooks: true, ServedByArchive: true, ShowsPosts: true},
	Description: "Search the room and its archive. Do this before you ask or investigate.",
}, func(_ context.Context, c *call, args *SearchArgs) (*rooms.Found, error) {
	const defaultHits = 10
	filter, err := parseFilter(args.Section, args.Channel, args.Status)
	if err != nil {
		return nil, err
	}
	return c.SearchOn(args.Query, filter, countOr(args.Skip, 0), countOr(args.Limit, defaultHits)), nil
}, func(out *text, _ *SearchArgs, found *rooms.Found) {
	where := strings.Join(found.Searched, " and its archive ")
	switch {
	case found.Empty:
		out.line("There is nothing to search for in that query. Give some words.")
	case len(found.Hits) == 0:
		out.line("Nothing in %s matches. Try other words, or ask with %s.", where, out.step("board_ask", "ask"))
	default:
		out.line("%s in %s, best first. %s shows a thread.", pluralize(len(found.Hits), "thread"), where, out.step("board_read(id)", "read ID"))
		out.hits(found.Hits, textBudget-100)
	}
})
