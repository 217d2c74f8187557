package reason

import (
	"errors"

	"whiteboard/sections"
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
	Reason  Reason `json:"reason,omitempty"`

	// statement is nil in an error that came over the network.
	statement *Statement
}

func (e *Error) Error() string { return e.Message }

// Refuse returns the reason as an error, worded for a model.
func (r Reason) Refuse(facts Facts) *Error {
	statement := r.With(facts)
	return &Error{Code: statement.code(), Message: statement.Words(Model), Reason: r, statement: statement}
}

// Err is Refuse for a reason whose words need no facts.
func (r Reason) Err() *Error { return r.Refuse(Facts{}) }

func (s *Statement) code() Code {
	code := catalogue[s.Reason].code
	if code == "" && s.Facts.Because != nil {
		return s.Facts.Because.code()
	}
	return code
}

// In returns the refusal in another voice.
func (e *Error) In(voice Voice) *Error {
	worded := *e
	if e.statement != nil {
		worded.Message = e.statement.Words(voice)
	}
	return &worded
}

// Link returns where a page can send its reader next. The id is set for a thread.
func (e *Error) Link() (Place, sections.ID) {
	if e.statement == nil {
		return Nowhere, ""
	}
	place := catalogue[e.Reason].link
	switch place {
	case ThreadOfID:
		return place, e.statement.Facts.ID
	case ThreadOfOtherID:
		return place, e.statement.Facts.OtherID
	default:
		return place, ""
	}
}

// Of returns the reason of a refusal, and "" for any other error.
func Of(err error) Reason {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Reason
	}
	return ""
}

// StatementOf returns what a refusal states. Any other error is the server's own fault.
func StatementOf(err error) *Statement {
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.statement != nil {
		return refusal.statement
	}
	return ServerFault.With(Facts{})
}
