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
	// TicketLife is how long a one-time link works.
	TicketLife = 5 * time.Minute
	maxTickets = 1000
)

// Ticket is what a one-time link gives a browser.
type Ticket struct {
	// Room is empty for the operator's list of rooms.
	Room string
	// Token and Password say how its maker got in. A link that only gives a name has neither.
	Token    string
	Password bool
	// Name is that of a person of the room, whose RoomCreated tells it from a later room of the same name.
	Name        string
	RoomCreated time.Time

	expires time.Time
}

// Tickets holds the one-time links that have not been used. Its zero value is ready.
type Tickets struct {
	mu     sync.Mutex
	unused map[string]Ticket
}

func (t *Tickets) issue(ticket Ticket) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.unused, func(_ string, old Ticket) bool { return time.Now().After(old.expires) })
	if len(t.unused) >= maxTickets {
		return "", reason.TooManyLinks.Err()
	}
	if t.unused == nil {
		t.unused = map[string]Ticket{}
	}
	code := rand.Text()
	ticket.expires = time.Now().Add(TicketLife)
	t.unused[code] = ticket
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
}, func(_ context.Context, c *call, args *SignInArgs) (*SignInResult, error) {
	ticket, err := ticketFor(c.table.Store, c.caller, args.Person)
	if err != nil {
		return nil, err
	}
	code, err := c.table.Tickets.issue(ticket)
	return &SignInResult{"/enter/" + code}, err
}, func(out *text, _ *SignInArgs, link *SignInResult) {
	out.line("%s%s works once, within %s.", out.baseURL, link.Path, rooms.Spell(TicketLife))
})

// ticketFor passes on the caller's own way in, with its name if it is a person on the
// pages. If the operator names a person, it gives only that name, and not the operator's powers.
func ticketFor(store *rooms.Store, caller rooms.Caller, person string) (Ticket, error) {
	ticket := Ticket{Token: caller.Token, Password: caller.Operator}
	if caller.Person {
		ticket.Name = caller.Author
	}
	if caller.Room == "" && person == "" && store.CheckOperator(caller) == nil {
		return ticket, nil
	}
	session, err := store.Enter(rooms.Caller{Room: caller.Room, Token: caller.Token, Operator: caller.Operator, Passive: true})
	if err != nil {
		return Ticket{}, err
	}
	defer session.Leave(0)
	if person != "" {
		name, err := session.VouchFor(person)
		if err != nil {
			return Ticket{}, err
		}
		ticket = Ticket{Name: name}
	}
	ticket.Room = session.Room().Name
	ticket.RoomCreated = session.Room().Created
	return ticket, nil
}
