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
	"whiteboard/sections"
)

// showSignIn stands in for a page of a room that the visitor may not see yet.
func showSignIn(v *visit) error {
	return render(v, "home", "Sign in", homeView{Next: v.r.URL.RequestURI(), Unsent: v.r.PostForm.Get("content")})
}

func signIn(v *visit) error {
	secret := v.r.PostForm.Get("secret")
	added := grant{Token: tools.CleanToken(secret)}
	if _, isToken := rooms.Mask(added.Token); !isToken {
		v.refusal = v.CheckPassword(secret)
		if v.refusal != nil {
			return home(v)
		}
		added = grant{Password: shortHash(v.PasswordHash)}
	}
	named, err := v.admit(added, v.field("name"))
	v.refusal = err
	switch {
	case err == nil:
		return v.finishSignIn(named)
	case v.isOperator(added): // only the name was wrong, so the password is not asked for again
		v.saveGrants(v.grants.with(added))
		return render(v, "name", "Choose a name", nameView{Next: v.field("next")})
	}
	return home(v)
}

// lookAs returns who a sign-in is. It is no sign of life from that member.
func (v *visit) lookAs(signedIn grant) (*tools.Whoami, error) {
	request := v.request(signedIn)
	request.Operation = "whoami"
	request.Onlooker = true
	result, err := v.Table.Call(v.r.Context(), request)
	if err != nil {
		return nil, err
	}
	return valueOf[tools.Whoami](result), nil
}

// roomOf returns the room of a sign-in that still works.
func (v *visit) roomOf(signedIn grant) (rooms.RoomView, error) {
	me, err := v.lookAs(signedIn)
	if err != nil {
		return rooms.RoomView{}, err
	}
	return me.Room, nil
}

// isDead reports whether a token will never work again.
func (v *visit) isDead(token string) bool {
	_, err := v.lookAs(grant{Token: token})
	return rooms.CodeOf(err) == rooms.CodeUnauthorized || rooms.CodeOf(err) == rooms.CodeGone
}

// admit checks a way in and the name that was typed for it, and returns the whole sign-in. A person's own token needs no name.
func (v *visit) admit(wayIn grant, typedName string) (grant, error) {
	asked := grant{Token: wayIn.Token, Password: wayIn.Password, Name: strings.TrimSpace(typedName)}
	if _, isToken := rooms.Mask(asked.Name); isToken {
		v.r.Form.Del("name")
	}
	if v.isOperator(asked) {
		return asked, v.Table.Store.CheckName(asked.Name)
	}
	token, err := v.lookAs(grant{Token: asked.Token})
	if err != nil {
		return asked, err
	}
	asked.Room = token.Room.Name
	asked.Name = cmp.Or(asked.Name, token.Person)
	if err := v.Table.Store.CheckName(asked.Name); err != nil {
		return asked, err
	}
	asked.Name = sections.Slug(asked.Name)
	asked, ownsName := v.withOwnToken(asked)
	return v.arrive(asked, !ownsName)
}

// arrive makes a sign-in's first call. A new person becomes a member by it, and is given their own token.
func (v *visit) arrive(asked grant, takesName bool) (grant, error) {
	request := v.request(asked)
	request.SigningIn = takesName
	stay, err := v.Table.Visit(v.r.Context(), request, asked.Room)
	if err != nil {
		return asked, err
	}
	defer stay.Leave()
	issued, _ := stay.IssueOwnToken() // if the disk refuses that, their next page tries again
	asked.own = cmp.Or(issued, asked.own)
	return asked, nil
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
	added, err := v.grantOf(ticket)
	if err != nil {
		return err
	}
	v.saveGrants(v.grants.with(added))
	if ticket.Room == "" {
		return v.redirect("/")
	}
	return v.redirect(roomPath(ticket.Room))
}

// grantOf returns the sign-in that a link gives. One that has no name goes on under the name that the browser had.
func (v *visit) grantOf(ticket tools.Ticket) (grant, error) {
	added := grant{Room: ticket.Room, Token: ticket.Token, Name: ticket.Name, own: ticket.OwnToken}
	if ticket.Password {
		added.Token = ""
		added.Password = shortHash(v.PasswordHash)
	}
	isOperator := v.isOperator(added)
	if isOperator {
		added.Room = ""
	}
	earlier, _ := v.grants.of(added.Room)
	switch {
	case isOperator:
		added.Name = cmp.Or(added.Name, earlier.Name)
	case added.Name != "":
		if added.own == "" {
			added, _ = v.withOwnToken(added) // so that the browser does not forget a token that it has
		}
		return v.arrive(added, false)
	default:
		named, ownsName := v.withOwnToken(grant{Room: added.Room, Token: added.Token, Name: earlier.Name})
		if earlier.Name != "" && ownsName {
			return named, nil
		}
	}
	return added, nil
}

type linkView struct {
	URL   string
	Lasts time.Duration
	// Join is the command that makes a terminal the same member. It is empty if the browser has no token of the visitor's own.
	Join string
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
	view := linkView{URL: base + link.Path, Lasts: tools.TicketLife, Operator: v.grant.Room == "", Local: isLoopback(base)}
	own := v.grant.own
	if v.me.Person == v.me.Alias {
		own = v.grant.Token
	}
	if own != "" {
		view.Join = "whiteboard join --url " + base + " --token " + own
	}
	return render(v, "link", "Add a device", view)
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
	unnamed, found := v.grants.of(v.field("room"))
	if !found {
		return v.redirect("/")
	}
	named, err := v.admit(unnamed, v.field("name"))
	if err != nil {
		v.refusal = err
		return showNameForm(v, unnamed)
	}
	return v.finishSignIn(named)
}

func signOut(v *visit) error {
	v.saveGrants(nil)
	return v.redirect("/")
}
