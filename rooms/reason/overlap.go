package reason

// FilesOverlap tells a member that another has edited the same files.
var FilesOverlap = define("files_overlap", row{
	what: "You and {{.Alias}} have both edited {{range $i, $name := .Names}}{{if $i}}, {{end}}{{q $name}}{{end}}" +
		"{{with .Count}} and {{.}} more{{end}}, in different worktrees and with no claim.",
	next: "Agree who changes what. `whiteboard check --with {{sh .Alias}}` tries the merge.",
})

// Refusals of a trial merge.
var (
	GitTooOldToMerge = define("git_too_old_to_merge", row{
		code: CodeInvalid,
		what: "A trial merge needs git 2.38 or later, and this is {{q .Given}}.",
		next: "Install a newer git.",
	})
	MergeNeedsOwnCommit = define("merge_needs_own_commit", row{
		code: CodeInvalid,
		what: "There is nothing to merge into: this folder is not a git worktree with a commit.",
	})
	MergeWithOwnWork = define("merge_with_own_work", row{
		code: CodeInvalid,
		what: "There is nothing to merge: {{.Alias}} works in this very worktree.",
		next: "Name another member, or run `whiteboard check`.",
	})
	NoCommitReported = define("no_commit_reported", row{
		code: CodeNotFound,
		what: "There is nothing to merge: {{.Alias}} has reported no commit.",
		next: "Its hooks report one as it works, and so does any `whiteboard task` command in its worktree.",
	})
	CommitNotHere = define("commit_not_here", row{
		code: CodeNotFound,
		what: "{{.Alias}} is at commit {{q .Given}}, which is not in this repository.",
		next: "If it works in another clone, have it push, and run `git fetch`.",
	})
	NoCommonHistory = define("no_common_history", row{
		code: CodeConflict,
		what: "Your commit and that of {{.Alias}} have no history in common here.",
		next: "In a shallow clone, run `git fetch --unshallow`.",
	})
)
