//go:build unix

package workspace_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/sections"
)

// payGo has 20 lines. Lines 5 to 9 are the usual citation, and the lines 14 and 19 are twins.
const payGo = `package pay

import "errors"

func Charge(cents int) error {
	if cents < 0 {
		return errors.New("negative amount")
	}
	return post(cents)
}

func Refund(id string) error {
	forget(id)
	return audit.Record(ctx, ledger)
}

func Void(id string) error {
	cancel(id)
	return audit.Record(ctx, ledger)
}
`

func payRepository(t *testing.T) (*workspace.Workspace, func(string) string) {
	here, sh := repository(t)
	sh("mkdir api; cat >api/pay.go <<'END'\n" + payGo + "END\necho .env >>.gitignore; git add .; git commit -qm pay; git tag start")
	return here, sh
}

func pinned(t *testing.T, here *workspace.Workspace, sources ...string) workspace.Cites {
	t.Helper()
	pins, unpinned := here.Checkout().Pin(t.Context(), sources, "")
	if pins == nil || unpinned != nil {
		t.Fatalf("%q was not pinned: %v", sources, unpinned)
	}
	return workspace.Cites{Sources: sources, Pins: []sections.Pins{*pins}}
}

func findingsOf(t *testing.T, here *workspace.Workspace, post workspace.Cites) []*workspace.Finding {
	return here.Checkout().Verify(t.Context(), []workspace.Cites{post})[0]
}

// verdicts spells a post's findings as "verdict place: note".
func verdicts(t *testing.T, here *workspace.Workspace, post workspace.Cites) string {
	var words []string
	for _, f := range findingsOf(t, here, post) {
		words = append(words, fmt.Sprintf("%s %s: %s", f.Verdict, f.Place, f.Note))
	}
	return cmp.Or(strings.Join(words, "; "), "no citation")
}

// edit runs a sed script on the cited file.
func edit(script string) string {
	return "sed '" + script + "' api/pay.go >$HOME/edited; cat $HOME/edited >api/pay.go;"
}

const insertAbove = `(echo '// One.'; echo '// Two.'; cat api/pay.go) >$HOME/edited; cat $HOME/edited >api/pay.go;`

