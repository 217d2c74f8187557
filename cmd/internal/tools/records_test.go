package tools_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"whiteboard/rooms"
)

// saveRecord puts an imported decision into the room payments. more holds further keys of its record.
func (w *world) saveRecord(id string, number int, title, status, more string) {
	const file = `---
id: %s
type: decision
title: %s
author: ann
created: 2019-07-0%[3]dT00:00:00Z
own_status: %s
record: {repository: [pay, host/pay], path: docs/adr/000%[3]d.md, number: "%[3]d", authors: [Ann Lee, Bo], digest: abc%[5]s}
---
The text of %[1]s.
`
	w.save("payments/decisions/"+id+".md", fmt.Sprintf(file, id, title, number, status, more))
}

func TestARecordShowsItsFileDateAuthorsAndOnlyTellingWords(t *testing.T) {
	play(t, func(w *world) {
		w.saveRecord("d-aaaaaaaa", 1, "Queue", "Accepted", "")
		w.saveRecord("d-bbbbbbbb", 2, "Queue", "Partly superseded", "")
		w.saveRecord("d-cccccccc", 3, "Cache", "withdrawn", ", removed: true")
		w.hub.do("board_read", args{"id": "d-aaaaaaaa"}, `"Queue" [current]`, `by "Ann Lee", "Bo", 2019-07-01, from docs/adr/0001.md`)
		w.hub.do("board_read", args{"title": "queue"}, "The text of d-aaaaaaaa", `[current; its file says "Partly superseded"]`)
		w.hub.do("board_list", args{"status": "all"}, `"Queue" by ann, 2019-07-01, from docs/adr/0001.md`, "[withdrawn; removed from its repository]")

		encoded, err := json.Marshal(w.hub.result("board_list", nil).Value)
		w.check(err)
		listed := string(encoded)
		holds(t, listed, `"own_status":"Accepted"`, `"path":"docs/adr/0001.md"`)
		lacks(t, listed, "digest", "Ann Lee", "host/pay")

		written := w.hub.do("board_write", entry("decisions", "Queue", "Another."), "The same title: d-aaaaaaaa")
		lacks(t, written, "contested")
	})
}

func TestReadersLearnOnceThatAnotherRecordSupersedesTheirs(t *testing.T) {
	play(t, func(w *world) {
		const link = `, supersedes: [{number: "1"}]`
		w.saveRecord("d-aaaaaaaa", 1, "Queue", "Accepted", "")
		w.hub.do("board_read", args{"id": "d-aaaaaaaa"})
		w.saveRecord("d-bbbbbbbb", 2, "Bus", "Proposed", link)
		lacks(t, w.hub.do("board_pending", nil, `"Bus" [proposed]`), "superseded")

		w.saveRecord("d-bbbbbbbb", 2, "Bus", "Accepted", link)
		w.hub.do("board_pending", nil, "d-aaaaaaaa, which you read, was superseded by another record", "The text of d-bbbbbbbb")
		w.hub.do("board_read", args{"id": "d-aaaaaaaa"}, "[superseded by d-bbbbbbbb]", "This one now stands", "The text of d-bbbbbbbb")
		w.pass(2 * time.Second)
		holds(t, w.read("payments/decisions/d-aaaaaaaa.md"), "superseded_by: [d-bbbbbbbb]")
		w.hub.wantNothingNew()

		w.saveRecord("d-cccccccc", 3, "Stream", "Accepted", `, supersedes: [{path: docs/adr/0002.md}]`)
		w.hub.do("board_pending", nil, "d-bbbbbbbb, which you read, was superseded by another record", "The text of d-cccccccc")
	})
}

func TestAProposalIsMarkedAndNeverTakenAsInForce(t *testing.T) {
	play(t, func(w *world) {
		const name = "payments/contracts/api.md"
		const file = "---\nid: c-aaaaaaaa\ntitle: Refund API\nauthor: ann\ncreated: 2000-01-01\nstatus: %s\n---\nRefunds take a key.\n"
		const marked = `"Refund API" [proposed]`
		w.save(name, fmt.Sprintf(file, "proposed"))
		for _, status := range []string{"", "all", "proposed"} {
			w.hub.do("board_list", args{"status": status}, marked)
		}
		lacks(t, w.hub.do("board_list", args{"status": "current"}), "Refund API")
		w.hub.do("board_search", args{"query": "refunds"}, marked)
		w.hub.do("board_ask", args{"title": "Refund API?", "content": "Which?"}, marked)
		w.hub.refused(rooms.CodeConflict, "task_start", args{"title": "Refunds", "objective": "Add them.", "contracts": "Refund API"}, "only proposed")
		w.pass(time.Minute)
		holds(t, w.read("payments/BOARD.md"), "**proposed**")

		dispute := w.hub.reply("dispute", "c-aaaaaaaa")
		w.hub.do("board_list", nil, "[proposed, disputed: see "+dispute+"]")
		w.hub.reply("withdraw", dispute)

		waited := w.hub.do("board_wait", args{"title": "Refund API", "wait_seconds": 0}, marked)
		lacks(t, waited, "Refunds take a key.")
		w.save(name, fmt.Sprintf(file, "accepted"))
		w.hub.do("board_wait", args{"title": "Refund API", "wait_seconds": 0}, "Refunds take a key.")
	})
}
