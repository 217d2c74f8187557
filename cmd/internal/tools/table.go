package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"time"

	"whiteboard/cmd/internal/secrets"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

const (
	// MaxResultBytes bounds the text of every result.
	MaxResultBytes = 24_000
	// pageBytes is the part of that for posts. The rest is for the result's own words.
	pageBytes = 20_000
)

// Table runs operations on a store. It is safe for concurrent use.
type Table struct {
	Store *rooms.Store
	Log   *slog.Logger
	// CreateKey, if set, must come with every room_create but the operator's.
	CreateKey string
	// Secrets says what becomes of a write that holds a well-known key. The zero value warns.
	Secrets secrets.Policy
	// Observe, if set, learns of every call. The code is empty for a success.
	Observe func(operation string, code rooms.Code, took time.Duration)
	Tickets Tickets
	// SendTrial sends a trial notification. It is nil if the server sends none.
	SendTrial func(context.Context) error

	firstRelease firstReleaseTokens
}

// Request is one call, as a handler received it.
type Request struct {
	Operation string
	Arguments json.RawMessage
	// Bearer is the token of the Authorization header. A token argument wins over it.
	Bearer    string
	CreateKey string
	// Operator is set by a handler that has checked the operator's password.
	Operator bool
	// Person is the name of a caller who is signed in to the web pages.
	Person string
	// OwnToken is that person's member token, if their sign-in came by another Bearer.
	OwnToken string
	// SigningIn is set while a browser asks for that name for the first time.
	SigningIn bool
	// Onlooker is set for a caller who has only borrowed its token. If the operation only looks, it is then no contact.
	Onlooker bool
	// AtTerminal is set if a person has typed the call at a terminal, as themselves.
	AtTerminal bool
	// CountsOnly is set if the result's text may go unread. It then only counts what awaits the caller, and no news rides on it.
	CountsOnly bool
	// FirstRelease is set if the call looks like one from a client of the first release.
	FirstRelease bool
	// Voice says who reads the result.
	Voice reason.Voice
	// BaseURL is where the caller reaches the web pages.
	BaseURL string
	// Waiting, if set, is called before the operation may block for long.
	Waiting func()
}

// Result is what a call returned.
type Result struct {
	Value Value
	Text  string
	// Awaiting is what the caller's inbox holds, unless the result is that inbox.
	Awaiting rooms.Attention
	// Masked is set if a token in the arguments' text was masked.
	Masked bool
	// Keys is set if the arguments held a well-known key.
	Keys *KeyWarning
}

// Call runs an operation. Its error is always a *rooms.Error.
func (t *Table) Call(ctx context.Context, request Request) (*Result, error) {
	return t.callIn(ctx, nil, request)
}

