package tools_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms"
)

func TestAQuestionStaysUntilItIsAnswered(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		question := w.hub.ask("B", "Which port?")
		b.do("board_write", entry("notes", "k", "v"), "### "+question, "board_pending(after=")
		b.do("board_pending", args{"wait_seconds": 50}, question)
		b.do("board_pending", nil, question, "About Which port?")
		open := b.begin("board_pending", args{"wait_seconds": 50})
		w.pass(50 * time.Second)
		open.returned("Nothing new", question)
		b.answer(question, "80")
		lacks(t, b.do("board_pending", nil, "wait_seconds=50"), question)
	})
}

func TestAskReturnsTheAnswerInTheSameCall(t *testing.T) {
	play(t, func(w *world) {
		for i, asker := range []user{w.guest.join("worker"), w.guest} {
			inbox := w.hub.begin("board_pending", nil)
			asking := asker.begin("board_ask", args{"to": "Context_Oracle", "title": fmt.Sprint("Question ", i), "content": "?"})
			question := anyID.FindString(inbox.returned())
			w.hub.write("contracts", fmt.Sprint("Unrelated ", i), "x")
			asking.stillOpen()
			w.hub.answer(question, "Euros.")
			lacks(t, asking.returned(question, "answered", "Euros."), "Waiting for you")
		}
	})
}

func TestAQuestionToNobodyIsStoredAndDoesNotWait(t *testing.T) {
	play(t, func(w *world) {
		began := time.Now()
		question := w.guest.as("a").post("board_ask", args{"to": "contxt-oracle", "title": "Q", "content": "?", "wait_seconds": 50},
			"No member contxt-oracle has joined", "Did you mean context-oracle?")
		equal(t, "the time that it took", time.Since(began), 0)
		w.hub.wantNothingNew()
		w.guest.as("a").do("board_reply", args{"id": question, "to": "context-oracle", "content": "Meant you."})
		w.hub.do("board_pending", nil, question, "Meant you.")
		lacks(t, w.guest.as("contxt-oracle").do("board_pending", nil), question)
	})
}

func TestNewsIsNotLostWithAConnection(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		open := b.begin("board_ask", args{"to": "context-oracle", "title": "Q", "content": "?"})
		open.hangUp()
		open.returned("cancelled")
		answer := w.hub.answer(anyID.FindString(w.hub.do("board_pending", nil)), "The whole answer.")
		b.do("board_pending", nil, "The whole answer.")
		lacks(t, b.do("board_pending", nil, "Nothing new", "Shown earlier: "+answer), "The whole answer.")
		for _, since := range []string{"15m", "5 minutes", "2000-01-01", anyID.FindString(b.do("board_list", nil))} {
			b.do("board_pending", args{"since": since, "wait_seconds": 50}, "The whole answer.")
		}
		lacks(t, b.do("board_pending", args{"since": answer}), "The whole answer.")
		w.pass(16 * time.Minute)
		lacks(t, b.do("board_pending", nil), answer)
	})
}

func TestANewWaitEndsThePreviousOne(t *testing.T) {
	play(t, func(w *world) {
		first := w.hub.begin("board_pending", nil)
		second := w.hub.begin("board_pending", nil)
		first.returned("A newer wait")
		w.guest.write("alerts", "Fire", "now")
		second.returned("Fire")
	})
}

func TestShutdownAnswersEveryWait(t *testing.T) {
	play(t, func(w *world) {
		inbox, asking := w.hub.begin("board_pending", nil), w.guest.as("a").begin("board_ask", args{"to": "human", "title": "Q", "content": "?"})
		w.table.Store.Drain()
		inbox.returned("shutting down")
		asking.returned("created q-", "shutting down", "http://board/rooms/payments/threads/q-")
	})
}

func TestAlertsWakeEveryoneAndContractsNobody(t *testing.T) {
	play(t, func(w *world) {
		a, b := w.guest.join("a").begin("board_pending", nil), w.guest.as("b").begin("board_pending", nil)
		contract := w.hub.write("contracts", "API", "the body")
		a.stillOpen()
		w.hub.do("board_write", entry("alerts", "Breaking", "renamed"), "Told: a, b.")
		lacks(t, a.returned("renamed", "Also new on the board\n- "+contract), "the body")
		b.returned("renamed")
		w.hub.wantNothingNew()
		w.guest.as("late").do("board_pending", nil, "renamed")
	})
}

