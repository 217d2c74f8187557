package tools

import (
	"fmt"
	"strings"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// ridersBytes bounds the text of the news that rides on a result.
const ridersBytes = 3500

func (t *text) hasSpaceForRiders() bool { return len(t.buffer)+ridersBytes <= textBudget }

// riders ends a result with the caller's news, and with the call that marks it as seen.
func (t *text) riders(riders *rooms.Riders) {
	if riders == nil {
		return
	}
	const forEarlier = 900
	size := len(t.buffer) + ridersBytes - forEarlier
	if len(riders.Duties)+len(riders.News)+len(riders.Named) > 0 {
		t.heading("For you")
	}
	for _, duty := range riders.Duties {
		t.duty(duty)
	}
	for _, news := range riders.News {
		t.news(news)
	}
	mark := t.pendingCall(riders.Place)
	switch {
	case len(riders.Named) > 0:
		t.line("Not shown here; %s shows:", mark)
		writeList(t, riders.Named, size, namedNews)
	case len(riders.Duties)+len(riders.News)+riders.Read > 0:
		t.line("When you next wait: %s.", mark)
	}
	if riders.More > 0 {
		t.line("- and %d more", riders.More)
	}
	t.earlierRiders(riders)
}

// earlierRiders names what rode on earlier results, for a reader that never got one of them.
func (t *text) earlierRiders(riders *rooms.Riders) {
	if len(riders.Earlier) == 0 {
		return
	}
	var names []string
	for _, news := range riders.Earlier {
		if news.Post == nil {
			names = append(names, newsLabel(news))
		} else {
			names = append(names, string(news.Post.ID)+news.Post.Status.Warning())
		}
	}
	if riders.MoreEarlier > 0 {
		names = append(names, fmt.Sprintf("%d more", riders.MoreEarlier))
	}
	t.line("Sent before: %s. If you missed any: %s.", strings.Join(names, ", "), t.pendingCall(0))
}

func namedNews(news rooms.News) string {
	if news.Post == nil {
		return newsLabel(news)
	}
	words := postLabel(news.Post, 80) + " by " + news.Post.Author
	if news.Kind != rooms.NewsPosted {
		words += " (" + string(news.Kind) + ")"
	}
	return words
}

// pendingCall spells the call that shows the inbox. With a place, it first marks what rode up to there.
func (t *text) pendingCall(place int64) string {
	switch {
	case t.voice == reason.Terminal && place == 0:
		return "`whiteboard pending`"
	case t.voice == reason.Terminal:
		return fmt.Sprintf("`whiteboard pending --after %d`", place)
	case place == 0:
		return "board_pending()"
	}
	return fmt.Sprintf("board_pending(after=%d)", place)
}
