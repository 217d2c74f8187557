package web

import (
	"net/url"

	"whiteboard/cmd/internal/tools"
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

// keyWarning returns the warning that the page's address asks for, or "".
func (v *visit) keyWarning() string {
	given := v.field("key")
	facts := reason.Facts{Names: []string{"what looks like a key"}, ID: sections.ID(given)}
	switch {
	case given == maskedKey:
		return reason.KeyMasked.With(facts).Words(reason.Page)
	case v.me == nil || !sections.IsGeneratedID(facts.ID):
		return ""
	}
	facts.Room = v.me.Room.Name
	return reason.KeyStored.With(facts).Words(reason.Page)
}
