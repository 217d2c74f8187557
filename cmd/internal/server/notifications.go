package server

import (
	"cmp"
	"net/url"

	"whiteboard/cmd/internal/notifier"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

// startNotifying returns the sender of notifications, or nil if the operator has set no address. The port must be open.
func (s *Server) startNotifying() *notifier.Sender {
	if s.Config.Notify.URL == "" {
		return nil
	}
	sender := notifier.New(s.Config.Notify, s.pageOf, s.log)
	s.store.StartNotifying(rooms.Notifier{Delay: s.Config.NotifyAfter, Deliver: sender.Deliver})
	return sender
}

// pageOf returns the address of the page that a notification is about. It signs nobody in.
func (s *Server) pageOf(notification rooms.Notification) string {
	base := cmp.Or(s.Config.PublicURL, s.Config.LocalURL())
	switch {
	case notification.Post != "":
		return base + tools.ThreadPath(notification.Room, notification.Post)
	case notification.Room != "":
		return base + "/rooms/" + url.PathEscape(notification.Room)
	}
	return base + "/"
}
