package notify

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// expiryWarning is how long before its end a room with unfinished work is reported.
const expiryWarning = time.Hour

// questions returns one notification for each open question to a person. One that is passed on counts from then.
func questions(room *state.Room, delay time.Duration) (found []Notification) {
	for _, addressee := range room.Board.Addressees() {
		whom := addressee
		if addressee == access.Human {
			whom = "a person"
		} else if !isPersonsName(room, addressee) {
			continue
		}
		for _, question := range room.Board.PendingFor(addressee) {
			referral := room.Board.Referral(question)
			notification := about(room, Question, string(question.ID)+" "+addressee, time.Time{})
			notification.Summary = fmt.Sprintf("%s asks %s", question.Author, whom)
			notification.Post = question.ID
			notification.Title = question.Title
			notification.Due = referral.Created.Add(delay)
			found = append(found, notification)
		}
	}
	return found
}

// isPersonsName reports whether a question to an alias is for a person who can answer it. Besides the room's
// people, that is whoever uses the alias at a terminal, and any member of an archive, where an alias is a person's.
func isPersonsName(room *state.Room, alias string) bool {
	listed := room.Roster.Member(alias)
	if listed == nil || listed.ReadOnly || listed.Revoked() {
		return false
	}
	isLikely := listed.MayBePerson() && (room.IsArchive() || room.Member(alias).AtTerminal)
	return isLikely || slices.Contains(room.People(), alias)
}

// deadlocks returns one notification for each circle of waits that no lead of its members has seen.
func deadlocks(room *state.Room, delay time.Duration) (found []Notification) {
	for _, circle := range presence.Deadlocks(room) {
		if slices.ContainsFunc(circle.Aliases, func(alias string) bool { return leadHasSeen(room, alias, circle) }) {
			continue
		}
		notification := about(room, Deadlock, strings.Join(circle.Aliases, " "), circle.Since)
		notification.Summary = "A deadlock: " + words.List(circle.Aliases) + " wait for each other"
		notification.Due = circle.Since.Add(delay)
		found = append(found, notification)
	}
	return found
}

// leadHasSeen reports whether a member's lead has collected the notice of a circle. Only one that is in the circle gets that.
func leadHasSeen(room *state.Room, alias string, circle presence.Circle) bool {
	lead := room.Roster.Member(alias).Sponsor
	if lead == "" {
		lead = room.Roster.Moderator
	}
	if !slices.Contains(circle.Aliases, lead) {
		return false
	}
	isNotice := func(item state.Item) bool {
		return item.Notice != nil && item.Notice.Reason == reason.WaitsInACircle && !item.At.Before(circle.Since)
	}
	member := room.Member(lead)
	rode := slices.ContainsFunc(member.News, func(item state.Item) bool { return isNotice(item) && item.Ride.Happened() })
	return rode || slices.ContainsFunc(member.Shown, isNotice)
}

// neverStarted returns one notification for each member that never started, while the notice of that lies unseen in its lead's inbox.
func neverStarted(room *state.Room, delay time.Duration, now time.Time) (found []Notification) {
	for _, lead := range room.Aliases() {
		for _, item := range room.Member(lead).News {
			isUnseen := item.State == state.NeverStarted && item.Shown.IsZero() && !item.Ride.Happened()
			if !isUnseen || presence.Of(room, item.Member, now) != state.NeverStarted {
				continue
			}
			notification := about(room, NeverStarted, item.Member, room.Roster.Member(item.Member).Expected)
			notification.Summary = fmt.Sprintf("%s never started, and %s has not seen that", item.Member, lead)
			notification.Due = item.At.Add(delay)
			found = append(found, notification)
		}
	}
	return found
}

// startDeadlines returns when each member that is expected will count as never started.
func startDeadlines(room *state.Room, now time.Time) (deadlines []time.Time) {
	for i := range room.Roster.Members {
		listed := &room.Roster.Members[i]
		if listed.Arrived.IsZero() && presence.Of(room, listed.Alias, now) == state.Expected {
			deadlines = append(deadlines, presence.View(room, listed, now).Due)
		}
	}
	return deadlines
}

// expiry returns the notification that a room will end with unfinished work, if it will. Each new end has its own.
func expiry(room *state.Room, delay time.Duration, now time.Time) []Notification {
	expires := room.Settings.Expires.Time()
	if room.IsArchive() || !now.Before(expires) {
		return nil
	}
	unfinished := unfinishedEntries(room)
	if len(unfinished) == 0 {
		return nil
	}
	notification := about(room, Expiry, "", expires)
	notification.Summary = fmt.Sprintf("The room expires in %s with unfinished work (%d open)", words.Spell(expires.Sub(now)), len(unfinished))
	oldest := slices.MinFunc(unfinished, sections.Compare)
	notification.Due = slices.MaxFunc([]time.Time{expires.Add(-expiryWarning), oldest.Created.Add(delay)}, time.Time.Compare)
	return []Notification{notification}
}

// unfinishedEntries returns the open tasks, the handovers that nobody has taken, and the open questions.
func unfinishedEntries(room *state.Room) (entries []*sections.Post) {
	for _, task := range room.OpenTasks {
		entries = append(entries, task.Entry)
	}
	for _, offer := range room.Offers {
		entries = append(entries, offer)
	}
	for _, addressee := range room.Board.Addressees() {
		entries = append(entries, room.Board.PendingFor(addressee)...)
	}
	return entries
}
