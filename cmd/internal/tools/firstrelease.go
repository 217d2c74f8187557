package tools

import (
	"crypto/sha256"
	"sync"
)

// firstReleaseTokens remembers which tokens a client of the first release holds. Such a client
// peeks with a token when it learns it, and its hook does so again before each call that it supplies it to.
type firstReleaseTokens struct {
	mu     sync.Mutex
	hashes map[[sha256.Size]byte]bool
}

// notePeek records which kind of client has last peeked with a token.
func (f *firstReleaseTokens) notePeek(token string, byFirstRelease bool) {
	const most = 10_000
	hash := sha256.Sum256([]byte(token))
	f.mu.Lock()
	defer f.mu.Unlock()
	if !byFirstRelease {
		delete(f.hashes, hash)
		return
	}
	if f.hashes == nil || len(f.hashes) >= most {
		f.hashes = map[[sha256.Size]byte]bool{}
	}
	f.hashes[hash] = true
}

func (f *firstReleaseTokens) holds(token string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.hashes[sha256.Sum256([]byte(token))]
}
