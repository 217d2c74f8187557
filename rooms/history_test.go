package rooms_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"whiteboard/rooms"
	"whiteboard/sections"
)

// model is a room as a sequential program would keep it.
type model struct {
	closed                  bool
	contract, note          sections.ID
	answerer, holder, taker string
	contested               bool
}

type request struct {
	kind, member string
	old          sections.ID
}

type response struct {
	code         rooms.Code
	id, replaced sections.ID
	status       sections.Status
}

func (m model) step(call request, got response) (bool, model) {
	if m.closed || got.code == rooms.CodeGone {
		return m.closed && got.code == rooms.CodeGone, m
	}
	// take lets the caller have what is free or its own, and refuses the rest.
	take := func(owner *string) bool {
		*owner = cmp.Or(*owner, call.member)
		return got.code == map[bool]rooms.Code{false: rooms.CodeConflict}[*owner == call.member]
	}
	valid := got.code == ""
	switch call.kind {
	case "read":
		valid = valid && got.id == m.contract
	case "write":
		valid, m.note = valid && got.replaced == m.note, got.id
	case "supersede":
		if call.old != m.contract {
			return got.code == rooms.CodeConflict, m
		}
		m.contract = got.id
	case "answer":
		m.answerer = cmp.Or(m.answerer, call.member)
		m.contested = m.contested || m.answerer != call.member
		valid = valid && (got.status == sections.Contested) == m.contested
	case "claim":
		valid = take(&m.holder)
	case "release":
		if m.holder == call.member {
			m.holder = ""
		}
	case "takeover":
		valid = take(&m.taker)
	case "close":
		m.closed = true
	}
	return valid, m
}

func perform(s *rooms.Session, call request, text string, question, offer sections.ID) (got response, err error) {
	var written *rooms.Written
	switch call.kind {
	case "read":
		page, err := s.Read(sections.Filter{Section: "contracts"}, "", "")
		return response{id: page.Posts[0].ID}, err
	case "write":
		written, err = write("notes", "key", text)(s)
	case "supersede":
		written, err = write("contracts", "API", text, call.old)(s)
	case "answer":
		written, err = s.Answer(question, rooms.Text{Body: text}, nil)
	case "claim", "release":
		_, err = s.Claim(rooms.Lease{Paths: []string{"api"}, Duration: time.Hour, Release: call.kind == "release"})
	case "takeover":
		_, err = s.TakeOver(offer, "")
	case "close":
		_, err = s.Close("", rooms.ArchiveLink{})
	}
	if written != nil {
		got = response{id: written.ID, replaced: append(written.Supersedes, "")[0], status: written.ThreadStatus}
	}
	return got, err
}

func TestConcurrentHistoriesAreLinearizable(t *testing.T) {
	kinds := []string{"read", "read", "write", "write", "supersede", "supersede", "answer", "claim", "release", "takeover"}
	for seed := range uint64(40) {
		dir := t.TempDir()
		store := mustOpen(t, dir, nil)
		created, err := store.Create(rooms.NewRoom{Name: "room"})
		must(t, err)
		hub, err := store.Enter(rooms.Caller{Token: created.MemberToken})
		must(t, err)
		contract, writeErr := write("contracts", "API", "v0")(hub)
		offer, offerErr := hub.PrepareHandover(rooms.Offer{LastOutput: "x", NextSteps: "y"})
		question, askErr := hub.Ask(t.Context(), rooms.Question{Title: "Q"})
		must(t, errors.Join(writeErr, offerErr, askErr))
		hub.Leave(0)

		var clock atomic.Int64
		var clients sync.WaitGroup
		histories := make([][]porcupine.Operation, 6)
		for client := range histories {
			clients.Go(func() {
				random, known := rand.New(rand.NewPCG(seed, uint64(client))), contract.ID
				for i := range 15 {
					call := request{kinds[random.IntN(len(kinds))], fmt.Sprint("m", client), known}
					if client < 2 && i == 12 && seed%2 == 0 {
						call.kind = "close"
					}
					began := clock.Add(1)
					got, err := in(store, rooms.Caller{Token: created.RoomToken, Author: call.member}, func(s *rooms.Session) (response, error) {
						return perform(s, call, fmt.Sprint(client, "-", i), question.ID, offer.ID)
					})
					if got.code = rooms.CodeOf(err); strings.HasPrefix(string(got.id), "c-") {
						known = got.id
					}
					histories[client] = append(histories[client], porcupine.Operation{ClientId: client, Input: call, Call: began, Output: got, Return: clock.Add(1)})
				}
			})
		}
		clients.Wait()
		linearizable := porcupine.CheckOperations(porcupine.Model{
			Init: func() any { return model{contract: contract.ID} },
			Step: func(state, input, output any) (bool, any) {
				return state.(model).step(input.(request), output.(response))
			},
		}, slices.Concat(histories...))
		if !linearizable {
			t.Fatalf("seed %d: %+v", seed, histories)
		}
		must(t, errors.Join(store.Close(), fsck(dir)))
	}
}

