// Package web serves the pages on which people watch a room and take part in it.
// It reads and writes through the table of operations, as the other doors do.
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
	"whiteboard/rooms/reason"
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

	creations  sentForms[rooms.Created]
	extensions sentForms[tools.Result]
	redactions sentForms[rooms.Redacted]
}

// New returns the handler of every page.
func New(options Options) http.Handler {
	s := &site{Options: options, seal: newSeal(options.Secret)}
	mux := http.NewServeMux()
	mux.Handle("GET /static/{file}", http.FileServerFS(files))
	mux.Handle("GET /{$}", s.page(home))
	mux.Handle("POST /sign-in", s.page(signIn))
	mux.Handle("POST /name", s.page(chooseName))
	mux.Handle("GET /enter/{code}", s.page(redeemLink))
	mux.Handle("POST /sign-out", s.page(signOut))
	mux.Handle("POST /theme", s.page(setTheme))
	mux.Handle("POST /rooms", s.page(createRoom))
	mux.Handle("GET /rooms/{room}", s.inRoom(showRoom))
	mux.Handle("GET /rooms/{room}/live", s.inRoom(follow))
	mux.Handle("GET /rooms/{room}/entries", s.inRoom(showEntries))
	mux.Handle("GET /rooms/{room}/search", s.inRoom(showSearch))
	mux.Handle("GET /rooms/{room}/tasks", s.inRoom(showTasks))
	mux.Handle("GET /rooms/{room}/new", s.inRoom(notForGuests(showEditor)))
	mux.Handle("POST /rooms/{room}/new", s.inRoom(notForGuests(write)))
	mux.Handle("POST /rooms/{room}/link", s.inRoom(addDevice))
	mux.Handle("POST /rooms/{room}/extend", s.inRoom(notForGuests(extend)))
	mux.Handle("GET /rooms/{room}/close", s.inRoom(notForGuests(showClose)))
	mux.Handle("POST /rooms/{room}/close", s.inRoom(notForGuests(closeRoom)))
	mux.Handle("GET /rooms/{room}/threads/{id}", s.inRoom(showThread))
	mux.Handle("POST /rooms/{room}/threads/{id}", s.inRoom(notForGuests(reply)))
	mux.Handle("POST /rooms/{room}/threads/{id}/redact", s.inRoom(notForGuests(redactKeys)))
	mux.Handle("GET /rooms/{room}/threads/{id}/raw", s.inRoom(showFile))
	mux.Handle("/", s.page(func(*visit) error { return reason.NoPage.Err() }))
	return mux
}

// visit is one request for a page.
type visit struct {
	*site
	w         http.ResponseWriter
	r         *http.Request
	grants    grants
	ownTokens ownTokens
	// The next three are set inside a room. me is as it was when the visit began.
	stay  *tools.Visit
	me    *tools.Whoami
	grant grant
	// refusal is why a form was not accepted. The page that has the form is then shown again.
	refusal error
}

// Refuse shows a refusal that came before any page was reached.
func Refuse(w http.ResponseWriter, r *http.Request, log *slog.Logger, refusal error) {
	setPageHeaders(w.Header())
	v := &visit{site: &site{Options: Options{Log: log}}, w: w, r: r}
	v.showError(refusal)
}

func setPageHeaders(header http.Header) {
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
}

// showError also hands back a post that could not even be tried, so that its text is not lost.
func (v *visit) showError(refusal error) {
	v.refusal = refusal
	v.me = nil
	if err := render(v, "error", "Not available", v.r.PostForm.Get("content")); err != nil {
		http.Error(v.w, "The page could not be made.", http.StatusInternalServerError)
	}
}

func (s *site) page(serve func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		setPageHeaders(w.Header())
		v := &visit{site: s, w: w, r: r}
		v.readCookies()
		err := r.ParseForm()
		if err != nil {
			err = reason.BadForm.Err()
		} else {
			err = serve(v)
		}
		if err != nil {
			v.showError(err)
		}
	}
}

func (s *site) inRoom(serve func(*visit) error) http.HandlerFunc {
	return s.page(func(v *visit) error {
		room := v.r.PathValue("room")
		signedIn, found := v.grantFor(room)
		if !found {
			v.refusal = reason.TokenNeeded.Err()
			return showSignIn(v)
		}
		if s.Table.Store.CheckName(signedIn.Name) != nil {
			return showNameForm(v, signedIn)
		}
		stay, err := s.Table.Visit(v.r.Context(), v.request(signedIn), room)
		switch {
		case rooms.CodeOf(err) == rooms.CodeUnauthorized:
			if !v.isRefresh() { // The sign-in stays until its person has been told that it has ended.
				v.saveGrants(v.grants.without(signedIn.Room))
			}
			v.refusal = reason.SignInEnded.Err()
			return showSignIn(v)
		case reason.Of(err) == reason.NameIsAgents, reason.Of(err) == reason.NameRevoked:
			v.refusal = err
			return showNameForm(v, signedIn)
		case err != nil:
			return err
		}
		defer stay.Leave()
		v.stay = stay
		v.grant = signedIn
		v.me, err = call[tools.Whoami](v, "whoami", tools.Who{})
		if err != nil {
			return err
		}
		v.takeOwnToken()
		return serve(v)
	})
}

func (v *visit) field(name string) string { return v.r.Form.Get(name) }

// request returns what the table must know of a call with a sign-in.
func (v *visit) request(signedIn grant) tools.Request {
	return tools.Request{
		Bearer: signedIn.Token, Operator: signedIn.Password != "", Person: signedIn.Name, OwnToken: signedIn.own,
		Voice: reason.Page, BaseURL: v.BaseURL(v.r),
	}
}

// run calls an operation as the visitor: in its room, or outside any as v.grant.
func run[A any](v *visit, operation string, args A) (*tools.Result, error) {
	arguments, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	if v.stay != nil {
		return v.stay.Call(v.r.Context(), operation, arguments)
	}
	request := v.request(v.grant)
	request.Operation = operation
	request.Arguments = arguments
	return v.Table.Call(v.r.Context(), request)
}

// call is run for a caller that needs only the result's value, which is an R.
func call[R, A any](v *visit, operation string, args A) (*R, error) {
	result, err := run(v, operation, args)
	if err != nil {
		return nil, err
	}
	return valueOf[R](result), nil
}

func valueOf[R any](result *tools.Result) *R {
	value, _ := result.Value.(*R)
	return value
}

func (v *visit) redirect(path string) error {
	v.confirmSent()
	http.Redirect(v.w, v.r, path, http.StatusSeeOther)
	return nil
}

// next returns where a form wants to go afterwards, if that is on this site.
func (v *visit) next(fallback string) string {
	given := v.field("next")
	parsed, err := url.Parse(given)
	if err != nil || parsed.Host != "" || parsed.Scheme != "" {
		return fallback
	}
	if !strings.HasPrefix(parsed.Path, "/rooms/") || strings.Contains(parsed.Path, "..") || strings.Contains(parsed.Path, `\`) {
		return fallback
	}
	return given
}

func roomPath(room string) string { return "/rooms/" + url.PathEscape(room) }
