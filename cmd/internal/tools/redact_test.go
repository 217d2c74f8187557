package tools_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"whiteboard/cmd/internal/secrets"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

// madeUpKey is put together here, so that no scanner finds it in this file.
var madeUpKey = "ghp_" + strings.Repeat("q7Zr2Lm9X", 4)

const password = "Tiger lily 4471"

// wantNowhere fails if the start of a text is in a file, in a file's name or in the log.
func (w *world) wantNowhere(text string) {
	w.t.Helper()
	start := "(?i)" + strings.NewReplacer("_", ".", " ", ".").Replace(text[:12])
	if names := w.grep(start); len(names) > 0 {
		w.t.Errorf("the text is in %v", names)
	}
	w.check(fs.WalkDir(os.DirFS(w.options.Path), ".", func(name string, _ fs.DirEntry, err error) error {
		lacks(w.t, name, strings.ToLower(strings.NewReplacer("_", "-", " ", "-").Replace(text[:12])))
		return err
	}))
	lacks(w.t, w.logs.String(), text[:12])
}

func TestAWriteWithAKeyIsWarnedMaskedOrRefused(t *testing.T) {
	play(t, func(w *world) {
		question, task := w.hub.ask("", "Which?"), w.hub.start(nil)
		writes := map[string]args{
			"board_write":  entry("notes", "Login", "Text.", args{"sources": "https://" + madeUpKey + "@git.example/a"}),
			"board_ask":    {"title": "Is " + madeUpKey + " ours?", "content": "?"},
			"board_answer": {"id": question, "answer": madeUpKey},
			"board_reply":  {"id": question, "content": "It is\n" + madeUpKey},
			"task_start":   {"title": "Rotate", "objective": "Do it.", "criteria": []string{madeUpKey + " is dead"}},
			"evidence":     {"id": task, "run": args{"check": "go", "command": []string{"env", "A=\n" + madeUpKey}}, "worktree": args{"fingerprint": "aaaa"}},
		}
		w.table.Secrets = secrets.Refuse
		for operation, given := range writes {
			lacks(t, w.hub.refused(rooms.CodeInvalid, operation, given, "Nothing was stored", "a GitHub token"), madeUpKey)
		}
		w.hub.do("board_search", args{"query": madeUpKey})
		w.table.Secrets = secrets.Mask
		for operation, given := range writes {
			lacks(t, w.hub.do(operation, given, "stored with [masked]"), madeUpKey)
		}
		w.pass(time.Second)
		w.wantNowhere(madeUpKey)

		w.table.Secrets = secrets.Warn
		for operation, given := range writes {
			result := w.hub.result(operation, given)
			holds(t, result.Text, "whiteboard redact "+string(result.Keys.ID)+" --keys --room payments")
			lacks(t, result.Keys.Message, madeUpKey[:12])
			w.hub.do("redact", args{"id": result.Keys.ID, "keys": true}, "Redacted 1 post", "Git history")
			w.wantNowhere(madeUpKey)
		}
	})
}

func TestAKeyCanBeEditedOutWhereKeysAreRefused(t *testing.T) {
	play(t, func(w *world) {
		w.hub.write("notes", "Login", "Use "+madeUpKey)
		w.table.Secrets = secrets.Refuse
		w.hub.do("board_write", args{"section": "notes", "title": "Login", "old_text": madeUpKey, "new_text": "the vault"})
		lacks(t, w.hub.refused(rooms.CodeInvalid, "redact", args{"id": "n-00000000", "keys": madeUpKey}), madeUpKey)
	})
}

