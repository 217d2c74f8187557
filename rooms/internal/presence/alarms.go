package presence

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// RaiseAlarms gives, once each, the notices that time and check-ins have made due.
func RaiseAlarms(room *state.Room, now time.Time) {
	for i := range room.Roster.Members {
		listed := &room.Roster.Members[i]
		if !comesAndGoes(room, listed) || listed.Revoked() {
			presence := derive(room, listed, now)
			tellLead(room, listed, presence, now)
			tellAskers(room, listed.Alias, presence, now)
			tellOfferers(room, listed.Alias, presence, now)
		}
		checkWait(room, listed.Alias, now)
	}
	tellOfDeadlines(room, now)
	tellOfStrandedReviews(room, now)
	room.ForgetSettled()
}

// tellLead tells whoever dispatched a member that it is out of reach, blocked or done.
func tellLead(room *state.Room, listed *access.Member, presence state.Presence, now time.Time) {
	if !presence.Unreachable() && presence != state.Blocked && presence != state.Done {
		presence = ""
	}
	if presence == room.Member(listed.Alias).Told {
		return
	}
	room.ChangeMember(listed.Alias).Told = presence
	if presence == "" {
		return
	}
	why, facts := reason.MemberChanged, reason.Facts{Alias: listed.Alias, Situation: Situation(room, listed.Alias, now)}
	switch presence {
	case state.NeverStarted:
		why = reason.MemberNeverStarted
		for _, task := range room.TasksOf(listed.Alias) {
			facts.Names = append(facts.Names, string(task.Entry.ID))
		}
	case state.Silent:
		why = reason.MemberSilent
	default:
	}
	if why != reason.MemberChanged { // a check-in has recorded its own event
		room.RecordEvent(state.Event{Member: listed.Alias, Kind: string(presence)}, now)
	}
	if lead := leadOf(room, listed, now); lead != listed.Alias {
		room.Tell(lead, state.Item{Kind: state.Notice, Notice: why.With(facts), Member: listed.Alias, State: presence}, now)
	}
}

// leadOf returns a member's sponsor while that is still at work, and otherwise the moderator.
func leadOf(room *state.Room, listed *access.Member, now time.Time) string {
	if sponsor := Of(room, listed.Sponsor, now); sponsor == "" || sponsor.Stopped() {
		return room.Roster.Moderator
	}
	return listed.Sponsor
}

// strands reports whether a question to a member may never be read.
func strands(room *state.Room, alias string, presence state.Presence) bool {
	return presence.Unreachable() || (presence == state.Done && room.Member(alias).OpenWaits == 0)
}

// noteStranded records whether a post waits for a member that is out of reach. It reports whether that is news to the post's author.
func noteStranded(room *state.Room, id sections.ID, addressee string, presence state.Presence) (isNews bool) {
	if !strands(room, addressee, presence) {
		room.SetStranded(id, "")
		return false
	}
	isNews = room.Stranded(id) != presence
	room.SetStranded(id, presence)
	return isNews
}

func tellAskers(room *state.Room, addressee string, presence state.Presence, now time.Time) {
	for _, question := range room.Board.PendingFor(addressee) {
		if noteStranded(room, question.ID, addressee, presence) {
			tellAsker(room, question, reason.QuestionStranded.With(reason.Facts{Alias: addressee, Situation: Situation(room, addressee, now)}), now)
		}
	}
}

// tellOfferers tells those who have offered their work to a member that it is out of reach.
func tellOfferers(room *state.Room, addressee string, presence state.Presence, now time.Time) {
	for id, offer := range room.Offers {
		if offer.To == addressee && noteStranded(room, id, addressee, presence) {
			notice := reason.HandoverStranded.With(reason.Facts{ID: id, Alias: addressee, Situation: Situation(room, addressee, now)})
			room.Tell(offer.Author, state.Item{Kind: state.Notice, About: id, Notice: notice}, now)
		}
	}
}

func tellOfDeadlines(room *state.Room, now time.Time) {
	for id, deadline := range room.Deadlines() {
		pending := room.Board.Status(id) == sections.Pending
		if pending && now.Before(deadline) {
			continue
		}
		room.ClearDeadline(id)
		if pending {
			tellAsker(room, room.Board.Post(id), reason.QuestionOverdue.With(reason.Facts{}), now)
		}
	}
}

func tellAsker(room *state.Room, question *sections.Post, notice *reason.Statement, now time.Time) {
	notice.Facts.ID = question.ID
	notice.Facts.Title = words.Clip(question.Title, 200)
	room.Tell(room.Asker(question), state.Item{Kind: state.Notice, About: question.ID, Notice: notice}, now)
}

// checkWait ends a wait that is over, and tells of one that cannot end.
func checkWait(room *state.Room, alias string, now time.Time) {
	member := room.Member(alias)
	if member.Wait == nil {
		return
	}
	if !IsOver(room, member.Wait, now) {
		tellOfDeadlock(room, alias, now)
		return
	}
	if awaited := member.Wait.Member; awaited != "" && member.OpenWaits == 0 {
		notice := reason.MemberChanged.With(reason.Facts{Alias: awaited, Situation: Situation(room, awaited, now)})
		room.Tell(alias, state.Item{Kind: state.Notice, Notice: notice}, now)
	}
	endWait(room, alias)
}

func tellOfDeadlock(room *state.Room, alias string, now time.Time) {
	path, cycle := chain(room, alias)
	root := path[len(path)-1]
	if len(path) == 1 || (cycle && root != alias) {
		return
	}
	wait, presence, direct := room.Member(alias).Wait, Of(room, root, now), len(path) == 2
	facts := reason.Facts{Alias: root, Names: words.First(path, mostInAChain)}
	subject := strings.Join(facts.Names, " → ")
	switch {
	case cycle:
		tellOfWait(room, alias, subject, reason.WaitsInACircle.With(facts), now)
	case direct && room.Stranded(wait.ID) != "": // it was told as the asker
	case presence.Gone():
		facts.Situation = Situation(room, root, now)
		tellOfWait(room, alias, subject+string(presence), reason.BlockerGone.With(facts), now)
	case direct && presence == state.Done:
		facts.Names = titlesBy(room, root)
		tellOfWait(room, alias, subject+string(presence), reason.BlockerDone.With(facts), now)
	}
}

// titlesBy names an author's newest entries and counts the rest. It joins
// them into one name, so that a stored notice stays small and its count true.
func titlesBy(room *state.Room, alias string) []string {
	var titles []string
	for _, entry := range entriesBy(room, alias) {
		titles = append(titles, fmt.Sprintf("%s %q%s", entry.ID, words.Clip(entry.Title, 100), room.Board.Status(entry.ID).Warning()))
	}
	if len(titles) == 0 {
		return nil
	}
	return []string{words.List(titles)}
}

// tellOfWait tells a member one thing about its wait, once for each subject. It reports whether it did.
func tellOfWait(room *state.Room, alias, subject string, notice *reason.Statement, now time.Time) bool {
	if slices.Contains(room.Member(alias).ToldOfWait, subject) {
		return false
	}
	member := room.ChangeMember(alias)
	member.ToldOfWait = append(member.ToldOfWait, subject)
	notice.Facts.Awaited = Describe(room, member.Wait)
	room.Tell(alias, state.Item{Kind: state.Notice, About: member.Wait.ID, Notice: notice}, now)
	return true
}