// callIn is Call in a session that has begun. Without one, the call has its own.
func (t *Table) callIn(ctx context.Context, session *rooms.Session, request Request) (result *Result, err error) {
	op := Named(request.Operation)
	if op == nil {
		return nil, t.refusal(ctx, request, reason.NoOperation.Refuse(reason.Facts{Given: request.Operation}))
	}
	began := time.Now()
	defer func() {
		if cause := recover(); cause != nil {
			result = nil
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		if err != nil {
			err = t.refusal(ctx, request, err)
		}
		code, took := rooms.CodeOf(err), time.Since(began)
		t.Log.LogAttrs(ctx, slog.LevelDebug, "call", slog.String("operation", op.Name), slog.String("code", string(code)), slog.Duration("took", took))
		if t.Observe != nil {
			t.Observe(op.Name, code, took)
		}
	}()
	return t.run(ctx, op, &call{Session: session, table: t, request: request})
}

// refusal makes an error safe to show, in the request's voice. What is not a refusal is logged instead.
func (t *Table) refusal(ctx context.Context, request Request, err error) error {
	refusal, isRefusal := errors.AsType[*rooms.Error](err)
	switch {
	case isRefusal:
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		refusal = reason.Cancelled.Err()
	default:
		cause, _ := rooms.Mask(secrets.Masked(err.Error()))
		t.Log.Error("call failed", "operation", request.Operation, "cause", cause)
		refusal = reason.ServerFault.Err()
	}
	worded := refusal.In(request.Voice)
	worded.Message, _ = rooms.Mask(secrets.Masked(worded.Message))
	return worded
}

func (t *Table) run(ctx context.Context, op *Operation, c *call) (*Result, error) {
	arguments := decoder{op: op}
	args, err := arguments.decode(c.request.Arguments)
	if err != nil {
		return nil, err
	}
	screen := keyScreen{policy: t.Secrets}
	screen.arguments(op, args)
	if refusal := screen.refusal(); refusal != nil {
		return nil, refusal
	}
	c.caller = callerOf(op, c.request, whoIn(args))
	result := &Result{Masked: arguments.masked}
	if c.Session == nil && op.entry != staysOutside {
		c.Session, err = t.enter(op, c.caller)
		if err != nil {
			return nil, err
		}
		defer func() { c.Leave(len(result.Text)) }()
	}
	if report := reportIn(args); report != nil {
		if err := c.Carry(report.Worktree, report.Changes); err != nil {
			return nil, err
		}
	}
	value, render, err := op.run(ctx, c, args)
	if err != nil {
		return nil, err
	}
	result.Value = value
	result.Keys = screen.warning(c, value)
	if c.request.Voice == reason.Page { // a page shows the value in its own way
		return result, nil
	}
	if c.Session != nil && !op.showsInbox {
		result.Awaiting = c.Attention()
	}
	out := textOf(result, render, c.request)
	if result.Awaiting != (rooms.Attention{}) && c.takesNews(op) && out.hasSpaceForRiders() {
		out.riders(c.Ride(c.remind))
	} else {
		out.awaiting(result.Awaiting)
	}
	result.Text = out.String()
	return result, nil
}

// takesNews reports whether news may ride on the result. It does not on one that may
// issue a token, since a hook must be able to tell that token from any in a member's text.
func (c *call) takesNews(op *Operation) bool {
	mayIssueToken := op.Traits.IssuesToken && !strings.HasPrefix(c.caller.Token, "wbm_")
	return c.readsNews() && !mayIssueToken
}

// readsNews reports whether the result's text goes to the member whose news it would hold.
func (c *call) readsNews() bool {
	return !c.request.CountsOnly && !c.request.Onlooker && !c.caller.Passive && c.request.Voice != reason.Page
}

func (t *Table) enter(op *Operation, caller rooms.Caller) (*rooms.Session, error) {
	if caller.Token == "" && !caller.Operator {
		return nil, reason.TokenNeeded.Refuse(reason.Facts{Operation: op.Name, Example: op.example(true)})
	}
	return t.Store.Enter(caller)
}

func textOf(result *Result, render func(*text), request Request) *text {
	out := &text{baseURL: request.BaseURL, voice: request.Voice}
	render(out)
	out.cutToFit()
	if result.Masked {
		out.line("A token in your text was masked before anything was stored. Never put tokens in posts.")
	}
	if result.Keys != nil {
		out.raw(result.Keys.Message)
	}
	return out
}

func callerOf(op *Operation, request Request, who Who) rooms.Caller {
	caller := rooms.Caller{
		Room: who.Room, Token: cmp.Or(CleanToken(who.Token), CleanToken(request.Bearer)), Author: cmp.Or(request.Person, who.Author),
		Operator: request.Operator, Person: request.Person != "", OwnToken: request.OwnToken, SigningIn: request.SigningIn,
		Passive:    op.entry == entersQuietly || (request.Onlooker && op.Traits.OnlyLooks),
		AtTerminal: request.AtTerminal, Voice: request.Voice, PageBytes: pageBytes,
	}
	if op.entry == entersUnnamed && !caller.Person {
		caller.Author = ""
	}
	return caller
}

// CleanToken returns a token without what was pasted around it. A variable that
// the client failed to expand counts as no token.
func CleanToken(token string) string {
	token = strings.Trim(token, " \t\r\n\"'`")
	if scheme, rest, found := strings.Cut(token+" ", " "); found && strings.EqualFold(scheme, "Bearer") {
		token = strings.TrimSpace(rest)
	}
	if strings.HasPrefix(token, "${") {
		return ""
	}
	return token
}

// wait returns how long the call may block. If it may block at all, wait calls Request.Waiting first.
func (c *call) wait(seconds float64) time.Duration {
	if seconds > 0 && c.request.Waiting != nil {
		c.request.Waiting()
	}
	return toDuration(seconds, time.Second)
}
