package demo

import (
	"context"
	"fmt"
	"io"
	"time"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
)

// serve fills the room, prints how to sign in, and keeps the agents at work until ctx ends.
func (s *stage) serve(ctx context.Context, c *cast, out io.Writer) {
	question := s.fillRoom(ctx, c)
	if s.failed() {
		return
	}
	api, err := client.New(s.url, nil)
	if err != nil {
		s.fail(err)
		return
	}
	if err := s.printSignIn(ctx, api, c, out); err != nil {
		s.fail(err)
		return
	}
	s.background.Go(func() { c.risk.finishWhenAnswered(ctx, api, question) })
	for round := 1; ; round++ {
		select {
		case <-ctx.Done():
			return
		case <-time.After(20 * time.Second):
			c.payments.callQuietly(ctx, "board_status", args{"state": "working", "note": fmt.Sprintf("test run %d", round)})
			c.frontend.callQuietly(ctx, "board_pending", args{})
			c.hub.callQuietly(ctx, "room_info", args{})
		}
	}
}

// fillRoom gives the web pages something to show. It returns the id of a question that waits for a person.
func (s *stage) fillRoom(ctx context.Context, c *cast) string {
	c.hub.callQuietly(ctx, "board_write", args{"section": "decisions", "title": "Amounts are integer cents", "content": "Floats lose money when they are summed.", "channel": "api"})
	c.hub.callQuietly(ctx, "board_write", args{"section": "decisions", "title": "The risk check runs before capture", "content": "A refund costs more than a decline.", "channel": "risk"})
	c.risk.callQuietly(ctx, "board_write", args{"section": "contracts", "title": "Risk score response", "content": "`{\"risk_id\": \"…\", \"score\": 0.12}`", "channel": "risk"})
	c.payments.callQuietly(ctx, "board_write", args{"section": "alerts", "title": "risk_id is now required on payments", "content": "Requests without it get a 400."})
	c.payments.callQuietly(ctx, "board_claim", args{"paths": "api/", "note": "the payment handlers"})
	c.payments.callQuietly(ctx, "board_status", args{"state": "working", "note": "wiring the capture call", "branch": "payments"})
	for _, worker := range []*agent{c.risk, c.frontend} {
		worker.callQuietly(ctx, "board_pending", args{})
	}
	asked := c.risk.callQuietly(ctx, "board_ask", args{
		"to": "human", "title": "Decline or review above 5,000 EUR?", "content": "Manual review takes a day; declining loses the sale.", "channel": "risk",
	})
	c.frontend.callQuietly(ctx, "board_wait", args{"member": "claude-risk", "wait_seconds": 0})
	return s.find(postIDPattern, asked)
}

func (s *stage) printSignIn(ctx context.Context, api *client.Client, c *cast, out io.Writer) error {
	const message = `The demo is running. Open this one-time link:
  %s
Or sign in at %s with a token:
  payments-risk  %s
  team           %s
claude-risk is waiting for your answer. The files are in %s. Ctrl-C ends it.
`
	link, err := client.Do[tools.SignInResult](ctx, api, "sign_in", tools.Who{Token: c.roomToken})
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintf(out, message, s.url+link.Path, s.url, c.roomToken, c.archiveToken, s.dataDir())
	return nil
}

// finishWhenAnswered waits for the answer to a question, and then checks in as done.
// It waits through the JSON API, whose result says in a field whether the answer has come.
func (a *agent) finishWhenAnswered(ctx context.Context, api *client.Client, question string) {
	type waitResult struct {
		Found bool `json:"found"`
	}
	for ctx.Err() == nil && !a.failed() {
		result, err := client.Do[waitResult](ctx, api, "board_wait", args{"token": a.token, "id": question})
		if err != nil {
			a.fail(err)
			return
		}
		if result.Found {
			a.callQuietly(ctx, "board_status", args{"state": "done", "note": "the limit is set as you said"})
			return
		}
	}
}
