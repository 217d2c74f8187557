package tools

import (
	"context"
	"crypto/rand"
	"maps"
	"sync"
	"time"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

const (
	ticketLife = 5 * time.Minute
	maxTickets = 1000
)

// Ticket lets a browser in as the caller that asked for it. Its Room is empty
// for the operator's list of rooms.
type Ticket struct {
	Caller  rooms.Caller
	expires time.Time
}

// Tickets holds the one-time links that have not been used. Its zero value is ready.
type Tickets struct {
	mu     sync.Mutex
	unused map[string]Ticket
}

func (t *Tickets) issue(caller rooms.Caller) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.unused, func(_ string, ticket Ticket) bool { return time.Now().After(ticket.expires) })
	if len(t.unused) >= maxTickets {
		return "", reason.TooManyLinks.Err()
	}
	if t.unused == nil {
		t.unused = map[string]Ticket{}
	}
	code := rand.Text()
	t.unused[code] = Ticket{caller, time.Now().Add(ticketLife)}
	return code, nil
}

// Redeem returns a ticket once, and only in time.
func (t *Tickets) Redeem(code string) (Ticket, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	ticket, found := t.unused[code]
	delete(t.unused, code)
	return ticket, found && time.Now().Before(ticket.expires)
}

// SignInResult is the result of sign_in.
type SignInResult struct {
	// Path is where on the server the link points.
	Path string `json:"path"`
}

// SignInArgs are the arguments of sign_in.
type SignInArgs struct {
	Who
	Person string `json:"person,omitempty" doc:"a person of the room whose name the link gives back; for the operator"`
}

var signIn = define(Operation{
	Name: "sign_in", Effect: changes, entry: staysOutside,
	Traits:      Traits{OnlyLooks: true},
	Description: "Make a one-time link that signs a browser in with the caller's token. `whiteboard open` calls it.",
}, func(_ context.Context, c *call, _ *SignInArgs) (*SignInResult, error) {
	store := c.table.Store
	caller := c.caller
	caller.Author = ""
	caller.Passive = true
	forListOfRooms := caller.Room == "" && store.CheckOperator(caller) == nil
	if !forListOfRooms {
		session, err := store.Enter(caller)
		if err != nil {
			return nil, err
		}
		caller.Room = session.Room().Name
		session.Leave(0)
	}
	code, err := c.table.Tickets.issue(caller)
	return &SignInResult{"/enter/" + code}, err
}, func(out *text, _ *SignInArgs, link *SignInResult) {
	out.line("%s%s works once, within %s.", out.baseURL, link.Path, rooms.Spell(ticketLife))
})
