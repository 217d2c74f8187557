package web

import (
	"net/url"
	"strings"

	"whiteboard/cmd/internal/secrets"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// maskedKey is the value of the parameter key for a key that was not stored. Any other is the id of the post that holds one.
const maskedKey = "masked"

// warningQuery returns the query that makes the page after a write show that write's warnings, or "" if it has none.
func warningQuery(result *tools.Result) string {
	query := url.Values{}
	if result.Masked {
		query.Set("masked", "1")
	}
	if keys := result.Keys; keys != nil && keys.Masked {
		query.Set("key", maskedKey)
	} else if keys != nil {
		query.Set("key", string(keys.ID))
	}
	if len(query) == 0 {
		return ""
	}
	return "?" + query.Encode()
}

// keyWarning is what a page says of a key in the text that was just sent.
type keyWarning struct {
	Words string
	// Path is the address of the post that holds the key. It is empty if the key was not stored.
	Path string
}

// keyWarning returns the warning that the page's address asks for, or nil.
func (v *visit) keyWarning() *keyWarning {
	given := v.field("key")
	facts := reason.Facts{Names: []string{"what looks like a key"}, ID: sections.ID(given)}
	switch {
	case given == maskedKey:
		return &keyWarning{Words: reason.KeyMasked.With(facts).Words(reason.Page)}
	case v.me == nil || v.me.ReadOnly || !sections.IsGeneratedID(facts.ID):
		return nil
	}
	facts.Room = v.me.Room.Name
	return &keyWarning{Words: reason.KeyStored.With(facts).Words(reason.Page), Path: tools.ThreadPath(facts.Room, facts.ID)}
}

// HoldsOwnKey reports whether the visitor wrote the post in this room, and left a well-known key in it.
func (p shownPost) HoldsOwnKey() bool {
	me := p.page.visit.me
	if p.Author != me.Alias || p.Archive != "" || me.ReadOnly {
		return false
	}
	texts := append([]string{p.Title, p.Body}, p.Sources...)
	return len(secrets.Find(strings.Join(texts, "\n"))) > 0
}

// redactKeys removes the well-known keys of a post's thread, and shows what that did.
func redactKeys(v *visit) error {
	post, err := v.postInPath()
	if err != nil {
		return err
	}
	redacted, err := v.redactions.once(v, func() (*rooms.Redacted, error) {
		return call[rooms.Redacted](v, "redact", tools.RedactArgs{ID: post.ID, Keys: true})
	})
	if err != nil {
		return err
	}
	return render(v, "redacted", "Redacted", redacted)
}
