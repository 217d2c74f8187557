package view_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

type (
	post = sections.Post
	ids  = []sections.ID
)

const pageBytes = 20_000

var now = roomtest.Start

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func roomWith(posts ...post) *state.Room {
	room := roomtest.New("ann", "bob")
	for _, each := range posts {
		roomtest.Put(room, each)
	}
	return room
}

func idsOf(views []view.PostView) string {
	var names []string
	for _, each := range views {
		names = append(names, string(each.ID))
	}
	return strings.Join(names, " ")
}

func wholePage() *view.Budget { return view.NewBudget(pageBytes) }

var (
	contract = post{ID: "c-1", Type: sections.Contract, Title: "API", Body: "amount: float", Channel: "pay-api", Sources: []string{"api.go:3", "a talk"}}
	revision = post{ID: "c-2", Type: sections.Contract, Title: "API", Body: "amount: int", Supersedes: ids{"c-1"}}
	rival    = post{ID: "c-rival", Type: sections.Contract, Title: "api", Author: "ann"}
	dispute  = post{ID: "r-dispute", Type: sections.Dispute, Thread: "c-1", Author: "ann"}
	question = post{ID: "q-1", Type: sections.Question, Title: "Which currency?", To: "ann"}
	euros    = post{ID: "r-euros", Type: sections.Answer, Thread: "q-1", Author: "ann", Body: "Euros."}
	pounds   = post{ID: "r-pounds", Type: sections.Answer, Thread: "q-1", Author: "bob", Body: "Pounds."}
	referral = post{ID: "r-referral", Type: sections.Comment, Thread: "q-1", To: "bob"}
	resolve  = post{ID: "r-resolve", Type: sections.Resolve, Thread: "q-1", Body: "Both."}
)

func TestAHeadingSaysHowAPostStands(t *testing.T) {
	for _, row := range []struct {
		name                      string
		posts                     []post
		status                    sections.Status
		supersededBy, contestedBy string
		addressee                 string
	}{
		{"a contract", []post{contract}, sections.Current, "[]", "[]", ""},
		{"a revised contract", []post{contract, revision}, sections.Superseded, "[c-2]", "[]", ""},
		{"a contract with a rival and a dispute", []post{contract, rival, dispute}, sections.Contested, "[]", "[c-rival r-dispute]", ""},
		{"a question that was passed on", []post{question, referral}, sections.Pending, "[]", "[]", "bob"},
		{"a question with two answers", []post{question, euros, pounds}, sections.Contested, "[]", "[r-euros r-pounds]", "ann"},
	} {
		t.Run(row.name, func(t *testing.T) {
			viewer := view.Of(roomWith(row.posts...))
			heading := viewer.Heading(viewer.Post(row.posts[0].ID))
			equal(t, "status", heading.Status, row.status)
			equal(t, "superseded by", fmt.Sprint(heading.SupersededBy), row.supersededBy)
			equal(t, "contested by", fmt.Sprint(heading.ContestedBy), row.contestedBy)
			equal(t, "addressee", heading.Addressee, row.addressee)
			equal(t, "text", heading.Body+strings.Join(heading.Sources, ""), "")
			equal(t, "length", heading.Length, len(row.posts[0].Body))
		})
	}
}

func TestOnlyAnArchiveCallsAPostUnsourced(t *testing.T) {
	for _, row := range []struct {
		name string
		room *state.Room
		post post
		want bool
	}{
		{"a room's bare contract", roomtest.New(), rival, false},
		{"an archive's bare contract", roomtest.NewArchive(), rival, true},
		{"an archive's contract with sources", roomtest.NewArchive(), contract, false},
		{"an archive's question", roomtest.NewArchive(), question, false},
	} {
		equal(t, row.name, view.Of(row.room).Heading(roomtest.Put(row.room, row.post)).Unsourced, row.want)
	}
}