func TestWhatBecomesOfPinnedLines(t *testing.T) {
	here, sh := payRepository(t)
	const toOther = "(echo package pay; sed -n 5,10p api/pay.go) >api/other.go;"
	for _, test := range []struct{ name, before, source, after, want string }{
		{"nothing changes", "", "api/pay.go:5-9", "", "holds api/pay.go:5-9"},
		{"a line is rewritten", "", "api/pay.go:5-9", edit("s/negative/bad/"), "changed api/pay.go:5-9: the lines have changed"},
		{"it is rewritten and reverted", "", "api/pay.go:5-9", edit("s/negative/bad/") + "git commit -qam x; git revert -n HEAD", "holds"},
		{"it is rewritten below new lines", "", "api/pay.go:5-9", edit("s/negative/bad/;7p") + insertAbove, "changed api/pay.go:7-12"},
		{"the lines are removed", "", "api/pay.go:5-9", edit("5,9d"), "changed api/pay.go: the lines are gone"},
		{"lines are inserted above", "", "api/pay.go:5-9", insertAbove, "moved api/pay.go:7-11"},
		{"the block is indented", "", "api/pay.go:5-9", edit("5,9s/^/    /"), "holds"},
		{"one line of it is indented", "", "api/pay.go:5-9", edit("9s/^/    /"), "changed"},
		{"line ends, trailing space and a BOM come", "", "api/pay.go:1-9", `(printf '\357\273\277'; git show HEAD:api/pay.go | awk '{printf "%s \r\n", $0}') >api/pay.go`, "holds"},
		{"the file is renamed", "", "api/pay.go:5-9", "mv api/pay.go api/billing.go", "moved api/billing.go:5-9"},
		{"the rename is staged", "", "api/pay.go:5-9", "git mv api/pay.go billing.go", "moved billing.go:5-9"},
		{"the file becomes another kind", "", "api/pay.go:5-9", "mv api/pay.go api/pay.tmpl", "moved api/pay.tmpl:5-9"},
		{"the block goes to another file", "", "api/pay.go:5-9", toOther + edit("5,10d"), "moved api/other.go:2-6"},
		{"it goes to two files", "", "api/pay.go:5-9", toOther + "cp api/other.go api/third.go;" + edit("5,10d"), "changed"},
		{"it changes, and an old copy remains", toOther, "api/pay.go:5-9", edit("s/negative/bad/"), "changed"},
		{"it changes, and that copy is renamed", toOther, "api/pay.go:5-9", edit("s/negative/bad/") + "mv api/other.go api/third.go", "changed"},
		{"it changes, and a document quotes it", "", "api/pay.go:5-9", "cp api/pay.go notes.md;" + edit("s/negative/bad/"), "changed"},
		{"it changes, and an ignored file has it", "", "api/pay.go:5-9", "mkdir x.log; cp api/pay.go x.log;" + edit("s/negative/bad/"), "changed"},
		{"the file is gone", "", "api/pay.go:5-9", "rm api/pay.go", "changed api/pay.go: the file is gone"},

		{"a line with a twin moves", "", "api/pay.go:19", insertAbove, "moved api/pay.go:21"},
		{"it changes, and its twin remains", "", "api/pay.go:14", edit("14s/audit/log/"), "changed"},
		{"its twin changes", "", "api/pay.go:14", edit("19s/audit/log/"), "holds"},
		{"it goes, and its twin takes its number", "", "api/pay.go:14", edit("12,16d"), "changed"},
		{"a brace goes", "", "api/pay.go:8", edit("8d"), "changed"},
		{"a brace goes, and the next takes its number", "", "api/pay.go:8", edit("8,9d"), "changed"},
		{"a brace moves with the lines around it", "", "api/pay.go:8", insertAbove, "moved api/pay.go:10"},
		{"the line above a brace changes", "", "api/pay.go:8", edit("s/negative/bad/"), "holds"},
		{"a brace goes, and a new file has one", "", "api/pay.go:8", "cp api/pay.go api/other.go;" + edit("/}/d"), "changed"},

		{"a whole file changes", "", "api/pay.go", edit("1,9d"), "holds api/pay.go"},
		{"a folder is gone", "", "api/", "rm -r api", "changed api: the path is gone"},
		{"only the file's name is given", "", "pay.go:5-9", insertAbove, "moved api/pay.go:7-11"},
		{"the path has a space", "cp api/pay.go 'api/my pay.go'", "see api/my pay.go:1", "", "holds api/my pay.go:1"},
		{"the path is a mention", "", "@api/pay.go#L5-9", edit("s/negative/bad/"), "changed api/pay.go:5-9"},
		{"the path is a link's target", "cp api/pay.go 'api/my pay.go'", "[it](api/my%20pay.go#L1)", "", "holds api/my pay.go:1"},
		{"the path is absolute", "", here.Root + "/api/pay.go:5", "", "holds api/pay.go:5"},
		{"a link leads to the file", "ln -s api linked", "linked/pay.go:5-9", "", "holds api/pay.go:5-9"},
		{"the source's commit has other lines than the worktree", insertAbove, "api/pay.go:5-9@START", "", "moved api/pay.go:7-11"},
		{"a sparse checkout leaves it out", "", "api/pay.go:5-9", "git update-index --skip-worktree api/pay.go; rm api/pay.go", "unchecked api/pay.go: it is outside the sparse"},
		{"LFS has not fetched it", "", "api/pay.go:5-9", "echo version https://git-lfs.github.com/spec/v1 >api/pay.go", "unchecked api/pay.go: Git LFS"},
	} {
		t.Run(test.name, func(t *testing.T) {
			start := strings.TrimSpace(sh("git rev-parse start; rm .git/index; git reset -q --hard start; git clean -qfdx; " + test.before))
			post := pinned(t, here, strings.Replace(test.source, "START", start, 1))
			sh(test.after)
			kit.Holds(t, verdicts(t, here, post), test.want)
		})
	}
}

