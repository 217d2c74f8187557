// Package notifier delivers notifications to the one address that the operator has set.
//
// That address is a secret: whoever knows it can post to it. No error and no log line of this package holds any part of it.
package notifier

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"whiteboard/cmd/internal/neterror"
	"whiteboard/cmd/internal/secrets"
	"whiteboard/rooms"
)

const (
	// attemptLimit bounds one attempt, and so how long a delivery can hold up the server's stop.
	attemptLimit = 5 * time.Second
	// mostAtOnce is how many attempts may be under way, for all rooms together.
	mostAtOnce = 4
	// titleChars is how much of a title is sent.
	titleChars = 200
)

// Sender delivers notifications. It is safe for concurrent use.
type Sender struct {
	target Target
	link   func(rooms.Notification) string
	log    *slog.Logger
	client *http.Client
	// pauses are the waits between attempts.
	pauses []time.Duration
	turns  chan struct{}

	delivered, failed atomic.Uint64
}

// New returns a sender to a target that has passed its Check. link returns the address of a notification's page.
func New(target Target, link func(rooms.Notification) string, log *slog.Logger) *Sender {
	neverRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Sender{
		target: target, link: link, log: log, client: &http.Client{CheckRedirect: neverRedirect, Timeout: attemptLimit},
		pauses: []time.Duration{time.Second, 5 * time.Second, 20 * time.Second}, turns: make(chan struct{}, mostAtOnce),
	}
}

// Counts returns how many notifications were delivered, and how many were given up. Trials are not counted.
func (s *Sender) Counts() (delivered, failed uint64) { return s.delivered.Load(), s.failed.Load() }

// Deliver sends a notification, and tries again a few times before it gives up. It returns false
// if stopping was closed first, or if it is no longer due. An attempt that has begun is completed, so that its outcome is known.
func (s *Sender) Deliver(current rooms.CurrentNotification, stopping <-chan struct{}) (finished bool) {
	for attempt := 0; ; attempt++ {
		if !s.takeTurn(stopping) {
			return false
		}
		notification := current()
		if notification == nil {
			<-s.turns
			return false
		}
		err := s.post(context.Background(), *notification)
		<-s.turns
		if err == nil {
			s.delivered.Add(1)
			return true
		}
		if attempt == len(s.pauses) {
			s.log.Error("notification not delivered", "room", notification.Room, "kind", notification.Kind, "cause", err.Error())
			s.failed.Add(1)
			return true
		}
		select {
		case <-time.After(s.pauses[attempt]):
		case <-stopping:
			return false
		}
	}
}

// takeTurn waits until another attempt may begin. It returns false, and holds no turn, once stopping is closed.
func (s *Sender) takeTurn(stopping <-chan struct{}) bool {
	s.turns <- struct{}{}
	select {
	case <-stopping:
		<-s.turns
		return false
	default:
		return true
	}
}

// SendTrial makes one attempt to deliver a notification that is about no room.
func (s *Sender) SendTrial(ctx context.Context) error {
	return s.post(ctx, rooms.Notification{ID: "msg_" + rand.Text(), Kind: "trial", Summary: "This is a trial notification", Due: time.Now()})
}

func (s *Sender) post(ctx context.Context, notification rooms.Notification) error {
	notification.Title = safeTitle(notification.Title)
	header, body := formats[s.target.Format](message{Notification: notification, link: s.link(notification), secret: s.target.Secret})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.target.URL, bytes.NewReader(body))
	if err != nil {
		return withoutAddress(err)
	}
	request.Header = header
	request.Header.Set("User-Agent", "whiteboard")
	response, err := s.client.Do(request)
	if err != nil {
		return withoutAddress(err)
	}
	_ = response.Body.Close() // it is not read, since it may repeat the address
	switch status := response.StatusCode; {
	case status >= http.StatusBadRequest:
		return fmt.Errorf("the receiver answered with status %d", status)
	case status >= http.StatusMultipleChoices:
		return fmt.Errorf("the receiver answered with a redirect (%d), which is not followed", status)
	}
	return nil
}

// safeTitle masks the keys and tokens in a title. It shortens the title only then, since a part of a key would not be recognised.
func safeTitle(title string) string {
	masked, _ := rooms.Mask(secrets.Masked(title))
	if characters := []rune(masked); len(characters) > titleChars {
		return string(characters[:titleChars-1]) + "…"
	}
	return masked
}

// withoutAddress replaces an error of net/http, whose words hold the address, by one that says only its kind.
func withoutAddress(err error) error {
	_, isDNS := errors.AsType[*net.DNSError](err)
	_, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	netError, isNet := errors.AsType[net.Error](err)
	switch {
	case isDNS:
		return errors.New("the receiver's host name was not found")
	case isCertificate:
		return errors.New("the receiver's certificate is not trusted")
	case errors.Is(err, neterror.ConnectionRefused):
		return errors.New("the receiver refused the connection")
	case isNet && netError.Timeout():
		return errors.New("the receiver did not answer in time")
	}
	return errors.New("the connection to the receiver failed")
}