func describe(posts []rooms.PostView) string {
	var lines []string
	for _, post := range posts {
		lines = append(lines, fmt.Sprintf("%+v", post))
	}
	return strings.Join(lines, "\n")
}

// act does something at random. Most choices are refused, which must change nothing either.
func act(t *testing.T, s *rooms.Session, random *rand.Rand, ids []sections.ID) sections.ID {
	id, text := ids[random.IntN(len(ids))], rooms.Text{Body: fmt.Sprint("text ", random.IntN(1000))}
	supersedes := []sections.ID{id, ids[len(ids)-1]}[:random.IntN(3)]
	var written *rooms.Written
	switch choice := random.IntN(10); {
	case choice < 3:
		written, _ = write([]sections.Section{"contracts", "contracts", "notes"}[choice], []string{"API", "api", "Other"}[random.IntN(3)], text.Body, supersedes...)(s)
	case choice < 4:
		asked, err := s.Ask(t.Context(), rooms.Question{Title: text.Body})
		must(t, err)
		written = &asked.Written
	case choice < 6:
		written, _ = s.Answer(id, text, supersedes[min(1, len(supersedes)):])
	default:
		if replied, err := s.Reply(rooms.Reply{ID: id, Kind: []sections.Type{"comment", "dispute", "resolve", "withdraw"}[choice-6], Text: text}); err == nil {
			written = &replied.Written
		}
	}
	return cmp.Or(written, &rooms.Written{}).ID
}

func TestTheBoardRebuiltFromFilesEqualsTheLiveOne(t *testing.T) {
	for seed := range uint64(60) {
		dir, random := scratch(t), rand.New(rand.NewPCG(seed, 0))
		store := mustOpen(t, dir, unsynced)
		created, err := store.Create(rooms.NewRoom{Name: "room"})
		must(t, err)
		ids := []sections.ID{"none"}
		for range 120 {
			caller := rooms.Caller{Token: created.RoomToken, Author: fmt.Sprint("m", random.IntN(3))}
			if id, _ := in(store, caller, func(s *rooms.Session) (sections.ID, error) { return act(t, s, random, ids), nil }); id != "" {
				ids = append(ids[max(0, len(ids)-8):], id)
			}
		}
		live, err := in(store, rooms.Caller{Token: created.RoomToken}, everything)
		must(t, errors.Join(err, store.Close(), fsck(dir)))

		// New names and folders give the files another order.
		names, _ := filepath.Glob(filepath.Join(dir, "room", "*", "*.md"))
		stamped := 0
		for i, place := range random.Perm(len(names)) {
			if data, _ := os.ReadFile(names[i]); strings.Contains(string(data), "status: contested") {
				stamped++
			}
			must(t, os.Rename(names[i], filepath.Join(filepath.Dir(names[place]), fmt.Sprint(place, ".md"))))
		}
		store = mustOpen(t, dir, unsynced)
		rebuilt, err := in(store, rooms.Caller{Token: created.RoomToken}, everything)
		must(t, errors.Join(err, store.Close()))
		if describe(live) != describe(rebuilt) || len(live) != len(names) {
			t.Fatalf("seed %d: live\n%s\nrebuilt\n%s", seed, describe(live), describe(rebuilt))
		}
		if contested := len(slices.DeleteFunc(live, func(post rooms.PostView) bool { return post.Status != sections.Contested })); stamped != contested {
			t.Fatalf("seed %d: %d posts are contested, and %d are stamped so", seed, contested, stamped)
		}
	}
}
