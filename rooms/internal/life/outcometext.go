package life

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/internal/words"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

const (
	goesOn = "\n\nThis goes on in the next comment."
	// leastPartBytes leaves space for a heading, however low the limit on content is.
	leastPartBytes = 1024
	titleChars     = 200
	timeLayout     = "2006-01-02 15:04 UTC"
)

// outcomeText writes an outcome as Markdown. Members' words enter it only as code, which they cannot break out of.
type outcomeText struct {
	room   *state.Room
	blocks []string
	// partBytes is the space for blocks in one post.
	partBytes int
	newest    time.Time
}

func newOutcomeText(room *state.Room) *outcomeText {
	return &outcomeText{room: room, partBytes: max(room.Server.Limits.ContentBytes, leastPartBytes) - len(goesOn)}
}

func (t *outcomeText) line(format string, args ...any) {
	t.blocks = append(t.blocks, fmt.Sprintf(format, args...))
}

// fenced writes a member's text whole, in several fences if one post cannot hold it.
func (t *outcomeText) fenced(text string) {
	for text != "" {
		end := len(text)
		if len(fence(text)) > t.partBytes {
			end = cutBefore(text, t.partBytes/3-8) // each of its fences may be as long as the piece
		}
		t.blocks = append(t.blocks, fence(text[:end]))
		text = strings.TrimPrefix(text[end:], "\n")
	}
}

func fence(text string) string { return fmt.Sprintf("%s\n%s\n%[1]s", words.Fence(text), text) }

// cutBefore returns where to cut a text within so many bytes: at a line's end if it can, and never inside a character.
func cutBefore(text string, most int) int {
	if len(text) <= most {
		return len(text)
	}
	if end := strings.LastIndexByte(text[:most], '\n'); end > 0 {
		return end
	}
	end := most
	for end > most-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

// inline returns a member's words as code on one line.
func inline(text string) string {
	quoted := strconv.Quote(text)
	if !strings.Contains(quoted, "`") {
		return "`" + quoted + "`"
	}
	return words.Fence(quoted) + quoted + words.Fence(quoted)
}

// parts packs the blocks into the bodies of posts.
func (t *outcomeText) parts() []string {
	var parts []string
	var part strings.Builder
	for _, block := range t.blocks {
		switch {
		case part.Len() == 0:
		case part.Len()+len("\n\n")+len(block) > t.partBytes:
			parts = append(parts, part.String()+goesOn)
			part.Reset()
		default:
			part.WriteString("\n\n")
		}
		part.WriteString(block)
	}
	return append(parts, part.String())
}

func (t *outcomeText) writeAll(entries []*sections.Post) {
	t.line("The tasks and the unfinished work of the room %s when it ended. Of each check's runs, only the last has its output here.", t.room.Name())
	for _, kind := range []sections.Type{sections.Task, sections.Question, sections.Handover, sections.Note} {
		for _, entry := range entries {
			if entry.Type == kind {
				t.writeThread(entry)
			}
		}
	}
}

func (t *outcomeText) writeThread(entry *sections.Post) {
	title := words.Clip(entry.Title, titleChars)
	t.line("## %s %s %s: %s", entry.Type, entry.ID, inline(title), t.standing(entry))
	if title != entry.Title {
		t.fenced(entry.Title)
	}
	t.writePost(entry, entry.Body)
	replies := t.room.Board.Replies(entry.ID)
	lastRuns := map[string]*sections.Post{}
	for _, reply := range replies {
		if run := runOf(reply); run != nil {
			lastRuns[run.Check] = reply
		}
	}
	for _, reply := range replies {
		body := reply.Body
		if run := runOf(reply); run != nil && lastRuns[run.Check] != reply {
			body = ""
		}
		t.writePost(reply, body)
	}
}

func runOf(post *sections.Post) *sections.Run {
	if post.Data == nil {
		return nil
	}
	return post.Data.Run
}

// standing says how a thread stood at the end.
func (t *outcomeText) standing(entry *sections.Post) string {
	board := t.room.Board
	if entry.Type != sections.Task {
		return string(board.Status(entry.ID))
	}
	task := tasks.Of(board, entry)
	owner := sections.Slug(task.Owner)
	switch {
	case task.Open():
		return fmt.Sprintf("unfinished at the step %s, with %s", task.Step(), owner)
	case !task.Done():
		return "given up by " + owner
	}
	content := task.Ended.Data.Worktree
	if content == nil {
		content = &sections.Worktree{}
	}
	if approval := task.ApprovalOf(content); approval != nil {
		return fmt.Sprintf("done by %s, approved by %s", owner, sections.Slug(approval.Author))
	}
	return fmt.Sprintf("done by %s, self-certified", owner)
}

func (t *outcomeText) writePost(post *sections.Post, body string) {
	if post.Created.After(t.newest) {
		t.newest = post.Created
	}
	t.line("%s %s%s by %s, %s:", sections.Slug(string(post.Type)), post.ID, t.room.Board.Status(post.ID).Warning(),
		sections.Slug(post.Author), post.Created.UTC().Format(timeLayout))
	t.fenced(body)
	t.fenced(strings.Join(detailsOf(post), "\n"))
}

// details are the lines that say what a post holds besides its text.
type details []string

func (d *details) add(label string, values ...string) {
	for _, value := range values {
		if value != "" {
			*d = append(*d, label+": "+strconv.Quote(value))
		}
	}
}

func (d *details) addIDs(label string, ids []sections.ID) {
	for _, id := range ids {
		d.add(label, string(id))
	}
}

func detailsOf(post *sections.Post) details {
	var lines details
	lines.add("to", post.To)
	lines.add("channel", post.Channel)
	if !post.NeededBy.IsZero() {
		lines.add("needed by", post.NeededBy.UTC().Format(timeLayout))
	}
	lines.add("source", post.Sources...)
	data := post.Data
	if data == nil {
		return lines
	}
	lines.add("assigned to", data.Owner)
	lines.add("reviewer", data.Reviewer)
	lines.addIDs("needs", data.Needs)
	lines.add("steps", strings.Join(data.Steps, ", "))
	if data.ReviewRequired {
		lines.add("review", "required")
	}
	lines.add("plan", data.Plan)
	lines.add("criterion", data.Criteria...)
	lines.add("check", data.Checks...)
	lines.addIDs("relies on", data.Contracts)
	lines.add("passed", strings.Join(data.Passed, ", "))
	lines.add("verdict", data.Verdict)
	lines.add("from", data.From)
	lines.addIDs("hands over", slices.Concat(data.Tasks, data.Questions))
	lines.add("claim", data.Claims...)
	if run := data.Run; run != nil {
		lines = append(lines, fmt.Sprintf("check %q ran %q for %.1f s: %s", run.Check, run.Command, run.Seconds, resultOf(run)))
	}
	if worktree := data.Worktree; worktree != nil {
		lines.add("branch", worktree.Branch)
		lines.add("commit", worktree.Commit)
		lines.add("content", worktree.Fingerprint)
		lines.add("snapshot", worktree.Snapshot)
		lines.add("not in the snapshot", worktree.Unsaved)
	}
	return lines
}

func resultOf(run *sections.Run) string {
	switch {
	case run.TimedOut:
		return "ran out of time"
	case run.ExitCode != 0:
		return fmt.Sprintf("failed with exit code %d", run.ExitCode)
	case run.Disturbed:
		return "void, since files changed meanwhile"
	}
	return "passed"
}
