package tools_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"whiteboard/rooms"
)

var cited = args{"sources": "api.go:1"}

func (w *world) archive() (keeper, guest user) {
	return w.create(args{"name": "team", "mode": "archive"})
}

func TestAnArchiveStaysAndWantsSources(t *testing.T) {
	play(t, func(w *world) {
		keeper, guest := w.archive()
		keeper.refused(rooms.CodeInvalid, "board_write", entry("findings", "F", "x", args{"sources": []string{" "}}), "needs a source")
		keeper.refused(rooms.CodeInvalid, "board_write", entry("findings", "F", "x", args{"sources": "f-00000000"}), "no post of this archive")
		finding := keeper.write("findings", "F", "x", cited)
		keeper.write("decisions", "D", "x", args{"sources": finding})
		keeper.write("notes", "N", "needs none")
		keeper.do("board_write", entry("findings", "F", "y", cited), "created", "contested")
		keeper.refused(rooms.CodeInvalid, "board_answer", args{"id": keeper.ask("", "Q"), "answer": "x"}, "needs a source")
		keeper.refused(rooms.CodeInvalid, "board_reply", args{"id": finding, "kind": "dispute", "content": "x"}, "needs a source")
		keeper.refused(rooms.CodeForbidden, "room_close", nil, "lasting record")
		w.operator("team").refused(rooms.CodeForbidden, "room_close", nil)
		keeper.refused(rooms.CodeInvalid, "room_extend", args{"hours": 1}, "never expires")
		guest.do("board_read", args{"id": guest.onTheWeb("dana").write("lessons", "L", "x")}, "the word of dana", "via web")
		guest.join("lee").do("board_list", nil)
		w.save("team/findings/hand.md", "# By hand\ntext")
		keeper.do("board_read", args{"title": "by hand"}, "unsourced", "via file")
		keeper.do("board_pending", nil)
		w.pass(20 * time.Minute)
		keeper.wantNothingNew()
		keeper.do("room_info", nil, "lee: idle")
	})
}

func TestARoomClosesIntoItsArchive(t *testing.T) {
	for _, ending := range []string{"close", "link at close", "expiry"} {
		t.Run(ending, func(t *testing.T) {
			play(t, func(w *world) {
				keeper, team := w.archive()
				link := args{"archive": "team", "archive_token": team.token}
				hub, guest := w.create(args{"name": "sprint", "ttl_hours": 0.01, "archive_token": map[bool]string{false: team.token}[ending == "link at close"]})
				old := hub.write("contracts", "API", "v1")
				current := hub.write("contracts", "API", "v2", args{"channel": "api"})
				dispute := guest.as("critic").reply("dispute", current)
				answered := guest.as("asker").ask("", "Answered")
				hub.answer(answered, "Yes.")
				hub.ask("", "Unanswered")
				hub.write("notes", "Scratch", "x")
				hub.write("alerts", "Fire", "x")
				before := value[rooms.Page](hub, "board_read", args{"id": old}).Posts[0]
				if ending == "expiry" {
					w.pass(time.Minute)
				} else {
					hub.do("room_close", link, "Saved 5 posts to the archive team")
				}
				guest.refused(rooms.CodeGone, "board_list", nil, "record is in the archive team")
				w.restart()
				after := value[rooms.Page](keeper, "board_read", args{"id": old}).Posts[0]
				equal(t, "author and date", after.Author+after.Created.String(), before.Author+before.Created.String())
				keeper.do("board_read", args{"id": old}, "[superseded by "+current, "channel sprint", `saved from "sprint@2000-01-01T`)
				keeper.do("board_read", args{"id": current}, "contested", dispute, "channel api", "unsourced")
				lacks(t, keeper.do("board_list", nil, answered), "Unanswered", "Scratch", "Fire")
			})
		})
	}
}

