package reason

// Refusals of import and export.
var (
	ImportNeedsArchive = define("import_needs_archive", row{
		code: CodeInvalid,
		what: "{{.Room}} is a volatile room, and only an archive is imported into or exported.",
		next: "Name the archive with --room, or make one with `whiteboard init`.",
	})
	BadImport = define("bad_import", row{
		code: CodeInvalid,
		what: "That cannot be imported: {{.Cause}}.",
	})
	ImportNeedsModerator = define("import_needs_moderator", row{
		code: CodeForbidden,
		what: "An exported post carries its author and status, so only the moderator of {{.Room}} or the operator imports one.",
	})
	NoArchiveHere = define("no_archive_here", row{
		code: CodeUnauthorized,
		what: "You are in no archive of this repository.",
		next: "Run `whiteboard init`, or give an archive's token with --token.",
	})
	NoRecordFolders = define("no_record_folders", row{
		code: CodeInvalid,
		what: ".whiteboard.yaml names no record folders.",
		next: "Name the folder of your decision records there, as record: [docs/adr], or run `whiteboard init`.",
	})
	BadRecordPath = define("bad_record_path", row{
		code: CodeInvalid,
		what: "Records cannot be read from {{q .Path}}: {{.Cause}}.",
	})
	ExportInTheWay = define("export_in_the_way", row{
		code: CodeConflict,
		what: "{{q .Path}} was not written by an export of this archive, so nothing was written.",
		next: "Export into a folder of its own, such as docs/record.",
	})
)
