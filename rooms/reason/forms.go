package reason

const titleInUse = `{{if gt .Count 1}}{{.Count}} {{.Type.Section}} have{{else}}Another {{.Type}} has{{end}} the title {{q .Title}}, so nothing was written yet.`

// Refusals of what a form sends. Names holds the ids of the entries that have the title.
var (
	TitleWouldReplace = define("title_would_replace", row{
		code: CodeConflict,
		what: titleInUse,
		next: "Replace what has that title, or give yours another.",
		link: ThreadOfID,
	})
	TitleWouldBeShared = define("title_would_be_shared", row{
		code: CodeConflict,
		what: titleInUse,
		next: "Replace what has that title, keep both, or give yours another.",
		link: ThreadOfID,
	})
	PlanChanged = define("plan_changed", row{
		code: CodeConflict,
		what: "The plan of task {{.ID}} has changed since you looked, so nothing was recorded.",
		next: "Read the new plan, and review again.",
		link: ThreadOfOtherID,
	})
)
