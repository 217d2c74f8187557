package tools

import (
	"context"
	"time"

	"whiteboard/rooms"
	"whiteboard/sections"
)

// AskArgs are the arguments of board_ask.
type AskArgs struct {
	Who
	Title       string   `json:"title" arg:"required"`
	Content     string   `json:"content" arg:"required" also:"body text question"`
	To          string   `json:"to,omitempty" doc:"an alias, or human; default the whole room"`
	WaitSeconds float64  `json:"wait_seconds,omitempty" also:"wait" doc:"wait this long for the answer; 50 suits every client"`
	Sources     []string `json:"sources,omitempty" also:"source"`
	Channel     string   `json:"channel,omitempty"`
	NeededBy    string   `json:"needed_by,omitempty" doc:"time, or duration such as 20m"`
	Pinned
}

// AskResult is the result of board_ask.
type AskResult struct {
	*rooms.Asked
	// URL is the thread's page, for a question to a person.
	URL string `json:"url,omitempty"`
}

var boardAsk = define(Operation{
	Name: "board_ask", Toolset: ToolsetBoard, Effect: repeats,
	Description: "Ask a member or the room. With wait_seconds, the answer comes back in this call.",
}, func(ctx context.Context, c *call, args *AskArgs) (*AskResult, error) {
	neededBy, err := parseDeadline(args.NeededBy)
	if err != nil {
		return nil, err
	}
	asked, err := c.Ask(ctx, rooms.Question{
		Title: args.Title, Text: rooms.Text{Body: args.Content, Sources: args.Sources, Pins: args.Pins},
		To: args.To, Channel: args.Channel, NeededBy: neededBy, Wait: c.wait(args.WaitSeconds),
	})
	if err != nil {
		return nil, err
	}
	c.remind = asked.Status == sections.Pending && asked.Waited != ""
	result := &AskResult{Asked: asked}
	if asked.To == rooms.Human {
		result.URL = c.request.BaseURL + ThreadPath(c.Room().Name, asked.ID)
	}
	return result, nil
}, func(out *text, _ *AskArgs, asked *AskResult) {
	if asked.Status != sections.Pending {
		out.line("%s %s: it is %s.", asked.Outcome, asked.ID, asked.Status)
	} else {
		out.pendingQuestion(asked)
	}
	for i := range asked.Answers {
		out.postAlone(&asked.Answers[i])
	}
	for _, news := range asked.News {
		out.news(news)
	}
})

func (t *text) pendingQuestion(asked *AskResult) {
	t.written(&asked.Written)
	t.addressee(asked.Addressee)
	if asked.URL != "" {
		t.line("A person answers it at %s", asked.URL)
	}
	if len(asked.Similar) > 0 {
		t.line("On record already; see whether one of these answers it:")
		t.hits(asked.Similar, 5000)
	}
	to := asked.Addressee
	hasNotJoined := to != nil && to.Member == nil && to.Alias != rooms.Human
	if hasNotJoined {
		t.line("It is kept for that alias. To send it elsewhere: board_reply(id=%q, to=…, content=…).", asked.ID)
		return
	}
	if line := interruptionLine(asked.Waited); line != "" {
		t.raw(line)
		return
	}
	switch asked.Waited {
	case rooms.WaitTimedOut:
		t.line("No answer yet. Do not ask again: %s brings it.", t.waitStep())
	case rooms.WaitReady:
		t.line("No answer yet, but something needs you first. Afterwards, %s brings the answer.", t.waitStep())
	default:
		t.line("%s brings the answer.", t.waitStep())
	}
}

// interruptionLine says why a wait was cut short. It returns "" for a wait that succeeded or timed out.
func interruptionLine(end rooms.WaitEnd) string {
	switch end {
	case rooms.WaitReplaced:
		return "A newer wait of yours has taken this one's place. Nothing is lost: whatever comes goes to your inbox."
	case rooms.WaitShutdown:
		return "The server is shutting down, and nothing is lost. Wait again in a few seconds."
	case rooms.WaitRefused:
		return "Too many calls are waiting (the limit open_waits). Call board_pending later."
	default:
		return ""
	}
}

// addressee tells the sender of a post whether its addressee is likely to respond.
func (t *text) addressee(to *rooms.Addressee) {
	switch {
	case to == nil:
	case to.Alias == rooms.Human && len(to.People) == 0:
		t.line("Nobody has signed in to the web pages yet, so tell your user.")
	case to.Alias == rooms.Human:
	case to.Member == nil && len(to.Near) > 0:
		t.line("No member %s has joined. Did you mean %s?", to.Alias, joinFew(to.Near))
	case to.Member == nil:
		t.line("No member %s has joined. Among those who have: %s.", to.Alias, joinFew(to.Members))
	case to.Member.State == "silent":
		t.line("%s has been silent for %s. It may be in a long run, or it may have stopped.", to.Alias, rooms.Spell(time.Since(to.Member.LastContact)))
	default:
		t.line("%s.", memberLine(*to.Member, ""))
	}
}
