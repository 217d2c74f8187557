package tools_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms"
)

func TestAHandWrittenReplyWakesTheAsker(t *testing.T) {
	play(t, func(w *world) {
		asking := w.guest.join("asker").begin("board_ask", args{"to": "human", "title": "Ship it?", "content": "?"})
		question := anyID.FindString(w.hub.do("board_list", nil))
		w.save("payments/questions/my answer.md", "---\r\nThread: "+question+"\r\nauthor: Dana\r\n---\r\nYes, ship it.\r\n")
		asking.returned("answered", "by dana", "via file", "Yes, ship it.")
	})
}

func TestAnEditInPlaceReachesTheReaders(t *testing.T) {
	play(t, func(w *world) {
		reader := w.guest.join("reader")
		name := w.fileOf(w.hub.write("contracts", "API", "amount: aaa"))
		reader.do("board_read", nil)
		open := reader.begin("board_pending", nil)
		w.save(name, w.read(name)+"\n\n")
		w.check(os.Rename(w.path(name), w.path("payments/contracts/api.md")))
		name = "payments/contracts/api.md"
		w.save(name, w.read(name))
		open.stillOpen()
		w.save(name, strings.Replace(w.read(name), "aaa", "bbb", 1))
		open.returned("Someone edited the file", "-amount: aaa\n+amount: bbb")
		w.hub.do("board_pending", nil, "+amount: bbb")

		w.stop()
		w.save(name, strings.Replace(w.read(name), "bbb", "ccc", 1))
		w.start()
		reader.do("board_pending", nil, "amount: ccc")
		w.check(os.Remove(w.path(name)))
		w.pass(2 * time.Second)
		reader.do("board_pending", nil, "was removed")
		reader.do("board_read", nil, "No entries")
	})
}

func TestAPlainFileBecomesAPostAndGetsItsIDWhenNeeded(t *testing.T) {
	play(t, func(w *world) {
		const text = "Intro\n\n# Use cents\n\nBecause floats.\n"
		for _, dropping := range []string{".a.md.swp", "a.md~", "#a.md#", ".#a.md", "a.md.orig", "~$a.md", "4913"} {
			w.put("payments/decisions/"+dropping, "junk")
		}
		w.put("payments/decisions/sub/No heading.md", "Plain.")
		w.save("payments/decisions/cents.md", text)
		w.hub.do("board_list", nil, "decisions 2", `"Use cents"`, `"No heading"`)
		id := w.hub.post("board_read", args{"title": "Use cents"})
		w.restart()
		equal(t, "the id after a restart", w.hub.post("board_read", args{"title": "Use cents"}), id)
		equal(t, "the file", w.read("payments/decisions/cents.md"), text)
		w.hub.reply("comment", id)
		holds(t, w.read(w.fileOf(id)), "---\n"+text)
		w.check(os.Rename(w.path("payments/decisions/cents.md"), w.path("payments/decisions/moved.md")))
		w.pass(2 * time.Second)
		w.hub.do("board_read", args{"id": id}, "I comment this.")
	})
}

