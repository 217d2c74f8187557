package summary

import (
	"time"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/claims"
	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/internal/life"
	"whiteboard/rooms/internal/presence"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/sections"
)

// Info is how a room stands.
type Info struct {
	Room life.RoomView `json:"room"`
	You  string        `json:"you"`
	// Verdict says why the room is quiet. Holdups are those of its sentences that name a cause.
	Verdict  string                `json:"verdict"`
	Holdups  []string              `json:"holdups,omitempty"`
	Members  []presence.MemberView `json:"members"`
	Sections []view.Count          `json:"sections"`
	Channels []view.Count          `json:"channels,omitempty"`
	Claims   []claims.ClaimView    `json:"claims,omitempty"`
	Behind   []Behind              `json:"behind,omitempty"`
	Problems []format.Problem      `json:"problems,omitempty"`
	// Alerts are the newest alerts that stand.
	Alerts []AlertSeen `json:"alerts,omitempty"`
	// Unpublished lists the entries that are behind their files.
	Unpublished []Unpublished `json:"unpublished,omitempty"`
}

// Behind names the members that have not seen the present text of something they read.
type Behind struct {
	Post    view.PostView `json:"post"`
	Readers []string      `json:"readers"`
}

// InfoFor returns how the room stands, without its description.
func InfoFor(room *state.Room, caller access.Caller, now time.Time) *Info {
	members := presence.Views(room, now)
	verdict := presence.VerdictOn(room, members, now)
	info := &Info{
		You: caller.Name(), Verdict: verdict.String(), Holdups: verdict.Holdups, Members: members,
		Claims: claims.Views(room, claims.Standing(room, now), now), Behind: whoIsBehind(room), Problems: room.Catalog.Problems(),
	}
	info.Alerts = whoHasSeenAlerts(room, now)
	info.Unpublished = unpublished(room)
	info.Sections, info.Channels = view.Counts(room.Board)
	return info
}

func whoIsBehind(room *state.Room) []Behind {
	var behind []Behind
	places := map[sections.ID]int{}
	for _, alias := range room.Roster.Aliases() {
		if room.Roster.IsRevoked(alias) {
			continue
		}
		for _, post := range room.ChangedFor(alias) {
			place, listed := places[post.ID]
			if !listed {
				place = len(behind)
				places[post.ID] = place
				behind = append(behind, Behind{Post: view.Of(room).Heading(post)})
			}
			behind[place].Readers = append(behind[place].Readers, alias)
		}
	}
	return behind
}
