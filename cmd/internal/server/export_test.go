package server

import (
	"testing"
	"time"
)

// BeImpatient makes the servers of one test, which must not be parallel, give up on a client sooner.
func BeImpatient(t *testing.T, patience time.Duration) {
	before := clientPatience
	clientPatience = patience
	t.Cleanup(func() { clientPatience = before })
}
