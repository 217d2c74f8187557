package tools_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms"
)

func TestAQuestionGoesThroughEveryStatus(t *testing.T) {
	play(t, func(w *world) {
		asker, a, b, stranger := w.guest.join("asker"), w.guest.join("a"), w.guest.join("b"), w.guest.join("stranger")
		question := asker.ask("", "How long?")
		b.do("board_pending", nil, question)
		asker.wantStatus(question, "pending")
		first := a.answer(question, "A day.")
		asker.wantStatus(question, "answered")
		lacks(t, stranger.do("board_pending", nil), question)
		b.answer(question, "An hour.")
		asker.wantStatus(question, "contested")
		equal(t, "files stamped contested", len(w.grep("status: contested")), 3)
		stranger.refused(rooms.CodeForbidden, "board_reply", replyOf("resolve", question), "asker")
		asker.reply("resolve", question)
		asker.wantStatus(question, "resolved")
		dispute := stranger.reply("dispute", first)
		asker.do("board_list", args{"status": "open"}, question, "[contested")
		asker.do("board_read", nil, dispute, "I dispute this.")
		a.do("board_pending", nil, "I dispute this.")
		stranger.reply("withdraw", dispute)
		asker.wantStatus(question, "resolved")
		a.refused(rooms.CodeForbidden, "board_reply", replyOf("withdraw", question))
		asker.reply("withdraw", question)
		asker.wantStatus(question, "withdrawn")
		a.refused(rooms.CodeConflict, "board_answer", args{"id": question, "answer": "Late."}, "withdrawn")
	})
}

func TestAnAnswerIsSupersededOrWithdrawn(t *testing.T) {
	play(t, func(w *world) {
		asker, reader := w.guest.join("asker"), w.guest.join("reader")
		question := asker.ask("context-oracle", "Which port?")
		old := w.hub.answer(question, "Port 80.")
		reader.do("board_read", nil, "Port 80.")
		replacement := w.guest.as("b").post("board_answer", args{"id": question, "answer": "Port 443.", "supersedes": old}, "revised", "is answered")
		reader.do("board_pending", nil, "-Port 80.\n+Port 443.")
		asker.do("board_pending", nil, "[superseded by "+replacement+"]", "Port 443.")
		lacks(t, asker.do("board_read", nil), "Port 80.")
		w.hub.refused(rooms.CodeConflict, "board_answer", args{"id": question, "answer": "8080", "supersedes": old}, replacement)
		w.hub.reply("withdraw", replacement)
		w.hub.do("board_pending", nil, question+` question "Which port?" [pending`)
	})
}

func TestWhoReadAnAnswerIsToldThatAnotherWasChosen(t *testing.T) {
	play(t, func(w *world) {
		reader, stranger := w.guest.join("reader"), w.guest.join("stranger")
		question := w.hub.ask("a", "Which port?")
		w.guest.join("a").answer(question, "Port 80.")
		reader.do("board_read", nil, "Port 80.")
		chosen := w.guest.join("b").answer(question, "Port 443.")
		choice := w.hub.reply("resolve", chosen)
		reader.do("board_pending", nil, choice, chosen)
		stranger.wantNothingNew()
	})
}

func TestAResolveOnAWithdrawnAnswerResolvesTheQuestionAndChoosesNone(t *testing.T) {
	play(t, func(w *world) {
		a := w.guest.join("a")
		question := w.hub.ask("a", "Which port?")
		withdrawn := a.answer(question, "Port 80.")
		a.reply("withdraw", withdrawn)
		w.hub.reply("resolve", withdrawn)
		w.hub.wantStatus(question, "resolved")
		equal(t, "files that choose", len(w.grep("chooses:")), 0)
	})
}

