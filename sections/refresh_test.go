package sections_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"whiteboard/sections"
	"whiteboard/sections/search"
)

var fewIDs = []sections.ID{"p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7", "p8", "p9"}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// someIDs returns no ids half of the time, and otherwise up to most. It may repeat one.
func someIDs(random *rand.Rand, most int) []sections.ID {
	var ids []sections.ID
	for range pick(random, 0, 1+random.IntN(most)) {
		ids = append(ids, pick(random, fewIDs...))
	}
	return ids
}

// anyPost links to any of a few ids, present or not, as hand-written files may.
func anyPost(random *rand.Rand) *sections.Post {
	post := &sections.Post{
		ID: pick(random, fewIDs...), Author: pick(random, "a", "b", "c"), Created: time.Unix(random.Int64N(20), 0),
		To: pick(random, "", "a", "b"), Supersedes: someIDs(random, 2),
	}
	if random.IntN(5) < 2 {
		post.Type = pick(random, sections.Contract, sections.Contract, sections.Question, sections.Question, sections.Alert, sections.Answer, "idea")
		post.Title = pick(random, "API", "api", "Other")
		post.Channel = pick(random, "", "x")
		return post
	}
	post.Type = pick(random, sections.Answer, sections.Answer, sections.Comment, sections.Dispute,
		sections.Resolve, sections.Withdraw, sections.Takeover, sections.Contract)
	post.Thread = pick(random, fewIDs[:3]...)
	post.ReplyTo = pick(random, "", pick(random, fewIDs...))
	switch post.Type {
	case sections.Resolve:
		post.Resolves = someIDs(random, 2)
		post.Chooses = pick(random, "", pick(random, fewIDs...))
	case sections.Takeover:
		post.Data = &sections.Data{From: pick(random, "a", "b"), Questions: someIDs(random, 2)}
	default:
	}
	return post
}

// postOfOneQuestion returns the question p0 or a reply to it, so that answers, disputes and resolves often meet.
func postOfOneQuestion(random *rand.Rand) *sections.Post {
	post := &sections.Post{ID: pick(random, fewIDs...), Author: pick(random, "a", "a", "b", "c"), Created: time.Unix(random.Int64N(20), 0)}
	if post.ID == "p0" {
		post.Type = sections.Question
		return post
	}
	post.Thread = "p0"
	post.Type = pick(random, sections.Answer, sections.Answer, sections.Answer, sections.Answer,
		sections.Resolve, sections.Resolve, sections.Dispute, sections.Withdraw, sections.Comment)
	switch post.Type {
	case sections.Answer:
		post.Supersedes = pick(random, nil, []sections.ID{"gone"}, someIDs(random, 2))
	case sections.Resolve:
		post.Resolves = pick(random, someIDs(random, 12), someIDs(random, 20))
	default:
		post.ReplyTo = pick(random, fewIDs...)
		post.To = pick(random, "", "a")
	}
	return post
}

// postOfManyChoices is postOfOneQuestion, but most of its resolves choose.
func postOfManyChoices(random *rand.Rand) *sections.Post {
	post := postOfOneQuestion(random)
	if post.Type == sections.Resolve && random.IntN(5) > 0 {
		post.Chooses = pick(random, fewIDs...)
	}
	return post
}

var fewPaths = []string{"api/a.go", "api/b.go", "web/c.go"}

// postOfUpkeep is postOfOneQuestion with sources, so that drift disputes, confirmations, repins and withdrawals often meet.
func postOfUpkeep(random *rand.Rand) *sections.Post {
	post := postOfOneQuestion(random)
	post.Sources = []string{pick(random, fewPaths...)}
	if random.IntN(3) > 0 {
		post.Pins = &sections.Pins{Places: []sections.Pin{{Cited: pick(random, fewPaths...), Path: pick(random, fewPaths...)}}}
	}
	if post.IsEntry() || random.IntN(4) == 0 {
		return post
	}
	post.Type = pick(random, sections.Dispute, sections.Dispute, sections.Confirm, sections.Confirm, sections.Repin, sections.Withdraw)
	post.ReplyTo = pick(random, "", "", "p1", pick(random, fewIDs...))
	post.Resolves = someIDs(random, 20)
	switch post.Type {
	case sections.Dispute:
		post.Data = pick(random, nil, &sections.Data{Drift: "k"}, &sections.Data{Drift: "k"})
	case sections.Withdraw:
		post.ReplyTo = pick(random, fewIDs...)
	default:
	}
	return post
}