func TestWhatBecomesOfLinesWithoutAPin(t *testing.T) {
	here, sh := payRepository(t)
	commit := strings.TrimSpace(sh("git rev-parse --short HEAD"))
	for _, test := range []struct{ edit, source, want string }{
		{"", "api/pay.go:19-20", "unchecked api/pay.go:19-20: the lines exist, but it has no pin"},
		{"", "`api/pay.go:99`", "changed api/pay.go: the file ends at line 20"},
		{"", "api/pay.go#L99", "changed api/pay.go: the file ends at line 20"},
		{"", "api/pay.go:0", "changed api/pay.go: that is no range of lines"},
		{"", "api/pay.go:3-2", "no range of lines"},
		{"", "api/gone.go:1", "changed api/gone.go: the file is gone"},
		{"rm a", "a:1", "changed a: the file is gone"},
		{"", "api/", "holds api"},
		{"", "../f.go:1", "unchecked ../f.go: it is outside the worktree"},
		{"echo SECRET=1 >.env", ".env:1", "unchecked .env: git ignores it"},
		{"", ".env:1", "unchecked .env: git ignores it"},
		{"mkdir web; touch web/pay.go", "pay.go:1", "unchecked pay.go: several files have that name"},
		{"", "acme/api:2", "unchecked acme/api: there is no such path, and it may be none"},

		{"", "ghcr.io/acme/api:2", "no citation"},
		{"", "localhost:8080", "no citation"},
		{"", "api:2", "no citation"},
		{"", "the Node.js manual, on TCP/IP", "no citation"},

		{"", "api/pay.go:5-9@HASH", "holds"},
		{insertAbove, "api/pay.go:8@HASH", "moved api/pay.go:10"},
		{edit("10s/$/;/"), "api/pay.go:5-9@HASH", "holds"},
		{edit("7p"), "api/pay.go:5-9@HASH", "changed api/pay.go:5-10"},
		{edit("14s/audit/log/"), "api/pay.go:14@HASH", "changed"},
		{"git mv api/pay.go billing.go", "api/pay.go:5-9@HASH", "moved billing.go:5-9"},
		{"ln -s api linked", "linked/pay.go:5-9@HASH", "holds"},
		{"seq 5 >>api/pay.go", "api/pay.go:25@HASH", "changed api/pay.go: those lines did not exist at its commit"},
		{"seq 3 >new.go", "new.go:1@HASH", "did not exist at its commit"},
		{"", "api/pay.go:1@abcdef1", "unchecked api/pay.go:1: the lines exist, but its commit is not in this repository"},
		{"", "api/gone.go:1@abcdef1", "unchecked api/gone.go: its commit is not in this repository"},
		{"", "api/pay.go:1@--output=written", "unchecked api/pay.go:1"},
	} {
		sh("git reset -q --hard; git clean -qfdx; " + test.edit)
		post := workspace.Cites{Sources: []string{strings.Replace(test.source, "HASH", commit, 1)}}
		if got := verdicts(t, here, post); !strings.Contains(got, test.want) {
			t.Errorf("%s after %q: got %q, want %q", test.source, test.edit, got, test.want)
		}
	}
}

func TestPathsThatDifferOnlyBeforeASpaceAreEachChecked(t *testing.T) {
	here, sh := payRepository(t)
	sh("echo design >'api/Design Notes.md'; echo release >'api/Release Notes.md'")
	post := pinned(t, here, "api/Design Notes.md:1", "api/Release Notes.md:1", "`api/Release Notes.md#L1`")
	sh("echo other >'api/Release Notes.md'")
	want := "holds api/Design Notes.md:1: ; changed api/Release Notes.md:1: the lines have changed"
	if got := verdicts(t, here, post); got != want {
		t.Errorf("got %q", got)
	}
}

func TestTheWriterLearnsWhatWasNotPinned(t *testing.T) {
	here, sh := payRepository(t)
	sh("echo SECRET=1 >.env; ln -s .env env.txt")
	sources := []string{"pay.go#L99", "api/gone.go", ".env:1", "env.txt:1", "../out.go:1", "api/pay.go:5@abcdef1", "Dockerfile:3", "ghcr.io/acme/api:2", "my word"}
	pins, unpinned := here.Checkout().Pin(t.Context(), sources, "")
	want := "[{pay.go:99 the file ends at line 20 true} {api/gone.go there is no such path true} {.env:1 git ignores it false} " +
		"{env.txt:1 git ignores it false} {../out.go:1 it is outside the worktree false} " +
		"{api/pay.go:5@abcdef1 its commit is not in this repository false} {Dockerfile:3 there is no such path true}]"
	if got := fmt.Sprint(unpinned); pins != nil || got != want {
		t.Errorf("got %v and %s", pins, got)
	}
}

