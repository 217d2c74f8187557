package web

import (
	"crypto/sha256"
	"sync"
	"time"
)

// repeatWindow is how long a form that is sent again counts as the same click.
const repeatWindow = time.Minute

// sentForms remembers the results of one kind of form, so that a double click acts once
// and shows that result. The browser drops the answer to the first click.
type sentForms[R any] struct {
	mu    sync.Mutex
	byKey map[[sha256.Size]byte]*sentForm[R]
}

type sentForm[R any] struct {
	mu     sync.Mutex // held while the form is acted on
	result *R         // nil until that has succeeded
}

// once returns the result of act, or the one that the same form with the same content has just had.
// A form is known by its field form_id. The visitor's right to send it must have been checked.
func (s *sentForms[R]) once(v *visit, act func() (*R, error)) (*R, error) {
	if v.field("form_id") == "" {
		return act()
	}
	form := s.find(sha256.Sum256([]byte(v.r.URL.Path + "?" + v.r.Form.Encode())))
	form.mu.Lock()
	defer form.mu.Unlock()
	if form.result != nil {
		return form.result, nil
	}
	result, err := act()
	if err == nil {
		form.result = result
	}
	return result, err
}

func (s *sentForms[R]) find(key [sha256.Size]byte) *sentForm[R] {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byKey == nil {
		s.byKey = map[[sha256.Size]byte]*sentForm[R]{}
	}
	if s.byKey[key] == nil {
		s.byKey[key] = &sentForm[R]{}
		time.AfterFunc(repeatWindow, func() { s.forget(key) })
	}
	return s.byKey[key]
}

func (s *sentForms[R]) forget(key [sha256.Size]byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.byKey, key)
}
