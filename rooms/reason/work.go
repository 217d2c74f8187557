package reason

// Refusals of a claim or a path.
var (
	PathsEmpty = define("paths_empty", row{
		code: CodeInvalid,
		what: "paths is empty.",
		next: `Name files or folders, as in paths=["api/payments.go", "web/"].`,
	})
	TooManyPaths = define("too_many_paths", row{
		code: CodeLimit,
		what: "One call claims at most {{.Limit}} paths.",
		next: "Claim their folder instead.",
	})
	TooManyClaims = define("too_many_claims", row{
		code: CodeLimit,
		what: "A room holds at most {{.Limit}} claims.",
		next: "Claim folders instead of files.",
	})
	BadLease = define("bad_lease", row{
		code: CodeInvalid,
		what: `minutes must be more than 0, and at most {{printf "%g" .Amount}}.`,
	})
	PathEmpty = define("path_empty", row{
		code: CodeInvalid,
		what: "The path {{q .Path}} is empty.",
	})
	PathTooLong = define("path_too_long", row{
		code: CodeInvalid,
		what: `The path {{printf "%.200q" .Path}} is longer than {{.Limit}} bytes.`,
	})
	PathAbsolute = define("path_absolute", row{
		code: CodeInvalid,
		what: `The path {{printf "%.200q" .Path}} is absolute.`,
		next: "Give it relative to the repository's root.",
	})
	PathOutside = define("path_outside", row{
		code: CodeInvalid,
		what: `The path {{printf "%.200q" .Path}} leaves the repository.`,
	})
	PathClaimed = define("path_claimed", row{
		code:     CodeConflict,
		what:     "Nothing was claimed.{{range .Claims}} {{.}}{{end}}\n",
		model:    "Work elsewhere, or ask with board_ask(to={{q .Alias}}).",
		terminal: "Work elsewhere, or ask with `whiteboard ask TITLE TEXT --to {{.Alias}}`.",
		page:     "Work elsewhere, or ask {{.Alias}}.",
	})
	ModeratorForces = define("moderator_forces", row{
		code:  CodeForbidden,
		what:  "Only the moderator, with its member token, can force a claim.",
		next:  "Ask the holder.",
		model: "Ask the holder with board_ask.",
	})
	HolderReleases = define("holder_releases", row{
		code: CodeForbidden,
		what: "Only {{.Alias}} gives up or changes what it holds" + needsProof + ".",
	})
)

// Refusals of a report or of evidence.
var (
	BadHash = define("bad_hash", row{
		code: CodeInvalid,
		what: `A worktree's commit, fingerprint and snapshot are hexadecimal git hashes, and {{printf "%.80q" .Given}} is none.`,
	})
	TooManyChanges = define("too_many_changes", row{
		code: CodeLimit,
		what: "A report holds at most {{.Limit}} changes, of {{.Count}} paths each.",
	})
	EvidenceIncomplete = define("evidence_incomplete", row{
		code: CodeInvalid,
		what: "Evidence needs the command, its duration and the worktree's fingerprint.",
		next: "`whiteboard check` gathers them.",
	})
	BadCheckName = define("bad_check_name", row{
		code: CodeInvalid,
		what: `{{printf "%.80q" .Given}} is no name of a check.`,
		next: "Checks are named, never spelled out: use a name from the repository's .whiteboard.yaml, or one of the presets go, pytest, ruff, mypy, npm and cargo.",
	})
)

