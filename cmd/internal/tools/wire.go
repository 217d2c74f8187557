package tools

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"whiteboard/rooms"
)

// Extras are the keys that the JSON API adds to a result.
type Extras struct {
	// Text is the result as MCP would give it, if that was asked for.
	Text     string          `json:"text,omitempty"`
	Awaiting rooms.Attention `json:"awaiting,omitzero"`
	Masked   bool            `json:"masked,omitempty"`
	Keys     *KeyWarning     `json:"key_warning,omitempty"`
}

// JSON returns a result as the JSON API gives it: its value, with the Extras.
func (r *Result) JSON(withText bool) ([]byte, error) {
	extras := Extras{Awaiting: r.Awaiting, Masked: r.Masked, Keys: r.Keys}
	if withText {
		extras.Text = r.Text
	}
	body, valueErr := json.Marshal(r.Value)
	more, extrasErr := json.Marshal(extras)
	if err := errors.Join(valueErr, extrasErr); err != nil {
		return nil, err
	}
	return mergeObjects(body, more), nil
}

// mergeObjects returns one JSON object with the keys of two.
func mergeObjects(first, second []byte) []byte {
	switch {
	case string(first) == "{}":
		return second
	case string(second) == "{}":
		return first
	}
	return slices.Concat(first[:len(first)-1], []byte(","), second[1:])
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
