package tools

import (
	"net/http"

	"whiteboard/rooms"
)

// Extras are the keys that the JSON API adds to a result.
type Extras struct {
	// Text is the result as MCP would give it, if that was asked for.
	Text     string          `json:"text,omitempty"`
	Awaiting rooms.Attention `json:"awaiting,omitzero"`
	Masked   bool            `json:"masked,omitempty"`
}

// Failure is the JSON API's body for a refusal.
type Failure struct {
	Error *rooms.Error `json:"error"`
}

// HTTPStatus returns the status that fits a refusal.
func HTTPStatus(code rooms.Code) int {
	switch code {
	case rooms.CodeInvalid:
		return http.StatusBadRequest
	case rooms.CodeUnauthorized:
		return http.StatusUnauthorized
	case rooms.CodeForbidden:
		return http.StatusForbidden
	case rooms.CodeNotFound:
		return http.StatusNotFound
	case rooms.CodeConflict:
		return http.StatusConflict
	case rooms.CodeGone:
		return http.StatusGone
	case rooms.CodeLimit:
		return http.StatusRequestEntityTooLarge
	case rooms.CodeRateLimited:
		return http.StatusTooManyRequests
	case rooms.CodeStorage:
		return http.StatusInsufficientStorage
	case rooms.CodeUnavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

// Health is the body of /health.
type Health struct {
	Status  string `json:"status"`
	Service string `json:"service"`
	Version string `json:"version"`
}

// Service names this program in Health and to MCP clients.
const Service = "whiteboard"
