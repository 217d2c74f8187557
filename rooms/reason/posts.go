package reason

// Refusals of an entry.
var (
	NoPost = define("no_post", row{
		code:     CodeNotFound,
		what:     "There is no post {{.ID}} here.",
		model:    "board_list and board_search show the ids.",
		terminal: "`whiteboard read` and `whiteboard search` show the ids.",
		page:     "Its file may have been removed.",
		link:     EntryList,
	})
	SectionHasOwnTool = define("section_has_own_tool", row{
		code:     CodeInvalid,
		what:     "The section {{.Type.Section}} has its own tool.",
		model:    "Call {{.Operation}}.",
		terminal: "Run `whiteboard call {{.Operation}}`, which names what it needs.",
		pageWhat: "{{.Type.Section}} are not written with this form.",
	})
	SectionNotWritable = define("section_not_writable", row{
		code: CodeInvalid,
		what: `section is one of {{join .Names ", "}}.`,
	})
	TitleEmpty = define("title_empty", row{
		code: CodeInvalid,
		what: "title is empty.",
		next: `Give one that others can find, such as "POST /payments schema".`,
	})
	TextEmpty = define("text_empty", row{
		code: CodeInvalid,
		what: "{{.Argument}} is empty.",
		next: "Say what you have to say in it.",
	})
	TitleTooLong = define("title_too_long", row{
		code:     CodeLimit,
		what:     "The title is too long: the limit title_chars is {{.Limit}}.",
		next:     "Move the detail into the text.",
		model:    "Move the detail into content.",
		pageWhat: "The title is too long: it can have {{.Limit}} characters.",
	})
	ContentTooLong = define("content_too_long", row{
		code:     CodeLimit,
		what:     "The content has {{.Count}} bytes, and the limit content_bytes is {{.Limit}}.",
		next:     "Split it, or cite the file in sources.",
		pageWhat: "The text has {{.Count}} bytes, and a post can have {{.Limit}}.",
		page:     "Split it, or name the file as a source.",
	})
	TooManySources = define("too_many_sources", row{
		code: CodeLimit,
		what: "There are {{.Count}} sources, and the limit sources is {{.Limit}}.",
		next: "Keep those that matter most.",
	})
	SourcesTooLong = define("sources_too_long", row{
		code: CodeLimit,
		what: "The sources have {{.Count}} bytes, and at most {{.Limit}} fit.",
		next: "Point to the text; quotations go in content.",
	})
	TooManyPins = define("too_many_pins", row{
		code: CodeLimit,
		what: "The sources name {{.Count}} places to pin, and at most {{.Limit}} fit.",
		next: "Cite fewer and longer ranges.",
	})
	PinsTooLong = define("pins_too_long", row{
		code: CodeLimit,
		what: "The pins have {{.Count}} bytes, and at most {{.Limit}} fit.",
		next: "Cite fewer and longer ranges.",
	})
	BadPins = define("bad_pins", row{
		code: CodeInvalid,
		what: "The pins have no usable {{.Argument}}.",
		next: "Leave pins to a hook, the bridge or the `whiteboard` command.",
	})
	SourceNeeded = define("source_needed", row{
		code:     CodeInvalid,
		what:     "{{.Room}} is an archive, so every {{.Type}} needs a source.",
		model:    `Call again with sources, such as ["api/payments.go:40-72@9f2c1ab"], a URL, a post id, or in plain words how you know.`,
		terminal: "Add --source, with lines such as api/payments.go:40-72@9f2c1ab, a URL, a post id, or in plain words how you know.",
		page:     "Give lines of a file, a URL, a post id, or in plain words how you know.",
	})
	SourceMissing = define("source_missing", row{
		code:     CodeInvalid,
		what:     "The source {{.ID}} is no post of this archive.",
		model:    "Find the id with board_search, or cite something else.",
		terminal: "Find the id with `whiteboard search`, or cite something else.",
		page:     "Look the id up, or cite something else.",
		link:     EntryList,
	})
	NothingToSupersede = define("nothing_to_supersede", row{
		code:     CodeNotFound,
		what:     "There is no post {{.ID}} to supersede, so nothing was written.",
		model:    "board_list shows the ids.",
		terminal: "`whiteboard read` shows the ids.",
		link:     EntryList,
	})
	SupersedesOtherThread = define("supersedes_other_thread", row{
		code: CodeInvalid,
		what: "{{.ID}} answers another question, {{.OtherID}}, so this answer cannot supersede it.",
		link: ThreadOfOtherID,
	})
	SupersedesOtherType = define("supersedes_other_type", row{
		code: CodeInvalid,
		what: "{{.ID}} has type {{.Type}}, so it cannot be superseded by type {{.OtherType}}.",
		next: "To cite it, put its id in sources.",
	})
	SupersedesWithdrawn = define("supersedes_withdrawn", row{
		code:     CodeConflict,
		what:     "{{.ID}} was withdrawn, so nothing was written.",
		model:    "Write again without supersedes.",
		terminal: "Write again without --supersedes.",
		page:     "Write it as a new text instead.",
		link:     ThreadOfID,
	})
	OldTextAndContent = define("old_text_and_content", row{
		code: CodeInvalid,
		what: "old_text and new_text change a part of the standing text, so they go with neither content nor file.",
	})
	OldTextMissing = define("old_text_missing", row{
		code: CodeInvalid,
		what: "new_text needs old_text, the exact text that it replaces.",
	})
	NewTextMissing = define("new_text_missing", row{
		code:     CodeInvalid,
		what:     "old_text needs new_text, which replaces it, so nothing was written.",
		model:    `To delete it, give new_text="".`,
		terminal: "To delete it, give --new-text ''.",
	})
	OldTextNoEntry = define("old_text_no_entry", row{
		code: CodeNotFound,
		what: "No {{.Type}} with the title {{q .Title}} stands, so old_text has nothing to change.",
		next: "Check the title, or write the whole text.",
	})
	OldTextWhichEntry = define("old_text_which_entry", row{
		code: CodeConflict,
		what: "old_text changes one entry, and this write could mean {{.ID}} or {{.OtherID}}.",
		next: "Name only one in supersedes.",
	})
	OldTextNoMatch = define("old_text_no_match", row{
		code:     CodeConflict,
		what:     "old_text matches nothing in {{.ID}}, so nothing was written. Spaces and line ends count.",
		model:    "board_read(id={{q .ID}}) shows the text as it stands.",
		terminal: "`whiteboard read {{.ID}}` shows the text as it stands.",
	})
	OldTextManyMatches = define("old_text_many_matches", row{
		code: CodeConflict,
		what: "old_text matches {{.Count}} times in {{.ID}}, so nothing was written.",
		next: "Give more of the text around it, so that it matches once.",
	})
	SupersedesOutdated = define("supersedes_outdated", row{
		code:     CodeConflict,
		what:     "{{.ID}} is no longer current: {{.Alias}} replaced it with {{.OtherID}} {{spell .Span}} ago, so nothing was written.\n",
		model:    "Read it with board_read(id={{q .OtherID}}), then write again with supersedes={{q .OtherID}}.",
		terminal: "Read it with `whiteboard read {{.OtherID}}`, then write again with --supersedes {{.OtherID}}.",
		page:     "Read that one, and supersede it instead.",
		link:     ThreadOfOtherID,
	})
	AnonymousRevises = define("anonymous_revises", row{
		code:     CodeForbidden,
		what:     "{{.ID}} is by {{.Alias}}, and an anonymous caller can revise only anonymous posts.",
		model:    `Add author="<your name>".`,
		terminal: "Add --as NAME.",
	})
	BadCursor = define("bad_cursor", row{
		code: CodeInvalid,
		what: "That cursor does not fit this call, or its post is gone.",
		next: "Call again without cursor.",
		page: "Start again from the first page.",
		link: EntryList,
	})
)