func TestADisputedContractWakesItsReaders(t *testing.T) {
	play(t, func(w *world) {
		author, reader, critic := w.guest.join("author"), w.guest.join("reader"), w.guest.join("critic")
		contract := author.write("contracts", "API", "v1")
		reader.do("board_read", nil)
		open, bystander := reader.begin("board_pending", nil), w.hub.begin("board_pending", nil)
		critic.reply("dispute", contract)
		open.returned("I dispute this.")
		bystander.stillOpen()
		author.refused(rooms.CodeForbidden, "board_reply", replyOf("resolve", contract))
		critic.reply("resolve", contract)
		author.wantStatus(contract, "current")
		w.guest.as("other").reply("dispute", contract)
		w.guest.onTheWeb("dana").reply("resolve", contract)
		author.wantStatus(contract, "current")
		author.reply("withdraw", contract)
		reader.do("board_pending", nil, "I withdraw this.")
		holds(t, w.read(w.fileOf(contract)), "status: withdrawn")
	})
}

func TestAnAskerIsToldWhenItsDeadlinePasses(t *testing.T) {
	play(t, func(w *world) {
		asker := w.guest.join("asker")
		asker.refused(rooms.CodeInvalid, "board_ask", args{"title": "Q", "content": "?", "needed_by": "soon"}, `"20m"`)
		asker.do("board_ask", args{"title": "Q", "content": "?", "needed_by": "5m"})
		w.restart()
		open := asker.begin("board_pending", nil)
		w.pass(5 * time.Minute)
		open.returned("needed_by has passed")
		w.pass(time.Minute)
		asker.wantNothingNew()
	})
}

func TestChannelsAreCountedAndFilter(t *testing.T) {
	play(t, func(w *world) {
		w.hub.write("findings", "One", "x", args{"channel": "#Auth Flow"})
		w.hub.write("findings", "One", "y")
		marker := w.hub.write("lessons", "Two", "x")
		w.hub.do("board_ask", args{"title": "Three", "content": "?", "channel": "auth-flow"})
		w.hub.do("board_list", nil, "Channels: auth-flow 2 (1 open).", "questions 1 (1 open), findings 1, lessons 1")
		lacks(t, w.hub.do("board_read", args{"channel": "Auth flow"}, "One", "Three"), "Two")
		w.hub.do("board_read", args{"since": marker}, "1 entry", "Three")
	})
}

func TestSearchTakesPlainWords(t *testing.T) {
	play(t, func(w *world) {
		cases := map[string]string{
			"multi-agent": "A multi-agent setup", "don't": "We don't retry", "user_id": "Key it by user_id", "SEC-912": "See SEC-912",
			"POST /payments": "Call POST /payments first", "C++": "Written in C++", "foo:bar": "The label foo:bar", "AND": "this AND that",
			"getUserById": "Use getUserById here", "why did we pick cents?": "We picked cents for sums", "仕様": "決済の仕様を決めた",
			"needle": strings.Repeat("hay ", 1750) + "needle", "cafe": "The café is shut", "running": "It runs nightly", "lookup table": "See lookupTable",
			`"red green"`: "Go red green refactor", "ledger.go": "",
		}
		ids := map[string]string{}
		w.hub.write("notes", "Decoy", "green then red, written in C")
		for query, body := range cases {
			more := args{}
			if body == "" {
				body, more = "Cited", args{"sources": "api/ledger.go:7"}
			}
			ids[query] = w.hub.write("findings", fmt.Sprint("Finding ", len(ids)), body, more)
		}
		for query, id := range ids {
			equal(t, "the first hit for "+query, w.hub.post("board_search", args{"query": query}), id)
		}
		w.hub.do("board_search", args{"query": "needle"}, `hay needle"`)
		w.hub.do("board_search", args{"query": `"red green"`}, "1 thread")
		for _, query := range []string{"-", "?", `"`} {
			w.hub.do("board_search", args{"query": query}, "nothing to search for")
		}
	})
}

