package tools_test

import (
	"context"
	"fmt"
	"testing"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

func replacing(oldText, newText string) args {
	return args{"section": "contracts", "title": "API", "old_text": oldText, "new_text": newText}
}

func TestOneReplacementRevises(t *testing.T) {
	play(t, func(w *world) {
		w.hub.refused(rooms.CodeNotFound, "board_write", replacing("a", "b"), "No contract")
		first := w.hub.write("contracts", "API", "id: int\nsum: int\naaa", args{"sources": "a talk", "channel": "pay"})
		w.hub.refused(rooms.CodeConflict, "board_write", replacing("float", "x"), "matches nothing in "+first)
		w.hub.refused(rooms.CodeConflict, "board_write", replacing("int", "x"), "matches 2 times")
		w.hub.refused(rooms.CodeConflict, "board_write", replacing("aa", "x"), "matches 2 times")
		w.hub.refused(rooms.CodeInvalid, "board_write", entry("contracts", "API", "whole", replacing("id", "x")), "neither content nor file")
		w.hub.refused(rooms.CodeInvalid, "board_write", entry("contracts", "API", "whole", args{"new_text": "x"}), "needs old_text")
		w.hub.refused(rooms.CodeInvalid, "board_write", args{"section": "contracts", "title": "API", "old_text": "sum"}, "needs new_text")
		second := w.hub.post("board_write", replacing("sum: int", "sum: int64"), "revised")
		w.hub.do("board_write", replacing("sum: int", "sum: int64"), "unchanged "+second)
		third := w.hub.post("board_write", replacing("\naaa", ""), "revised")
		w.hub.do("board_write", replacing("\naaa", ""), "unchanged "+third)
		w.hub.do("board_read", args{"id": third}, "id: int\nsum: int64\n```", "a talk", "channel pay")
		stale := replacing("id", "key")
		stale["supersedes"] = first
		w.hub.refused(rooms.CodeConflict, "board_write", stale, "no longer current")
		for _, step := range [][2]string{{"id", "key"}, {"key", "id"}, {"id", "key"}} {
			w.hub.do("board_write", replacing(step[0], step[1]), "revised")
		}
	})
}

func TestReplacementsAtOnceAllLand(t *testing.T) {
	play(t, func(w *world) {
		w.hub.write("contracts", "API", "<0> <1> <2> <3>")
		won, _ := race(4, func(i int) (*tools.Result, error) {
			return w.guest.as(fmt.Sprint("w", i)).call(context.Background(), "board_write", replacing(fmt.Sprintf("<%d>", i), fmt.Sprint(i)))
		})
		equal(t, "landed", len(won), 4)
		w.hub.do("board_read", args{"section": "contracts"}, "0 1 2 3", "[current]")
	})
}

func TestWhoReplacesAPartStillLearnsOfTheRest(t *testing.T) {
	play(t, func(w *world) {
		b := w.guest.join("b")
		b.do("board_read", args{"id": w.hub.write("contracts", "API", "one\nred")})
		w.hub.write("contracts", "API", "two\nred")
		b.do("board_write", replacing("red", "blue"), "revised", "+two")
	})
}

func TestAReplacementInAnArchiveAndOfItsEntry(t *testing.T) {
	play(t, func(w *world) {
		keeper, _ := w.create(args{"name": "team", "mode": "archive"})
		keeper.write("contracts", "API", "one red", args{"sources": "a talk"})
		archived := keeper.post("board_write", replacing("one", "two"), "revised")
		hub, _ := w.create(args{"name": "job", "archive": "team", "archive_token": keeper.token})
		first := hub.post("board_write", replacing("red", "blue"), "replaces "+archived)
		hub.do("board_write", replacing("red", "blue"), "unchanged "+first)
		second := hub.post("board_write", replacing("two", "three"), "replaces "+first)
		hub.do("board_read", args{"id": second}, "three blue", "a talk")
	})
}

func TestOldTextMayHaveTheLineEndsThatWereSent(t *testing.T) {
	play(t, func(w *world) {
		w.hub.write("contracts", "API", "one\r\ntwo\r\nthree")
		revised := w.hub.post("board_write", replacing("one\r\ntwo", "1\r\n2"), "revised")
		w.hub.do("board_read", args{"id": revised}, "1\n2\nthree")
	})
}

func TestAWaitAfterATextEndsWithItsRevisionUnderAnyTitle(t *testing.T) {
	play(t, func(w *world) {
		ann := w.guest.join("ann")
		first := w.hub.write("contracts", "API", "one")
		comment := w.hub.reply("comment", first)
		ann.do("board_wait", args{"title": "API", "after": comment, "wait_seconds": 0}, "Still waiting")
		second := w.hub.write("contracts", "API", "two")
		ann.do("board_wait", args{"title": "API", "after": comment}, "is over", second)
		waiting := ann.begin("board_wait", args{"title": "API", "after": second})
		third := w.hub.write("contracts", "API v2", "three", args{"supersedes": second})
		waiting.returned("is over", third)
	})
}
