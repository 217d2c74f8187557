package reason

// Refusals of a write that takes its text from a file.
var (
	FileNotSupplied = define("file_not_supplied", row{
		code: CodeInvalid,
		what: "The server cannot read your files, and no hook or bridge supplied the text of {{q .Path}}.",
		next: "In the worktree, run `{{.Example}}`; add --token if you have not joined there. Or leave file out, and give the text as content.",
	})
	FileAndContent = define("file_and_content", row{
		code: CodeInvalid,
		what: "The text is given twice, as file and as content.",
		next: "Leave content out to publish the file, or name the file in sources instead.",
	})
	FileNotTracked = define("file_not_tracked", row{
		code: CodeInvalid,
		what: "Git does not track {{q .Path}}, so it was not published.",
		next: "Run `git add -N {{sh .Path}}`, and write again.",
	})
	FileNotPublishable = define("file_not_publishable", row{
		code: CodeInvalid,
		what: "Nothing was published: {{q .Path}} {{.Cause}}.",
		next: "Name a text file that git tracks in this worktree.",
	})
)

// publishAgain is the next step for the author of a published file. Argument is the post's section.
// It gives no title, since a hook prints none.
const (
	publishAgainByTool    = `To publish it again: board_write(room={{q .Room}}, section={{q .Argument}}, title="", file={{q .Path}}, supersedes=[{{q .ID}}]). The empty title keeps the old one.`
	publishAgainByCommand = "To publish it again: `whiteboard write {{sh .Argument}} '' --file {{sh .Path}} --supersedes {{.ID}} --room {{sh .Room}} --as {{sh .Alias}}`."
)

// Notices that a client gives to the author of a published file.
var (
	PublishedFileChanged = define("published_file_changed", row{
		what:     "{{q .Path}} has changed since you published it as {{.ID}}, so its readers have the old text.",
		model:    publishAgainByTool,
		terminal: publishAgainByCommand,
	})
	PublishedFileGone = define("published_file_gone", row{
		what:     "{{q .Path}}, which you published as {{.ID}}, is gone or no longer text. If it has moved, give its new path. If it has ended, withdraw the post.",
		model:    publishAgainByTool,
		terminal: publishAgainByCommand,
	})
)