// Refusals of a reply.
var (
	PostInArchive = define("post_in_archive", row{
		code:     CodeForbidden,
		what:     "{{.ID}} is in the archive {{.OtherRoom}}, which this room only reads.",
		model:    "Reply with the archive's own token, or write an entry here with supersedes={{q .ID}}.",
		terminal: "Add --room {{.OtherRoom}}, or write an entry here with --supersedes {{.ID}}.",
		page:     "Sign in to the archive to reply there, or supersede it here.",
		link:     ThreadOfID,
	})
	PostWithdrawn = define("post_withdrawn", row{
		code: CodeConflict,
		what: "{{.ID}} was withdrawn, so nothing was written.",
	})
	PostMarkedSuperseded = define("post_marked_superseded", row{
		code: CodeConflict,
		what: "The file of {{.ID}} says that it is superseded, so nothing was written.",
	})
	PostSuperseded = define("post_superseded", row{
		code:     CodeConflict,
		what:     "{{.ID}} was superseded by {{.OtherID}}, so nothing was written.",
		model:    "Read it with board_read(id={{q .OtherID}}).",
		terminal: "Read it with `whiteboard read {{.OtherID}}`.",
		link:     ThreadOfOtherID,
	})
	NotAQuestion = define("not_a_question", row{
		code:     CodeInvalid,
		what:     "{{.ID}} has type {{.Type}}, and only a question is answered.",
		model:    "Call board_reply(id={{q .ID}}, content=…).",
		terminal: "Run `whiteboard reply {{.ID}} TEXT`.",
		page:     "Comment on it instead.",
	})
	ConfirmInArchive = define("confirm_in_archive", row{
		code:     CodeForbidden,
		what:     "{{.ID}} is in the archive {{.OtherRoom}}, which this room only reads.",
		model:    `Confirm it there, with the archive's own token if you pass one: board_reply(room={{q .OtherRoom}}, id={{q .ID}}, kind="confirm", content=…).`,
		terminal: "Run `whiteboard reply {{.ID}} TEXT --kind confirm --room {{.OtherRoom}}`.",
		page:     "Sign in to the archive to confirm it there.",
		link:     ThreadOfID,
	})
	NotConfirmable = define("not_confirmable", row{
		code: CodeInvalid,
		what: "Only an entry or an answer is confirmed, and {{.ID}} has type {{.Type}}.",
		next: "Comment on it instead.",
	})
	NotPinnable = define("not_pinnable", row{
		code: CodeInvalid,
		what: "{{.ID}} has type {{.Type}}, whose sources are not checked against the code.",
	})
	BadReplyKind = define("bad_reply_kind", row{
		code:     CodeInvalid,
		what:     "kind is comment, dispute, resolve, withdraw, revert or confirm.",
		model:    "To answer a question, call board_answer.",
		terminal: "To answer a question, run `whiteboard answer`.",
	})
	PassedToEveryone = define("passed_to_everyone", row{
		code:     CodeInvalid,
		what:     "A question is passed on to one alias. Anyone may answer it as it is.",
		model:    "To tell everyone, call board_ask without to.",
		terminal: "To tell everyone, run `whiteboard ask` without --to.",
	})
	NothingToPassOn = define("nothing_to_pass_on", row{
		code:     CodeInvalid,
		what:     "Only a pending question or a task's review is passed on, and with a comment; {{.ID}} is {{.Status}}.",
		model:    "Leave out to, or call board_ask.",
		terminal: "Leave out --to, or run `whiteboard ask`.",
	})
	HandoverNotPassedOn = define("handover_not_passed_on", row{
		code:     CodeInvalid,
		what:     "A handover is not passed on, but whoever it is offered to can decline it.",
		model:    `To decline: board_reply(id={{q .ID}}, kind="withdraw", content=…).`,
		terminal: "To decline: `whiteboard reply {{.ID}} WHY --kind withdraw`.",
	})
	NotDisputable = define("not_disputable", row{
		code: CodeInvalid,
		what: "Only an entry or an answer is disputed, and {{.ID}} has type {{.Type}}.",
		next: "Comment on it instead.",
	})
	TaskNotWithdrawn = define("task_not_withdrawn", row{
		code:     CodeInvalid,
		what:     "A task is given up, not withdrawn.",
		model:    "Call task_advance(id={{q .ID}}, abandon=true).",
		terminal: "Run `whiteboard task advance {{.ID}} --abandon`.",
		page:     "Its owner or the moderator can give it up.",
	})
	NotWithdrawable = define("not_withdrawable", row{
		code: CodeInvalid,
		what: "{{.ID}} has type {{.Type}}, which cannot be withdrawn.",
		next: "Add a reply that says what holds now.",
	})
	AuthorWithdraws = define("author_withdraws", row{
		code:     CodeForbidden,
		what:     "Only {{.Alias}} or the moderator withdraws {{.ID}}" + needsProof + ".",
		model:    `To disagree, use kind="dispute".`,
		terminal: "To disagree, use --kind dispute.",
		page:     "To disagree, dispute it.",
	})
	RivalsNotResolved = define("rivals_not_resolved", row{
		code:     CodeConflict,
		what:     "{{.ID}} has a rival, {{.OtherID}}, and a resolve would not say which holds.",
		model:    "Write the agreed text with supersedes=[{{q .ID}}, {{q .OtherID}}], or withdraw one.",
		terminal: "Write the agreed text with --supersedes {{.ID}},{{.OtherID}}, or withdraw one.",
		page:     "Settle them with a new text, or withdraw one.",
		link:     ThreadOfOtherID,
	})
	NothingToResolve = define("nothing_to_resolve", row{
		code: CodeConflict,
		what: "{{.ID}} is {{.Status}}, so there is nothing to resolve.",
	})
	NothingToRevert = define("nothing_to_revert", row{
		code: CodeConflict,
		what: "{{.ID}} is not a revision of exactly one text in this room, so nothing was written.",
		next: "Supersede it with the text that you want, or withdraw it.",
		link: ThreadOfID,
	})
	RevertOfImport = define("revert_of_import", row{
		code: CodeConflict,
		what: "{{.ID}} is the text of {{q .Path}} in its repository, so nothing was written.",
		next: "Change that file back, and import it.",
		link: ThreadOfID,
	})
	RevertOutOfForce = define("revert_out_of_force", row{
		code: CodeConflict,
		what: "The text before {{.ID}} says that it is {{.Status}}, and a revert would put it in force. Nothing was written.",
		next: "Withdraw the revision, or supersede it with the text that you want.",
		link: ThreadOfID,
	})
	RevertPassesNothingOn = define("revert_passes_nothing_on", row{
		code:     CodeInvalid,
		what:     "A revert passes no question on.",
		model:    "Leave out to.",
		terminal: "Leave out --to.",
	})
	AskerResolves = define("asker_resolves", row{
		code: CodeForbidden,
		what: "Only the asker, the disputer, the moderator or a person on the web pages resolves {{.ID}}" + needsProof + ".",
		next: "Add a comment, or supersede the text.",
	})
)

