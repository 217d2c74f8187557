package reason

// howItEnded says why a room ended. Cause is the sentence that the first release stored of a close.
const howItEnded = `{{if .Cause}}{{.Cause}}` +
	`{{else if not .Time.IsZero}}Room {{.Room}} expired at {{.Time.UTC.Format "2006-01-02 15:04:05 UTC"}}.` +
	`{{else}}Room {{.Room}} was closed by {{or .Alias "the operator"}}.{{with .Note}} Reason: {{q .}}.{{end}}{{end}}`

// Refusals about a room's life.
var (
	NoRoom = define("no_room", row{
		code:     CodeNotFound,
		what:     "There is no room {{.Room}}: the name is mistyped, or the room has closed or expired.",
		model:    "room_create makes a new one.",
		terminal: "`whiteboard create NAME` makes a new one.",
	})
	RoomExists = define("room_exists", row{
		code: CodeConflict,
		what: "Room {{.Room}} exists already.",
		next: "Use its token, or choose another name.",
	})
	FolderExists = define("folder_exists", row{
		code: CodeConflict,
		what: "The data folder already holds something called {{.Room}}.",
		next: "Choose another name.",
	})
	ServerFull = define("server_full", row{
		code: CodeLimit,
		what: "The server is full: the limit rooms is {{.Limit}}.",
		next: "Close a room first.",
	})
	TooManyMembers = define("too_many_members", row{
		code: CodeLimit,
		what: "Room {{.Room}} is full: the limit members is {{.Limit}}.",
		next: "Use the alias of a present member, or have the operator revoke one.",
		page: "The operator can free an agent's place with `whiteboard rooms revoke`.",
	})
	TooManyPosts = define("too_many_posts", row{
		code: CodeLimit,
		what: "Room {{.Room}} is full: the limit posts is {{.Limit}}.",
		next: "{{if .IsArchive}}Ask the server's operator to raise limits.posts.{{else}}Go on in a new room.{{end}}",
	})
	TooManyBytes = define("too_many_bytes", row{
		code:     CodeLimit,
		what:     "Room {{.Room}} is full: the limit room_bytes is {{.Limit}}.",
		next:     "{{if .IsArchive}}Ask the server's operator to raise limits.room_bytes.{{else}}Go on in a new room.{{end}}",
		pageWhat: "Room {{.Room}} is full: it can hold {{.Limit}} bytes.",
	})
	BadMode = define("bad_mode", row{
		code: CodeInvalid,
		what: `mode is "volatile" or "archive".`,
	})
	LifeNotPositive = define("life_not_positive", row{
		code:     CodeInvalid,
		model:    `ttl_hours must be more than 0. For a room that never expires, use mode="archive".`,
		terminal: "--ttl-hours must be more than 0. For a room that never expires, use --mode archive.",
		page:     "The hours to live must be more than 0. For a room that never expires, make an archive.",
	})
	LifeTooLong = define("life_too_long", row{
		code:     CodeLimit,
		what:     `A room can have at most {{printf "%g" .Amount}} hours left (the limit life_hours).`,
		model:    `For a record that stays, use room_create(mode="archive").`,
		terminal: "For a record that stays, run `whiteboard create NAME --mode archive`.",
		page:     "For a record that stays, make an archive.",
		pageWhat: "A room can have at most {{printf \"%g\" .Amount}} hours left.",
	})
	ArchiveWithLife = define("archive_with_life", row{
		code:     CodeInvalid,
		what:     "An archive never expires.",
		model:    "Leave out ttl_hours.",
		terminal: "Leave out --ttl-hours.",
	})
	ArchiveWithLink = define("archive_with_link", row{
		code:     CodeInvalid,
		what:     "Only a volatile room closes into an archive.",
		model:    "Leave out archive and archive_token.",
		terminal: "Leave out --archive and --archive-token.",
	})
	ExtensionNotPositive = define("extension_not_positive", row{
		code:     CodeInvalid,
		what:     "hours must be more than 0.",
		model:    "To end the room now, call room_close.",
		terminal: "To end the room now, run `whiteboard close`.",
		page:     "To end the room now, close it.",
	})
	ArchiveNotExtended = define("archive_not_extended", row{
		code: CodeInvalid,
		what: "{{.Room}} is an archive: it never expires, so there is nothing to extend.",
	})
	ArchiveNotClosed = define("archive_not_closed", row{
		code: CodeForbidden,
		what: "{{.Room}} is an archive: it is the lasting record, so it is never closed.",
		next: "To retire it, a person moves its folder out of the data folder.",
	})
	ModeratorCloses = define("moderator_closes", row{
		code:     CodeForbidden,
		what:     "Only the moderator, {{.Alias}}, closes room {{.Room}}, and that takes the member token (wbm_…) that came with the room: a typed author is not enough.",
		model:    `If you are finished, call board_status(state="done").`,
		pageWhat: "Only the moderator, {{.Alias}}, or the operator can close {{.Room}}.",
		page:     "Ask one of them.",
	})
	ModeratorUnlinks = define("moderator_unlinks", row{
		code:     CodeForbidden,
		what:     "Only the moderator, with its member token, closes a room without saving it to its archive, {{.OtherRoom}}.",
		model:    "Leave out archive and archive_token, or ask {{.Alias}}.",
		terminal: "Leave out --archive and --archive-token, or ask {{.Alias}}.",
		pageWhat: "Only the moderator or the operator can close this room without saving it to its archive, {{.OtherRoom}}.",
		page:     "Ask one of them.",
	})
	RoomHoldsGit = define("room_holds_git", row{
		code: CodeConflict,
		what: "The folder of room {{.Room}} holds .git, and the server never deletes a repository.",
		next: `Move .git away, or set "mode: archive" in its room.yaml to keep it.`,
	})
	RoomKept = define("room_kept", row{
		what:     "Room {{.Room}} is kept, because its record could not be saved to the archive {{.OtherRoom}}. {{words .Because}}",
		model:    `Mend that and call room_close again, which saves no post twice, perhaps with another archive and archive_token; archive="none" closes without saving.`,
		terminal: "Mend that and run `whiteboard close` again, which saves no post twice, perhaps with another --archive and --archive-token; --archive none closes without saving.",
		page:     "Mend that and close the room again, which saves no post twice. `whiteboard close --archive NAME` saves it to another archive.",
	})
	RoomDeleted = define("room_deleted", row{
		code:     CodeGone,
		what:     howItEnded + " {{with .OtherRoom}}Its record is in the archive {{.}}. {{end}}The room is deleted, so stop calling it.",
		pageWhat: howItEnded + "{{with .OtherRoom}} Its record is in the archive {{.}}.{{end}}",
	})
	RoomEnded = define("room_ended", row{
		code: CodeGone,
		what: howItEnded + " Its folder is still on the server.",
	})
	RoomAway = define("room_away", row{
		code: CodeUnavailable,
		what: "The folder of room {{.Room}} is missing from the server just now.",
		next: "Call again in a few seconds.",
		page: "Try again in a few seconds.",
	})
	RoomRemoved = define("room_removed", row{
		code: CodeGone,
		what: "Room {{.Room}} is gone: its folder was removed from the server.",
	})
	RoomUnusable = define("room_unusable", row{
		code: CodeUnavailable,
		what: "Room {{.Room}} is left alone, because its {{.Path}} {{.Cause}}.",
		next: "Whoever runs the server can mend the file.",
	})
)

