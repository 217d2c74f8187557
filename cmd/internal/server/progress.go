package server

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// progressEvery is the time between notifications. Some clients give up on a call that stays silent.
const progressEvery = 15 * time.Second

// progress tells a client that its call is alive: at once, and then at intervals.
type progress struct {
	request *mcp.CallToolRequest

	mu      sync.Mutex
	timer   *time.Timer
	sent    int
	stopped bool
}

func (p *progress) notify(ctx context.Context) {
	token := p.request.Params.GetProgressToken()
	p.mu.Lock()
	defer p.mu.Unlock()
	if token == nil || p.stopped {
		return
	}
	p.sent++
	err := p.request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(p.sent), Message: "waiting"})
	if err == nil {
		p.timer = time.AfterFunc(progressEvery, func() { p.notify(ctx) })
	}
}

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	if p.timer != nil {
		p.timer.Stop()
	}
}