func TestARedactionTellsNoReaderAndChangesNoStatus(t *testing.T) {
	play(t, func(w *world) {
		worker := w.guest.join("worker")
		first := w.hub.write("contracts", "Login "+password, "One.")
		second := w.hub.write("contracts", "Login "+password, "Two: "+password)
		other := w.hub.write("contracts", "Login "+madeUpKey, "Three.")
		worker.do("board_read", args{"id": second})
		worker.do("board_pending", nil)
		w.hub.do("redact", args{"id": second, "text": password}, "Redacted 2 posts")
		w.hub.do("redact", args{"id": other, "keys": true})
		w.hub.refused(rooms.CodeNotFound, "redact", args{"id": second, "text": password}, "Nothing was changed")
		for range 2 {
			w.pass(3 * time.Second)
			worker.wantNothingNew()
			worker.wantStatus(first, "superseded")
			worker.wantStatus(second, "current")
			w.restart()
		}
		worker.do("board_read", args{"id": second}, "Two: [redacted]", "redacted by context-oracle")
		worker.do("events", nil, "context-oracle redacted "+second)
		holds(t, w.read(w.fileOf(first)), "status: superseded")
		w.wantNowhere(password)
	})
}

func TestAWholePostGoesWithItsRevisionsAndQuotations(t *testing.T) {
	play(t, func(w *world) {
		worker := w.guest.join("worker")
		first := worker.write("findings", "Salary of the lead", password+"\nand "+madeUpKey)
		second := worker.write("findings", "Salary of the lead", "Corrected figures")
		reply := w.hub.post("board_reply", args{"id": second, "content": "> " + password + "\nTake that down."})
		apart := w.hub.write("notes", "Elsewhere", "Salary of the lead, "+madeUpKey)
		worker.do("redact", args{"id": first, "whole": true}, "Redacted 4 posts", "STILL in \""+apart)
		lacks(t, worker.do("board_read", args{"id": second}, reply, "> [redacted]\nTake that down."), "Salary", "Corrected")
		w.wantNowhere(password)
		w.wantNowhere(madeUpKey)
		w.hub.do("redact", args{"id": apart, "text": "Salary of the lead"})
		w.wantNowhere("Salary of the lead")
	})
}

func TestAnAuthorRemovesNoWordsOfOthers(t *testing.T) {
	play(t, func(w *world) {
		elder, _ := w.create(args{"name": "team", "mode": "archive"})
		archived := elder.write("decisions", "Database", "Never use MySQL.", cited)
		junior := user{w: w, token: value[rooms.Expectation](elder, "room_expect", args{"aliases": "junior"}).Invitations[0].MemberToken}
		hub, guest := w.create(args{"name": "linked", "archive_token": junior.token})
		worker := guest.join("worker")
		theirs := hub.write("findings", "Engines", "Never use MySQL.")
		quoting := worker.post("board_reply", args{"id": theirs, "content": "Never use"})
		worker.do("redact", args{"id": quoting, "text": "Never use"}, "Redacted 1 post", "STILL in \""+theirs, "STILL in \""+archived)
		worker.refused(rooms.CodeForbidden, "redact", args{"id": theirs, "text": "Never use"}, "Only the author")

		// To moderate a linked room gives no more in the archive than the link's token does.
		revision := hub.write("decisions", "Database", "Never use MySQL. Really.", args{"supersedes": archived})
		hub.do("redact", args{"id": revision, "whole": true}, "In team no post was changed")
		hub.refused(rooms.CodeForbidden, "redact", args{"id": archived, "whole": true}, "--room team")
		elder.do("board_read", args{"id": archived}, "Never use MySQL.")
	})
}

func TestARedactionMustSayWhatToRemove(t *testing.T) {
	play(t, func(w *world) {
		id := w.hub.write("notes", "Login", "It is kept.")
		for _, given := range []args{{"id": id}, {"id": id, "text": ""}, {"id": id, "text": password, "whole": true}, {"id": id, "text": "It"}} {
			w.hub.refused(rooms.CodeInvalid, "redact", given)
		}
		w.hub.refused(rooms.CodeNotFound, "redact", args{"id": "n-00000000", "whole": true})
		w.hub.do("board_read", args{"id": id}, "It is kept.")
	})
}

