package web

import (
	"net/http"
	"regexp"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/sections"
)

func (v *visit) sources() []string {
	return strings.FieldsFunc(v.field("sources"), func(r rune) bool { return r == '\r' || r == '\n' })
}

// topOfPage is an anchor that every browser knows. Without one, it would keep that of the form's own address.
const topOfPage = "top"

// showPosted leads to a place on an entry's page, or to its top if there is a warning to read there.
func (v *visit) showPosted(entry sections.ID, anchor string, result *tools.Result) error {
	path := tools.ThreadPath(v.me.Room.Name, entry)
	if query := warningQuery(result); query != "" {
		path += query
		anchor = topOfPage
	}
	if anchor != "" {
		path += "#" + anchor
	}
	return v.redirect(path)
}

var draftID = regexp.MustCompile(`^[0-9a-f]{1,32}$`)

// confirmSent tells static/drafts.js that the form was accepted, so that it forgets the draft.
func (v *visit) confirmSent() {
	const lastsSeconds = 24 * 60 * 60
	if id := v.r.PostForm.Get("draft"); draftID.MatchString(id) {
		//nolint:gosec // The script must read it, and it holds no secret.
		http.SetCookie(v.w, &http.Cookie{Name: "sent-" + id, Value: "yes", Path: "/", MaxAge: lastsSeconds, SameSite: http.SameSiteLaxMode})
	}
}
