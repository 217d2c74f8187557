// Package web serves the pages on which people watch a room and take part in it.
// It reads through a room's session, and writes through the table of operations.
package web

import (
	"crypto/cipher"
	"embed"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

//go:embed templates static
var files embed.FS

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Options are what the pages need from their server.
type Options struct {
	Table *tools.Table
	Log   *slog.Logger
	// Secret seals the cookie. If it is empty, sign-ins last until a restart.
	Secret string
	// PasswordHash is the operator's, and CheckPassword compares a password with it.
	PasswordHash  string
	CheckPassword func(password string) error
	BaseURL       func(*http.Request) string
}

type site struct {
	Options
	seal cipher.AEAD
}

// New returns the handler of every page.
func New(options Options) http.Handler {
	s := &site{Options: options, seal: newSeal(options.Secret)}
	mux := http.NewServeMux()
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	mux.Handle("GET /{$}", s.page(home))
	mux.Handle("POST /sign-in", s.page(signIn))
	mux.Handle("POST /name", s.page(chooseName))
	mux.Handle("GET /enter/{code}", s.page(enter))
	mux.Handle("POST /sign-out", s.page(signOut))
	mux.Handle("POST /theme", s.page(setTheme))
	mux.Handle("POST /rooms", s.page(createRoom))
	mux.Handle("GET /rooms/{room}", s.inRoom(showRoom))
	mux.Handle("GET /rooms/{room}/live", s.inRoom(follow))
	mux.Handle("GET /rooms/{room}/entries", s.inRoom(showEntries))
	mux.Handle("GET /rooms/{room}/search", s.inRoom(showSearch))
	mux.Handle("GET /rooms/{room}/tasks", s.inRoom(showTasks))
	mux.Handle("GET /rooms/{room}/new", s.inRoom(showEditor))
	mux.Handle("POST /rooms/{room}/new", s.inRoom(write))
	mux.Handle("POST /rooms/{room}/extend", s.inRoom(extend))
	mux.Handle("POST /rooms/{room}/close", s.inRoom(closeRoom))
	mux.Handle("GET /rooms/{room}/threads/{id}", s.inRoom(showThread))
	mux.Handle("POST /rooms/{room}/threads/{id}", s.inRoom(reply))
	mux.Handle("GET /rooms/{room}/threads/{id}/raw", s.inRoom(showFile))
	mux.Handle("/", s.page(func(*visit) error { return rooms.Errorf(rooms.CodeNotFound, "There is no such page.") }))
	return mux
}

// visit is one request for a page.
type visit struct {
	*site
	w      http.ResponseWriter
	r      *http.Request
	grants grants
	// session and grant are set inside a room.
	session *rooms.Session
	grant   grant
	event   int64 // the newest when the visit began
	// refusal is why a form was not accepted. The page that has the form is then shown again.
	refusal error
}

func (s *site) page(serve func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		v := &visit{site: s, w: w, r: r, grants: s.readGrants(r)}
		err := r.ParseForm()
		if err != nil {
			err = rooms.Errorf(rooms.CodeInvalid, "The address or the form is malformed.")
		} else {
			err = serve(v)
		}
		if err != nil {
			v.refusal, v.session = err, nil
			// A post that cannot even be tried is handed back, so that its text is not lost.
			if err := render(v, "error", "Not available", r.PostForm.Get("content")); err != nil {
				http.Error(w, "The page could not be made.", http.StatusInternalServerError)
			}
		}
	}
}

func (s *site) inRoom(serve func(*visit) error) http.HandlerFunc {
	return s.page(func(v *visit) error {
		room := v.r.PathValue("room")
		var found bool
		if v.grant, found = v.grantFor(room); !found {
			v.refusal = rooms.Errorf(rooms.CodeUnauthorized, "Sign in to see this room.")
			return showSignIn(v)
		}
		if v.grant.Name == "" {
			return showNameForm(v, v.grant)
		}
		session, err := s.Table.Store.Enter(v.grant.caller(room))
		switch code := rooms.CodeOf(err); {
		case code == rooms.CodeUnauthorized:
			v.save(v.grants.without(v.grant.Room))
			v.refusal = rooms.Errorf(code, "The token that you signed in with no longer works. Sign in again.")
			return showSignIn(v)
		case code == rooms.CodeConflict:
			v.refusal = err
			return showNameForm(v, v.grant)
		case err != nil:
			return err
		}
		defer session.Leave(0)
		v.session, v.event = session, session.Recent(0).Last
		return serve(v)
	})
}

func (v *visit) field(name string) string { return v.r.Form.Get(name) }

// act runs an operation as the visitor, and returns its result as an R.
func act[R, A any](v *visit, operation string, args A) (*R, *tools.Result, error) {
	arguments, err := json.Marshal(args)
	if err != nil {
		return nil, nil, err
	}
	result, err := v.Table.Call(v.r.Context(), tools.Request{
		Operation: operation, Arguments: arguments, BaseURL: v.BaseURL(v.r),
		Bearer: v.grant.Token, Operator: v.grant.Password != "", Person: v.grant.Name,
	})
	if err != nil {
		return nil, nil, err
	}
	value, _ := result.Value.(*R)
	return value, result, nil
}

func (v *visit) redirect(path string) error {
	http.Redirect(v.w, v.r, path, http.StatusSeeOther)
	return nil
}

// next returns where a form wants to go afterwards, if that is on this site.
func (v *visit) next(fallback string) string {
	given := v.field("next")
	if parsed, err := url.Parse(given); err != nil || !strings.HasPrefix(parsed.Path, "/rooms/") || parsed.Host != "" || parsed.Scheme != "" ||
		strings.Contains(parsed.Path, "..") || strings.Contains(parsed.Path, `\`) {
		return fallback
	}
	return given
}

func roomPath(room string) string { return "/rooms/" + url.PathEscape(room) }
