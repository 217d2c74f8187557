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
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// clientPatience is how long a client may take to send a request, or to take a write.
var clientPatience = 30 * time.Second

// guard stands before every route.
func (s *Server) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	hosts := append([]string{"host.docker.internal", "*.localhost"}, s.Config.AllowedHosts...)
	if public, err := url.Parse(s.Config.PublicURL); err == nil && public.Host != "" {
		hosts = append(hosts, strings.ToLower(public.Hostname()))
		_ = origins.AddTrustedOrigin(s.Config.PublicURL) // the settings were validated
	}
	return http.HandlerFunc(func(raw http.ResponseWriter, r *http.Request) {
		w := &patientWriter{raw, http.NewResponseController(raw)}
		defer w.allow(clientPatience) // for what the server writes after the handler
		defer s.recoverRequest(w)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// The check passes every GET. One that names its origin, or opens a stream, must not pass unseen.
		probe := *r
		if r.Header.Get("Origin") != "" || r.URL.Path == "/sse" {
			probe.Method = http.MethodPost
		}
		switch {
		case !hostAllowed(r.Host, hosts):
			refuse(w, reason.HostNotAllowed.Refuse(reason.Facts{Given: r.Host}))
		case origins.Check(&probe) != nil:
			refuse(w, reason.OtherSite.Err())
		case s.readBody(w, r):
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) recoverRequest(w http.ResponseWriter) {
	if cause := recover(); cause != nil {
		s.logPanic(cause)
		refuse(w, reason.ServerFault.Err())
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

// hostAllowed stops DNS rebinding: a page's own name, which always has a dot, is not on the list.
func hostAllowed(host string, allowed []string) bool {
	name := hostname(host)
	if net.ParseIP(name) != nil || (!strings.Contains(name, ".") && !strings.Contains(host, ".")) || name == "localhost" {
		return true
	}
	return slices.ContainsFunc(allowed, func(pattern string) bool {
		suffix, wild := strings.CutPrefix(hostname(pattern), "*")
		return name == suffix || (wild && strings.HasSuffix(name, suffix))
	})
}

// readBody takes in the whole body at once, so that a slow sender holds nothing
// but its connection. It reports whether the request may go on.
func (s *Server) readBody(w *patientWriter, r *http.Request) bool {
	if r.ContentLength == 0 {
		return true
	}
	limit := int64(s.Config.RequestBytes)
	var body bytes.Buffer
	_ = w.control.SetReadDeadline(time.Now().Add(clientPatience))
	var err error = &http.MaxBytesError{Limit: limit}
	if r.ContentLength <= limit {
		body.Grow(int(min(max(r.ContentLength, 0), 64<<10)) + bytes.MinRead)
		_, err = body.ReadFrom(http.MaxBytesReader(w.ResponseWriter, r.Body, limit))
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, reason.RequestTooLarge.Refuse(reason.Facts{Limit: s.Config.RequestBytes}))
		return false
	}
	if err != nil {
		w.Header().Set("Connection", "close")
		refuse(w, reason.RequestCutShort.Err())
		return false
	}
	_ = w.control.SetReadDeadline(time.Time{})
	r.Body = io.NopCloser(&body)
	return true
}

// patientWriter gives up on a client that stops reading, and never on one that only waits.
type patientWriter struct {
	http.ResponseWriter
	control *http.ResponseController
}

func (w *patientWriter) allow(span time.Duration) {
	deadline := time.Time{}
	if span > 0 {
		deadline = time.Now().Add(span)
	}
	_ = w.control.SetWriteDeadline(deadline)
}

func (w *patientWriter) Write(data []byte) (int, error) {
	w.allow(clientPatience)
	defer w.allow(0)
	return w.ResponseWriter.Write(data)
}

func (w *patientWriter) FlushError() error {
	w.allow(clientPatience)
	defer w.allow(0)
	return w.control.Flush()
}

func (w *patientWriter) Flush() { _ = w.FlushError() }

func (w *patientWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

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
