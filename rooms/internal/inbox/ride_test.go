package inbox_test

import (
	"fmt"
	"strings"
	"testing"

	"whiteboard/rooms/internal/inbox"
	"whiteboard/sections"
)

var fire = post{ID: "a-1", Type: sections.Alert, Title: "Fire", Author: "ann", Body: "Run."}

func TestARideConsumesNothingAndComesOnce(t *testing.T) {
	room := roomAfter(contract)
	deliver(room, revision, fire)
	riders := readerOf(room, "bob").Ride(false)
	equal(t, "riders", len(riders.News), 2)
	equal(t, "a second ride", readerOf(room, "bob").Ride(false), nil)
	equal(t, "counted", inbox.Count(room, "bob"), inbox.Attention{News: 2})
	equal(t, "behind", len(room.ChangedFor("bob")), 1)
	equal(t, "the inbox", open(room, "bob").News, riders.News)
}

func TestAPlaceMarksOnlyWhatRodeWholeUpToIt(t *testing.T) {
	room := roomAfter(contract)
	long := post{ID: "a-long", Type: sections.Alert, Title: "Long", Body: strings.Repeat("x", 2000)}
	deliver(room, long, revision)
	first := readerOf(room, "bob").Ride(false)
	equal(t, "named", first.Named[0].Post.ID, "a-long")
	deliver(room, fire)
	second := readerOf(room, "bob").Ride(false)
	equal(t, "named again by the later ride", len(second.Earlier), 2)
	inbox.MarkUpTo(room, "bob", second.Place+1, now)
	equal(t, "after a place that was never given", inbox.Count(room, "bob").News, 3)
	inbox.MarkUpTo(room, "bob", first.Place, now)
	equal(t, "behind", room.ChangedFor("bob"), nil)
	equal(t, "readers of the revision", room.DigestRead("bob", "c-2") != 0, true)
	news := open(room, "bob").News
	equal(t, "left", ids{news[0].Post.ID, news[1].Post.ID}, ids{"a-long", "a-1"})
}

func TestWhatARideCannotNameAgainIsNotMarkedByItsPlace(t *testing.T) {
	room := roomAfter()
	var last *inbox.Riders
	for i := range 12 {
		deliver(room, post{ID: sections.ID(fmt.Sprint("a-", i)), Type: sections.Alert, Title: fmt.Sprint(i)})
		last = readerOf(room, "bob").Ride(false)
	}
	inbox.MarkUpTo(room, "bob", last.Place, now)
	equal(t, "left", inbox.Count(room, "bob").News, last.MoreEarlier)
	equal(t, "not named", last.MoreEarlier, 3)
}

func TestHooksAreToldOfARideOnlyAtTheTurnsEnd(t *testing.T) {
	room := roomAfter()
	deliver(room, question, fire)
	readerOf(room, "cy").Ride(false)
	equal(t, "between calls", inbox.PeekAtWork(room, "cy", now).Mark, "")
	equal(t, "it wakes", inbox.HasUnannounced(room, "cy"), false)
	atEnd := inbox.Peek(room, "cy", now)
	equal(t, "questions and alerts", []int{atEnd.Unshown.Questions, atEnd.Alerts}, []int{1, 1})
	deliver(room, post{ID: "a-2", Type: sections.Alert, Title: "Flood"})
	atWork := inbox.PeekAtWork(room, "cy", now)
	equal(t, "announced", atWork.IDs, ids{"a-2"})
	equal(t, "one mark for both", atWork.Mark, inbox.Peek(room, "cy", now).Mark)
}
