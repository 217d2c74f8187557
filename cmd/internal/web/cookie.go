package web

import (
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"whiteboard/rooms"
	"whiteboard/sections"
)

const (
	signInLasts = 30 * 24 * time.Hour
	// maxGrantsBytes leaves room for the cookie of own tokens within the 4 KB of headers that a proxy takes.
	maxGrantsBytes = 2200
)

// grant is one sign-in. It keeps the token, which is checked on every request,
// so that a sign-in ends when its token does.
type grant struct {
	// Room is empty for the operator.
	Room  string `json:"r,omitempty"`
	Token string `json:"t,omitempty"`
	// Password marks the operator's password as it was at the sign-in.
	Password string `json:"p,omitempty"`
	Name     string `json:"n,omitempty"`
	// own is the person's own token, if this browser keeps it. It is stored with the ownTokens.
	own string
}

// grants are a browser's sign-ins, newest first.
type grants []grant

func (all grants) without(room string) grants {
	return slices.DeleteFunc(slices.Clone(all), func(one grant) bool { return one.Room == room })
}

func (all grants) with(added grant) grants { return append(grants{added}, all.without(added.Room)...) }

func (all grants) of(room string) (grant, bool) {
	if at := slices.IndexFunc(all, func(one grant) bool { return one.Room == room }); at >= 0 {
		return all[at], true
	}
	return grant{}, false
}

// operator returns the operator's sign-in, if it still holds.
func (v *visit) operator() (grant, bool) {
	found, ok := v.grants.of("")
	return found, ok && v.isOperator(found)
}

func (v *visit) isOperator(signedIn grant) bool {
	return v.Table.Store.CheckOperator(rooms.Caller{Token: signedIn.Token, Operator: signedIn.Password != ""}) == nil
}

// grantFor prefers the operator's sign-in to the room's own.
func (v *visit) grantFor(room string) (grant, bool) {
	if operator, isOperator := v.operator(); isOperator {
		return operator, true
	}
	signedIn, found := v.grants.of(sections.Slug(room))
	return signedIn, found && signedIn.Room != ""
}

// newSeal encrypts the cookie, since a browser sends it to every port of a host.
func newSeal(secret string) cipher.AEAD {
	key := sha256.Sum256([]byte("whiteboard cookie " + cmp.Or(secret, rand.Text())))
	block, _ := aes.NewCipher(key[:]) // the key has a valid size
	seal, _ := cipher.NewGCMWithRandomNonce(block)
	return seal
}

func shortHash(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

// cookieName differs between two servers on one host.
func cookieName(r *http.Request) string { return "whiteboard-" + shortHash(r.Host)[:6] }

// openCookie returns what was sealed in a cookie, or nil.
func (s *site) openCookie(r *http.Request, name string) []byte {
	cookie, err := r.Cookie(name)
	if err != nil {
		return nil
	}
	sealed, _ := base64.RawURLEncoding.DecodeString(cookie.Value) // what is damaged does not open
	plain, _ := s.seal.Open(nil, nil, sealed, nil)
	return plain
}

func (s *site) sealed(plain []byte) string {
	return base64.RawURLEncoding.EncodeToString(s.seal.Seal(nil, nil, plain, nil))
}

// readCookies takes in the browser's sign-ins and its own tokens.
func (v *visit) readCookies() {
	v.ownTokens = parseOwnTokens(v.openCookie(v.r, v.namesCookie()))
	var all grants
	if json.Unmarshal(v.openCookie(v.r, cookieName(v.r)), &all) != nil {
		return
	}
	for _, one := range all {
		if one.Password == "" || one.Password == shortHash(v.PasswordHash) {
			one.own = v.ownTokens.of(one.Room, one.Name)
			v.grants = append(v.grants, one)
		}
	}
}

// saveGrants replaces the browser's sign-ins. If they do not fit, the ended ones go, and then the oldest but for the operator's.
func (v *visit) saveGrants(all grants) {
	if !v.fits(all) {
		all = slices.DeleteFunc(slices.Clone(all), func(one grant) bool { return one.Room != "" && v.isDead(one.Token) })
	}
	for !v.fits(all) {
		oldest := len(all) - 1
		if oldest > 0 && all[oldest].Room == "" {
			oldest--
		}
		all = all.without(all[oldest].Room)
	}
	v.grants = all
	v.setCookie(cookieName(v.r), v.sealedGrants(all), signInLasts)
	v.keepOwnTokens()
}

func (s *site) fits(all grants) bool {
	return len(all) <= mostKept && len(s.sealedGrants(all)) <= maxGrantsBytes
}

func (s *site) sealedGrants(all grants) string {
	if len(all) == 0 {
		return ""
	}
	plain, _ := json.Marshal(all) // plain strings cannot fail
	return s.sealed(plain)
}

// setCookie replaces what this response has said of a cookie. It removes the cookie if value is empty.
func (v *visit) setCookie(name, value string, lasts time.Duration) {
	cookie := &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(lasts.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: v.r.TLS != nil || strings.HasPrefix(v.BaseURL(v.r), "https://"+v.r.Host),
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	header := v.w.Header()
	header["Set-Cookie"] = slices.DeleteFunc(header["Set-Cookie"], func(earlier string) bool { return strings.HasPrefix(earlier, name+"=") })
	http.SetCookie(v.w, cookie)
}
