package reason

// Refusals and warnings about keys, and refusals of a redaction. None repeats the text.
var (
	KeyRefused = define("key_refused", row{
		code: CodeInvalid,
		what: "Nothing was stored: the text holds {{list .Names}}, and this server stores no keys.",
		next: "Take the key out, say where it is kept instead, and send the text again.",
	})
	KeyMasked = define("key_masked", row{
		what: "The text held {{list .Names}}, and was stored with [masked] in its place. Never put keys in posts.",
	})
	KeyStored = define("key_stored", row{
		what: "Warning: the text holds {{list .Names}}, which everyone in the room can now read.",
		next: "{{if .ID}}Remove it with `whiteboard redact {{.ID}} --keys --room {{.Room}}`" +
			"{{else}}The moderator can remove it with `whiteboard redact ID --text -`, naming any post{{end}}, and have the key replaced.",
		page: "Remove it here or with `whiteboard redact {{.ID}} --keys --room {{.Room}}`, and have the key replaced.",
	})
	AuthorRedacts = define("author_redacts", row{
		code: CodeForbidden,
		what: "Only the author of {{.ID}}, {{.Alias}}, the moderator of {{.Room}} or the operator can redact it.",
		next: "{{if .Typed}}Your name was only typed: use your member token.{{else}}Ask one of them.{{end}}",
	})
	ModeratorRedacts = define("moderator_redacts", row{
		code: CodeForbidden,
		what: "The server wrote {{.ID}}, so only the moderator of {{.Room}} or the operator can redact it.",
		next: "Ask one of them.",
	})
	RedactInArchive = define("redact_in_archive", row{
		code: CodeForbidden,
		what: "{{.ID}} is in the archive {{.OtherRoom}}, where only its author, that archive's moderator or the operator can redact it.",
		next: "One of them can run `whiteboard redact {{.ID}} --room {{.OtherRoom}}`.",
	})
	RedactWhat = define("redact_what", row{
		code:     CodeInvalid,
		what:     "Say what to redact, in exactly one way.",
		next:     "Give text, keys=true or whole=true.",
		terminal: "Give --text with a text, or --keys, or neither for the whole title and body.",
	})
	RedactTooShort = define("redact_too_short", row{
		code: CodeInvalid,
		what: "A text of fewer than {{.Limit}} bytes is part of too many words to remove it safely.",
		next: "Give it with what stands around it, or redact the whole post.",
	})
	NothingToRedact = define("nothing_to_redact", row{
		code: CodeNotFound,
		what: "Nothing was changed: that is nowhere in the thread of {{.ID}}, nor in anything else that you may redact. It may be gone already.",
		next: "A text must match exactly, also in its case.",
	})
	RedactionUnfinished = define("redaction_unfinished", row{
		code: CodeStorage,
		what: "A redaction is recorded, but some files still hold the text: {{.Cause}}. The server finishes it by itself once the disk allows.",
	})
)