func TestALinkedRoomReadsItsArchiveUntilTheTokenIsReplaced(t *testing.T) {
	play(t, func(w *world) {
		keeper, team := w.archive()
		known, clashing := keeper.write("decisions", "Amounts are cents", "Floats lose money.", cited), keeper.write("contracts", "API", "old", cited)
		nobody := user{w: w}
		nobody.refused(rooms.CodeInvalid, "room_create", args{"name": "x", "archive": "team"}, "archive_token")
		nobody.refused(rooms.CodeUnauthorized, "room_create", args{"name": "x", "archive": "team", "archive_token": w.guest.token})
		nobody.refused(rooms.CodeInvalid, "room_create", args{"name": "x", "archive_token": w.guest.token}, "not an archive")
		hub, guest := w.create(args{"name": "sprint", "archive": "team", "archive_token": team.token})
		guest.do("board_search", args{"query": "cents"}, "sprint and its archive team", known, "in archive team")
		guest.do("board_read", args{"id": known}, "Floats lose money.", "in archive team")
		guest.do("board_ask", args{"title": "Are amounts in cents?", "content": "?"}, known)
		guest.refused(rooms.CodeForbidden, "board_reply", replyOf("comment", known), "only reads")
		hub.do("board_write", entry("decisions", "Amounts are cents", "Still."), "The archive has this title: "+known)
		replacement := hub.post("board_write", entry("decisions", "Amounts are cents", "Still.", args{"supersedes": known}), "revised")
		hub.do("board_write", entry("decisions", "Amounts are cents", "Still.", args{"supersedes": known}), "unchanged")
		hub.write("contracts", "API", "new")
		keeper.wantStatus(known, "current")
		hub.do("room_close", nil)
		keeper.do("board_read", args{"id": known}, "[superseded by "+replacement+"]")
		keeper.wantStatus(clashing, "contested")

		_, guest = w.create(args{"name": "next", "archive_token": team.token})
		w.operator("team").do("rooms_rotate", nil)
		guest.do("board_search", args{"query": "cents"}, "Nothing in next matches")
		guest.refused(rooms.CodeNotFound, "board_read", args{"id": known})
	})
}

func TestARoomIsKeptIfItsArchiveCannotTakeIt(t *testing.T) {
	play(t, func(w *world) {
		keeper, team := w.archive()
		hub, guest := w.create(args{"name": "sprint", "ttl_hours": 0.01, "archive_token": team.token})
		decision := hub.write("decisions", "Keep me", "x")
		w.operator("team").do("rooms_rotate", nil)
		hub.refused(rooms.CodeConflict, "room_close", nil, "is kept", "was replaced")
		guest.refused(rooms.CodeForbidden, "room_close", args{"archive": "none"})
		open := hub.begin("board_pending", nil)
		w.pass(5 * time.Minute)
		open.returned("Room sprint is kept")
		hub.wantNothingNew()
		w.save("sprint/decisions/torn.md", "---\ntitle: [\n---\nx")
		hub.refused(rooms.CodeConflict, "room_close", args{"archive_token": keeper.token}, "torn.md", "would be lost")
		w.check(os.Remove(w.path("sprint/decisions/torn.md")))
		hub.do("room_close", args{"archive_token": keeper.token}, "Saved 1 post")
		keeper.wantStatus(decision, "current")
	})
}

func (w *world) git(dir string, words ...string) string {
	w.t.Helper()
	w.pass(2 * time.Second)
	command := exec.CommandContext(w.t.Context(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "pull.rebase=false"}, words...)...)
	command.Dir, command.Env = w.path(dir), append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	out, err := command.CombinedOutput()
	if err != nil && !strings.Contains(string(out), "CONFLICT") {
		w.t.Fatalf("git %v: %v: %s", words, err, out)
	}
	return string(out)
}

func (w *world) commit(dir string) {
	w.git(dir, "add", "-A")
	w.git(dir, "commit", "-qm", "posts")
}

