package demo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const paymentsSchema = "Creates a payment. Send an `Idempotency-Key` header, so that a retry is safe.\n\n" +
	"```go\ntype Payment struct {\n\tAmount   int64  `json:\"amount\"` // in cents\n\tCurrency string `json:\"currency\"`\n}\n```\n\n" +
	"| Status | Meaning |\n|---|---|\n| 201 | created |\n| 402 | declined by the risk check |"

// cast holds the agents and tokens that several scenes use.
type cast struct {
	hub, payments, risk, frontend *agent
	roomToken, archiveToken       string
}

// play runs every scene but the last two.
func (s *stage) play(ctx context.Context) *cast {
	c := &cast{}
	keeper := s.connect(ctx, "keeper", "")
	created := keeper.callQuietly(ctx, "room_create", args{"name": "team", "mode": "archive", "description": "What the payments team knows"})
	c.archiveToken = s.find(roomTokenPattern, created)
	s.hubScene(ctx, c)
	s.disagreementScene(ctx, c)
	s.fanOutScene(ctx, c)
	s.taskScene(ctx, c)
	return c
}

func (s *stage) hubScene(ctx context.Context, c *cast) {
	s.printHeading("1. A hub and three workers")
	c.hub = s.connect(ctx, "context-oracle", "")
	created := c.hub.call(ctx, "room_create", args{
		"name": "payments-risk", "description": "Card payments with a risk check", "moderator_only_close": true, "archive_token": c.archiveToken,
	})
	c.hub.token = s.find(memberTokenPattern, created)
	c.roomToken = s.find(roomTokenPattern, created)
	c.payments = s.join(ctx, "claude-payments", c.roomToken)
	c.risk = s.join(ctx, "claude-risk", c.roomToken)
	c.frontend = s.join(ctx, "claude-frontend", c.roomToken)
	s.print("\nclaude-payments, claude-risk and claude-frontend call room_join with that prompt.")

	contract := func(content string) args {
		return args{"section": "contracts", "title": "POST /payments schema", "content": content, "sources": "api/payments.go:40-72", "channel": "api"}
	}
	c.payments.call(ctx, "board_write", contract(paymentsSchema))
	c.frontend.call(ctx, "board_read", args{"section": "contracts"})

	awaitInbox := c.hub.startWait(ctx, "board_pending", args{})
	awaitAnswer := c.risk.startWait(ctx, "board_ask", args{"to": "context-oracle", "title": "Which currencies do we take?", "content": "The risk limits are set for each currency."})
	question := s.find(`q-\w{8}`, awaitInbox())
	c.hub.call(ctx, "board_answer", args{"question_id": question, "answer": "EUR and USD at launch.", "sources": "docs/launch.md:14"})
	awaitAnswer()

	revisedSchema := strings.Replace(paymentsSchema, "\n}", "\n\tRiskID   string `json:\"risk_id\"`\n}", 1)
	c.payments.call(ctx, "board_write", contract(revisedSchema))
	c.frontend.call(ctx, "board_pending", args{})
	s.print("\nA person reads all of it as Markdown:")
	s.showFiles("payments-risk", "-answer")
}

func (s *stage) disagreementScene(ctx context.Context, c *cast) {
	s.printHeading("2. An archive keeps a disagreement in view")
	asker := s.join(ctx, "checkout", c.archiveToken)
	first := s.join(ctx, "gateway", c.archiveToken)
	second := s.join(ctx, "billing", c.archiveToken)
	later := s.join(ctx, "refunds", c.archiveToken)
	asker.call(ctx, "board_search", args{"query": "idempotency key lifetime"})
	asked := asker.call(ctx, "board_ask", args{
		"title": "How long does an idempotency key live?", "content": "A client may retry a payment the next morning.", "channel": "api",
	})
	question := s.find(postIDPattern, asked)
	first.call(ctx, "board_answer", args{"question_id": question, "answer": "24 hours. The gateway sets that TTL on every key.", "sources": "gateway/keys.go:31"})
	second.call(ctx, "board_answer", args{"question_id": question, "answer": "One hour in production, where the deployment overrides it.", "sources": "deploy/prod.yaml:88"})
	later.call(ctx, "board_search", args{"query": "how long do idempotency keys live"})
}

func (s *stage) fanOutScene(ctx context.Context, c *cast) {
	const shortDeadline = 0.02 // minutes
	s.printHeading("3. The board explains its silence")
	expect := args{"aliases": []string{"track-ledger", "track-export"}, "within_minutes": shortDeadline, "brief": "Build on the payments contract."}
	prompts := c.hub.call(ctx, "room_expect", expect)
	_, exportPrompt, _ := strings.Cut(prompts, "Prompt for track-export")
	s.print("\nOnly track-export is launched.")
	export := s.connect(ctx, "track-export", s.find(memberTokenPattern, exportPrompt))
	export.call(ctx, "board_wait", args{"title": "Ledger entries API", "from": "track-ledger", "wait_seconds": 0})
	awaitAlarm := c.hub.startWait(ctx, "board_pending", args{})
	awaitAlarm()
	c.hub.call(ctx, "room_info", args{})
}

func (s *stage) closeRoomScene(ctx context.Context, c *cast) {
	s.printHeading("6. The room closes into the archive")
	c.hub.call(ctx, "room_close", args{"reason": "shipped"})
	if _, err := os.Stat(filepath.Join(s.dataDir(), "payments-risk")); !errors.Is(err, fs.ErrNotExist) {
		s.fail(errors.New("the room's folder is still there"))
	}
	s.print("\nIts folder is gone, and its record is in the archive:")
	s.showFiles("team", "lessons/")
}
