package web

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections/search"
)

// frame is what the base template shows around every page.
type frame struct {
	Title, Page, Theme string
	// Here is the page's own address, for forms that come back to it.
	Here     string
	SignedIn bool
	Refusal  string
	// WayOn is where the refusal sends its reader, if anywhere.
	WayOn *link
	// Back is the room's page, if the visitor got into a room before it was refused.
	Back       string
	Masked     bool
	KeyWarning *keyWarning
	Form       url.Values
	// The rest is set inside a room.
	Room     *rooms.RoomView
	Base     string
	You      string
	MayClose bool
	// Guest is set for a read-only member, whose pages offer no form.
	Guest   bool
	Waiting int
	Event   int64
}

type link struct{ Path, Label string }

type page[V any] struct {
	frame
	View V
}

var templates = sync.OnceValue(func() map[string]*template.Template {
	base := template.Must(template.New("base.html").Funcs(template.FuncMap{
		"ago":             func(moment time.Time) string { return rooms.Spell(time.Since(moment)) + " ago" },
		"until":           func(moment time.Time) string { return rooms.Spell(time.Until(moment)) },
		"stamp":           func(moment time.Time) string { return moment.UTC().Format(time.RFC3339) },
		"date":            func(moment time.Time) string { return moment.UTC().Format(time.DateOnly) },
		"formID":          rand.Text,
		"originRoom":      originRoom,
		"roomPath":        roomPath,
		"threadPath":      tools.ThreadPath,
		"verb":            tools.EventVerb,
		"commands":        commands,
		"marked":          marked,
		"spell":           rooms.Spell,
		"sections":        tools.SectionNames,
		"writtenSections": tools.WrittenSections,
		"statuses":        tools.StatusNames,
		"words":           strings.Fields,
	}).ParseFS(files, "templates/base.html", "templates/parts.html", "templates/post.html"))
	pages := map[string]*template.Template{}
	names, _ := fs.Glob(files, "templates/page-*.html")
	for _, name := range names {
		pages[strings.TrimSuffix(strings.TrimPrefix(path.Base(name), "page-"), ".html")] = template.Must(template.Must(base.Clone()).ParseFS(files, name))
	}
	return pages
})

// originRoom returns the name in a post's origin, without the time at which that room was created.
func originRoom(origin string) string {
	name, _, _ := strings.Cut(origin, "@")
	return name
}

func render[V any](v *visit, name, title string, view V) error {
	whole := page[V]{View: view, frame: frame{
		Title: title, Page: name, Here: v.r.URL.RequestURI(), SignedIn: len(v.grants) > 0, Form: v.r.Form, Masked: v.field("masked") != "",
	}}
	whole.KeyWarning = v.keyWarning()
	if cookie, err := v.r.Cookie(themeCookie); err == nil {
		whole.Theme = cookie.Value
	}
	if me := v.me; me != nil {
		whole.Room = &me.Room
		whole.Base = roomPath(me.Room.Name)
		whole.You = me.Alias
		whole.MayClose = me.MayClose
		whole.Guest = me.ReadOnly
		whole.Waiting = me.Inbox.Questions + me.Inbox.Handovers + me.Inbox.Reviews + me.Inbox.Tasks
		whole.Event = me.LastEvent
	}
	if v.stay != nil {
		whole.Back = roomPath(v.r.PathValue("room"))
	}
	status := http.StatusOK
	if v.refusal != nil {
		refusal, ok := errors.AsType[*rooms.Error](v.refusal)
		if !ok {
			refusal = reason.ServerFault.Err()
		}
		status = tools.HTTPStatus(refusal.Code)
		whole.Refusal, _ = rooms.Mask(refusal.In(reason.Page).Message)
		whole.WayOn = wayOn(refusal, v.r.PathValue("room"))
	}
	var out bytes.Buffer
	if err := templates()[name].Execute(&out, whole); err != nil {
		v.Log.Error("page not made", "page", name, "cause", err)
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = out.WriteTo(v.w)
	return nil
}

// wayOn returns the link of a refusal that was given in a room, or nil.
func wayOn(refusal *rooms.Error, room string) *link {
	place, id := refusal.Link()
	switch {
	case room == "":
		return nil
	case place == reason.EntryList:
		return &link{roomPath(room) + "/entries", "See the entries"}
	case place == reason.TaskList:
		return &link{roomPath(room) + "/tasks", "See the tasks"}
	case id != "":
		return &link{tools.ThreadPath(room, id), "Open " + string(id)}
	}
	return nil
}

const themeCookie = "whiteboard-theme"

func setTheme(v *visit) error {
	theme := v.field("theme")
	if theme != "light" && theme != "dark" {
		theme = ""
	}
	v.setCookie(themeCookie, theme, signInLasts)
	return v.redirect(v.next("/"))
}

// piece is a part of a text. Marked is set on a snippet's match, and on a refusal's command.
type piece struct {
	Text   string
	Marked bool
}

// commands marks what a refusal has between backticks.
func commands(text string) []piece {
	var pieces []piece
	for i, part := range strings.Split(text, "`") {
		pieces = append(pieces, piece{part, i%2 == 1})
	}
	return pieces
}

func marked(text string, marks []search.Span) []piece {
	var pieces []piece
	done := 0
	for _, span := range marks {
		pieces = append(pieces, piece{text[done:span.Start], false}, piece{text[span.Start:span.End], true})
		done = span.End
	}
	return append(pieces, piece{text[done:], false})
}

// withQuery returns the page's address with one parameter changed.
func (v *visit) withQuery(name, value string) string {
	query := v.r.URL.Query()
	query.Set(name, value)
	return cmp.Or(v.r.URL.EscapedPath(), "/") + "?" + query.Encode()
}
