package web

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"whiteboard/sections"
)

// A browser keeps the tokens that it was issued in a cookie apart from its sign-ins, so that a person
// keeps their name over a sign-out or a new room token. Such a token alone signs nobody in.
const (
	memberPrefix = "wbm_"
	// A kept token is a tag for its room and name, and then the token without its prefix.
	tagBytes  = 4
	keptBytes = tagBytes + 26
	mostKept  = 24
	// keptLasts is the longest that browsers keep a cookie.
	keptLasts = 400 * 24 * time.Hour
)

// namesCookie is named after the server's secret and not its port, so that names outlast a change of port.
func (s *site) namesCookie() string { return "whiteboard-own-" + shortHash("names " + s.Secret)[:6] }

// ownTokens are the tokens that a browser keeps, newest first.
type ownTokens [][]byte

func parseOwnTokens(plain []byte) ownTokens {
	if len(plain)%keptBytes != 0 {
		return nil
	}
	return slices.Collect(slices.Chunk(plain, keptBytes))
}

func tagOf(room, name string) []byte {
	sum := sha256.Sum256([]byte(room + "\x00" + sections.Slug(name)))
	return sum[:tagBytes:tagBytes]
}

func tokenIn(kept []byte) string { return memberPrefix + string(kept[tagBytes:]) }

// of returns the token of a name in a room, or "".
func (all ownTokens) of(room, name string) string {
	tag := tagOf(room, name)
	for _, kept := range all {
		if bytes.HasPrefix(kept, tag) {
			return tokenIn(kept)
		}
	}
	return ""
}

// with puts a sign-in's own token first, in place of any earlier one of its name. A sign-in
// that has none only takes that one away, since it would end the sign-in.
func (all ownTokens) with(signedIn grant) ownTokens {
	tag := tagOf(signedIn.Room, signedIn.Name)
	others := slices.DeleteFunc(slices.Clone(all), func(kept []byte) bool { return bytes.HasPrefix(kept, tag) })
	if signedIn.own == "" {
		return others
	}
	return append(ownTokens{append(tag, strings.TrimPrefix(signedIn.own, memberPrefix)...)}, others...)
}

// keepOwnTokens saves the own tokens of the browser's sign-ins. If there are too many, the dead ones go, and then the oldest.
func (v *visit) keepOwnTokens() {
	for _, signedIn := range slices.Backward(v.grants) {
		v.ownTokens = v.ownTokens.with(signedIn)
	}
	if len(v.ownTokens) > mostKept {
		v.ownTokens = slices.DeleteFunc(v.ownTokens, func(kept []byte) bool { return v.isDead(tokenIn(kept)) })
	}
	v.ownTokens = v.ownTokens[:min(len(v.ownTokens), mostKept)]
	v.setCookie(v.namesCookie(), v.sealed(slices.Concat(v.ownTokens...)), keptLasts)
}

// withOwnToken fills in the token that the browser has for a name, and reports whether the name is the browser's.
// A sign-in of the first release has no such token, and owns its name for as long as it works.
func (v *visit) withOwnToken(asked grant) (grant, bool) {
	if own := v.ownTokens.of(asked.Room, asked.Name); own != "" && !v.isDead(own) {
		asked.own = own
		return asked, true
	}
	earlier, found := v.grants.of(asked.Room)
	if !found || sections.Slug(earlier.Name) != sections.Slug(asked.Name) {
		return asked, false
	}
	me, err := v.lookAs(earlier)
	if err == nil && me.Person == me.Alias {
		asked.own = earlier.Token
	}
	return asked, err == nil
}

// takeOwnToken gives a visitor from the first release their own token. If the disk refuses that, their next page tries again.
func (v *visit) takeOwnToken() {
	token, _ := v.stay.IssueOwnToken()
	if token != "" {
		v.grant.own = token
		v.saveGrants(v.grants.with(v.grant))
	}
}
