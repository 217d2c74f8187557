package web

import (
	"cmp"
	"net"
	"net/url"
	"strings"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// showSignIn stands in for a page of a room that the visitor may not see yet.
func showSignIn(v *visit) error {
	return render(v, "home", "Sign in", homeView{Next: v.r.URL.RequestURI(), Unsent: v.r.PostForm.Get("content")})
}

func signIn(v *visit) error {
	secret := v.r.PostForm.Get("secret")
	added := grant{Token: tools.CleanToken(secret), Name: strings.TrimSpace(v.field("name"))}
	if _, isToken := rooms.Mask(added.Token); !isToken {
		v.refusal = v.CheckPassword(secret)
		added.Token = ""
		added.Password = shortHash(v.PasswordHash)
	}
	if v.refusal == nil {
		v.refusal = v.admit(&added)
	}
	if v.refusal != nil {
		return home(v)
	}
	return v.finishSignIn(added)
}

// roomOf returns the room of a sign-in's token. It is no sign of life from that token's member.
func (v *visit) roomOf(signedIn grant) (rooms.RoomView, error) {
	request := v.request(grant{Token: signedIn.Token})
	request.Operation = "whoami"
	request.Onlooker = true
	result, err := v.Table.Call(v.r.Context(), request)
	if err != nil {
		return rooms.RoomView{}, err
	}
	return valueOf[tools.Whoami](result).Room, nil
}

// admit checks a sign-in and its name, and fills in its room.
func (v *visit) admit(added *grant) error {
	if _, isToken := rooms.Mask(added.Name); added.Name == "" || isToken {
		v.r.Form.Del("name")
		return reason.NameNeeded.Err()
	}
	if v.isOperator(*added) {
		return nil
	}
	room, err := v.roomOf(*added)
	if err != nil {
		return err
	}
	request := v.request(*added)
	request.Operation = "whoami"
	request.SigningIn = !v.ownsName(room, added.Name)
	result, err := v.Table.Call(v.r.Context(), request)
	if err != nil {
		return err
	}
	added.Room = room.Name
	added.Name = valueOf[tools.Whoami](result).Alias
	v.rememberName(room, added.Name)
	return nil
}

func (v *visit) finishSignIn(added grant) error {
	v.saveGrants(v.grants.with(added))
	if added.Room == "" {
		return v.redirect(v.next("/"))
	}
	if next := v.next(""); strings.HasPrefix(next, roomPath(added.Room)+"/") {
		return v.redirect(next)
	}
	return v.redirect(roomPath(added.Room))
}

// redeemLink takes a one-time link. If the browser has no name yet, the room's page then asks for one.
func redeemLink(v *visit) error {
	ticket, valid := v.Table.Tickets.Redeem(v.r.PathValue("code"))
	if !valid {
		return reason.LinkUsed.Err()
	}
	room := rooms.RoomView{Name: ticket.Room, Created: ticket.RoomCreated}
	if ticket.Token == "" && !ticket.Password {
		return v.takeNameBack(room, ticket.Name)
	}
	added := grant{Room: ticket.Room, Token: ticket.Token, Name: ticket.Name}
	if ticket.Password {
		added.Token = ""
		added.Password = shortHash(v.PasswordHash)
	}
	if v.isOperator(added) {
		added.Room = ""
	}
	if earlier, _ := v.grants.of(added.Room); added.Name == "" && (added.Room == "" || v.ownsName(room, earlier.Name)) {
		added.Name = earlier.Name
	}
	v.saveGrants(v.grants.with(added))
	if ticket.Room == "" {
		return v.redirect("/")
	}
	return v.redirect(roomPath(ticket.Room))
}

// takeNameBack serves a link that gives only a name. A browser that is not signed in still needs a token.
func (v *visit) takeNameBack(room rooms.RoomView, name string) error {
	v.rememberName(room, name)
	signedIn, found := v.grants.of(room.Name)
	if !found {
		v.r.Form.Set("name", name)
		return render(v, "home", "Sign in", homeView{Next: roomPath(room.Name), NameBackIn: room.Name})
	}
	signedIn.Name = name
	v.saveGrants(v.grants.with(signedIn))
	return v.redirect(roomPath(room.Name))
}

type linkView struct {
	URL   string
	Lasts time.Duration
	// Operator is set if the link carries the operator's powers, and Local if it names an address that only this machine has.
	Operator, Local bool
}

// addDevice shows a one-time link that signs another browser in as the visitor.
func addDevice(v *visit) error {
	link, err := call[tools.SignInResult](v, "sign_in", tools.Who{Room: v.me.Room.Name})
	if err != nil {
		return err
	}
	base := v.BaseURL(v.r)
	return render(v, "link", "Add a device", linkView{URL: base + link.Path, Lasts: tools.TicketLife, Operator: v.grant.Room == "", Local: isLoopback(base)})
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback())
}

type nameView struct{ Room, Next string }

func showNameForm(v *visit, unnamed grant) error {
	return render(v, "name", "Choose a name", nameView{unnamed.Room, cmp.Or(v.field("next"), v.r.URL.RequestURI())})
}

func chooseName(v *visit) error {
	named, found := v.grants.of(v.field("room"))
	if !found {
		return v.redirect("/")
	}
	named.Name = strings.TrimSpace(v.field("name"))
	v.refusal = v.admit(&named)
	if v.refusal != nil {
		return showNameForm(v, named)
	}
	return v.finishSignIn(named)
}

func signOut(v *visit) error {
	v.saveGrants(nil)
	return v.redirect("/")
}