func TestWhatAReadReturns(t *testing.T) {
	for _, row := range []struct {
		name   string
		posts  []post
		filter sections.Filter
		after  sections.ID
		want   string
	}{
		{name: "only what stands", posts: []post{contract, revision}, want: "c-2"},
		{name: "old texts when asked", posts: []post{contract, revision}, filter: sections.Filter{Statuses: []sections.Status{sections.Superseded}}, want: "c-1"},
		{name: "a channel in any spelling", posts: []post{contract, question}, filter: sections.Filter{Channel: "Pay API"}, want: "c-1"},
		{name: "an entry with its open dispute", posts: []post{contract, dispute}, want: "c-1 r-dispute"},
		{name: "a question with its answer and no comments", posts: []post{question, referral, euros}, want: "q-1 r-euros"},
		{name: "the resolve before the answers", posts: []post{question, euros, pounds, resolve}, want: "q-1 r-resolve r-euros r-pounds"},
		{name: "only threads that moved after a post", posts: []post{question, contract, euros}, after: "c-1", want: "q-1 r-euros"},
	} {
		page, err := view.Of(roomWith(row.posts...)).Read(row.filter, row.after, "", wholePage())
		must(t, err)
		equal(t, row.name, idsOf(page.Posts), row.want)
	}
}

func TestOnlyABodyMakesAReader(t *testing.T) {
	for _, row := range []struct {
		name  string
		look  func(view.Viewer)
		reads bool
	}{
		{"a read", func(v view.Viewer) { _, _ = v.Read(sections.Filter{}, "", "", wholePage()) }, true},
		{"a read by id", func(v view.Viewer) { _, _ = v.ReadThread("c-1", "", nil, wholePage(), now) }, true},
		{"the thread's web page", func(v view.Viewer) { _, _ = v.Thread("c-1", nil) }, true},
		{"a list", func(v view.Viewer) { _, _ = v.List(sections.Filter{}, "", 0, wholePage()) }, false},
		{"a search", func(v view.Viewer) { v.Hits(view.Search("amount", sections.Filter{}, 5)) }, false},
		{"a post that did not fit", func(v view.Viewer) { v.Show(v.Post("c-1"), 0, view.NewBudget(10), false) }, false},
	} {
		room := roomWith(contract)
		row.look(view.For(room, "ann"))
		equal(t, row.name, len(room.Readers("c-1")) == 1, row.reads)
	}
}

func TestAnAnswerThatWasReadIsNoLongerNews(t *testing.T) {
	long := euros
	long.Body = strings.Repeat("x", 2*pageBytes)
	for _, row := range []struct {
		name   string
		answer post
		news   int
	}{{"it fitted the page", euros, 0}, {"it did not", long, 1}} {
		room := roomWith(question, row.answer)
		room.Tell("hub", state.Item{Kind: state.Posted, Post: row.answer.ID}, now)
		_, err := view.For(room, "hub").ReadThread("q-1", "", nil, wholePage(), now)
		must(t, err)
		equal(t, row.name, len(room.Member("hub").News), row.news)
	}
}

// longThreads returns a room whose texts are hard to cut, and the body of each post.
func longThreads() (*state.Room, map[sections.ID]string) {
	room, bodies := roomWith(), map[sections.ID]string{}
	for i, body := range []string{"", "short", strings.Repeat("長い🙂", 3000), strings.Repeat("a line\n", 4000), strings.Repeat("`", 3000)} {
		asked := roomtest.Put(room, post{Type: sections.Question, Title: fmt.Sprint("Question ", i), Body: body})
		answer := roomtest.Put(room, post{Type: sections.Answer, Thread: asked.ID, Body: body + "!"})
		bodies[asked.ID] = asked.Body
		bodies[answer.ID] = answer.Body
	}
	return room, bodies
}

