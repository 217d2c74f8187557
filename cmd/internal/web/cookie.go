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
	// maxGrantsBytes leaves room for the cookie of names within the 4 KB of headers that a proxy takes.
	maxGrantsBytes = 2400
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

// grantFor prefers the newer of the room's own sign-in and the operator's.
func (v *visit) grantFor(room string) (grant, bool) {
	_, isOperator := v.operator()
	for _, one := range v.grants {
		if (one.Room == "" && isOperator) || (one.Room != "" && one.Room == sections.Slug(room)) {
			return one, true
		}
	}
	return grant{}, false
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

func (s *site) readGrants(r *http.Request) grants {
	var all grants
	if json.Unmarshal(s.openCookie(r, cookieName(r)), &all) != nil {
		return nil
	}
	return slices.DeleteFunc(all, func(one grant) bool { return one.Password != "" && one.Password != shortHash(s.PasswordHash) })
}

// saveGrants replaces the browser's sign-ins, and drops the oldest if they do not fit.
func (v *visit) saveGrants(all grants) {
	for ; len(all) > 0; all = all[:len(all)-1] {
		plain, _ := json.Marshal(all) // plain strings cannot fail
		if value := v.sealed(plain); len(value) <= maxGrantsBytes {
			v.grants = all
			v.setCookie(cookieName(v.r), value, signInLasts)
			return
		}
	}
	v.grants = nil
	v.setCookie(cookieName(v.r), "", 0)
}

// setCookie removes the cookie if value is empty.
func (v *visit) setCookie(name, value string, lasts time.Duration) {
	cookie := &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: int(lasts.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: v.r.TLS != nil || strings.HasPrefix(v.BaseURL(v.r), "https://"+v.r.Host),
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(v.w, cookie)
}
