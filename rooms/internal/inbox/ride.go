package inbox

import (
	"maps"
	"slices"
	"time"

	"whiteboard/rooms/internal/state"
	"whiteboard/sections"
)

const (
	// rideBytes is the budget for items that ride whole. Costs are upper bounds, so the text comes to about 1,500 bytes.
	rideBytes = 1800
	// mostNamed bounds each list of a ride's items, and so the work of making it.
	mostNamed = 8
)

// Riders are the items that come along with the result of another call.
type Riders struct {
	// Place is what marks Duties and News as seen, and also Earlier.
	Place  int64
	Duties []Duty
	News   []News
	// Read counts the items that are left out, since a read has shown them.
	Read int
	// Named did not fit or are out of date, and have no text. More counts those that are not even named.
	Named []News
	More  int
	// Earlier came on results before this one, which may have been dropped. They have no text.
	Earlier     []News
	MoreEarlier int
}

// Ride returns what has not ridden yet, or nil, and consumes none of it.
// With remind it also returns if there is only what rode earlier.
func (r Reader) Ride(remind bool) *Riders {
	member := r.Room.Member(r.Alias)
	if member == nil {
		return nil
	}
	duties, news := unshownDuties(r.Room, r.Alias), currentNews(r.Room, member)
	hasFresh := waits(member, duties, news, state.Ride.Happened)
	hasReminder := remind && len(duties)+len(news) > 0
	if !hasFresh && !hasReminder {
		return nil
	}
	r.riding = true
	r.Budget = r.Budget.Share(rideBytes)
	member = r.Room.ChangeMember(r.Alias)
	member.Place = nextPlace(r.Room, member, r.Now)
	riders := &Riders{Place: member.Place}
	// News with an alert goes first, so that a long duty does not leave that only its title.
	hasAlert := slices.ContainsFunc(news, r.isAlert)
	if hasAlert {
		r.rideNews(riders, news)
	}
	rides := map[sections.ID]state.Ride{}
	for _, owed := range duties {
		rides[owed.cause.ID] = r.rideDuty(riders, owed, member.DutyRides[owed.cause.ID])
	}
	member.DutyRides = rides
	if !hasAlert {
		r.rideNews(riders, news)
	}
	return riders
}

func (r Reader) rideNews(riders *Riders, news []state.Item) {
	for i, item := range news {
		news[i].Ride = r.rideItem(riders, item)
	}
}

func (r Reader) isAlert(item state.Item) bool {
	post := r.Room.Board.Post(item.Post)
	return post != nil && post.IsAlert()
}

// MayRide is a quick look, which weighs no news: if it reports false, Ride has nothing new.
func MayRide(room *state.Room, alias string) bool {
	member := room.Member(alias)
	return member != nil && waits(member, unshownDuties(room, alias), member.News, state.Ride.Happened)
}

// nextPlace keeps up with the clock, so that a place which a crash has lost is not given out again.
func nextPlace(room *state.Room, member *state.Member, now time.Time) int64 {
	const tick = 100 * time.Millisecond
	return max(member.Place+1, int64(now.Sub(room.Settings.Created.Time())/tick))
}

func (r Reader) rideDuty(riders *Riders, owed duty, earlier state.Ride) state.Ride {
	name := state.Item{Kind: state.Posted, Post: owed.entry.ID}
	if earlier.Happened() {
		return r.recall(riders, name, earlier)
	}
	if owed.cause.Type == sections.Question && r.Room.DigestRead(r.Alias, owed.entry.ID) == owed.entry.Digest() {
		riders.Read++
		return wholeRide(riders, owed.entry)
	}
	if riders.More == 0 {
		if shown, fits := r.showDuty(owed, false); fits {
			riders.Duties = append(riders.Duties, shown)
			r.Room.MarkTaskSeen(r.Alias, owed.entry.ID) // a verdict is on the content that the duty named
			return wholeRide(riders, owed.entry)
		}
	}
	return r.nameOnly(riders, name)
}

func (r Reader) rideItem(riders *Riders, item state.Item) state.Ride {
	if item.Ride.Happened() {
		return r.recall(riders, item, item.Ride)
	}
	post := r.Room.Board.Post(item.Post)
	if item.Read && post != nil {
		riders.Read++
		return wholeRide(riders, post)
	}
	if riders.More > 0 || (post != nil && r.Room.Board.Status(post.ID) == sections.Superseded) {
		return r.nameOnly(riders, item)
	}
	news, fits := r.showItem(item, false)
	if !fits {
		return r.nameOnly(riders, item)
	}
	riders.News = append(riders.News, news)
	if news.Post == nil {
		return state.Ride{Place: riders.Place, Whole: true}
	}
	return wholeRide(riders, r.Room.Board.Post(news.Post.ID))
}

func wholeRide(riders *Riders, post *sections.Post) state.Ride {
	return state.Ride{Place: riders.Place, Whole: true, Post: post.ID, Digest: post.Digest()}
}

