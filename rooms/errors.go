package rooms

import (
	"errors"
	"fmt"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/reason"
	"whiteboard/storage"
)

type (
	// Code says what kind of refusal an Error is.
	Code = reason.Code
	// Error is a refusal. Its message is safe to show, and says what to do instead.
	Error = reason.Error
)

// The codes. Only CodeStorage and CodeInternal are the server's own fault.
const (
	CodeInvalid      = reason.CodeInvalid
	CodeUnauthorized = reason.CodeUnauthorized
	CodeForbidden    = reason.CodeForbidden
	CodeNotFound     = reason.CodeNotFound
	CodeConflict     = reason.CodeConflict
	CodeGone         = reason.CodeGone
	CodeLimit        = reason.CodeLimit
	CodeRateLimited  = reason.CodeRateLimited
	CodeStorage      = reason.CodeStorage
	CodeUnavailable  = reason.CodeUnavailable
	CodeInternal     = reason.CodeInternal
)

// Errorf returns an Error that has no reason.
func Errorf(code Code, message string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(message, args...)}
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
