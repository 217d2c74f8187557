package workspace

import "testing"

func TestAPathIsWithinItselfAndTheFoldersAboveIt(t *testing.T) {
	t.Parallel()
	for folder, want := range map[string]bool{
		".": true, "./": true, "docs": true, "./docs/": true, "docs/adr": true,
		"doc": false, "adr": false, "docs/adr/old": false,
	} {
		if got := IsWithin("docs/adr", "other", folder); got != want {
			t.Errorf("within %q: got %t", folder, got)
		}
	}
}
