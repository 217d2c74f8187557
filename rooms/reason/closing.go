package reason

// Refusals of a close that leaves threads out, and of a preview.
var (
	OmitsUnknown = define("omits_unknown", row{
		code:     CodeNotFound,
		what:     "Nothing was closed: there is no post {{.ID}} in this room to leave out.",
		model:    "room_close(preview=true) shows the ids.",
		terminal: "--preview shows the ids.",
	})
	OmitsReply = define("omits_reply", row{
		code: CodeInvalid,
		what: "Nothing was closed: {{.ID}} is a reply, and only a whole thread can be left out.",
		next: "Its thread is {{.OtherID}}.",
	})
	OmitsSaved = define("omits_saved", row{
		code: CodeConflict,
		what: "Nothing was closed: an earlier try has already saved {{.ID}} to the archive {{.OtherRoom}}.",
		next: "Close without leaving it out, and withdraw it there.",
	})
	CloseWouldFail = define("close_would_fail", row{
		what: "Nothing has changed. A close into the archive {{.OtherRoom}} would be refused.{{with .Because}} {{words .}}{{end}}",
	})
	ArchiveHasNoToken = define("archive_has_no_token", row{
		code: CodeConflict,
		what: "The archive {{.OtherRoom}} has no tokens yet, as after a clone.",
		next: "Run `whiteboard rooms rotate {{sh .OtherRoom}}` first.",
	})
	KeepInAnArchive = define("keep_in_an_archive", row{
		what:     "An archive would keep the record, the tasks and the notes.",
		model:    `Close with its archive_token; room_create(name=…, mode="archive") makes one.`,
		terminal: "Close with its --archive-token; `whiteboard create NAME --mode archive` makes one.",
	})
	KeepAsAFinding = define("keep_as_a_finding", row{
		what:     "To keep what would be lost, write it as a finding first:",
		model:    `board_write(section="findings", title=…, content=…).`,
		terminal: "`whiteboard write findings TITLE TEXT`.",
	})
	// PreviewAsRefusal holds the preview's own text in Cause. Members' words are quoted in it already.
	PreviewAsRefusal = define("preview_as_refusal", row{
		code: CodeConflict,
		what: "This preview is marked as an error only because your whiteboard client would otherwise forget your token.\n{{.Cause}}\n",
	})
)
