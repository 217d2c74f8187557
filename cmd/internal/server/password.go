package server

import (
	"net/http"
	"sync"
	"time"

	"whiteboard/rooms/reason"

	"golang.org/x/crypto/bcrypt"
	"golang.org/x/time/rate"
)

// After a few failures, one try in every failureCost is let through.
const (
	freeFailures = 5
	failureCost  = 2 * time.Second
)

// password checks the operator's password. Failures are counted for the whole
// server, since addresses are cheap and a proxy hides them; the operator's key
// is never slowed.
type password struct {
	hash     string
	mu       sync.Mutex
	failures *rate.Limiter
}

func newPassword(hash string) *password {
	return &password{hash: hash, failures: rate.NewLimiter(rate.Every(failureCost), freeFailures)}
}

func (p *password) check(given string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failures.Tokens() < 1 {
		return reason.TooManyFailedSignIns.Err()
	}
	if p.hash != "" && bcrypt.CompareHashAndPassword([]byte(p.hash), []byte(given)) == nil {
		return nil
	}
	p.failures.Allow() // counts the failure
	return reason.WrongPassword.Err()
}

// isOperator reports whether a request has the operator's password, as Basic authentication.
func (p *password) isOperator(r *http.Request) (bool, error) {
	user, given, found := r.BasicAuth()
	if !found || user != "operator" { // other users are a proxy's business
		return false, nil
	}
	err := p.check(given)
	return err == nil, err
}