// readAll follows the cursors, and joins the parts of each body into bodies.
func readAll(t *testing.T, size int, bodies map[sections.ID]string, read func(from string) (*view.Page, error)) {
	t.Helper()
	from := ""
	for range 1000 {
		page, err := read(from)
		must(t, err)
		cost := 0
		for _, part := range page.Posts {
			equal(t, "offset", part.Offset, len(bodies[part.ID]))
			equal(t, "whole characters", utf8.ValidString(part.Body), true)
			bodies[part.ID] += part.Body
			cost += view.Cost(&part) + view.FencedCost(part.Body)
		}
		equal(t, "the page is within its budget", cost <= size, true)
		equal(t, "something is left", page.Left > 0, page.Cursor != "")
		from = page.Cursor
		if from == "" {
			return
		}
	}
	t.Fatal("the pages never end")
}

func TestPagesOfAnySizeAddUpToTheWhole(t *testing.T) {
	room, want := longThreads()
	viewer := view.Of(room)
	for _, size := range []int{1000, 1001, 4096, pageBytes, 1 << 20} {
		t.Run(fmt.Sprint(size, " bytes"), func(t *testing.T) {
			byFilter, byThread := map[sections.ID]string{}, map[sections.ID]string{}
			readAll(t, size, byFilter, func(from string) (*view.Page, error) {
				return viewer.Read(sections.Filter{}, "", from, view.NewBudget(size))
			})
			for entry := range room.Board.Entries(sections.Filter{}, nil) {
				readAll(t, size, byThread, func(from string) (*view.Page, error) {
					return viewer.ReadThread(entry.ID, from, nil, view.NewBudget(size), now)
				})
			}
			equal(t, "read by filter is whole", reflect.DeepEqual(byFilter, want), true)
			equal(t, "read by thread is whole", reflect.DeepEqual(byThread, want), true)
		})
	}
}

func TestListsOfAnySizeAddUpToTheWhole(t *testing.T) {
	viewer := view.Of(roomWith(contract, rival, question))
	for _, row := range []struct {
		name       string
		size, most int
		want       []string
	}{
		{"all fits", pageBytes, 0, []string{"c-rival c-1 q-1, 0 left"}},
		{"the caller asks for two", pageBytes, 2, []string{"c-rival c-1, 1 left", "q-1, 0 left"}},
		{"not even one fits", 1, 0, []string{"c-rival, 2 left", "c-1, 1 left", "q-1, 0 left"}},
	} {
		from := ""
		for _, want := range row.want {
			listing, err := viewer.List(sections.Filter{}, from, row.most, view.NewBudget(row.size))
			must(t, err)
			equal(t, row.name, fmt.Sprintf("%s, %d left", idsOf(listing.Posts), listing.Left), want)
			equal(t, "sections", listing.Sections, []view.Count{{Name: "contracts", Entries: 2, Open: 2}, {Name: "questions", Entries: 1, Open: 1}})
			equal(t, "channels", listing.Channels, []view.Count{{Name: "pay-api", Entries: 1, Open: 1}})
			from = listing.Cursor
		}
		equal(t, row.name+": the last cursor", from, "")
	}
}

func TestAReadRefusesWhatItCannotFind(t *testing.T) {
	viewer := view.Of(roomWith(contract, question, euros))
	for _, row := range []struct {
		name string
		id   sections.ID
		from string
		want reason.Reason
	}{
		{"an unknown id", "c-gone", "", reason.NoPost},
		{"a made-up cursor", "c-1", "page 2", reason.BadCursor},
		{"a negative offset", "c-1", "c-1.c-1.-1", reason.BadCursor},
		{"a cursor whose entry is gone", "c-1", "c-gone.c-gone.0", reason.BadCursor},
		{"another thread's cursor", "c-1", "q-1.r-euros.0", reason.BadCursor},
		{"a cursor past a text that was shortened", "c-1", "c-1.c-1.9000", ""},
	} {
		t.Run(row.name, func(t *testing.T) {
			_, err := viewer.ReadThread(row.id, row.from, nil, wholePage(), now)
			roomtest.WantReason(t, err, row.want)
		})
	}
	_, err := viewer.Read(sections.Filter{}, "c-gone", "", wholePage())
	roomtest.WantReason(t, err, reason.NoPost)
}

