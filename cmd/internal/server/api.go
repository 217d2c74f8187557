package server

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	request := s.requestOf(r)
	operation, versioned := strings.CutPrefix(r.URL.Path, "/api/v1/")
	if !versioned {
		refuse(w, reason.NoRoute.Err())
		return
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		writeJSON(w, http.StatusMethodNotAllowed, tools.Failure{Error: reason.PostOnly.Err()})
		return
	}
	isOperator, err := s.password.isOperator(r)
	if err != nil {
		refuse(w, err)
		return
	}
	request.Operation = operation
	request.Operator = isOperator
	request.Onlooker = r.URL.Query().Has("onlooker")
	request.AtTerminal = r.URL.Query().Has("at_terminal")
	request.CountsOnly = !r.URL.Query().Has("text") || !r.URL.Query().Has("news")
	// Later clients name themselves.
	request.FirstRelease = r.URL.Query().Has("text") && strings.HasPrefix(r.UserAgent(), "Go-http-client/")
	request.Arguments, _ = io.ReadAll(r.Body) // the guard has it in memory
	if r.URL.Query().Get("voice") == string(reason.Terminal) {
		request.Voice = reason.Terminal
	}
	result, err := s.call(r.Context(), request)
	if err != nil {
		refuse(w, err)
		return
	}
	body, err := result.JSON(r.URL.Query().Has("text"))
	if err != nil {
		s.log.Error("result not encoded", "operation", request.Operation, "cause", err)
		refuse(w, err)
		return
	}
	writeBody(w, http.StatusOK, body)
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) {
	if refusal, ok := errors.AsType[*rooms.Error](s.store.CheckHealth()); ok {
		writeJSON(w, http.StatusServiceUnavailable, tools.Failure{Error: refusal})
		return
	}
	writeJSON(w, http.StatusOK, tools.Health{Status: "ok", Service: tools.Service, Version: Version()})
}

func refuse(w http.ResponseWriter, err error) {
	refusal, ok := errors.AsType[*rooms.Error](err)
	if !ok {
		refusal = reason.ServerFault.Err()
	}
	if refusal.Code == rooms.CodeRateLimited {
		w.Header().Set("Retry-After", "1")
	}
	writeJSON(w, tools.HTTPStatus(refusal.Code), tools.Failure{Error: refusal})
}

func writeJSON[T tools.Health | tools.Failure](w http.ResponseWriter, status int, value T) {
	body, _ := json.Marshal(value) // plain strings cannot fail
	writeBody(w, status, body)
}

func writeBody(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n'))
}