func TestSearchRanksWhatMattersAndWhatStands(t *testing.T) {
	play(t, func(w *world) {
		exact := w.hub.write("decisions", "The retry budget", "Three tries.")
		for i := range 10 {
			w.hub.write("notes", fmt.Sprint("The note ", i), "the the the")
		}
		equal(t, "the first hit", w.hub.post("board_search", args{"query": "the retry budget"}), exact)

		question := w.hub.ask("", "Which queue?")
		old := w.hub.answer(question, "Use rabbitmq.")
		current := w.hub.post("board_answer", args{"id": question, "answer": "Use kafka.", "supersedes": old})
		w.hub.do("board_search", args{"query": "rabbitmq"}, "1 thread", "answer "+current+" [current]", "the match was in "+old+", which it superseded")

		first := w.hub.write("contracts", "Export", "As xml.")
		second := w.hub.write("contracts", "Export", "As json.")
		equal(t, "the first hit", w.hub.post("board_search", args{"query": "xml"}, first+` contract "Export" [superseded by `+second), second)
		w.hub.do("board_search", args{"query": "export", "section": "notes"}, "Nothing")
	})
}

func TestAskNamesWhatIsOnRecordAndOtherwiseStaysQuiet(t *testing.T) {
	play(t, func(w *world) {
		earlier := w.guest.as("a").ask("", "Which currency do payments use?")
		w.hub.answer(earlier, "Euros.")
		w.guest.as("b").do("board_ask", args{"title": "What currency is used for payments?", "content": "?"}, "On record already", earlier, "[answered]", "Euros.")
		lacks(t, w.guest.as("b").do("board_ask", args{"title": "Which database do we back up?", "content": "?"}), "On record")
	})
}

func TestAResolveIsShownWithTheAnswersThatItChoseBetween(t *testing.T) {
	play(t, func(w *world) {
		keeper, team := w.archive()
		asker := w.guest.join("asker")
		question, bare := asker.ask("", "Which unit?"), asker.ask("", "Which region?")
		w.guest.as("a").answer(question, "Cents.")
		w.guest.as("b").answer(question, "Dollars.")
		asker.do("board_reply", args{"id": question, "kind": "resolve", "content": "Cents it is."})
		w.hub.do("board_reply", args{"id": bare, "kind": "resolve", "content": "Ireland."})
		asker.do("board_read", nil, "Cents it is.")
		asker.do("board_wait", args{"id": question}, "Cents it is.")
		asker.do("board_search", args{"query": "dollars"}, "Cents it is.")
		w.hub.do("room_close", args{"archive_token": team.token})
		keeper.do("board_read", args{"id": bare}, "Ireland.")
	})
}

func TestACommentOnAPendingQuestionReachesItsAddressee(t *testing.T) {
	play(t, func(w *world) {
		asker := w.guest.join("asker")
		question := asker.ask("context-oracle", "Which host?")
		w.hub.do("board_pending", nil)
		open := w.hub.begin("board_pending", nil)
		asker.do("board_reply", args{"id": question, "content": "I meant production."}, "Told: context-oracle")
		open.returned("I meant production.")
		asker.refused(rooms.CodeInvalid, "board_reply", args{"id": question, "content": "Anyone?", "to": "everyone"})
	})
}

func TestAResolveOnAnAnswerChoosesIt(t *testing.T) {
	play(t, func(w *world) {
		asker, a, b := w.guest.join("asker"), w.guest.join("a"), w.guest.join("b")
		question := asker.ask("", "Which unit?")
		cents, dollars := a.answer(question, "Cents."), b.answer(question, "Dollars.")
		b.reply("dispute", cents)
		lacks(t, b.do("board_reply", replyOf("resolve", cents), "is contested"), "chooses")
		a.refused(rooms.CodeForbidden, "board_reply", replyOf("resolve", cents))

		choice := asker.post("board_reply", replyOf("resolve", cents), "It chooses "+cents, "is resolved")
		asker.do("board_reply", replyOf("resolve", cents), "unchanged "+choice)
		w.hub.refused(rooms.CodeConflict, "board_reply", replyOf("resolve", cents), "nothing to resolve")
		w.restart()
		b.do("board_read", args{"id": question}, "[current, chosen]", "[superseded by "+cents+"]")
		lacks(t, b.do("board_read", nil, "Cents."), "Dollars.")
		equal(t, "files stamped superseded", len(w.grep("status: superseded")), 1)
		holds(t, w.read(w.fileOf(dollars)), "status: superseded", "superseded_by: ["+cents+"]")

		w.hub.reply("resolve", dollars)
		b.do("board_read", args{"id": question}, "[resolved]", "[superseded by "+dollars+"]")
		b.reply("withdraw", dollars)
		lacks(t, asker.do("board_read", nil, "Cents."), "chosen")
		equal(t, "files stamped superseded", len(w.grep("status: superseded")), 0)
		asker.refused(rooms.CodeConflict, "board_reply", args{"id": dollars, "kind": "resolve", "content": "This."}, "nothing to resolve")
	})
}

