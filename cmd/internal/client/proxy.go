package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"whiteboard/rooms/reason"
)

var (
	// errOtherProgram means that something answered which is neither a whiteboard nor a proxy that has lost its own.
	errOtherProgram = errors.New("something else")
	errHeldBack     = errors.New("the call was not sent")
)

// foreignAnswer returns the error for a response that no whiteboard wrote.
func (c *Client) foreignAnswer(request *http.Request, response *http.Response) error {
	switch response.StatusCode {
	case http.StatusRequestEntityTooLarge:
		return reason.RequestTooLarge.Refuse(reason.Facts{Count: int(request.ContentLength)})
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return &UnreachableError{c.URL, fmt.Errorf("its proxy answered %s", response.Status)}
	}
	return &UnreachableError{c.URL, fmt.Errorf("%w answered %s", errOtherProgram, response.Status)}
}

// CheckNotAway fails, as a call that was never sent, if the server is down. It passes if
// another program answers, since a proxy may keep /health to itself and still pass calls on.
func (c *Client) CheckNotAway(ctx context.Context) error {
	_, err := c.Health(ctx)
	unreachable, ok := errors.AsType[*UnreachableError](err)
	if !ok || errors.Is(err, errOtherProgram) {
		return nil
	}
	return &UnreachableError{c.URL, fmt.Errorf("%w, so %w", unreachable.Cause, errHeldBack)}
}
