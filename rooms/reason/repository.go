package reason

// Refusals and notices of reading a repository's record folders without a server.
var (
	ReadOnlyRecord = define("read_only_record", row{
		code: CodeForbidden,
		what: "The record is being read from this checkout's files, so nothing can be written to it.",
		next: "Writing takes the server: join the archive with `whiteboard init`, and leave out --local.",
	})
	LocalHasOneRoom = define("local_has_one_room", row{
		code: CodeInvalid,
		what: "This checkout holds the record of {{.Room}}, not of {{q .Given}}.",
		next: "Leave out --room or --local.",
	})
	RecordDamaged = define("record_damaged", row{
		code: CodeInternal,
		what: "Not every citation was checked, since {{.Count}} of the record's files could not be read.",
		next: "Mend the files named above, or export again.",
	})
	ReadingLocally = define("reading_locally", row{
		what: `You have joined no room here, so this reads {{join .Names ", "}} in this checkout, without a server.`,
	})
	LocalFileUnread = define("local_file_unread", row{
		what: "Warning: {{q .Path}} was not read: {{.Cause}}",
	})
	LocalWouldDo = define("local_would_do", row{
		what: "With --local, this reads the repository's record folders without a server.",
	})
	SettleOnServer = define("settle_on_server", row{
		what: "The commands above write to the archive, so they need its server and `whiteboard init`.",
		next: "Afterwards run `whiteboard export` again, and commit what it changes.",
	})
)

// Refusals of `whiteboard init`.
var (
	InitNeedsRepository = define("init_needs_repository", row{
		code: CodeInvalid,
		what: "This folder is in no git repository.",
		next: "Go to your repository, or make one with `git init`.",
	})
	InitNeedsName = define("init_needs_name", row{
		code: CodeInvalid,
		what: "No name for {{.Argument}} could be found, so nothing was changed.",
		next: "Add {{.Argument}} NAME.",
	})
	SettingsDiffer = define("settings_differ", row{
		code: CodeConflict,
		what: ".whiteboard.yaml has {{.Argument}}: {{q .Given}} already, so nothing was changed.",
		next: "Leave out --{{.Argument}}, or edit that line first.",
	})
	SettingsNotEditable = define("settings_not_editable", row{
		code: CodeInvalid,
		what: ".whiteboard.yaml cannot be added to without changing what it holds, so nothing was changed.",
		next: "Put these settings in it by hand, and run this again:\n{{.Example}}",
	})
	NoSuchRecordFolder = define("no_such_record_folder", row{
		code: CodeInvalid,
		what: "{{q .Given}} is no folder inside this worktree, so nothing was changed.",
	})
	AskForToken = define("ask_for_token", row{
		code: CodeUnauthorized,
		what: "This repository's archive is {{.Room}}, and you have not joined it.",
		next: "Ask {{if .Note}}{{q .Note}}, who committed .whiteboard.yaml,{{else}}whoever made it{{end}} for its room token, " +
			"and run `whiteboard init --token TOKEN`.",
	})
	ArchiveNameTaken = define("archive_name_taken", row{
		code: CodeConflict,
		what: "The server has a room {{.Room}} already, and nothing says that it is this repository's, so nothing was changed.",
		next: "Choose another name with --archive NAME. To share that archive, add --token with its room token.",
	})
	ArchiveOfOtherRepository = define("archive_of_other_repository", row{
		code: CodeConflict,
		what: "You joined the archive {{.Room}} in another repository, so nothing was changed.",
		next: "To share it, add --archive {{.Room}}. Otherwise choose another name with --archive NAME.",
	})
	TokenOfOtherArchive = define("token_of_other_archive", row{
		code: CodeForbidden,
		what: "That token is for {{.OtherRoom}}, but this repository's archive is {{.Room}}, so nothing was changed.",
		next: "Give the token of {{.Room}}, with --token or WHITEBOARD_TOKEN.",
	})
	InitNameTaken = define("init_name_taken", row{
		code: CodeConflict,
		what: "{{.Alias}} has joined {{.Room}} already, so nothing was changed.",
		next: "Choose another name with --as NAME. If that was you, add --token with your member token instead.",
	})
)