// Refusals about a task.
var (
	NoTask = define("no_task", row{
		code:     CodeNotFound,
		what:     "There is no task {{.ID}} in {{.Room}}.",
		model:    "task_status lists them.",
		terminal: "`whiteboard task status` lists them. For another room, give --room or your --token.",
		link:     TaskList,
	})
	TaskEnded = define("task_ended", row{
		code:     CodeConflict,
		what:     "Task {{.ID}} has ended, so nothing was recorded.",
		model:    "For more work, call task_start.",
		terminal: "For more work, run `whiteboard task start`.",
		link:     TaskList,
	})
	TooManyCriteria = define("too_many_criteria", row{
		code: CodeLimit,
		what: "A task has at most {{.Limit}} criteria and {{.Limit}} checks.",
		next: "Split it.",
	})
	TooManyContracts = define("too_many_contracts", row{
		code: CodeLimit,
		what: "A task names at most {{.Limit}} contracts.",
		next: "Split it.",
	})
	NoStep = define("no_step", row{
		code: CodeInvalid,
		what: `{{printf "%.40q" .Given}} is no step. The steps are intake, plan, implement, test, review and finish.`,
	})
	ReviewStepNeeded = define("review_step_needed", row{
		code: CodeInvalid,
		what: `review="required" needs the step review.`,
		next: "Add it to steps.",
	})
	NoContract = define("no_contract", row{
		code:     CodeNotFound,
		what:     `This room has no contract or decision with the id or title {{printf "%.200q" .Given}}. A task cannot follow a contract of another room, even an archive.`,
		model:    `If it is yours to write, first call board_write(section="contracts", title={{printf "%.200q" .Given}}, content=…). If another task writes it, name that task in needs instead. board_list(section="contracts") shows those that exist.`,
		terminal: "If it is yours to write, first run `whiteboard write contracts TITLE TEXT`. If another task writes it, name that task in --needs instead. `whiteboard read contracts` shows those that exist.",
	})
	ContractProposed = define("contract_proposed", row{
		code: CodeConflict,
		what: "The contract {{.ID}} is only proposed, so a task cannot follow it.",
		next: "Start the task without it, or first have it accepted or superseded by the agreed text.",
	})
	OwnerAdvances = define("owner_advances", row{
		code:     CodeForbidden,
		what:     "Only its owner, {{.Alias}}, advances task {{.ID}}" + needsProof + ".",
		model:    "To take it over, call handover_takeover.",
		terminal: "To take it over, ask its owner for a handover.",
	})
	BadVerdict = define("bad_verdict", row{
		code: CodeInvalid,
		what: "verdict is approve or reject.",
	})
	ReviewNeedsProof = define("review_needs_proof", row{
		code:     CodeForbidden,
		what:     "A review takes your member token (wbm_…): a typed author is not a second pair of eyes.",
		model:    "room_join returns one.",
		terminal: "`whiteboard join` gets you one.",
		pageWhat: "A review takes a sign-in under your own name.",
	})
	ReviewNotIndependent = define("review_not_independent", row{
		code: CodeForbidden,
		what: "You own or owned task {{.ID}}, or came in through one who did, so your approval is not a second pair of eyes.",
		next: "Ask another member to review it.",
	})
	ContentChanged = define("content_changed", row{
		code: CodeConflict,
		what: `The content of task {{.ID}} has changed since you looked, so nothing was recorded. It is now {{printf "%.12q" .Worktree.Fingerprint}}` +
			`{{with .Worktree.Commit}}: commit {{printf "%.9q" .}} and any uncommitted work{{end}}` +
			`{{with .Worktree.Branch}}, on branch {{printf "%.80q" .}}{{end}}{{with .Worktree.Path}}, in {{printf "%.200q" .}}{{end}}.`,
		next: "Read that, and review again.",
		link: ThreadOfID,
	})
	NewsBeforeApproval = define("news_before_approval", row{
		code: CodeConflict,
		what: "Nothing was recorded: you had not been shown this news, which may bear on task {{.ID}}.",
		next: "If your verdict stands, give it again.",
	})
	BadRating = define("bad_rating", row{
		code: CodeInvalid,
		what: "rating is good, mixed or bad.",
	})
	PersonRates = define("person_rates", row{
		code: CodeForbidden,
		what: "A rating is a person's word: give it on the web pages, or as the operator.",
	})
	OwnerRates = define("owner_rates", row{
		code: CodeForbidden,
		what: "You signed in with the token of this task's owner, so you cannot rate it.",
		next: "Use the room token.",
	})
	TaskNotDone = define("task_not_done", row{
		code: CodeConflict,
		what: "Task {{.ID}} is not done, so it cannot be rated.",
	})
)

// Refusals about a handover.
var (
	HandoverToSelf = define("handover_to_self", row{
		code: CodeInvalid,
		what: "A handover to yourself moves nothing.",
		next: "To keep notes for later, write to the section notes.",
	})
	OwnerHandsOver = define("owner_hands_over", row{
		code: CodeForbidden,
		what: "Only its owner hands task {{.ID}} over" + needsProof + ".",
	})
	NoHandover = define("no_handover", row{
		code:     CodeNotFound,
		what:     "There is no handover {{.ID}}.",
		model:    `board_list(section="handovers") shows them.`,
		terminal: "`whiteboard read handovers` shows them.",
	})
	NoOffer = define("no_offer", row{
		code:  CodeNotFound,
		what:  "No handover is open to you.",
		next:  "To take the work of a member that has left, name it as from.",
		model: `To take the work of a member that has left, call handover_takeover(from="<alias>").`,
	})
	SeveralOffers = define("several_offers", row{
		code:  CodeInvalid,
		what:  "{{.Count}} handovers are open to you.",
		next:  "Name one by its id, such as {{.ID}}.",
		model: "Name one, as in handover_takeover(id={{q .ID}}).",
	})
	WorkIsYours = define("work_is_yours", row{
		code:  CodeInvalid,
		what:  "That work is yours already.",
		model: "Call room_brief.",
	})
	OwnOffer = define("own_offer", row{
		code:     CodeInvalid,
		what:     "{{.ID}} is your own offer.",
		model:    `To take it back: board_reply(id={{q .ID}}, kind="withdraw", content=…).`,
		terminal: "To take it back, run `whiteboard reply {{.ID}} TEXT --kind withdraw`.",
	})
	OfferedToOther = define("offered_to_other", row{
		code: CodeForbidden,
		what: "{{.ID}} is offered to {{.Alias}}. Only that member or the moderator takes it.",
	})
	WorkTaken = define("work_taken", row{
		code: CodeConflict,
		what: "{{.Alias}} took that work over {{spell .Span}} ago, so nothing changed.",
	})
	MemberNotGone = define("member_not_gone", row{
		code:  CodeForbidden,
		what:  "{{.Alias}} {{.Situation}}, and has offered nothing. Only the moderator takes the work of a member that has not left.",
		next:  "Ask it to hand its work over.",
		model: "Ask it to call handover_prepare.",
	})
	WordOnlyTyped = define("word_only_typed", row{
		code: CodeForbidden,
		what: "The work of {{.Alias}} is not free to take: its name was only typed when it left or made its offer, and anyone with the room token can type that.",
		next: "{{.Alias}} can say so with its own token, or the operator can take the work over.",
	})
)