func TestAFileThatCannotBeReadIsNamedAndLeftAlone(t *testing.T) {
	play(t, func(w *world) {
		good := w.hub.write("contracts", "Good", "fine")
		files := map[string][2]string{
			"yaml.md":     {"---\ntitle: a: b: c\n---\nx", "bad YAML: line 2"},
			"merge.md":    {"---\ntitle: M\n---\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "merge markers"},
			"unclosed.md": {"---\ntitle: U\n", "no closing ---"},
			"date.md":     {"---\ncreated: 01/02/2026\n---\nx", "two ways"},
			"orphan.md":   {"---\nthread: q-00000000\n---\nx", "not here"},
			"latin1.md":   {"caf\xe9", "not UTF-8"},
			filepath.Base(w.fileOf(good)) + " copy.md": {strings.Replace(w.read(w.fileOf(good)), "fine", "other", 1), "with another text"},
		}
		for name, file := range files {
			w.save("payments/contracts/"+name, file[0])
		}
		found, err := rooms.Check(w.options.Path)
		w.check(err)
		equal(t, "damaged files", len(found.Damage), len(files))
		for name, file := range files {
			w.hub.do("room_info", nil, name, file[1])
			equal(t, name, w.read("payments/contracts/"+name), file[0])
		}
		w.hub.do("board_read", nil, "1 entry", "fine")
		w.hub.do("room_info", args{"view": "audit"}, "yaml.md", "Mend or remove it")
		w.save("payments/contracts/yaml.md", "---\ntitle: 'a: b: c'\n---\nx")
		w.hub.do("board_list", nil, `"a: b: c"`)
		w.damaged = true
	})
}

func TestStampsKeepWhatAPersonWroteAndAreRepaired(t *testing.T) {
	play(t, func(w *world) {
		const front = "---\r\n# my comment\r\nid: d-aaaaaaaa\r\ntitle: Mine\r\nowner: {team: core}\r\ncreated: 2000-01-01\r\n"
		const name = "payments/decisions/mine.md"
		w.save(name, "\uFEFF"+front+"---\r\nBody\r\n")
		dispute := w.hub.reply("dispute", "d-aaaaaaaa")
		w.pass(0)
		stamped := "\uFEFF" + front + "status: contested\r\nwhiteboard_stamp: [contested]\r\n---\r\nBody\r\n"
		equal(t, "the stamped file", w.read(name), stamped)

		w.stop() // as if it had crashed between the post and its stamp
		w.save(name, "\uFEFF"+front+"---\r\nBody\r\n")
		w.start()
		w.hub.do("board_list", nil)
		equal(t, "files stamped contested", strings.Join(w.grep("status: contested"), ","), name)
		w.hub.reply("withdraw", dispute)
		w.pass(0)
		equal(t, "the file without its stamp", w.read(name), "\uFEFF"+front+"---\r\nBody\r\n")
	})
}

func TestUnknownTypesAreKeptAndAffectNothing(t *testing.T) {
	play(t, func(w *world) {
		question := w.hub.ask("", "Q")
		w.save("payments/questions/vote.md", "---\ntype: vote\nthread: "+question+"\n---\n+1")
		w.save("payments/notes/idea.md", "---\ntype: idea\ntitle: Someday\n---\nx")
		w.hub.do("board_read", args{"id": question}, "[pending]", " vote on ", "+1")
		w.hub.do("board_list", nil, `idea "Someday"`)
	})
}

func TestTheOverviewLinksToThePostsAndIsBounded(t *testing.T) {
	play(t, func(w *world) {
		for i := range 30 {
			w.hub.write("notes", strings.Repeat("n", i+1), "x")
		}
		contract := w.hub.write("contracts", "[x](http://evil) <b>", "x")
		w.pass(2 * time.Second)
		holds(t, w.read("payments/BOARD.md"), `- [\[x\](http\://evil) \<b\>](`+strings.TrimPrefix(w.fileOf(contract), "payments/")+")", "## Notes (30)", "- and 5 more")
	})
}

func TestATypoInARevisionDoesNotBringTheOldTextBack(t *testing.T) {
	play(t, func(w *world) {
		old, current := w.hub.write("contracts", "API", "dollars"), w.hub.write("contracts", "API", "cents")
		reader, name := w.guest.join("reader"), w.fileOf(current)
		reader.do("board_read", nil)
		whole := w.read(name)
		w.save(name, strings.Replace(whole, "title: API", "title: API: x: [", 1))
		reader.wantNothingNew()
		w.restart()
		reader.do("board_read", nil, old+` contract "API" [superseded by `+current)
		holds(t, w.read(w.fileOf(old)), "status: superseded")
		w.save(name, whole)
		lacks(t, reader.do("board_read", nil, "cents"), "dollars")
	})
}

func TestAFileUsedAsATemplateLeavesItsOriginalAlone(t *testing.T) {
	play(t, func(w *world) {
		id := w.hub.write("contracts", "Payments", "one")
		copied := strings.Replace(w.read(w.fileOf(id)), "one", "two", 1)
		w.save("payments/contracts/a.md", copied)
		w.hub.do("board_read", nil, "one")
		w.save("payments/contracts/a.md", strings.Replace(copied, "id: "+id, "supersedes: "+id, 1))
		w.hub.do("board_pending", nil, "-one\n+two")
	})
}

func TestAFileRemovedWhileTheServerWasDownIsReported(t *testing.T) {
	play(t, func(w *world) {
		id := w.hub.write("contracts", "API", "x")
		name := w.fileOf(id)
		w.stop()
		w.check(os.Remove(w.path(name)))
		w.start()
		w.hub.do("board_pending", nil, "The file of "+id+" was removed")
		w.restart()
		w.hub.wantNothingNew()
	})
}

func TestAPersonsOwnStatusSurvivesAStamp(t *testing.T) {
	play(t, func(w *world) {
		const name = "payments/decisions/adr.md"
		w.save(name, "---\nid: d-aaaaaaaa\ncreated: 2000-01-01\nstatus: accepted\n---\n# ADR\n")
		dispute := w.hub.reply("dispute", "d-aaaaaaaa")
		equal(t, "files stamped contested", len(w.grep("(?m)^status: contested")), 1)
		w.hub.reply("withdraw", dispute)
		w.pass(0)
		holds(t, w.read(name), "2000-01-01\nstatus: accepted\n---")
	})
}

func TestAStatusThatAPersonTypedIsKeptAndBelieved(t *testing.T) {
	play(t, func(w *world) {
		const name = "payments/decisions/adr.md"
		const typed = "---\nid: d-aaaaaaaa\ncreated: 2000-01-01\nstatus: superseded\nsuperseded_by: ADR-0009\n---\n# Use MySQL\n"
		w.save(name, "---\nid: d-aaaaaaaa\ncreated: 2000-01-01\n---\n# Use MySQL\n")
		w.hub.do("board_read", args{"id": "d-aaaaaaaa"}, "[current]")
		w.save(name, typed)
		w.hub.do("board_pending", nil, `[superseded; its file says "superseded by ADR-0009"]`)
		w.restart()
		w.hub.do("board_read", args{"id": "d-aaaaaaaa"}, "[superseded;")
		w.pass(2 * time.Second)
		equal(t, "the person's file", w.read(name), typed)
	})
}

func TestAStampOfTheFirstReleaseGoesWithItsSuccessorEvenAfterARestart(t *testing.T) {
	play(t, func(w *world) {
		const old, newer = "payments/decisions/old.md", "payments/decisions/new.md"
		const front = "---\nid: d-aaaaaaaa\ncreated: 2000-01-01\n"
		const stamped = front + "status: superseded\nsuperseded_by: [d-bbbbbbbb]\n---\n# Old\n"
		w.stop()
		w.put(old, stamped)
		w.put(newer, "---\nid: d-bbbbbbbb\ncreated: 2000-01-02\nsupersedes: [d-aaaaaaaa]\n---\n# New\n")
		w.start()
		w.hub.do("board_read", args{"id": "d-aaaaaaaa"}, "[superseded by d-bbbbbbbb]")
		w.pass(2 * time.Second)
		equal(t, "the file after it was opened", w.read(old), stamped)
		w.stop()
		w.check(os.Remove(w.path(newer)))
		w.start()
		w.hub.wantStatus("d-aaaaaaaa", "current")
		w.pass(2 * time.Second)
		equal(t, "the file without its successor", w.read(old), front+"---\n# Old\n")
	})
}
