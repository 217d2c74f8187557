package codex

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhatAPatchMakesOfAFile(t *testing.T) {
	const text = "func a\n\tx\nfunc b\n\tx\nit’s\n"
	for _, test := range []struct{ name, patch, want string }{
		{"the first match", "*** Update File: f\n@@\n-\tx\n+\ty", "f=func a|\ty|func b|\tx|it’s|"},
		{"a match below a line", "*** Update File: f\n@@ func b\n-\tx\n+\ty", "f=func a|\tx|func b|\ty|it’s|"},
		{"two hunks", "*** Update File: f\n-\tx\n+1\n@@\n-\tx\n+2", "f=func a|1|func b|2|it’s|"},
		{"loose context stays as it was", "*** Update File: f\n@@\n x\n+new\n func b", "f=func a|\tx|new|func b|\tx|it’s|"},
		{"plain punctuation", "*** Update File: f\n@@\n-it's\n*** End of File", "f=func a|\tx|func b|\tx|"},
		{"an empty line after a hunk", "*** Update File: f\n@@\n-func a\n", "f=\tx|func b|\tx|it’s|"},
		{"only additions go to the end", "*** Update File: f\n@@\n+new", "f=func a|\tx|func b|\tx|it’s|new|"},
		{"a hunk that does not fit", "*** Update File: f\n@@\n-func a\n@@\n-absent", "f=func a|\tx|func b|\tx|it’s|"},
		{"CRLF", "*** Update File: f\r\n@@\r\n-func a\r", "f=\tx|func b|\tx|it’s|"},
		{"an add and a delete", "*** Add File: a b\n+*** Delete File: no\n*** Delete File: c", "a b=*** Delete File: no| c="},
		{"a move", "*** Update File: f\n*** Move to: g\n@@\n-it’s", "f=func a|\tx|func b|\tx| g="},
	} {
		var got []string
		for _, change := range ParsePatch("*** Begin Patch\n" + test.patch + "\n*** End Patch") {
			got = append(got, fmt.Sprint(change.File, "=", strings.ReplaceAll(change.Apply(text), "\n", "|")))
		}
		if joined := strings.Join(got, " "); joined != test.want {
			t.Errorf("%s: got %q, want %q", test.name, joined, test.want)
		}
	}
	if changes := ParsePatch("*** Begin Patch\n*** Delete File: f\n"); changes != nil {
		t.Errorf("a patch with no end changes %v", changes)
	}
}
