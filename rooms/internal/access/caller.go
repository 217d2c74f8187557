package access

import (
	"cmp"
	"slices"

	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Maker says who made a call. It is the client's word, so no permission depends on it.
type Maker int

// The makers. A script is an unknown one.
const (
	UnknownMaker Maker = iota
	PersonAtTerminal
	Model
)

// Credentials are what a call says about who makes it.
type Credentials struct {
	// Token is empty for the operator.
	Token    Hash
	Operator bool
	// OwnToken is the token of the person Name, if their sign-in came by another.
	OwnToken Hash
	// Name is the author that was typed, or a person's name. It is a slug, or empty.
	Name string
	// Person is set by the web pages, which vouch that this browser has signed in under Name.
	Person bool
	// SigningIn is set for a browser that asks for Name for the first time.
	SigningIn bool
	Passive   bool
	Maker     Maker
}

// Caller is who makes a call. Identify makes it once, and every rule is given the same value.
type Caller struct {
	// Alias is empty for an anonymous caller.
	Alias string
	// Holder is the alias that the token names. It is empty for the room token and the operator.
	Holder string
	Token  Hash
	// OwnToken is the token of the person Alias, if their sign-in came by another. Both must stay good.
	OwnToken Hash
	Via      sections.Via
	// Guest is set for a read-only member's token, and for its name.
	Guest bool
	// Moderator is set for the moderator's member token, and for the operator.
	Moderator bool
	Operator  bool
	// Passive is set if the call is no sign of life from its member.
	Passive bool
	Maker   Maker
	// NoPlace is set for a new alias that a full room could not make a member.
	NoPlace bool
}

// Identify returns the caller that some credentials prove in a room.
func Identify(room Room, given Credentials) (Caller, error) {
	caller := Caller{Token: given.Token, OwnToken: given.OwnToken, Operator: given.Operator, Passive: given.Passive, Maker: given.Maker}
	if err := Check(room, caller, Read, Target{}); err != nil {
		return Caller{}, err
	}
	caller.Holder, _ = room.Roster.Holder(given.Token)
	caller.Moderator = given.Operator || (caller.Holder != "" && caller.Holder == room.Roster.Moderator)
	caller.Alias = cmp.Or(given.Name, caller.Holder)
	caller.Guest = !given.Operator && (room.Roster.IsGuest(caller.Holder) || room.Roster.IsGuest(caller.Alias))
	action := ActAs
	switch {
	case given.SigningIn:
		caller.Via = sections.ViaWeb
		action = TakeName
	case given.Person:
		caller.Via = sections.ViaWeb
	case caller.Holder != "":
		caller.Via = sections.ViaMember
	default:
		caller.Via = sections.ViaRoom
	}
	return caller, Check(room, caller, action, OfMember(caller.Alias))
}

// AsMember returns the caller that a member is when it uses its own token.
func AsMember(roster *Roster, alias string) Caller {
	return Caller{Alias: alias, Holder: alias, Via: sections.ViaMember, Guest: roster.IsGuest(alias)}
}

// AuthorOf returns the caller that wrote a post, as far as the post tells.
func AuthorOf(post *sections.Post) Caller { return Caller{Alias: post.Author, Via: post.Via} }

// Name returns the caller's alias, which is Anonymous if it gave none.
func (c Caller) Name() string { return cmp.Or(c.Alias, Anonymous) }

// Typed reports whether the caller's alias is only its own word.
func (c Caller) Typed() bool { return c.Via == sections.ViaRoom }

// hasOwnToken reports whether the caller came with the member token of its alias.
func (c Caller) hasOwnToken() bool { return c.Holder != "" && c.Holder == c.Alias }

// Owns reports whether the caller may act as a target's owner. A typed name
// does not do for something whose owner proved who it was.
func (c Caller) Owns(target Target) bool {
	return target.Owner == c.Name() && (!target.Proven || !c.Typed())
}

// Sponsors returns those who let the caller in, short of the moderator. For a
// person, they include whoever holds the token of the present sign-in.
func (c Caller) Sponsors(roster *Roster) []string {
	sponsors := roster.Sponsors(c.Alias)
	if c.Holder == "" || c.Holder == c.Alias || c.Holder == roster.Moderator {
		return sponsors
	}
	for _, alias := range append([]string{c.Holder}, roster.Sponsors(c.Holder)...) {
		if !slices.Contains(sponsors, alias) {
			sponsors = append(sponsors, alias)
		}
	}
	return sponsors
}

// NoMember refuses an alias that the roster does not have.
func NoMember(roster *Roster, alias string) error {
	return reason.NoMember.Refuse(reason.Facts{Alias: alias, Names: roster.Aliases()})
}
