package web

import (
	"cmp"
	"strconv"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

type homeView struct {
	Operator bool
	Rooms    []rooms.RoomView
	// Empty is set if the server has no rooms at all.
	Empty   bool
	BaseURL string
	// Unsent is the text of a post whose author has to sign in first.
	Unsent string
	Next   string
}

func home(v *visit) error {
	view := homeView{Empty: v.Table.Store.Stats().Rooms == 0, BaseURL: v.BaseURL(v.r), Next: v.field("next")}
	if operator, ok := v.operator(); ok {
		all, err := v.Table.Store.Rooms(operator.caller(""))
		if err != nil {
			return err
		}
		view.Operator, view.Rooms, view.Empty = true, all, len(all) == 0
		return render(v, "home", "Rooms", view)
	}
	for _, one := range v.grants {
		if session, err := v.Table.Store.Enter(rooms.Caller{Room: one.Room, Token: one.Token, Passive: true}); err == nil {
			view.Rooms = append(view.Rooms, session.Room())
			session.Leave(0)
		}
	}
	return render(v, "home", "Rooms", view)
}

// showSignIn stands in for a page of a room that the visitor may not see yet.
func showSignIn(v *visit) error {
	return render(v, "home", "Sign in", homeView{Next: v.r.URL.RequestURI(), Unsent: v.r.PostForm.Get("content")})
}

func signIn(v *visit) error {
	secret := v.r.PostForm.Get("secret")
	added := grant{Token: tools.CleanToken(secret), Name: strings.TrimSpace(v.field("name"))}
	if _, isToken := rooms.Mask(added.Token); !isToken {
		v.refusal = v.CheckPassword(secret)
		added.Token, added.Password = "", mark(v.PasswordHash)
	}
	if v.refusal == nil {
		v.refusal = v.admit(&added)
	}
	if v.refusal != nil {
		return home(v)
	}
	return v.signedIn(added)
}

// admit checks a sign-in, and fills in its room.
func (v *visit) admit(added *grant) error {
	if _, isToken := rooms.Mask(added.Name); added.Name == "" || isToken {
		v.r.Form.Del("name")
		return rooms.Errorf(rooms.CodeInvalid, "Choose the name under which the room will know you.")
	}
	if v.Table.Store.CheckOperator(added.caller("")) == nil {
		return nil
	}
	session, err := v.Table.Store.Enter(added.caller(""))
	if err != nil {
		return err
	}
	defer session.Leave(0)
	added.Room, added.Name = session.Room().Name, session.Alias()
	return nil
}

func (v *visit) signedIn(added grant) error {
	v.save(v.grants.with(added))
	if added.Room == "" {
		return v.redirect(v.next("/"))
	}
	if next := v.next(""); strings.HasPrefix(next, roomPath(added.Room)+"/") {
		return v.redirect(next)
	}
	return v.redirect(roomPath(added.Room))
}

// enter redeems a one-time link. The room's page then asks for a name.
func enter(v *visit) error {
	ticket, valid := v.Table.Tickets.Redeem(v.r.PathValue("code"))
	if !valid {
		return rooms.Errorf(rooms.CodeGone, "This link has been used, or is too old. Run whiteboard open again.")
	}
	added := grant{Room: ticket.Caller.Room, Token: ticket.Caller.Token}
	if ticket.Caller.Operator {
		added.Token, added.Password = "", mark(v.PasswordHash)
	}
	if v.Table.Store.CheckOperator(ticket.Caller) == nil {
		added.Room = ""
	}
	earlier, _ := v.grants.of(added.Room)
	added.Name = earlier.Name
	v.save(v.grants.with(added))
	if ticket.Caller.Room == "" {
		return v.redirect("/")
	}
	return v.redirect(roomPath(ticket.Caller.Room))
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
	if v.refusal = v.admit(&named); v.refusal != nil {
		return showNameForm(v, named)
	}
	return v.signedIn(named)
}

func signOut(v *visit) error {
	v.save(nil)
	return v.redirect("/")
}

type createdView struct {
	*rooms.Created
	Hub, Worker string
}

func createRoom(v *visit) error {
	var ok bool
	if v.grant, ok = v.operator(); !ok {
		return rooms.Errorf(rooms.CodeForbidden, "Only the operator creates rooms here. Agents call room_create.")
	}
	args := tools.CreateArgs{Name: v.field("room"), Description: v.field("description"), Mode: v.field("mode"), ModeratorOnlyClose: true}
	if args.Mode != rooms.Archive && v.field("hours") != "" {
		hours, _ := strconv.ParseFloat(v.field("hours"), 64) // zero is refused by name
		args.TTLHours = &hours
	}
	created, _, err := act[rooms.Created](v, "room_create", args)
	if v.refusal = err; err != nil {
		return home(v)
	}
	hub, worker := tools.Prompts(created)
	return render(v, "created", created.Room.Name, createdView{created, hub, worker})
}
