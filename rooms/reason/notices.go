package reason

// Notices in a member's inbox.
var (
	MemberChanged = define("member_changed", row{
		what: "{{.Alias}} {{.Situation}}.",
	})
	// MemberNeverStarted has the member's open tasks in Names.
	MemberNeverStarted = define("member_never_started", row{
		what: "{{.Alias}} {{.Situation}}{{with .Names}}, and owns {{list .}}{{end}}.",
		next: "Check how it was launched, dispatch it again, or have another member take its work over. It need not be removed.",
		model: "Dispatch it again with room_expect, or go on without it: it need not be removed. Whoever calls handover_takeover(from={{q .Alias}}) gets its work." +
			"{{with .Names}} The moderator drops a task with task_advance(id={{q (index . 0)}}, abandon=true).{{end}}",
	})
	MemberSilent = define("member_silent", row{
		what: "{{.Alias}} {{.Situation}}. It may be in a long run, or it may have stopped.",
	})
	NoLongerHolds = define("no_longer_holds", row{
		what: "That no longer holds: now it {{.Situation}}.",
	})
	NowInDoubt = define("now_in_doubt", row{
		what: "{{.ID}} is now {{.Status}}.",
	})
	QuestionStranded = define("question_stranded", row{
		what:     "Your question {{.ID}} {{q .Title}} is for {{.Alias}}, who {{.Situation}}.",
		model:    "To pass it on: board_reply(id={{q .ID}}, to=…, content=…).",
		terminal: "To pass it on: `whiteboard reply {{.ID}} TEXT --to ALIAS`.",
	})
	HandoverStranded = define("handover_stranded", row{
		what:     "Your handover {{.ID}} is offered to {{.Alias}}, who {{.Situation}}.",
		model:    "To offer it to another, call handover_prepare again.",
		terminal: "To offer it to another, prepare it again.",
	})
	QuestionOverdue = define("question_overdue", row{
		what:     "Your question {{.ID}} {{q .Title}} is still unanswered, and its needed_by has passed.",
		model:    "To pass it on: board_reply(id={{q .ID}}, to=…, content=…).",
		terminal: "To pass it on: `whiteboard reply {{.ID}} TEXT --to ALIAS`.",
	})
	NearMatch = define("near_match", row{
		what:     "A near match for {{.Awaited}}, which you wait for: {{.Alias}} wrote {{.Type}} {{.ID}} {{q .Title}}{{.Status.Warning}}.",
		model:    "If that is it, board_read(id={{q .ID}}); if not, wait again.",
		terminal: "If that is it, run `whiteboard read {{.ID}}`; if not, wait again.",
	})
	MatchInArchive = define("match_in_archive", row{
		what:     "You wait for {{.Awaited}}, and the archive {{.OtherRoom}} has {{.ID}} {{.Type}} {{q .Title}} [{{.Status}}].",
		model:    "If that will do, board_read(id={{q .ID}}); for a new one, wait again.",
		terminal: "If that will do, run `whiteboard read {{.ID}}`; for a new one, wait again.",
	})
	MatchSuperseded = define("match_superseded", row{
		what:     "You wait for {{.Awaited}}, and the archive {{.OtherRoom}} has {{.ID}} {{.Type}} {{q .Title}} [superseded by {{.OtherID}}].",
		model:    "If that will do, board_read(id={{q .OtherID}}); for a new one, wait again.",
		terminal: "If that will do, run `whiteboard read {{.OtherID}}`; for a new one, wait again.",
	})
	WaitsInACircle = define("waits_in_a_circle", row{
		what: `Deadlock: you wait for {{.Awaited}}, and the waits form a circle ({{join .Names " → "}}).`,
		next: "One of you must go first: write what you can, or ask the moderator.",
	})
	BlockerGone = define("blocker_gone", row{
		what: `Deadlock: you wait for {{.Awaited}} ({{join .Names " → "}}), but {{.Alias}} {{.Situation}}.`,
		next: "Ask the moderator, or go on without it.",
	})
	BlockerDone = define("blocker_done", row{
		what: `You wait for {{.Awaited}}, but {{.Alias}} is done. It wrote {{or (list .Names) "nothing"}}.`,
	})
	ClaimEnded = define("claim_ended", row{
		what: "The moderator ended your claim on {{q .Path}}.",
	})
	RoomExpiresSoon = define("room_expires_soon", row{
		what:     `The room expires at {{.Time.UTC.Format "15:04 UTC"}}, and is then deleted.`,
		model:    "If work goes on, call room_extend(hours).",
		terminal: "If work goes on, run `whiteboard call room_extend '{\"hours\": 24}'`.",
		page:     "If work goes on, extend it.",
	})
)

// CitationsUnreadable comes with the results of `whiteboard verify` and `whiteboard why`.
var CitationsUnreadable = define("citations_unreadable", row{
	what: "What {{q .Path}} in {{.Room}} cites is left out, since that file cannot be read: {{q .Cause}}.",
})

// Findings of an audit.
var (
	FileUnreadable = define("file_unreadable", row{
		what: "The file {{q .Path}} {{.Cause}}.",
		next: "Mend or remove it; the board follows by itself.",
	})
	EntryContested = define("entry_contested", row{
		what:     "{{.ID}} {{q .Title}} is contested.",
		model:    "Read both sides with board_read(id={{q .ID}}), then supersede or resolve.",
		terminal: "Read both sides with `whiteboard read {{.ID}}`, then supersede or resolve.",
		page:     "Read both sides, then supersede or resolve.",
	})
	QuestionOld = define("question_old", row{
		what:     "{{.ID}} {{q .Title}} has been open for {{spell .Span}}.",
		model:    "Answer it, or pass it on with board_reply(id={{q .ID}}, to=…).",
		terminal: "Answer it, or pass it on with `whiteboard reply {{.ID}} TEXT --to ALIAS`.",
		page:     "Answer it.",
	})
	NoteLarge = define("note_large", row{
		what: "The note {{.ID}} {{q .Title}}{{.Status.Warning}} has {{.Count}} KiB.",
		next: "Write it again shorter, and cite files for the detail.",
	})
	NoteOld = define("note_old", row{
		what:  "The note {{.ID}} {{q .Title}}{{.Status.Warning}} is {{spell .Span}} old.",
		next:  "Write it again if it has changed, or withdraw it.",
		model: `Write it again if it has changed, or board_reply(id={{q .ID}}, kind="withdraw").`,
	})
	MoreFindings = define("more_findings", row{
		what: "There are {{.Count}} more like these.",
		next: "Audit again afterwards.",
	})
)
