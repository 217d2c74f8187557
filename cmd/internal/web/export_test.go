package web

import "net/http"

// SealedCookie returns a cookie of sign-ins with this content.
func SealedCookie(secret string, r *http.Request, plain string) *http.Cookie {
	return &http.Cookie{Name: cookieName(r), Value: (&site{seal: newSeal(secret)}).sealed([]byte(plain))}
}
