package rooms

import (
	"errors"
	"fmt"
	"io/fs"

	"whiteboard/rooms/internal/format"
	"whiteboard/rooms/reason"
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
//
// Deprecated: a refusal is a row of the catalogue in package reason.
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

// describeFileError words an error to follow a file's name.
func describeFileError(err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "is missing"
	}
	if _, failed := errors.AsType[*fs.PathError](err); failed {
		return "cannot be read (" + format.Cause(err) + ")"
	}
	return err.Error()
}