func (r Reader) nameOnly(riders *Riders, item state.Item) state.Ride {
	if len(riders.Named) < mostNamed {
		riders.Named = append(riders.Named, r.name(item))
	} else {
		riders.More++
	}
	return state.Ride{Place: riders.Place}
}

// recall names what rode earlier, since the new place will mark it too. What cannot be named is left to the inbox.
func (r Reader) recall(riders *Riders, item state.Item, ride state.Ride) state.Ride {
	if len(riders.Earlier) < mostNamed {
		riders.Earlier = append(riders.Earlier, r.name(item))
		return ride
	}
	riders.MoreEarlier++
	return state.Ride{Place: ride.Place}
}

// waits reports whether there is a duty or an item whose ride is not enough.
func waits(member *state.Member, duties []duty, news []state.Item, enough func(state.Ride) bool) bool {
	return slices.ContainsFunc(duties, func(owed duty) bool { return !enough(member.DutyRides[owed.cause.ID]) }) ||
		slices.ContainsFunc(news, func(item state.Item) bool { return !enough(item.Ride) })
}

// HasUnsent reports whether something awaits a member that no result has held whole.
func HasUnsent(room *state.Room, alias string) bool {
	member := room.Member(alias)
	return waits(member, unshownDuties(room, alias), currentNews(room, member), func(ride state.Ride) bool { return ride.Whole })
}

// HasUnannounced reports whether something awaits a member that no result has held or named.
func HasUnannounced(room *state.Room, alias string) bool {
	member := room.Member(alias)
	return waits(member, unshownDuties(room, alias), currentNews(room, member), state.Ride.Happened)
}

// MarkUpTo marks as seen what rode whole up to a place. A place that was never given out marks nothing.
func MarkUpTo(room *state.Room, alias string, place int64, now time.Time) {
	if place > 0 && place <= room.Member(alias).Place {
		markRidden(room, alias, func(ride state.Ride) bool { return ride.Place <= place }, now)
	}
}

// markActedOn marks as seen what rode to a post's author, if the post is in its thread, or replaces or cites it or its entry.
func markActedOn(room *state.Room, post *sections.Post, now time.Time) {
	if member := room.Member(post.Author); member == nil || member.Place == 0 {
		return
	}
	named := slices.Concat(post.Supersedes, sections.CitedPosts(post.Sources))
	markRidden(room, post.Author, func(ride state.Ride) bool {
		held := room.Board.Post(ride.Post)
		if held == nil {
			return false
		}
		// A check or a step can be recorded in a task's thread by someone who has not looked at its replies.
		followsIt := !post.IsEntry() && held.Thread == post.Thread && post.Data == nil
		return slices.Contains(named, held.ID) || slices.Contains(named, held.Thread) || held.ID == post.Thread || followsIt
	}, now)
}

// markRidden marks those of the whole rides that seen accepts. Their member becomes a reader of what they held.
func markRidden(room *state.Room, alias string, seen func(state.Ride) bool, now time.Time) {
	member := room.ChangeMember(alias)
	for cause, ride := range maps.Clone(member.DutyRides) {
		if ride.Whole && seen(ride) && takeAsRead(room, alias, ride) {
			member.MarkDutyShown(cause)
		}
	}
	var items []state.Item
	for _, item := range member.News {
		if item.Ride.Whole && seen(item.Ride) {
			items = append(items, item)
		}
	}
	for _, item := range items {
		if takeAsRead(room, alias, item.Ride) {
			member.Show(item, now)
		}
	}
}

// takeAsRead reports false if the text has been edited since it rode, so that it must be shown again.
// If it has been revised, its new reader is told so.
func takeAsRead(room *state.Room, alias string, ride state.Ride) bool {
	post := room.Board.Post(ride.Post)
	if post == nil {
		return true
	}
	if !ride.Held(post) {
		return false
	}
	room.MarkRead(alias, post)
	latest := room.Board.Latest(post)
	if post.IsEntry() && room.DigestRead(alias, latest.ID) == 0 && latest.Author != alias {
		TellOfRevision(room, alias, post.ID, latest.Created)
	}
	return true
}

// TellOfRevision tells a member that a text which it read has a successor.
func TellOfRevision(room *state.Room, alias string, read sections.ID, now time.Time) {
	room.ChangeMember(alias).FallBehind(read)
	room.Tell(alias, state.Item{Kind: state.Revised, About: read}, now)
}

// BehindOn returns the earlier texts of a post that a member read, if it has not read the post itself.
func BehindOn(room *state.Room, alias string, post *sections.Post) []sections.ID {
	member := room.Member(alias)
	if member == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(member.Behind), func(id sections.ID) bool {
		older := room.Board.Post(id)
		return older == nil || older == post || room.Board.Latest(older) != post
	})
}