// Refusals of a check-in or a wait.
var (
	BadState = define("bad_state", row{
		code:  CodeInvalid,
		what:  "state is working, blocked, done or left.",
		model: "To wait for something, call board_wait.",
	})
	WaitNeedsOneThing = define("wait_needs_one_thing", row{
		code:     CodeInvalid,
		what:     "A wait takes one of title, id and member.",
		model:    `Call board_wait(title="Test-mode API", from="track-b"), or to wait for anything at all, board_pending(wait_seconds=50).`,
		terminal: "To wait for anything at all, run `whiteboard pending --wait 600`.",
	})
	AfterNeedsTitle = define("after_needs_title", row{
		code: CodeInvalid,
		what: "after names the text of an entry that you have already, so it goes with that entry's title.",
	})
	WaitForSelf = define("wait_for_self", row{
		code:  CodeInvalid,
		what:  "You cannot wait for yourself.",
		model: `When you are done, call board_status(state="done").`,
	})
	NothingToWaitFor = define("nothing_to_wait_for", row{
		code:     CodeInvalid,
		what:     "{{.ID}} is there already, and only a question, a task or a handover is waited for by id.",
		model:    "Read it with board_read(id={{q .ID}}); board_pending then tells you of each change.",
		terminal: "Read it with `whiteboard read {{.ID}}`; `whiteboard pending` then tells you of each change.",
	})
	TooManyWaits = define("too_many_waits", row{
		code:     CodeLimit,
		what:     "Too many calls are waiting: the limit open_waits is {{.Limit}}.",
		model:    "Call again without wait_seconds, or later.",
		terminal: "Try again without --wait, or later.",
		page:     "Try again later.",
		pageWhat: "Too many pages and agents are waiting on this server.",
	})
)