func TestARedactionKeepsWhatElseAPersonWrote(t *testing.T) {
	play(t, func(w *world) {
		w.put("payments/decisions/tiger-lily-4471.md", "\uFEFF---\r\n# was "+password+"\r\nticket: PAY-7 "+password+"\r\nstatus: accepted\r\n---\r\n# Use "+password+"\r\n\r\nKeep this.\r\n")
		w.put("payments/decisions/tiger-lily-4471.md~", "Use "+password)
		w.put("payments/notes/.wbtmp-LEFTOVER", password)
		w.put("payments/notes/picture.png", "\x89PNG\x00"+password)
		w.pass(3 * time.Second)
		id := anyID.FindString(w.hub.do("board_read", args{"section": "decisions"}))
		w.hub.do("redact", args{"id": id, "text": password}, `STILL in "notes/picture.png"`)
		w.check(os.Remove(w.path("payments/notes/picture.png")))
		holds(t, w.read(w.fileOf(id)), "\uFEFF---\r\n# was redacted\r\nticket: PAY-7 redacted\r\nstatus: accepted\r\n", "# Use [redacted]\r\n\r\nKeep this.\r\n")
		w.restart()
		w.hub.do("board_read", args{"id": id}, "Keep this.", "redacted by")
		w.wantNowhere(password)
	})
}

func TestARedactionReachesWhatTheServerMadeOfTheText(t *testing.T) {
	play(t, func(w *world) {
		hub, guest := w.create(args{"name": "other", "description": "Use " + madeUpKey})
		worker := guest.join("worker")
		hub.do("room_expect", args{"aliases": "next", "brief": "Log in with " + madeUpKey})
		hub.do("board_claim", args{"paths": "api", "note": madeUpKey})
		worker.do("board_status", args{"state": "blocked", "note": strings.Repeat("x ", 90) + madeUpKey})
		edited := hub.write("contracts", "API", strings.Repeat("A line that stays.\n", 50)+madeUpKey, args{"channel": madeUpKey})
		worker.do("board_read", args{"id": edited})
		w.pass(3 * time.Second)
		w.save(w.fileOf(edited), strings.Replace(w.read(w.fileOf(edited)), madeUpKey, "Gone.", 1))
		w.pass(3 * time.Second)
		holds(t, strings.Join(w.grep("-"+madeUpKey), " "), ".state/") // the diff
		hub.do("redact", args{"id": edited, "text": madeUpKey})
		lacks(t, worker.do("board_pending", nil, "Gone."), madeUpKey[:12])
		w.wantNowhere(madeUpKey)
	})
}

func TestARedactionThatGitBringsSendsNoDiff(t *testing.T) {
	play(t, func(w *world) {
		worker := w.guest.join("worker")
		id := w.hub.write("contracts", "API", strings.Repeat("A line that stays.\n", 50)+password)
		worker.do("board_read", args{"id": id})
		pulled := strings.NewReplacer(password, "[redacted]", "via:", "redactions: [{by: dana, at: 2026-12-25T09:00:00Z}]\nvia:").Replace(w.read(w.fileOf(id)))
		w.save(w.fileOf(id), pulled)
		w.pass(3 * time.Second)
		lacks(t, worker.do("board_pending", nil, "redacted by dana"), password)
	})
}

func TestNoCloseBringsARedactedTextIntoTheArchive(t *testing.T) {
	play(t, func(w *world) {
		elder, _ := w.create(args{"name": "team", "mode": "archive"})
		id := elder.write("decisions", "Login", password, cited)
		hub, _ := w.create(args{"name": "linked", "archive_token": elder.token})
		hub.write("findings", "Copied "+password, "It is "+password, cited)
		hub.write("notes", "For the outcome", password)
		elder.do("redact", args{"id": id, "text": password})
		w.restart()
		hub.do("room_close", nil, "Saved 1 post")
		elder.do("board_read", args{"section": "findings"}, "It is [redacted]", "For the outcome")
		w.wantNowhere(password)
	})
}

