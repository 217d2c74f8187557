package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/web"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// clientPatience is how long a client may take to send a request, or to take a write.
var clientPatience = 30 * time.Second

// guard checks the host, the origin and the size of every request, and recovers from a panic in its handler.
func (s *Server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	hosts := append([]string{"host.docker.internal", "*.localhost"}, s.Config.AllowedHosts...)
	if public, err := url.Parse(s.Config.PublicURL); err == nil && public.Host != "" {
		hosts = append(hosts, strings.ToLower(public.Hostname()))
		_ = origins.AddTrustedOrigin(s.Config.PublicURL) // the settings were validated
	}
	return http.HandlerFunc(func(raw http.ResponseWriter, r *http.Request) {
		w := &deadlineWriter{raw, http.NewResponseController(raw)}
		defer w.setDeadline() // for what the server writes after the handler
		defer s.recoverRequest(w, r)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// The library lets every GET pass. A GET that names its origin or opens a stream is checked as a POST.
		probe := *r
		if r.Header.Get("Origin") != "" || r.URL.Path == "/sse" {
			probe.Method = http.MethodPost
		}
		if !hostAllowed(r.Host, hosts) {
			s.refuseRequest(w, r, reason.HostNotAllowed.Refuse(reason.Facts{Given: r.Host}))
			return
		}
		if err := origins.Check(&probe); err != nil {
			s.refuseRequest(w, r, reason.OtherSite.Err())
			return
		}
		if err := s.readBody(w, r); err != nil {
			s.refuseRequest(w, r, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// refuseRequest answers a browser that loads a page with a page, and any other client with JSON.
func (s *Server) refuseRequest(w http.ResponseWriter, r *http.Request, refusal error) {
	loadsPage := strings.HasPrefix(r.Header.Get("Accept"), "text/html,application/xhtml+xml")
	if loadsPage && !strings.HasPrefix(r.URL.Path, "/api/") {
		web.Refuse(w, r, s.log, refusal)
		return
	}
	refuse(w, refusal)
}

func (s *Server) recoverRequest(w http.ResponseWriter, r *http.Request) {
	if cause := recover(); cause != nil {
		s.logPanic(cause)
		s.refuseRequest(w, r, reason.ServerFault.Err())
	}
}

func (s *Server) logPanic(cause any) {
	masked, _ := rooms.Mask(fmt.Sprint(cause))
	s.log.Error("request panicked", "cause", masked, "stack", string(debug.Stack()))
}

func hostname(host string) string {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return strings.ToLower(strings.TrimSuffix(strings.Trim(host, "[]"), "."))
}

// hostAllowed reports whether a Host header may name this server. It stops DNS
// rebinding: the attacker's domain always has a dot, and is not on the list.
func hostAllowed(host string, allowed []string) bool {
	name := hostname(host)
	isAddress := net.ParseIP(name) != nil
	isDotless := !strings.Contains(host, ".")
	if isAddress || isDotless || name == "localhost" {
		return true
	}
	return slices.ContainsFunc(allowed, func(pattern string) bool {
		suffix, wild := strings.CutPrefix(hostname(pattern), "*")
		return name == suffix || (wild && strings.HasSuffix(name, suffix))
	})
}

// readBody reads the whole body into memory, so that a slow sender holds nothing
// but its connection. Its error is a refusal.
func (s *Server) readBody(w *deadlineWriter, r *http.Request) error {
	if r.ContentLength == 0 {
		return nil
	}
	limit := int64(s.Config.RequestBytes)
	_ = w.control.SetReadDeadline(time.Now().Add(clientPatience))
	if r.ContentLength > limit {
		return s.requestTooLarge()
	}
	// The declared length is only a claim, so it reserves little memory. It is -1 if unknown.
	const maxReserved = 64 << 10
	reserved := min(max(r.ContentLength, 0), maxReserved)
	var body bytes.Buffer
	body.Grow(int(reserved) + bytes.MinRead)
	_, err := body.ReadFrom(http.MaxBytesReader(w.ResponseWriter, r.Body, limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return s.requestTooLarge()
	}
	if err != nil {
		w.Header().Set("Connection", "close")
		return reason.RequestCutShort.Err()
	}
	_ = w.control.SetReadDeadline(time.Time{})
	r.Body = io.NopCloser(&body)
	return nil
}

func (s *Server) requestTooLarge() error {
	return reason.RequestTooLarge.Refuse(reason.Facts{Limit: s.Config.RequestBytes})
}

// deadlineWriter sets a deadline for each write and none between writes. A client
// that stops reading is dropped, and one that waits for a result is not.
type deadlineWriter struct {
	http.ResponseWriter
	control *http.ResponseController
}

func (w *deadlineWriter) setDeadline() {
	_ = w.control.SetWriteDeadline(time.Now().Add(clientPatience))
}

func (w *deadlineWriter) clearDeadline() {
	_ = w.control.SetWriteDeadline(time.Time{})
}

func (w *deadlineWriter) Write(data []byte) (int, error) {
	w.setDeadline()
	defer w.clearDeadline()
	return w.ResponseWriter.Write(data)
}

func (w *deadlineWriter) FlushError() error {
	w.setDeadline()
	defer w.clearDeadline()
	return w.control.Flush()
}

func (w *deadlineWriter) Flush() { _ = w.FlushError() }

func (w *deadlineWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// baseURL returns where the sender of a request reaches this server.
func (s *Server) baseURL(r *http.Request) string {
	switch {
	case s.Config.PublicURL != "":
		return s.Config.PublicURL
	case r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https":
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

// requestOf takes from an HTTP request what every call in it needs.
func (s *Server) requestOf(r *http.Request) tools.Request {
	request := tools.Request{CreateKey: r.Header.Get("Whiteboard-Create-Key"), BaseURL: s.baseURL(r)}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		request.Bearer = token
	}
	return request
}
