package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
)

const paymentsSchema = "Creates a payment. Send an `Idempotency-Key` header, so that a retry is safe.\n\n" +
	"```go\ntype Payment struct {\n\tAmount   int64  `json:\"amount\"` // in cents\n\tCurrency string `json:\"currency\"`\n}\n```\n\n" +
	"| Status | Meaning |\n|---|---|\n| 201 | created |\n| 402 | declined by the risk check |"

// cast is who is on stage.
type cast struct {
	hub, payments, risk, frontend *agent
	roomToken, archiveToken       string
}

func (s *stage) play(ctx context.Context) *cast {
	c := &cast{}
	keeper := s.connect(ctx, "keeper", "")
	c.archiveToken = s.find(roomToken, keeper.quietly(ctx, "room_create", args{"name": "team", "mode": "archive", "description": "What the payments team knows"}))
	s.hubAndSpoke(ctx, c)
	s.disagreement(ctx, c)
	s.fanOut(ctx, c)
	s.task(ctx, c)
	return c
}

func (s *stage) joined(ctx context.Context, alias, token string) *agent {
	worker := s.connect(ctx, alias, token)
	worker.token = s.find(memberToken, worker.quietly(ctx, "room_join", args{"alias": alias}))
	return worker
}

func (s *stage) hubAndSpoke(ctx context.Context, c *cast) {
	s.scene("1. A hub and three workers")
	c.hub = s.connect(ctx, "context-oracle", "")
	created := c.hub.call(ctx, "room_create", args{
		"name": "payments-risk", "description": "Card payments with a risk check", "moderator_only_close": true, "archive_token": c.archiveToken,
	})
	c.hub.token, c.roomToken = s.find(memberToken, created), s.find(roomToken, created)
	c.payments, c.risk, c.frontend = s.joined(ctx, "claude-payments", c.roomToken), s.joined(ctx, "claude-risk", c.roomToken), s.joined(ctx, "claude-frontend", c.roomToken)
	s.print("\nclaude-payments, claude-risk and claude-frontend call room_join with that prompt.")
	contract := func(content string) args {
		return args{"section": "contracts", "title": "POST /payments schema", "content": content, "sources": "api/payments.go:40-72", "channel": "api"}
	}
	c.payments.call(ctx, "board_write", contract(paymentsSchema))
	c.frontend.call(ctx, "board_read", args{"section": "contracts"})
	inbox := c.hub.begin(ctx, "board_pending", args{})
	answered := c.risk.begin(ctx, "board_ask", args{"to": "context-oracle", "title": "Which currencies do we take?", "content": "The risk limits are set for each currency."})
	c.hub.call(ctx, "board_answer", args{"question_id": s.find(`q-\w{8}`, inbox()), "answer": "EUR and USD at launch.", "sources": "docs/launch.md:14"})
	answered()
	c.payments.call(ctx, "board_write", contract(strings.Replace(paymentsSchema, "\n}", "\n\tRiskID   string `json:\"risk_id\"`\n}", 1)))
	c.frontend.call(ctx, "board_pending", args{})
	s.print("\nA person reads all of it as Markdown:")
	s.showFiles("payments-risk", "-answer")
}

func (s *stage) disagreement(ctx context.Context, c *cast) {
	s.scene("2. An archive keeps a disagreement in view")
	asker, first, second, later := s.joined(ctx, "checkout", c.archiveToken), s.joined(ctx, "gateway", c.archiveToken),
		s.joined(ctx, "billing", c.archiveToken), s.joined(ctx, "refunds", c.archiveToken)
	asker.call(ctx, "board_search", args{"query": "idempotency key lifetime"})
	question := s.find(postID, asker.call(ctx, "board_ask", args{
		"title": "How long does an idempotency key live?", "content": "A client may retry a payment the next morning.", "channel": "api",
	}))
	first.call(ctx, "board_answer", args{"question_id": question, "answer": "24 hours. The gateway sets that TTL on every key.", "sources": "gateway/keys.go:31"})
	second.call(ctx, "board_answer", args{"question_id": question, "answer": "One hour in production, where the deployment overrides it.", "sources": "deploy/prod.yaml:88"})
	later.call(ctx, "board_search", args{"query": "how long do idempotency keys live"})
}