func TestARevisionWakesExactlyItsReaders(t *testing.T) {
	play(t, func(w *world) {
		old := w.hub.write("contracts", "API", "keep\nkeep too\namount: float\n")
		var waits []*wait
		for i := range 5 {
			member := w.guest.join(fmt.Sprint("m", i))
			member.do(map[bool]string{true: "board_read", false: "board_list"}[i < 2], nil)
			member.do("board_search", args{"query": "amount"})
			waits = append(waits, member.begin("board_pending", nil))
		}
		w.hub.do("board_write", entry("contracts", "API", "keep\nkeep too\namount: int\n"), "Told its readers: m0, m1.")
		for i, open := range waits {
			if i < 2 {
				open.returned(old+", which you read, was revised", "-amount: float\n+amount: int")
			} else {
				open.stillOpen()
			}
		}
	})
}

func TestAReaderStaysBehindUntilItSeesTheChange(t *testing.T) {
	play(t, func(w *world) {
		reader := w.guest.join("reader")
		w.hub.write("contracts", "API", "one")
		reader.do("board_read", nil)
		w.restart()
		w.hub.write("contracts", "API", "two")
		latest := w.hub.post("board_write", entry("contracts", "API", "three"), "Told its readers: reader")
		w.hub.do("room_info", nil, "Behind on what they read\n- "+latest+` contract "API": reader`)
		reader.do("room_brief", nil, "Changed since you read them", latest)
		equal(t, "diffs", strings.Count(reader.do("board_pending", nil, "-one\n+three"), "```diff"), 1)
		lacks(t, w.hub.do("room_info", nil), "Behind")
		w.hub.write("contracts", "API", "four")
		reader.do("board_read", nil, "four")
		reader.wantNothingNew()
	})
}

func TestAfterACrashNewsRepeatsAndIsNeverSkipped(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		question := b.ask("context-oracle", "Q")
		w.hub.write("alerts", "Old", "seen long ago")
		b.do("board_pending", nil, "seen long ago")
		w.pass(2 * time.Second)
		w.hub.answer(question, "just before the crash")
		w.crash()
		lacks(t, b.do("board_pending", nil, "just before the crash"), "seen long ago")
	})
}

func TestAfterACrashAChainOfRevisionsComesOnce(t *testing.T) {
	play(t, func(w *world) {
		bob := w.guest.join("bob")
		w.pass(10 * time.Second)
		for i := range 5 {
			w.hub.write("contracts", "API", fmt.Sprint("Version ", i, "."))
		}
		w.crash()
		equal(t, "copies", strings.Count(bob.do("board_pending", nil), "Version 4."), 1)
	})
}

func TestAWaitAfterAnotherEntryEndsWithANewerText(t *testing.T) {
	play(t, func(w *world) {
		w.hub.write("contracts", "API", "One.")
		w.pass(time.Second)
		other := w.hub.write("decisions", "Cents", "Whole ones.")
		w.pass(time.Second)
		w.hub.write("contracts", "API", "Two.")
		w.guest.join("bob").do("board_wait", args{"title": "API", "after": other}, "Two.")
	})
}

func TestOldPostsDoNotArriveAgainInALargeRoom(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		w.hub.write("alerts", "First", "only once")
		for i := range 2100 {
			w.put(fmt.Sprintf("payments/notes/%d.md", i), fmt.Sprint("note ", i))
		}
		w.pass(3 * time.Second)
		b.do("board_pending", nil, "only once")
		w.restart()
		equal(t, "the list of arrivals exists", w.exists("payments/.state/arrived.txt"), true)
		b.wantNothingNew()
	})
}

