package summary

import (
	"slices"
	"time"

	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/view"
	"whiteboard/sections"
)

// AlertSeen says who has seen an alert, other than its author.
type AlertSeen struct {
	Post view.PostView `json:"post"`
	Seen []string      `json:"seen,omitempty"`
	// Sent had it on the result of another call, and have not marked it.
	Sent   []string `json:"sent,omitempty"`
	Unseen []string `json:"unseen,omitempty"`
}

// whoHasSeenAlerts returns the last few alerts that stand, newest first. An archive's count for a day.
func whoHasSeenAlerts(room *state.Room, now time.Time) []AlertSeen {
	const most = 5
	var alerts []AlertSeen
	for _, item := range slices.Backward(state.ToldToEveryone(room)) {
		post := room.Board.Post(item.Post)
		isOld := room.IsArchive() && now.Sub(item.At) > 24*time.Hour
		if post != nil && post.IsAlert() && room.Board.Status(post.ID).Stands() && !isOld && len(alerts) < most {
			alerts = append(alerts, whoHasSeen(room, post))
		}
	}
	return alerts
}

func whoHasSeen(room *state.Room, post *sections.Post) AlertSeen {
	alert := AlertSeen{Post: view.Of(room).Heading(post)}
	for _, alias := range room.Roster.Aliases() {
		switch {
		case alias == post.Author:
		case room.DigestRead(alias, post.ID) != 0:
			alert.Seen = append(alert.Seen, alias)
		case room.Roster.IsRevoked(alias): // it cannot see the alert any more
		case room.Member(alias).WasSent(post):
			alert.Sent = append(alert.Sent, alias)
		default:
			alert.Unseen = append(alert.Unseen, alias)
		}
	}
	return alert
}
