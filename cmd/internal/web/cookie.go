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

	"whiteboard/rooms"
	"whiteboard/sections"
)

const (
	cookieSeconds  = 30 * 24 * 60 * 60
	maxCookieBytes = 3800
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

func (g grant) caller(room string) rooms.Caller {
	return rooms.Caller{Room: room, Token: g.Token, Operator: g.Password != "", Author: g.Name, Person: g.Name != ""}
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
	return found, ok && v.Table.Store.CheckOperator(found.caller("")) == nil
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

func mark(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

// cookieName differs between two servers on one host.
func cookieName(r *http.Request) string { return "whiteboard-" + mark(r.Host)[:6] }

func (s *site) readGrants(r *http.Request) grants {
	cookie, err := r.Cookie(cookieName(r))
	if err != nil {
		return nil
	}
	sealed, _ := base64.RawURLEncoding.DecodeString(cookie.Value)
	plain, err := s.seal.Open(nil, nil, sealed, nil)
	var all grants
	if err != nil || json.Unmarshal(plain, &all) != nil {
		return nil
	}
	return slices.DeleteFunc(all, func(one grant) bool { return one.Password != "" && one.Password != mark(s.PasswordHash) })
}

// save replaces the browser's sign-ins, and drops the oldest if they do not fit.
func (v *visit) save(all grants) {
	for ; len(all) > 0; all = all[:len(all)-1] {
		plain, _ := json.Marshal(all) // plain strings cannot fail
		if value := base64.RawURLEncoding.EncodeToString(v.seal.Seal(nil, nil, plain, nil)); len(value) <= maxCookieBytes {
			v.grants = all
			v.setCookie(cookieName(v.r), value)
			return
		}
	}
	v.grants = nil
	v.setCookie(cookieName(v.r), "")
}

// setCookie removes the cookie if value is empty.
func (v *visit) setCookie(name, value string) {
	cookie := &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: cookieSeconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: v.r.TLS != nil || strings.HasPrefix(v.BaseURL(v.r), "https://"+v.r.Host),
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(v.w, cookie)
}
