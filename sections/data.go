package sections

// Data holds the fields of the task and handover types, and of a drift dispute. Each type uses a few.
type Data struct {
	// On a task.
	Steps          []string `json:"steps,omitempty" yaml:"steps,omitempty,flow"`
	ReviewRequired bool     `json:"review_required,omitempty" yaml:"review_required,omitempty"`
	// Owner is the member that the task was assigned to. It is empty if the author owns it.
	Owner string `json:"owner,omitempty" yaml:"owner,omitempty"`
	// Reviewer is the member that is asked for its review.
	Reviewer string `json:"reviewer,omitempty" yaml:"reviewer,omitempty"`
	// Needs are the tasks that must end first.
	Needs []ID `json:"needs,omitempty" yaml:"needs,omitempty,flow"`

	// On a task or a plan.
	Plan     string   `json:"plan,omitempty" yaml:"plan,omitempty"`
	Criteria []string `json:"criteria,omitempty" yaml:"criteria,omitempty"`
	Checks   []string `json:"checks,omitempty" yaml:"checks,omitempty,flow"`

	// Contracts is what a task relies on. On evidence and steps it holds the
	// revisions that were current then.
	Contracts []ID `json:"contracts,omitempty" yaml:"contracts,omitempty,flow"`
	// ContractTexts holds their digests, so that an edit to a contract's file can be detected.
	ContractTexts []string `json:"contract_texts,omitempty" yaml:"contract_texts,omitempty,flow"`

	// On evidence and reviews: the plan that was in force, and the members
	// other than the moderator who let the author into the room.
	Under    ID       `json:"under,omitempty" yaml:"under,omitempty"`
	Sponsors []string `json:"sponsors,omitempty" yaml:"sponsors,omitempty,flow"`
	// On evidence.
	Run *Run `json:"run,omitempty" yaml:"run,omitempty"`
	// Unread lists those of Contracts that the task's owner had not been shown when the check ran.
	Unread []ID `json:"unread,omitempty" yaml:"unread,omitempty,flow"`

	// On a step: the gates that it passed, or that the task was given up.
	Passed    []string `json:"passed,omitempty" yaml:"passed,omitempty,flow"`
	Abandoned bool     `json:"abandoned,omitempty" yaml:"abandoned,omitempty"`

	// Verdict is approve or reject on a review; good, mixed or bad on a rating.
	Verdict string `json:"verdict,omitempty" yaml:"verdict,omitempty"`

	// On a lesson written by a gate.
	Task ID     `json:"task,omitempty" yaml:"task,omitempty"`
	Gate string `json:"gate,omitempty" yaml:"gate,omitempty"`

	// On a handover or a takeover: whose work it was, and what changes hands.
	From      string   `json:"from,omitempty" yaml:"from,omitempty"`
	Tasks     []ID     `json:"tasks,omitempty" yaml:"tasks,omitempty,flow"`
	Questions []ID     `json:"questions,omitempty" yaml:"questions,omitempty,flow"`
	Claims    []string `json:"claims,omitempty" yaml:"claims,omitempty"`

	// Drift is set on a dispute that says that cited code has changed. It names that change.
	Drift string `json:"drift,omitempty" yaml:"drift,omitempty"`

	// Worktree is the author's, if it was reported.
	Worktree *Worktree `json:"worktree,omitempty" yaml:"worktree,omitempty"`
}

// Run is one run of a named check.
type Run struct {
	Check    string   `json:"check" yaml:"check"`
	Command  []string `json:"command" yaml:"command,flow"`
	ExitCode int      `json:"exit_code" yaml:"exit_code"`
	Seconds  float64  `json:"seconds" yaml:"seconds"`
	TimedOut bool     `json:"timed_out,omitempty" yaml:"timed_out,omitempty"`
	// Disturbed means that the content changed during the run, which voids a pass.
	Disturbed bool `json:"disturbed,omitempty" yaml:"disturbed,omitempty"`
}

// Worktree is a git checkout at one moment.
type Worktree struct {
	Path   string `json:"path,omitempty" yaml:"path,omitempty"`
	Branch string `json:"branch,omitempty" yaml:"branch,omitempty"`
	Commit string `json:"commit,omitempty" yaml:"commit,omitempty"`
	// Fingerprint is the git tree of its content, whether committed or not.
	Fingerprint string `json:"fingerprint,omitempty" yaml:"fingerprint,omitempty"`
	// Expanded is Fingerprint with each checked-out submodule's content in place of its commit, if that differs.
	// It outlasts a commit in a submodule, and is what the first release reports as the fingerprint.
	Expanded string `json:"expanded,omitempty" yaml:"expanded,omitempty"`
	// Snapshot is the commit that holds its uncommitted work.
	Snapshot string `json:"snapshot,omitempty" yaml:"snapshot,omitempty"`
	// Unsaved names the uncommitted work that a handover could not put in a snapshot.
	Unsaved string `json:"unsaved,omitempty" yaml:"unsaved,omitempty"`
}

// HasContent reports whether a hash is the worktree's fingerprint, in either of its forms.
func (w *Worktree) HasContent(hash string) bool {
	return hash == w.Fingerprint || (hash != "" && hash == w.Expanded)
}

// SameContent reports whether two worktrees share a fingerprint, in either of its forms.
func (w *Worktree) SameContent(other *Worktree) bool {
	return w.HasContent(other.Fingerprint) || (other.Expanded != "" && w.HasContent(other.Expanded))
}