func TestAFileWithEndlessSourcesStillFitsAPage(t *testing.T) {
	viewer := view.Of(roomWith(post{ID: "f-1", Type: sections.Finding, Title: "Many", Body: "text", Sources: strings.Fields(strings.Repeat("api.go:1 ", 9000))}))
	budget := wholePage()
	shown, _ := viewer.Excerpt(viewer.Post("f-1"), 0, budget, true)
	equal(t, "within the budget", budget.Left >= 0, true)
	equal(t, "body", shown.Body, "text")
}

func TestCitingKeepsOnlySourcesThatNameLines(t *testing.T) {
	viewer := view.Of(roomWith(contract, question))
	for _, named := range []ids{nil, {"c-1", "q-1"}} {
		views, err := viewer.Citing(named)
		must(t, err)
		equal(t, "posts", idsOf(views), "c-1")
		equal(t, "sources", views[0].Sources, []string{"api.go:3"})
	}
	_, err := viewer.Citing(ids{"c-gone"})
	roomtest.WantReason(t, err, reason.NoPost)
}

func TestWhoFindsAQuestionIsShownItsOutcome(t *testing.T) {
	for _, row := range []struct {
		name  string
		posts []post
		want  string
	}{
		{"one answer", []post{question, euros}, "Euros."},
		{"one answer, and then a resolve", []post{question, euros, resolve}, "Euros."},
		{"two answers that were settled", []post{question, euros, pounds, resolve}, "Both."},
	} {
		for _, query := range []view.Query{view.Search("currency", sections.Filter{}, 5), view.Similar("Which currency?")} {
			hits := query.Best(view.Of(roomWith(row.posts...)).Hits(query))
			equal(t, row.name+": hits", len(hits), 1)
			equal(t, row.name, hits[0].Snippet, row.want)
		}
	}
}

func TestASearchFindsAPostByItsID(t *testing.T) {
	room := roomWith(contract, revision, question, euros,
		post{ID: "n-mention", Type: sections.Note, Title: "About q-1"},
		post{ID: "amount", Type: sections.Note, Title: "Named in its file"})
	for _, row := range []struct {
		name, text string
		filter     sections.Filter
		want       string
	}{
		{name: "an entry", text: "c-2", want: "c-2"},
		{name: "a superseded entry", text: "c-1", want: "c-1"},
		{name: "a reply", text: "r-euros", want: "q-1"},
		{name: "capitals and punctuation", text: "What is `C-2`?", want: "c-2"},
		{name: "the post comes before one that mentions it", text: "q-1", want: "q-1"},
		{name: "a plain id alone", text: "amount", want: "amount"},
		{name: "a plain id among words is a word", text: "amount int", want: "c-2"},
		{name: "an id that no post has", text: "f-00000000"},
		{name: "another section", text: "c-2", filter: sections.Filter{Section: "notes"}},
		{name: "another channel", text: "c-2", filter: sections.Filter{Channel: "web"}},
		{name: "another status", text: "c-2", filter: sections.Filter{Statuses: []sections.Status{sections.Withdrawn}}},
	} {
		query := view.Search(row.text, row.filter, 1)
		var found []view.PostView
		for _, hit := range query.Best(view.Of(room).Hits(query)) {
			found = append(found, hit.Entry)
		}
		equal(t, row.name, idsOf(found), row.want)
	}
}

func TestACompactDiff(t *testing.T) {
	before := &post{Title: "API", Body: "float"}
	for _, row := range []struct {
		name  string
		after post
		want  string
	}{
		{"a changed line", post{Title: "API", Body: "int"}, "@@ -1 +1 @@\n-float\n+int\n"},
		{"a changed title", post{Title: "ABI", Body: "float"}, "@@ -1,2 +1,2 @@\n-title: API\n+title: ABI\n float\n"},
		{"only a line end is added", post{Title: "API", Body: "float\n"}, ""},
		{"a rewrite is too long for one", post{Title: "API", Body: strings.Repeat("x", view.MaxDiffBytes)}, ""},
	} {
		equal(t, row.name, view.CompactDiff(before, &row.after), row.want)
	}
}