func TestOnlyTheModeratorRedactsASavedOutcome(t *testing.T) {
	play(t, func(w *world) {
		elder, anyone := w.create(args{"name": "team", "mode": "archive"})
		hub, _ := w.create(args{"name": "linked", "archive_token": elder.token})
		hub.ask("", "Is "+password+" right?")
		outcome := regexp.MustCompile(`f-\w{8}`).FindString(hub.do("room_close", nil))
		anyone.refused(rooms.CodeForbidden, "redact", args{"id": outcome, "whole": true, "author": "whiteboard"}, "The server wrote")
		elder.do("redact", args{"id": outcome, "text": password})
		w.wantNowhere(password)
	})
}

func TestTheTitleOfAWaitIsScreenedSinceTheRoomSeesIt(t *testing.T) {
	play(t, func(w *world) {
		wait := args{"title": "Login with " + madeUpKey, "wait_seconds": 1}
		w.table.Secrets = secrets.Refuse
		w.hub.refused(rooms.CodeInvalid, "board_wait", wait, "a GitHub token")
		w.table.Secrets = secrets.Mask
		w.hub.do("board_wait", wait, "stored with [masked]")
		w.pass(2 * time.Second)
		w.wantNowhere(madeUpKey)
	})
}

func recordOf(path, body string) args {
	return args{"record": args{
		"id": rooms.RecordID("shop", path), "title": path, "author": "dana", "created": "2000-01-01T00:00:00Z", "content": body,
		"record": args{"path": path, "digest": "aaaa"},
	}}
}

func TestAKeyInOneFileOfAnImportStopsNoOther(t *testing.T) {
	play(t, func(w *world) {
		elder, _ := w.create(args{"name": "team", "mode": "archive"})
		batch := args{"repository": "shop", "files": []args{recordOf("a.md", "Use\n"+madeUpKey), recordOf("b.md", "Plain.")}}
		w.table.Secrets = secrets.Refuse
		refused := value[tools.ImportResult](elder, "import", batch)
		holds(t, refused.Arrivals[0].Refusal.Message, "a GitHub token")
		equal(t, "the other file", refused.Arrivals[1].Outcome, rooms.OutcomeCreated)
		w.table.Secrets = secrets.Mask
		masked := value[tools.ImportResult](elder, "import", batch)
		equal(t, "warnings", len(masked.KeyWarnings), 1)
		elder.do("board_read", args{"id": masked.KeyWarnings[0].ID}, "Use\n[masked]")
		w.wantNowhere(madeUpKey)
	})
}

func TestAFrozenRedactionIsFinishedAndRemembered(t *testing.T) {
	frozen, err := txtar.ParseFile("testdata/format-1-redaction.txtar")
	if err != nil {
		t.Fatal(err)
	}
	play(t, func(w *world) {
		w.stop()
		w.options.Path = t.TempDir()
		for _, file := range frozen.Files {
			w.put(file.Name, string(file.Data))
		}
		w.start()
		w.wantNowhere(password)
		w.operator("sprint").do("board_read", args{"section": "contracts"}, "[redacted]: [redacted]", "redacted by")
		team := w.operator("team")
		team.do("import", args{"repository": "shop", "files": []args{recordOf("a.md", "Second, tiger-lily-4471.")}})
		team.do("board_read", args{"section": "decisions"}, "[redacted], [redacted].")
	})
}

func TestATaskOnARedactedContractEndsOnceItsChecksRunAgain(t *testing.T) {
	play(t, func(w *world) {
		contract := w.hub.write("contracts", "API", "Log in with "+password)
		task := w.hub.start(args{"contracts": contract})
		w.hub.ran(task, "bbbb", 0)
		w.hub.do("redact", args{"id": contract, "text": password})
		w.hub.at("bbbb").do("task_advance", finish(task), "Stopped at")
		w.hub.ran(task, "bbbb", 0)
		w.hub.at("bbbb").do("task_advance", finish(task), `done at content "bbbb"`)
	})
}