func TestAFileThatBecameIgnoredIsNeverShown(t *testing.T) {
	here, sh := payRepository(t)
	post := pinned(t, here, "api/pay.go:5-9")
	sh("git rm -q --cached api/pay.go; echo pay.go >>.gitignore;" + edit("s/negative/SECRET/"))
	kit.Holds(t, verdicts(t, here, post), "unchecked api/pay.go: git ignores it")
}

func TestNoChecksumOfAnIgnoredFileLeavesTheMachine(t *testing.T) {
	here, sh := payRepository(t)
	sh("echo SECRET=1 >.env")
	checkout := here.Checkout()
	if ignored, tracked := checkout.Probes(t.Context(), ".env"), checkout.Probes(t.Context(), "api/pay.go"); ignored != nil || tracked == nil {
		t.Errorf("got %v and %v", ignored, tracked)
	}
}

func TestAPinNeedsNoHistory(t *testing.T) {
	here, sh := payRepository(t)
	sh("git branch -M main; git checkout -qb topic;" + edit("s/negative/bad/") + "git commit -qam topic")
	post := pinned(t, here, "api/pay.go:5-9")
	clone := t.TempDir()
	sh("git checkout -q main; git merge -q --squash topic; git commit -qm squashed; git branch -qD topic; git clone -q --depth 1 file://$PWD " + clone)
	shallow := workspace.Find(clone)
	kit.Holds(t, verdicts(t, shallow, post), "holds")
	sh("cd " + clone + ";" + edit("s/bad/worse/"))
	kit.Holds(t, verdicts(t, shallow, post), "changed")
	sh("cd " + clone + "; git remote remove origin")
	kit.Holds(t, verdicts(t, shallow, post), "unchecked", "set repository in .whiteboard.yaml")
	sh("cd " + clone + "; git checkout -q .")
	kit.Holds(t, verdicts(t, shallow, post), "holds")
}

func TestOneNameOfARepositoryIsEnough(t *testing.T) {
	here, sh := payRepository(t)
	sh("git remote add origin https://user:hunter2@Example.com:8443/Acme/pay.git; echo 'repository: Payments' >.whiteboard.yaml")
	post := pinned(t, here, "api/pay.go:5-9", "api/")
	post.Sources = append(post.Sources, "api/unpinned.go:1")
	kit.Lacks(t, fmt.Sprint(post.Pins), "hunter2", "user")
	for setup, want := range map[string]string{
		"": "unchecked api/pay.go: it was pinned in another repository; unchecked api: it was pinned in another repository; unchecked",
		"git remote add up git@example.com:acme/pay":    "changed",
		"echo 'repository: payments' >.whiteboard.yaml": "changed",
	} {
		other := t.TempDir()
		sh("cd " + other + "; git init -q; git commit -q --allow-empty -m other; " + setup)
		kit.Holds(t, verdicts(t, workspace.Find(other), post), want)
	}
}

func TestLinesInASubmoduleOrBehindAFilterHold(t *testing.T) {
	here, sh := payRepository(t)
	library := t.TempDir()
	// The filter stands for LFS: what git stores is not what the worktree has.
	commit := strings.TrimSpace(sh(`git clone -q . ` + library + `; git submodule -q add ` + library + ` lib
		git config filter.store.clean 'tr a-z n-za-m'; git config filter.store.smudge 'tr a-z n-za-m'
		echo 'big.go filter=store' >.gitattributes; cp api/pay.go big.go; git add .; git commit -qm more; git rev-parse HEAD`))
	own := strings.TrimSpace(sh("git -C lib rev-parse HEAD"))
	for _, source := range []string{"lib/api/pay.go:5-9", "big.go:5-9"} {
		kit.Holds(t, verdicts(t, here, pinned(t, here, source)), "holds")
		kit.Holds(t, verdicts(t, here, workspace.Cites{Sources: []string{source + "@" + commit}}), "holds")
	}
	kit.Holds(t, verdicts(t, here, workspace.Cites{Sources: []string{"lib/api/pay.go:5-9@" + own}}), "holds")
	post := pinned(t, here, "lib/api/pay.go:5-9")
	sh("cd lib;" + edit("s/negative/bad/"))
	kit.Holds(t, verdicts(t, here, post), "changed lib/api/pay.go:5-9")
	sh("git submodule -q deinit -f lib")
	kit.Holds(t, verdicts(t, here, post), "unchecked lib/api/pay.go: its submodule is not checked out")
}

