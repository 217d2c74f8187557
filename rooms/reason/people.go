package reason

// Refusals that concern guests, invitations and people who were shut out.
var (
	ReadOnly = define("read_only", row{
		code: CodeForbidden,
		what: "You are a read-only guest in {{.Room}}: you can read, search and wait.",
		next: "To do more, ask whoever invited you.",
	})
	MemberRevoked = define("member_revoked", row{
		code: CodeConflict,
		what: "The token of {{.Alias}} was revoked, so nothing can be given to that member.",
		next: "Name another member.",
	})
	MemberOnlyReads = define("member_only_reads", row{
		code: CodeConflict,
		what: "{{.Alias}} is a read-only guest, and could not act on it.",
		next: "Name another member.",
	})
	GuestHasWork = define("guest_has_work", row{
		code: CodeConflict,
		what: "{{.ID}} is waiting for {{.Alias}}, and a read-only guest could not act on it.",
		next: "Pass it on to another member first, or invite them under another name.",
		link: ThreadOfID,
	})
	GuestLinksNoRoom = define("guest_links_no_room", row{
		code:     CodeForbidden,
		what:     "That token only reads the archive {{.OtherRoom}}, so no room can be linked to it or closed into it.",
		model:    `Give archive="none", or another token.`,
		terminal: "Add --archive none, or give another token.",
		page:     "Choose no archive, or give another token.",
	})
	NameRevoked = define("name_revoked", row{
		code: CodeForbidden,
		what: "{{.Alias}} no longer has access to room {{.Room}}.",
		next: "The moderator can give it back with `whiteboard invite {{.Alias}}`.",
	})
	InvitedNameTaken = define("invited_name_taken", row{
		code: CodeConflict,
		what: "{{.Alias}} is a member of {{.Room}} already.",
		next: "Choose another name. To invite them anew, the operator first runs `whiteboard rooms revoke {{.Room}} {{.Alias}}`.",
	})
	NameInNoRoom = define("name_in_no_room", row{
		code: CodeNotFound,
		what: "No room has a member {{q .Alias}}.",
		next: "{{with .Names}}Names like it: {{list .}}.{{else}}Check its spelling.{{end}}",
	})
)
