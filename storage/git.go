package storage

// GitOperation returns the operation of git that keeps a file or folder of this name in
// .git while it waits to be continued or aborted. It returns "" for any other name.
func GitOperation(name string) string {
	switch name {
	case "MERGE_HEAD":
		return "merge"
	case "rebase-merge", "rebase-apply":
		return "rebase"
	case "CHERRY_PICK_HEAD":
		return "cherry-pick"
	case "REVERT_HEAD":
		return "revert"
	}
	return ""
}
