// Package access knows who may enter a room: tokens, names and the roster.
package access

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
)

// The prefixes of the three kinds of token.
const (
	RoomPrefix     = "wbr_"
	MemberPrefix   = "wbm_"
	OperatorPrefix = "wbo_"
)

// Hash is a token's SHA-256 in hexadecimal, which is all that is ever stored.
type Hash string

// NewToken returns a token with 128 random bits, and its hash.
func NewToken(prefix string) (string, Hash) {
	token := prefix + strings.ToLower(rand.Text())
	return token, HashOf(token)
}

// HashOf returns the hash of a token.
func HashOf(token string) Hash {
	sum := sha256.Sum256([]byte(token))
	return Hash(hex.EncodeToString(sum[:]))
}

// Any case matches, because folding a name to lower case would restore the token.
var tokenPattern = regexp.MustCompile(`(?i)(wb[rmo]_)[a-z2-7]{26}`)

// Mask replaces every token in text, and reports whether there was one.
func Mask(text string) (string, bool) {
	if !tokenPattern.MatchString(text) {
		return text, false
	}
	return tokenPattern.ReplaceAllString(text, "${1}[masked]"), true
}
