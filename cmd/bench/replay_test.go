package main

import "testing"

func TestGitsDiffCarriesOnlyTheSpansThatNoHunkTouches(t *testing.T) {
	t.Parallel()
	// Two lines are added after the third, the tenth is replaced, and 20 and 21 are removed.
	diffs := parseDiff("diff --git a/old.go b/new.go\n@@ -3,0 +4,2 @@\n@@ -10 +12 @@ func f() {\n@@ -20,2 +21,0 @@\n")
	for was, want := range map[span]span{
		{"other.go", 3, 4}: {"other.go", 3, 4},
		{"old.go", 1, 3}:   {"new.go", 1, 3},
		{"old.go", 3, 4}:   {},
		{"old.go", 4, 9}:   {"new.go", 6, 11},
		{"old.go", 9, 10}:  {},
		{"old.go", 11, 19}: {"new.go", 13, 21},
		{"old.go", 21, 22}: {},
		{"old.go", 22, 22}: {"new.go", 22, 22},
	} {
		if got, untouched := diffs[was.path].carry(was); got != want || untouched != (want != span{}) {
			t.Errorf("%s: got %s (%t), want %s", was, got, untouched, want)
		}
	}
}