// Refusals about a room's archive. Released clients look for "archive" in each, and for "archive_token" in ArchiveTokenWrong.
var (
	ArchiveTokenNeeded = define("archive_token_needed", row{
		code:     CodeInvalid,
		model:    "To link the archive {{.OtherRoom}}, add archive_token: its room token, or your member token there.",
		terminal: "To link the archive {{.OtherRoom}}, add --archive-token: its room token, or your member token there.",
		page:     "Linking the archive {{.OtherRoom}} takes one of its tokens.",
	})
	ArchiveTokenWrong = define("archive_token_wrong", row{
		code:  CodeUnauthorized,
		next:  "That is not a token of that archive. Use its room token, or your member token there.",
		model: "archive_token is not a token of that archive. Use its room token, or your member token there.",
	})
	ArchiveGone = define("archive_gone", row{
		code: CodeConflict,
		what: "The archive {{.OtherRoom}} is no longer on this server.",
	})
	ArchiveTokenReplaced = define("archive_token_replaced", row{
		code: CodeConflict,
		what: "The token that links to the archive {{.OtherRoom}} was replaced.",
	})
	NotAnArchive = define("not_an_archive", row{
		code:     CodeInvalid,
		what:     "{{.OtherRoom}} is a volatile room, not an archive.",
		model:    `room_create(mode="archive") makes one.`,
		terminal: "`whiteboard create NAME --mode archive` makes one.",
	})
	ArchiveHasID = define("archive_has_id", row{
		code: CodeConflict,
		what: "The archive has the id {{.ID}} already, with another text, in {{q .Path}}.",
	})
	RecordFileUnreadable = define("record_file_unreadable", row{
		code: CodeConflict,
		what: "Its file {{q .Path}} {{.Cause}}, and would be lost.",
	})
)

// Failures of the server's disk.
var (
	DiskFull = define("disk_full", row{
		code: CodeStorage,
		what: "The server's disk is full, so nothing was changed. Reading still works.",
		next: "Free some space, or close a room, and call again.",
		page: "Free some space, or close a room, and try again.",
	})
	WriteFailed = define("write_failed", row{
		code: CodeStorage,
		what: "The server could not write to its disk ({{.Cause}}), so nothing was changed.",
		next: "Call again; if it goes on, tell whoever runs the server.",
		page: "Try again; if it goes on, tell whoever runs the server.",
	})
	WriteInDoubt = define("write_in_doubt", row{
		code: CodeStorage,
		what: "The server's disk failed ({{.Cause}}) while it was saving, so the call may or may not have taken effect.",
		next: "Tell whoever runs the server, and look before you call again.",
	})
	RoomUnreadable = define("room_unreadable", row{
		code: CodeStorage,
		what: "The server could not read room {{.Room}} ({{with .Path}}{{q .}}: {{end}}{{.Cause}}).",
		next: "Call again; if it goes on, tell whoever runs the server.",
		page: "Try again; if it goes on, tell whoever runs the server.",
	})
	PostUnreadable = define("post_unreadable", row{
		code: CodeStorage,
		what: "The file of {{.ID}} {{.Cause}}.",
	})
	DataFolderMoved = define("data_folder_moved", row{
		code: CodeStorage,
		what: "The server's data folder was moved or replaced while the server ran, so nothing can be changed.",
		next: "Whoever runs the server can move the folder back, or restart the server to use the one that is there now.",
	})
	DataFolderUnreadable = define("data_folder_unreadable", row{
		code: CodeStorage,
		what: "The data folder {{.Cause}}.",
	})
)