func TestAResolveOnTheQuestionIsReadBeforeTheAnswers(t *testing.T) {
	play(t, func(w *world) {
		question := w.hub.ask("", "Which unit?")
		w.guest.as("a").answer(question, "Cents.")
		w.guest.as("b").answer(question, "Dollars.")
		w.hub.do("board_reply", args{"id": question, "kind": "resolve", "content": "Either will do."})
		_, below, _ := strings.Cut(w.hub.do("board_read", args{"id": question}), "Either will do.")
		holds(t, below, "Cents.", "Dollars.")
		lacks(t, below, "Either will do.", "chosen", "superseded")
	})
}

func TestARevertWritesTheEarlierTextAgain(t *testing.T) {
	play(t, func(w *world) {
		author, reader := w.guest.join("author"), w.guest.join("reader")
		first := author.write("contracts", "API", "In cents.", args{"sources": "api.go:7"})
		author.refused(rooms.CodeConflict, "board_reply", replyOf("revert", first), "not a revision")
		second := author.write("contracts", "API", "In dollars.")
		reader.do("board_read", nil)
		w.guest.refused(rooms.CodeForbidden, "board_reply", replyOf("revert", second))
		w.hub.refused(rooms.CodeInvalid, "board_reply", args{"id": second, "kind": "revert", "content": "No.", "to": "reader"})
		third := w.hub.post("board_reply", replyOf("revert", second), "revised", "replaces "+second)
		w.hub.do("board_reply", replyOf("revert", second), "unchanged "+third)
		reader.do("board_pending", nil, "-In dollars.\n+In cents.")
		reader.do("board_read", nil, third, "In cents.", "api.go:7")
		author.do("board_pending", nil, "I revert this.")
		author.refused(rooms.CodeConflict, "board_reply", replyOf("revert", second), "superseded by "+third)

		question := reader.ask("", "Which port?")
		old := author.answer(question, "Port 80.")
		wrong := author.post("board_answer", args{"id": question, "answer": "Port 81.", "supersedes": old})
		author.reply("revert", wrong)
		lacks(t, reader.do("board_read", args{"section": "questions"}, "[answered]", "Port 80."), "Port 81.")
	})
}

func TestWithdrawingARevisionNamesRevert(t *testing.T) {
	play(t, func(w *world) {
		lacks(t, w.hub.do("board_reply", replyOf("withdraw", w.hub.write("notes", "Other", "x"))), "revert")
		first := w.hub.write("notes", "Port", "Eighty.")
		second := w.hub.write("notes", "Port", "Ninety.")
		w.hub.do("board_reply", replyOf("withdraw", second), first+" stays superseded", `board_reply(id="`+second+`", kind="revert"`)
		lacks(t, w.hub.do("board_read", args{"id": first}), "now stands")
		w.hub.write("notes", "Port", "Hundred.")
		w.hub.reply("revert", second)
		w.hub.do("board_read", nil, "1 entry", "[current]", "Eighty.")
	})
}

func TestReadingASupersededIDGivesTheTextThatStands(t *testing.T) {
	play(t, func(w *world) {
		reader := w.guest.join("reader")
		first := w.hub.write("contracts", "API", "One.")
		w.hub.write("contracts", "API", "Two.")
		third := w.hub.write("contracts", "API", "Three.")
		lacks(t, reader.do("board_read", args{"id": first}, "One.", "now stands", third+` contract "API" [current]`, "Three."), "Two.")
		lacks(t, reader.do("board_read", args{"id": third}), "now stands")
		long := w.hub.write("contracts", "API", strings.Repeat("Four.\n", 3000))
		reader.do("board_pending", nil, "was revised")
		reader.do("board_read", args{"id": first}, "One.", `The rest: board_read(id="`+long)
	})
}