// postOfFewTitles returns a contract or a withdrawal, so that revisions and rivals often meet.
func postOfFewTitles(random *rand.Rand) *sections.Post {
	post := &sections.Post{ID: pick(random, fewIDs...), Created: time.Unix(random.Int64N(20), 0)}
	if random.IntN(5) == 0 {
		post.Type = sections.Withdraw
		post.Thread = pick(random, fewIDs...)
		return post
	}
	post.Type = sections.Contract
	post.Title = pick(random, "API", "api", "Schema", "Ports", "Other")
	post.Supersedes = someIDs(random, 2)
	return post
}

var recordPaths = []string{"a/1.md", "a/2.md", "a/3.md", "a/4.md", "b/1.md", "b/2.md"}

func someRecordLinks(random *rand.Rand) []sections.RecordLink {
	var links []sections.RecordLink
	for range pick(random, 0, 0, 1, 2) {
		links = append(links, sections.RecordLink{Path: pick(random, "", pick(random, recordPaths...)), Number: pick(random, "", "1", "2", "3")})
	}
	return links
}

// postOfRecords is postOfFewTitles, but most of its entries are records with few names, which link to each other.
func postOfRecords(random *rand.Rand) *sections.Post {
	post := postOfFewTitles(random)
	if !post.IsEntry() || random.IntN(6) == 0 {
		return post
	}
	post.Supersedes = pick(random, nil, post.Supersedes)
	post.OwnStatus = pick(random, "", "", "accepted", "accepted", "proposed", "superseded", "withdrawn")
	post.Record = &sections.Record{
		Repository: pick(random, nil, []string{"pay"}, []string{"pay"}, []string{"pay", "x"}, []string{"pay"}, []string{"web"}),
		Path:       pick(random, recordPaths...),
		Formerly:   pick(random, nil, nil, []string{pick(random, recordPaths...)}),
		Number:     pick(random, "", "1", "2", "3"),
		Supersedes: someRecordLinks(random), SupersededBy: pick(random, nil, someRecordLinks(random)),
		Removed: post.OwnStatus == "withdrawn" && random.IntN(2) == 0,
	}
	return post
}

// differences lists what a board says otherwise than the model.
func differences(board *sections.Board, want model) []string {
	var found []string
	compare := func(what string, got, want []*sections.Post) {
		if !slices.Equal(got, want) {
			found = append(found, fmt.Sprintf("%s: got %q, want %q", what, idsOf(got), idsOf(want)))
		}
	}
	for _, post := range want {
		id := string(post.ID)
		if board.Status(post.ID) != want.status(post) {
			found = append(found, fmt.Sprintf("status of %s: got %s, want %s", id, board.Status(post.ID), want.status(post)))
		}
		if board.Chosen(post.ID) != want.chosen(post) {
			found = append(found, fmt.Sprintf("%s is chosen: want %t", id, want.chosen(post)))
		}
		compare("successors of "+id, board.Successors(post), want.successors(post))
		if latest := board.Latest(post); latest != want.latest(post) {
			found = append(found, fmt.Sprintf("latest of %s: got %s, want %s", id, latest.ID, want.latest(post).ID))
		}
		compare("rivals of "+id, board.Rivals(post), want.rivals(post))
		compare("disputes of "+id, board.Disputes(post), want.disputes(post))
		compare("answers to "+id, board.Answers(post.ID), want.answers(post.ID))
		var confirmation *sections.Post
		for _, confirm := range want.confirmations(post) {
			confirmation = confirm
		}
		if board.Upkeep().Confirmation(post) != confirmation {
			found = append(found, fmt.Sprintf("confirmation of %s: want %+v", id, confirmation))
		}
	}
	for _, name := range []string{"api", "api/a.go", "web/c.go"} {
		compare("citers of "+name, board.Citers().Of(name), want.citers(name))
	}
	for _, alias := range []string{"", "a", "b"} {
		compare("pending for "+alias, board.PendingFor(alias), want.pendingFor(alias))
	}
	for _, scope := range []string{"", "pay", "web"} {
		compare("heads of "+scope, board.Records().Heads(scope), want.heads(scope))
	}
	compare("titled API", board.Titled(sections.Contract, "API"), want.titled(sections.Contract, "API"))
	compare("orphans", slices.SortedFunc(slices.Values(board.Orphans()), sections.Compare), want.orphans())
	counts := maps.Collect(board.Counts())
	if !maps.Equal(counts, want.counts()) {
		found = append(found, fmt.Sprintf("counts: got %v, want %v", counts, want.counts()))
	}
	return found
}

