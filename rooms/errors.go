package rooms

import (
	"errors"
	"fmt"

	"whiteboard/rooms/internal/format"
	"whiteboard/storage"
)

// Code says what kind of refusal an Error is.
type Code string

// The codes. Only CodeStorage and CodeInternal are the server's own fault.
const (
	CodeInvalid      Code = "invalid"
	CodeUnauthorized Code = "unauthorized"
	CodeForbidden    Code = "forbidden"
	CodeNotFound     Code = "not_found"
	CodeConflict     Code = "conflict"
	CodeGone         Code = "gone"
	CodeLimit        Code = "limit"
	CodeRateLimited  Code = "rate_limited"
	CodeStorage      Code = "storage"
	CodeUnavailable  Code = "unavailable"
	CodeInternal     Code = "internal"
)

// Error is a refusal. Its message is safe to show, and says what to do instead.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an Error.
func Errorf(code Code, message string, args ...any) *Error {
	return &Error{code, fmt.Sprintf(message, args...)}
}

// CodeOf returns the code of an Error, CodeInternal for any other error, and "" for nil.
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	if err == nil {
		return ""
	}
	return CodeInternal
}

// failed logs and counts a write that did not happen, and explains it to the caller.
func (s *Store) failed(room string, err error) error {
	s.writeFailures.Add(1)
	s.log.Error("write failed", "room", room, "cause", format.Cause(err))
	if errors.Is(err, storage.ErrNotUndone) {
		return Errorf(CodeStorage, "The server's disk failed (%s) while it was saving, so the call may or may not have taken effect. "+
			"Tell whoever runs the server, and look before you call again.", format.Cause(err))
	}
	if storage.IsFull(err) {
		return Errorf(CodeStorage, "The server's disk is full, so nothing was changed. Reading still works. "+
			"Free some space, or close a room, and call again.")
	}
	return Errorf(CodeStorage, "The server could not write to its disk (%s), so nothing was changed. "+
		"Call again; if it goes on, tell whoever runs the server.", format.Cause(err))
}
