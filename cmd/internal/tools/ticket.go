package tools

import (
	"cmp"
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
	// Token and Password say how its maker got in.
	Token    string
	Password bool
	// Name is empty if the browser has yet to choose one. OwnToken is that person's, if a browser keeps it for them.
	Name     string
	OwnToken string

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
	Person string `json:"person,omitempty" doc:"a person of the room to sign in, with a new token in place of theirs; for the operator"`
	Self   bool   `json:"self,omitempty" doc:"the token's alias is your own name, and no agent's"`
}

var signIn = define(Operation{
	Name: "sign_in", Effect: changes, entry: staysOutside,
	Traits:      Traits{OnlyLooks: true},
	Description: "Make a one-time link that signs a browser in with the caller's token. `whiteboard open` calls it.",
}, func(_ context.Context, c *call, args *SignInArgs) (*SignInResult, error) {
	ticket, err := ticketFor(c.table.Store, c.caller, args)
	if err != nil {
		return nil, err
	}
	code, err := c.table.Tickets.issue(ticket)
	return &SignInResult{"/enter/" + code}, err
}, func(out *text, _ *SignInArgs, link *SignInResult) {
	out.line("%s%s works once, within %s.", out.baseURL, link.Path, rooms.Spell(TicketLife))
})

// ticketFor passes on the caller's own way in, with its name if it is a
// person. If the operator names a person, it gives that person's new token, and not the operator's powers.
func ticketFor(store *rooms.Store, caller rooms.Caller, args *SignInArgs) (Ticket, error) {
	ticket := Ticket{Token: caller.Token, Password: caller.Operator}
	if caller.Person {
		ticket.Name = caller.Author
		ticket.OwnToken = caller.OwnToken
	}
	if caller.Room == "" && args.Person == "" && store.CheckOperator(caller) == nil {
		return ticket, nil
	}
	session, err := store.Enter(rooms.Caller{Room: caller.Room, Token: caller.Token, Operator: caller.Operator, Passive: true})
	if err != nil {
		return Ticket{}, err
	}
	defer session.Leave(0)
	ticket.Name = cmp.Or(ticket.Name, session.People().TokenName(args.Self))
	if args.Person != "" {
		replaced, err := session.People().ReplaceToken(args.Person)
		if err != nil {
			return Ticket{}, err
		}
		ticket = Ticket{Name: replaced.Alias, Token: replaced.MemberToken, OwnToken: replaced.MemberToken}
	}
	ticket.Room = session.Room().Name
	return ticket, nil
}
