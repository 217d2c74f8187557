package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/workspace"
)

// replayOptions say which history is replayed, and how its spans are drawn.
type replayOptions struct {
	// older and newer are folders, or Go modules with their versions.
	older, newer string
	spans        int
	seed         uint64
}

// span is some lines of a file, counted from 1.
type span struct {
	path        string
	first, last int
}

func (s span) String() string { return fmt.Sprintf("%s:%d-%d", s.path, s.first, s.last) }

// measureReplay cites spans of one release, verifies them in a repository that holds only a later one, and compares that with git.
func (b *bench) measureReplay() {
	if b.replay.older == "" || b.replay.newer == "" {
		fmt.Fprintln(os.Stderr, "bench: the replay needs -old and -new, and was skipped")
		return
	}
	olderTree, newerTree := b.folderOf(b.replay.older), b.folderOf(b.replay.newer)
	author := b.newArchiveMember("replay")
	defer author.stop()
	author.commitTree(olderTree)
	spans := b.drawSpans(os.DirFS(olderTree), b.replay.spans, b.replay.seed)
	for some := range slices.Chunk(spans, 20) {
		write := []string{"write", "findings", "From " + some[0].String(), "These lines matter."}
		for _, cited := range some {
			write = append(write, "--source", cited.String())
		}
		author.run(author.command(write...), "created")
	}

	// The keyring knows a repository by its folder, so the fresh one takes the place of the old.
	past := history{user: author}
	past.repository = b.scratchPath("replay-history")
	b.check(os.Rename(author.repository, past.repository))
	author.commitTree(newerTree)
	verified := author.verify()
	if len(verified.Citations) != len(spans) || verified.Unchecked > 0 {
		b.fail(fmt.Errorf("of %d spans, %d were listed and %d not checked", len(spans), len(verified.Citations), verified.Unchecked))
		return
	}
	past.add(newerTree)
	b.printReplay(past, spans, verified)
}

// folderOf returns a folder as it is, and downloads a module.
func (b *bench) folderOf(release string) string {
	if _, err := os.Stat(release); err == nil {
		folder, err := filepath.Abs(release)
		b.check(err)
		return folder
	}
	download := exec.CommandContext(b.ctx, "go", "mod", "download", "-json", release)
	download.Dir = b.scratch
	out, err := download.Output()
	if err != nil {
		b.fail(fmt.Errorf("%s is no folder and no module: %w: %s", release, err, gjson.GetBytes(out, "Error")))
	}
	return cmp.Or(gjson.GetBytes(out, "Dir").String(), b.scratchPath(bareFolder))
}

// drawSpans returns distinct spans. Each starts at any line of any Go file with equal chance, has 1 to 12 lines, and ends with its file at the latest.
func (b *bench) drawSpans(tree fs.FS, count int, seed uint64) []span {
	const longest = 12
	var starts []span // from each line to the end of its file
	b.check(fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != ".go" {
			return err
		}
		code, err := fs.ReadFile(tree, name)
		lines := strings.Count(string(code), "\n")
		for line := range lines {
			starts = append(starts, span{name, line + 1, lines})
		}
		return err
	}))
	if len(starts) < count {
		b.fail(errors.New("the tree has fewer lines of Go than spans were asked for"))
		return nil
	}
	random := rand.New(rand.NewPCG(seed, 0))
	var spans []span
	for _, i := range random.Perm(len(starts))[:count] {
		drawn := starts[i]
		drawn.last = min(drawn.last, drawn.first+random.IntN(longest))
		spans = append(spans, drawn)
	}
	return spans
}

// printReplay prints the counts, and to standard error each span on which git's diff and verify disagree.
func (b *bench) printReplay(past history, spans []span, verified client.Verification) {
	var changed, unchanged, moved, missed, failed, misplaced int
	bySource := map[string]client.Verified{}
	for _, citation := range verified.Citations {
		bySource[citation.Source] = citation
	}
	diffs := past.diff()
	for _, cited := range spans {
		citation := bySource[cited.String()]
		found := span{citation.Path, citation.First, citation.Last}
		fails := citation.Verdict == workspace.Changed
		carried, untouched := diffs[cited.path].carry(cited)
		if untouched {
			unchanged++
		} else {
			changed++
		}
		switch {
		case untouched && fails:
			failed++
			fmt.Fprintf(os.Stderr, "failed: %s is at %s\n", cited, carried)
		case untouched && found != carried:
			misplaced++
			fmt.Fprintf(os.Stderr, "misplaced: %s is at %s, not %s\n", cited, carried, found)
		case !untouched && !fails && past.traces(found, cited):
			moved++
			fmt.Fprintf(os.Stderr, "moved: %s to %s\n", cited, found)
		case !untouched && !fails:
			missed++
			fmt.Fprintf(os.Stderr, "doubtful: %s was found at %s\n", cited, found)
		}
	}
	printShare := func(name string, part int, wholeName string, whole int, want target) {
		b.printRatio(name, amount{value: float64(part)}, wholeName, amount{value: float64(whole)}, want)
	}
	printShare("Spans that fail", failed, "untouched by git's diff", unchanged, atMost(0.02))
	printShare("Spans that pass at another place than git's", misplaced, "untouched", unchanged, noTarget)
	printShare("Spans that pass, and git blame sees the same move", moved, "touched by git's diff", changed, noTarget)
	printShare("Spans that pass otherwise, to be opened by eye", missed, "touched", changed, noTarget)
}

// newArchiveMember returns a user whose only room is the repository's archive.
func (b *bench) newArchiveMember(name string) user {
	u := b.newUserWithoutRoom(name)
	u.run(u.command("create", archiveName, "--mode", "archive"), archiveName)
	return u
}

func (u user) git(arguments ...string) string {
	settings := []string{"-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "core.quotePath=false", "-c", "gc.auto=0"}
	return u.run(exec.CommandContext(u.ctx, "git", append(settings, arguments...)...), "")
}

// commitTree copies a folder into a repository that has no commit yet, gives that a name, and commits it all.
func (u user) commitTree(folder string) {
	u.check(os.CopyFS(u.repository, os.DirFS(folder)))
	u.check(os.WriteFile(filepath.Join(u.repository, workspace.SettingsFile), []byte("repository: bench\n"), 0o600))
	u.git("init", "--quiet")
	u.git("add", "--all", "--force")
	u.git("commit", "--quiet", "--message", "Import "+folder)
}

// verify returns what `whiteboard verify` found, whether or not that fails.
func (u user) verify(flags ...string) client.Verification {
	command := u.prepare(u.command(append([]string{"verify", "--json"}, flags...)...))
	out, runErr := command.Output()
	var verified client.Verification
	if err := json.Unmarshal(out, &verified); err != nil || (runErr != nil && verified.Broken == 0) {
		u.fail(fmt.Errorf("%s: %w: %.500s", command, errors.Join(runErr, err), out))
	}
	return verified
}
