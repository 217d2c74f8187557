package tools

import (
	"context"

	"whiteboard/cmd/internal/secrets"
	"whiteboard/rooms"
)

// RedactArgs are the arguments of redact.
type RedactArgs struct {
	Who
	ID    string `json:"id" arg:"required"`
	Text  string `json:"text,omitempty" arg:"secret" doc:"the exact text to remove"`
	Keys  bool   `json:"keys,omitempty" doc:"instead of text: the well-known keys in the post's thread"`
	Whole bool   `json:"whole,omitempty" doc:"instead of text: the title and the body of the post and its revisions"`
}

var redact = define(Operation{
	Name: "redact", Effect: destroys,
	Traits:      Traits{ServedByArchive: true},
	Description: "Remove a text for good from a room and its archive, for a post's author, the moderator or the operator. `whiteboard redact` calls it.",
}, func(_ context.Context, c *call, args *RedactArgs) (*rooms.Redacted, error) {
	id, err := parseID("id", args.ID)
	if err != nil {
		return nil, err
	}
	return rooms.Redact(c.Session, rooms.Redaction{ID: id, Text: args.Text, Keys: args.Keys, Whole: args.Whole, FindKeys: keysIn})
}, func(out *text, _ *RedactArgs, redacted *rooms.Redacted) { out.redacted(redacted) })

func keysIn(text string) []string {
	var keys []string
	for _, key := range secrets.Find(text) {
		keys = append(keys, key.Text)
	}
	return keys
}

func (t *text) redacted(redacted *rooms.Redacted) {
	for _, room := range redacted.Rooms {
		if len(room.Posts) == 0 {
			t.line("In %s no post was changed.", room.Room)
		} else {
			t.line("Redacted %s in %s, as %s: %s.", pluralize(len(room.Posts), "post"), room.Room, redacted.By, joinFew(room.Posts))
		}
		if len(room.Left) > 0 {
			t.line("The text is STILL in %s of %s. Its moderator can redact a post with --text; a file that keeps it must be edited by hand.", joinFew(quoteEach(room.Left)), room.Room)
		}
		if len(room.Unsearched) > 0 {
			t.line("NOT searched in %s, being too large or closed to the server: %s.", room.Room, joinFew(quoteEach(room.Unsearched)))
		}
	}
	if redacted.Unreached != "" {
		t.line("The archive was NOT searched. %s", redacted.Unreached)
	}
	t.line("Git history, backups and what members have already read are yours to clean, so have a key replaced. An export loses the text when you run it again.")
}