// stamps returns each post's status and successors. Put and Remove must report a change to either.
func (m model) stamps() map[sections.ID]string {
	stamps := map[sections.ID]string{}
	for _, post := range m {
		stamps[post.ID] = string(m.status(post)) + " " + idsOf(m.successors(post))
	}
	return stamps
}

// changeAtRandom puts, replaces or removes a few posts, both on a board and in posts. It returns what the board reported.
func changeAtRandom(random *rand.Rand, newPost func(*rand.Rand) *sections.Post, board *sections.Board, posts map[sections.ID]*sections.Post) []sections.ID {
	var reported []sections.ID
	for range pick(random, 1, 1, 1, 2, 8) {
		post := newPost(random)
		if random.IntN(10) == 0 && post.Record == nil {
			post.OwnStatus = pick(random, "superseded", "withdrawn", "accepted", "proposed")
		}
		if random.IntN(6) == 0 {
			delete(posts, post.ID)
			reported = append(reported, board.Remove(post.ID)...)
		} else {
			posts[post.ID] = post
			reported = append(reported, board.Put(post)...)
		}
	}
	return reported
}

var randomBoards = flag.Int("boards", 400, "how many random boards to compare with the model")

func TestABoardAgreesWithTheModelInWhateverOrderItsPostsCame(t *testing.T) {
	generators := []func(*rand.Rand) *sections.Post{anyPost, anyPost, postOfOneQuestion, postOfManyChoices, postOfFewTitles, postOfUpkeep, postOfRecords, postOfRecords}
	for seed := range *randomBoards {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		board := sections.NewBoard()
		posts := map[sections.ID]*sections.Post{}
		var before map[sections.ID]string
		for step := range 25 {
			reported := changeAtRandom(random, generators[seed%len(generators)], board, posts)
			want := model(slices.SortedFunc(maps.Values(posts), sections.Compare))
			problems := differences(board, want)
			after := want.stamps()
			for id := range after {
				if after[id] != before[id] && !slices.Contains(reported, id) {
					problems = append(problems, string(id)+" changed, and was not reported")
				}
			}
			if len(problems) > 0 {
				for _, post := range want {
					t.Logf("%+v", *post)
				}
				t.Fatalf("seed %d, step %d: %q", seed, step, problems)
			}
			before = after
			board.Search(search.Parse("api other"), sections.Filter{}, 5) // No link may send it in circles.
		}
	}
}

func TestEachWayToReadABoardSeesTheLatestChange(t *testing.T) {
	pending := sections.Filter{Statuses: []sections.Status{sections.Pending}}
	counters := map[string]func(*sections.Board) int{
		"Entries":    func(board *sections.Board) int { return len(slices.Collect(board.Entries(pending, nil))) },
		"Count":      func(board *sections.Board) int { return board.Count(pending) },
		"Counts":     func(board *sections.Board) int { return len(maps.Collect(board.Counts())) },
		"PendingFor": func(board *sections.Board) int { return len(board.PendingFor("ann")) },
		"Addressees": func(board *sections.Board) int { return len(board.Addressees()) },
		"Search":     func(board *sections.Board) int { return len(board.Search(search.Parse("port"), pending, 5)) },
	}
	for name, count := range counters {
		if got := count(history{question("ann")}.board()); got != 1 {
			t.Errorf("%s as the first read finds %d, want the one pending question", name, got)
		}
	}
}
