package tools

import "testing"

func TestADiffKeepsAddedLinesWholeAndShortensWhatTheReaderHas(t *testing.T) {
	t.Parallel()
	const start, end = "Every request to the service has ", " in its header, or else it is refused."
	for _, row := range []struct{ name, diff, want string }{
		{"unchanged", " " + start + "\n short\n", " Every request to the s…\n short"},
		{"replaced", "-" + start + "a key" + end + "\n+" + start + "one token" + end + "\n", "-…rvice has a key in its he…\n+" + start + "one token" + end},
		{"only removed", "-" + start + end + "\n", "-" + start + end},
		{"more removed than added", "-" + start + "é\n-" + end + "\n+" + start + "è\n", "-…rvice has é\n-" + end + "\n+" + start + "è"},
		{"unlike", "@@ -1 +1 @@\n-" + start + "\n+" + end + "\n", "@@ -1 +1 @@\n-" + start + "\n+" + end},
		{"empty lines", "-\n+\n \n", "-\n+\n "},
	} {
		if got := shortenDiff(row.diff); got != row.want {
			t.Errorf("%s: got\n%s\nwant\n%s", row.name, got, row.want)
		}
	}
}