func TestAConfirmationPinsTheNewLinesAndKeepsTheOld(t *testing.T) {
	here, sh := payRepository(t)
	post := pinned(t, here, "api/pay.go:5-9")
	confirm := func(sources ...string) string {
		pins, unpinned := here.Checkout().Confirm(t.Context(), findingsOf(t, here, post), sources, "")
		if pins != nil {
			post.Pins = append([]sections.Pins{*pins}, post.Pins...)
		}
		return fmt.Sprint(unpinned) + verdicts(t, here, post)
	}
	sh(edit("s/negative/bad/;7p") + insertAbove)
	kit.Holds(t, confirm(), "[]holds api/pay.go:7-12")
	sh("rm api/pay.go; echo 'func Charge(cents int) error { return nil }' >api/short.go")
	kit.Holds(t, confirm(), "give its new place as a source", "changed")
	kit.Holds(t, confirm("api/short.go:1"), "[]holds api/short.go:1")
	sh("git checkout -q .; git clean -qfd")
	kit.Holds(t, verdicts(t, here, post), "holds api/pay.go:5-9")
}

func TestAFixPinsOnlyWhatIsUnchanged(t *testing.T) {
	here, sh := payRepository(t)
	commit := strings.TrimSpace(sh("git rev-parse HEAD"))
	posts := []workspace.Cites{
		pinned(t, here, "api/pay.go:5-9"), pinned(t, here, "api/pay.go:12-13"),
		{Sources: []string{"api/pay.go:5-9"}}, {Sources: []string{"api/pay.go:12-13"}},
		{Sources: []string{"api/pay.go:5-9@" + commit}}, {Sources: []string{"api/pay.go:12-13@" + commit}},
		{Sources: []string{"api/pay.go:5-9"}},
	}
	now := time.Now()
	dates := []time.Time{now, now, now, now, now, now, now.AddDate(-1, 0, 0)}
	sh(edit("s/forget/keep/") + insertAbove)
	checkout := here.Checkout()
	var got []string
	for _, pins := range checkout.Fix(t.Context(), checkout.Verify(t.Context(), posts), dates) {
		lines := "none"
		if pins != nil {
			lines = sections.Span(pins.Places[0].First, pins.Places[0].Last)
		}
		got = append(got, lines)
	}
	kit.Holds(t, strings.Join(got, " "), "7-11 none 7-11 none 7-11 none none")
}

func TestWhatBrokeSinceACommit(t *testing.T) {
	here, sh := payRepository(t)
	posts := []workspace.Cites{pinned(t, here, "api/pay.go:5-9"), pinned(t, here, "api/pay.go:12-13"), pinned(t, here, "a:1")}
	sh(edit("s/forget/keep/") + "git mv api/pay.go api/billing.go; echo two >a; git commit -qam earlier")
	sh("sed s/negative/bad/ api/billing.go >edited; mv edited api/billing.go")
	checkout := here.Checkout()
	difference, err := checkout.Since(t.Context(), "HEAD")
	kit.Must(t, err)
	for i, findings := range checkout.Verify(t.Context(), posts) {
		if broken := difference.Broken(t.Context(), findings)[findings[0]]; broken != (i == 0) || findings[0].Verdict != workspace.Changed {
			t.Errorf("%s: %s, and broken is %t", findings[0].Cited.Source, findings[0].Verdict, broken)
		}
	}
	_, err = checkout.Since(t.Context(), "--output=x")
	kit.Holds(t, fmt.Sprint(err), "has no commit")
}
