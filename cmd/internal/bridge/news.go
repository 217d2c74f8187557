package bridge

import (
	"context"
	"strings"
	"time"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
)

// newsLimit is how long a result that is ready waits for its news.
const newsLimit = 2 * time.Second

// withNews ends the result of a workspace tool with its caller's news. Those tools
// also work without a room or a server, so a failure here leaves the news in the inbox.
func (b bridge) withNews(ctx context.Context, who tools.Who, text string, err error) (string, error) {
	if err != nil {
		return text, err
	}
	ctx, cancel := context.WithTimeout(client.ForReader(ctx, "news"), newsLimit)
	defer cancel()
	if reply, err := client.Call(ctx, b.seatAs(who), "news", tools.NewsArgs{}); err == nil {
		text = strings.TrimSpace(text + "\n\n" + reply.Text)
	}
	return text, nil
}