func TestAnArchiveInGitHasQuietDiffsAndMerges(t *testing.T) {
	play(t, func(w *world) {
		keeper, guest := w.archive()
		first := keeper.write("findings", "Timeout", "30 s", cited)
		w.git("team", "init", "-q", "-b", "main")
		w.commit("team")
		equal(t, "tracked files", w.git("team", "ls-files"), ".gitignore\n"+strings.TrimPrefix(w.fileOf(first), "team/")+"\nroom.yaml\n")
		reader := guest.join("reader")
		reader.do("board_read", nil)
		reader.do("board_search", args{"query": "timeout"})
		w.restart()
		reader.do("board_claim", args{"paths": "a"})
		equal(t, "status after reading", w.git("team", "status", "--porcelain"), "")

		w.git(".", "clone", "-q", "team", "clone")
		w.operator("").do("rooms_list", nil, "no tokens yet")
		far := user{w: w, token: value[rooms.Rotated](w.operator("clone"), "rooms_rotate", nil).MemberToken}
		equal(t, "the clone's status", w.git("clone", "status", "--porcelain"), "")
		added := far.write("findings", "Elsewhere", "x", cited)
		equal(t, "a new finding", w.git("clone", "status", "--porcelain"), "?? "+strings.TrimPrefix(w.grep("id: " + added)[0], "clone/")+"\n")
		theirs := far.write("findings", "Timeout", "60 s", cited, args{"supersedes": first})
		holds(t, w.git("clone", "diff", "--shortstat"), "1 file changed, 3 insertions(+)\n")
		ours := keeper.write("findings", "Timeout", "10 s", cited, args{"supersedes": first})
		w.commit("team")
		w.commit("clone")

		holds(t, w.git("team", "pull", "../clone", "main"), "CONFLICT")
		w.pass(2 * time.Second)
		keeper.do("board_list", nil, added, ours+` finding "Timeout" [contested`, theirs+` finding "Timeout" [contested`)
		equal(t, "files with merge markers", len(w.grep("(?m)^<<<<<<< HEAD")), 0)
		holds(t, w.read("team/"+strings.TrimSpace(w.git("team", "diff", "--name-only", "--diff-filter=U"))), ours, theirs)
	})
}

func TestAWithdrawnRevisionLeavesTheArchiveAsItWas(t *testing.T) {
	play(t, func(w *world) {
		keeper, team := w.archive()
		known := keeper.write("contracts", "Money", "cents", cited)
		hub, _ := w.create(args{"name": "sprint", "archive_token": team.token})
		mistake := hub.write("contracts", "Money", "floats", args{"supersedes": known})
		hub.do("board_search", args{"query": "cents"}, "[superseded by "+mistake)
		hub.reply("withdraw", mistake)
		hub.do("room_close", nil)
		keeper.wantStatus(known, "current")
	})
}

func TestWhatOnlyTheArchiveHasIsPointedTo(t *testing.T) {
	play(t, func(w *world) {
		keeper, archive := w.create(args{"name": "team", "mode": "archive"})
		fee := keeper.write("contracts", "fee()", "2%", args{"sources": "my word"})
		lead, _ := w.create(args{"name": "later", "archive_token": archive.token})
		for _, asked := range []args{{"section": "contracts"}, {"title": "fee()"}, {"title": "fees"}} {
			lead.do("board_read", asked, "No entries of this room match", fee)
		}
		lead.do("board_read", args{"section": "decisions"}, "No entries match")
		lead.do("board_wait", args{"title": "fee()"}, "the archive team has "+fee)
		waiting := lead.begin("board_wait", args{"title": "fee()"})
		lead.write("contracts", "fee()", "5%", args{"supersedes": fee})
		waiting.returned("5%")
	})
}

func TestACloseSaysWhatItDidNotSave(t *testing.T) {
	play(t, func(w *world) {
		_, archive := w.create(args{"name": "team", "mode": "archive"})
		w.hub.write("notes", "k", "v")
		w.hub.write("decisions", "Cents", "First.", args{"sources": "my word"})
		w.hub.do("board_write", entry("decisions", "Cents", "Second."), "had sources, and it has none")
		w.hub.answer(w.hub.ask("", "Answered?"), "Yes.")
		w.hub.ask("human", "Open?")
		for _, stray := range []string{"top.md", "decision/a.md", "decisions/a.txt", "README.md"} {
			w.put("payments/"+stray, "text")
		}
		found, err := rooms.Check(w.options.Path)
		w.check(err)
		found.Notes = slices.DeleteFunc(found.Notes, func(note rooms.Problem) bool { return !strings.Contains(note.Cause, "is not read") })
		equal(t, "stray files", len(found.Notes), 3)
		w.hub.write("alerts", "Fire", "x")
		w.hub.do("room_close", args{"archive_token": archive.token}, "Saved 4 posts", "Not saved: alerts 1.")
	})
}
