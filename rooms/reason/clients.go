package reason

// Refusals by the command line, the hooks and the bridge, before any call reaches the server.
var (
	BadServerAddress = define("bad_server_address", row{
		code: CodeInvalid,
		what: "{{q .Given}} is no server address.",
		next: "Write it like http://127.0.0.1:8080.",
	})
	SeveralMemberships = define("several_memberships", row{
		code:     CodeInvalid,
		what:     `You could be {{join .Names ", or "}}.`,
		next:     "Say which, with room and author.",
		terminal: "Say which, with --room or --as.",
	})
	AliasOfRunningAgent = define("alias_of_running_agent", row{
		code: CodeInvalid,
		what: "{{.Alias}} is a running agent's alias in {{.Room}}, so nothing was done.",
		next: "To take part as yourself, run `whiteboard open`, or `whiteboard join NAME --token <the room token>`. To act as that agent, add --as {{.Alias}}.",
	})
	TaskNeeded = define("task_needed", row{
		code:     CodeInvalid,
		what:     "You own {{.Count}} open tasks, so name the one to record this on.",
		model:    `Add task="<id>". task_start starts one.`,
		terminal: "Add --task ID. `whiteboard task start` starts one.",
	})
	TaskHasNoChecks = define("task_has_no_checks", row{
		code:     CodeInvalid,
		what:     "Task {{.ID}} names no checks.",
		model:    "Add them with task_advance(id={{q .ID}}, checks=[…]).",
		terminal: "Add them with `whiteboard task advance {{.ID}} --checks NAME`.",
	})
	NoCheckCommand = define("no_check_command", row{
		code: CodeInvalid,
		what: "No check was run: {{.Cause}}",
	})
)

// Refusals that only the command line gives.
var (
	BadUsage = define("bad_usage", row{
		code: CodeInvalid,
		what: "{{.Cause}}\n",
		next: "See `{{.Operation}} --help`.",
	})
	BadSettings = define("bad_settings", row{
		code: CodeInvalid,
		what: "{{.Cause}}",
	})
	ArgumentsNotJSON = define("arguments_not_json", row{
		code: CodeInvalid,
		what: "The arguments are not JSON.",
		next: `Write them like '{"section": "contracts"}'.`,
	})
	TextMissing = define("text_missing", row{
		code: CodeInvalid,
		what: "The text is missing.",
		next: "Give it as the last argument, with --file, or on standard input.",
	})
	TextGivenTwice = define("text_given_twice", row{
		code: CodeInvalid,
		what: "The text is given twice.",
		next: "Give it as an argument or with --file, not both.",
	})
	TextUnreadable = define("text_unreadable", row{
		code: CodeInvalid,
		what: "Cannot read the text: {{.Cause}}",
	})
	OperatorKeyNotSent = define("operator_key_not_sent", row{
		code: CodeUnauthorized,
		what: "{{.Given}} is another machine, so this one's key is not sent there.",
		next: "Set WHITEBOARD_PASSWORD, or give its key with --token.",
	})
	OperatorKeyUnreadable = define("operator_key_unreadable", row{
		code: CodeUnauthorized,
		what: "Cannot read the operator's key ({{.Cause}}).",
		next: "Name the server's data folder with --data, or set WHITEBOARD_PASSWORD.",
	})
	BadPasswordLength = define("bad_password_length", row{
		code: CodeInvalid,
		what: "The password must have {{.Count}} to {{.Limit}} bytes.",
	})
	PasswordsDiffer = define("passwords_differ", row{
		code: CodeInvalid,
		what: "The two passwords differ.",
	})
)

// ArchiveTokenFromKeyring is the notice that a client adds to a refusal of an archive's token which it supplied itself.
var ArchiveTokenFromKeyring = define("archive_token_from_keyring", row{
	what:     "The token came from the keyring.",
	model:    `Join the archive {{.OtherRoom}} again with room_join, or give archive="none".`,
	terminal: "Join the archive {{.OtherRoom}} again with `whiteboard join`, or add --archive none.",
})

// Refusals of `whiteboard verify` and `whiteboard why`.
var (
	NoSuchCommit = define("no_such_commit", row{
		code: CodeInvalid,
		what: "Nothing was checked: {{.Cause}}.",
	})
	DisputeNeedsSince = define("dispute_needs_since", row{
		code: CodeInvalid,
		what: "--dispute needs --since, so that only what has just changed is disputed.",
		next: "On the main branch, give the commit before the push: --since HEAD~1.",
	})
	NotInArchive = define("not_in_archive", row{
		code: CodeForbidden,
		what: "{{.ID}} is in the archive {{.OtherRoom}}, which you can read only through your room.",
		next: "To write there, run `whiteboard join NAME --token <its token>`.",
		page: "To write there, sign in with a token of that archive.",
	})
	PathOutsideWorktree = define("path_outside_worktree", row{
		code: CodeInvalid,
		what: "{{q .Given}} is no path in this worktree.",
	})
)