func (s *stage) fanOut(ctx context.Context, c *cast) {
	const shortDeadline = 0.02 // minutes
	s.scene("3. The board explains its silence")
	expect := args{"aliases": []string{"track-ledger", "track-export"}, "within_minutes": shortDeadline, "brief": "Build on the payments contract."}
	_, exportPrompt, _ := strings.Cut(c.hub.call(ctx, "room_expect", expect), "Prompt for track-export")
	s.print("\nOnly track-export is launched.")
	export := s.connect(ctx, "track-export", s.find(memberToken, exportPrompt))
	export.call(ctx, "board_wait", args{"title": "Ledger entries API", "from": "track-ledger", "wait_seconds": 0})
	c.hub.begin(ctx, "board_pending", args{})()
	c.hub.call(ctx, "room_info", args{})
}

func (s *stage) finale(ctx context.Context, c *cast) {
	s.scene("5. The room closes into the archive")
	c.hub.call(ctx, "room_close", args{"reason": "shipped"})
	if _, err := os.Stat(filepath.Join(s.scratch, "data", "payments-risk")); !errors.Is(err, fs.ErrNotExist) {
		_ = s.fail(errors.New("the room's folder is still there"))
	}
	s.print("\nIts folder is gone, and its record is in the archive:")
	s.showFiles("team", "lessons/")
}

// linger fills the room, and keeps its agents at work until ctx ends.
func (s *stage) linger(ctx context.Context, c *cast, out io.Writer) {
	c.hub.quietly(ctx, "board_write", args{"section": "decisions", "title": "Amounts are integer cents", "content": "Floats lose money when they are summed.", "channel": "api"})
	c.hub.quietly(ctx, "board_write", args{"section": "decisions", "title": "The risk check runs before capture", "content": "A refund costs more than a decline.", "channel": "risk"})
	c.risk.quietly(ctx, "board_write", args{"section": "contracts", "title": "Risk score response", "content": "`{\"risk_id\": \"…\", \"score\": 0.12}`", "channel": "risk"})
	c.payments.quietly(ctx, "board_write", args{"section": "alerts", "title": "risk_id is now required on payments", "content": "Requests without it get a 400."})
	c.payments.quietly(ctx, "board_claim", args{"paths": "api/", "note": "the payment handlers"})
	c.payments.quietly(ctx, "board_status", args{"state": "working", "note": "wiring the capture call", "branch": "payments"})
	for _, worker := range []*agent{c.risk, c.frontend} {
		worker.quietly(ctx, "board_pending", args{})
	}
	question := s.find(postID, c.risk.quietly(ctx, "board_ask", args{
		"to": "human", "title": "Decline or review above 5,000 EUR?", "content": "Manual review takes a day; declining loses the sale.", "channel": "risk",
	}))
	c.frontend.quietly(ctx, "board_wait", args{"member": "claude-risk", "wait_seconds": 0})
	server, err := client.New(s.url, nil)
	if s.fail(err) != nil {
		return
	}
	link, err := client.Do[tools.SignInResult](ctx, server, "sign_in", tools.Who{Token: c.roomToken})
	if s.fail(err) != nil {
		return
	}
	_, _ = fmt.Fprintf(out, "The demo is running. Open this one-time link:\n  %s%s\nOr sign in at %[1]s with a token:\n  payments-risk  %[3]s\n  team           %s\n"+
		"claude-risk is waiting for your answer. The files are in %s. Ctrl-C ends it.\n", s.url, link.Path, c.roomToken, c.archiveToken, filepath.Join(s.scratch, "data"))
	s.waits.Go(func() {
		for ctx.Err() == nil && s.fail(nil) == nil {
			if strings.HasPrefix(c.risk.quietly(ctx, "board_wait", args{"id": question}), "The wait for") {
				c.risk.quietly(ctx, "board_status", args{"state": "done", "note": "the limit is set as you said"})
				return
			}
		}
	})
	for round := 1; ; round++ {
		select {
		case <-ctx.Done():
			return
		case <-time.After(20 * time.Second):
			c.payments.quietly(ctx, "board_status", args{"state": "working", "note": fmt.Sprintf("test run %d", round)})
			c.frontend.quietly(ctx, "board_pending", args{})
			c.hub.quietly(ctx, "room_info", args{})
		}
	}
}