func TestAFullInboxComesInPages(t *testing.T) {
	play(t, func(w *world) {
		asker := w.guest.join("asker")
		for i := range 60 {
			asker.do("board_ask", args{"to": "context-oracle", "title": fmt.Sprint(strings.Repeat("\x01", 190), i), "content": strings.Repeat("why ", 500)})
			asker.write("alerts", fmt.Sprint("Alert ", i), strings.Repeat("fire ", 400+i*100))
			asker.write("contracts", fmt.Sprint(strings.Repeat("長", 190), i), "x")
		}
		duties, alerts := 0, 0
		for more := 1; more > 0; {
			box := value[rooms.Inbox](w.hub, "board_pending", nil)
			for _, duty := range box.Duties {
				if duty.New {
					duties++
				}
			}
			alerts, more = alerts+len(box.News), box.More
		}
		equal(t, "duties and alerts", [2]int{duties, alerts}, [2]int{60, 60})
		w.hub.do("board_pending", nil, "Nothing new", "more were shown before")
	})
}

func TestTheLastWordInAnInboxIsTheTrueOne(t *testing.T) {
	play(t, func(w *world) {
		worker := w.guest.join("worker")
		for _, state := range []string{"blocked", "done", "blocked"} {
			worker.do("board_status", args{"state": state, "note": "no key"})
		}
		w.pass(2 * time.Minute)
		w.hub.do("board_pending", nil, "is done: \"no key\". That no longer holds: now it is blocked: \"no key\".\n\n(2 min ago) worker is blocked")
		name := w.fileOf(worker.write("contracts", "Timeout", "10 s"))
		for _, change := range [][2]string{{"10 s", "20 s"}, {"20 s", "10 s"}, {"10 s", "20 s"}} {
			w.save(name, strings.Replace(w.read(name), change[0], change[1], 1))
		}
		lacks(t, worker.do("board_pending", nil, "20 s"), "10 s")
	})
}

func TestAnAlertInterruptsAnAskerButOldNewsDoesNot(t *testing.T) {
	play(t, func(w *world) {
		w.hub.write("alerts", "Old", "yesterday's")
		asking := w.guest.join("asker").begin("board_ask", args{"to": "context-oracle", "title": "Q", "content": "?"})
		w.hub.write("alerts", "Stop", "right now")
		asking.returned("right now", "No answer yet")
	})
}

func TestAWaitThatReturnsAtOnceEndsNoOther(t *testing.T) {
	play(t, func(w *world) {
		w.hub.write("contracts", "API", "x")
		open := w.hub.begin("board_pending", nil)
		w.hub.do("board_wait", args{"title": "API"}, "is over")
		open.stillOpen()
	})
}

func TestNewsThatDoesNotFitIsKeptForTheNextCall(t *testing.T) {
	play(t, func(w *world) {
		w.guest.do("board_ask", args{"to": "context-oracle", "title": "Q", "content": strings.Repeat("x", 12_500)})
		w.guest.write("alerts", "Paths", "the body", args{"sources": strings.Fields(strings.Repeat(strings.Repeat(`\`, 80)+" ", 50))})
		w.hub.do("board_pending", nil, "1 more did not fit")
		w.hub.do("board_pending", nil, "the body")
	})
}

func TestWritingTheSameTextMakesAReader(t *testing.T) {
	play(t, func(w *world) {
		w.hub.write("contracts", "API", "v1")
		w.guest.as("b").do("board_write", entry("contracts", "API", "v1"), "unchanged")
		w.hub.do("board_write", entry("contracts", "API", "v2"), "Told its readers: b")
	})
}

func TestAQuestionForNobodyIsNotLostFromSight(t *testing.T) {
	play(t, func(w *world) {
		worker := w.guest.join("worker")
		w.hub.do("board_pending", nil, "Nothing new")
		toRole := worker.ask("Hub", "Which currency?")
		w.hub.do("board_pending", nil, toRole)
		lost := worker.post("board_ask", args{"to": "zebra", "title": "T", "content": "C", "wait_seconds": 50}, "Among those who have: context-oracle, worker")
		w.hub.do("room_info", nil, lost+" is for zebra, who has not joined")
		lead := w.guest.join("lead")
		lead.do("board_pending", nil, worker.ask("lead", "Is this for you?"))
	})
}
