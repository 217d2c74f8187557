package tools

import (
	"fmt"
	"net/url"
	"strings"

	"whiteboard/rooms"
	"whiteboard/sections"
)

// needsStatusTag reports whether a reader must be warned before it relies on a post.
func needsStatusTag(post *rooms.PostView) bool {
	return post.Status != sections.Current || post.Unsourced || post.Chosen || post.OwnWords() != ""
}

// statusTag returns a post's status in brackets, with the posts or the member that it depends on.
func statusTag(post *rooms.PostView) string {
	words := string(post.Status)
	switch {
	case len(post.SupersededBy) > 0:
		words += " by " + joinFew(post.SupersededBy)
	case len(post.ContestedBy) > 0 && post.Status == sections.Proposed:
		words += ", disputed: see " + joinFew(post.ContestedBy)
	case len(post.ContestedBy) > 0:
		words += ": see " + joinFew(post.ContestedBy)
	case post.Status == sections.Pending && post.Addressee != "":
		words += ", for " + post.Addressee
	}
	if isRemovedRecord(post) {
		words += "; removed from its repository"
	} else if own := post.OwnWords(); own != "" {
		words += "; its file says " + quoteStart(own, 100)
	}
	if post.Chosen {
		words += ", chosen"
	}
	if post.Unsourced {
		words += ", unsourced"
	}
	return "[" + words + "]"
}

// postLabel identifies a post. It always says so if the post is superseded, contested or proposed.
func postLabel(post *rooms.PostView, titleChars int) string {
	words := string(post.ID) + " " + string(post.Type)
	if post.IsEntry() {
		words += " " + quoteStart(post.Title, titleChars)
	} else {
		words += " on " + string(post.Target())
	}
	if post.Ends != "" {
		words += " (" + quoteStart(post.ThreadTitle, 80) + " is " + post.Ends + ")"
	}
	if needsStatusTag(post) {
		words += " " + statusTag(post)
	}
	return words
}

func byline(post *rooms.PostView) string {
	words := provenance(post)
	if post.Channel != "" {
		words += ", channel " + post.Channel
	}
	if post.Archive != "" {
		words += ", in archive " + post.Archive
	}
	return words
}

// postLine describes a post on one line, without its body.
func postLine(post rooms.PostView) string { return postLabel(&post, 200) + " " + byline(&post) }

// post writes a post with its body.
func (t *text) post(post *rooms.PostView) {
	t.gap()
	title := postLabel(post, 1000)
	canBeReplaced := post.IsEntry() || post.Type == sections.Answer
	if canBeReplaced && !needsStatusTag(post) {
		title += " [current]"
	}
	t.line("### %s", title)
	t.raw(strings.Join(postFacts(post), "; "))
	if len(post.Sources) > 0 {
		sources := make([]string, len(post.Sources))
		for i, source := range post.Sources {
			sources[i] = quote(source)
		}
		t.line("sources: %s", strings.Join(sources, ", "))
	}
	t.fenced("", post.Body)
	t.successorDiff(post)
}

// PostText returns a post with its body, as a read shows it.
func PostText(post *rooms.PostView) string {
	out := &text{}
	out.post(post)
	return strings.TrimSpace(out.String())
}

// successorDiff shows how the room has changed an entry of its archive.
func (t *text) successorDiff(post *rooms.PostView) {
	if post.SuccessorDiff != "" {
		t.line("From %s to %s, which supersedes it in this room:", post.ID, post.SupersededBy[len(post.SupersededBy)-1])
		t.diff(post.SuccessorDiff)
	}
}

// postFacts returns the parts of the line under a post's heading.
func postFacts(post *rooms.PostView) []string {
	facts := []string{byline(post)}
	if post.Via != sections.ViaMember { // only a member token goes without saying
		facts[0] += ", via " + string(post.Via)
	}
	if len(post.Supersedes) > 0 {
		facts = append(facts, "replaces "+joinFew(post.Supersedes))
	}
	if post.Confirmed != nil {
		facts = append(facts, "confirmed by "+post.Confirmed.By+", "+ago(post.Confirmed.At))
	}
	if post.Type == sections.Confirm && len(post.Resolves) > 0 {
		facts = append(facts, "settles "+joinFew(post.Resolves))
	}
	if post.Chooses != "" {
		facts = append(facts, "chooses "+string(post.Chooses))
	}
	if post.Type == sections.Comment && post.To != "" {
		facts = append(facts, "passes it on to "+post.To)
	}
	if post.Type == sections.Handover && post.To != "" {
		facts = append(facts, "for "+post.To)
	}
	if !post.NeededBy.IsZero() {
		facts = append(facts, "needed by "+post.NeededBy.UTC().Format(minuteLayout))
	}
	for _, redaction := range post.Redactions[max(0, len(post.Redactions)-1):] {
		facts = append(facts, "redacted by "+redaction.By+", "+ago(redaction.At))
	}
	if post.Origin != "" {
		facts = append(facts, "saved from "+quote(post.Origin))
	}
	if fact := dataFact(post); fact != "" {
		facts = append(facts, fact)
	}
	if post.Replies > 0 {
		facts = append(facts, pluralize(post.Replies, "reply"))
	}
	if post.Offset > 0 || post.Rest != "" {
		facts = append(facts, fmt.Sprintf("bytes %d to %d of %d", post.Offset, post.Offset+len(post.Body), post.Length))
	}
	return facts
}

// dataFact describes the check, the verdict or the task that a post holds. It returns "" for any other post.
func dataFact(post *rooms.PostView) string {
	switch data := post.Data; {
	case data == nil:
		return ""
	case data.Run != nil:
		return fmt.Sprintf("check %s ran %s: exit code %d after %.1f s", quoteStart(data.Run.Check, 64), quoteStart(strings.Join(data.Run.Command, " "), 60), data.Run.ExitCode, data.Run.Seconds)
	case post.IsDrift():
		return "a confirm or a revision settles it"
	case data.Verdict != "":
		return "verdict " + quoteStart(data.Verdict, 20)
	case post.Type == sections.Task:
		return fmt.Sprintf("its gates are in task_status(id=%q)", post.ID)
	}
	return ""
}

// postAlone writes a post outside a page of posts. If its body was cut, it names the call for the rest.
func (t *text) postAlone(post *rooms.PostView) {
	t.post(post)
	if post.Rest != "" {
		t.line("The rest: board_read(id=%q, cursor=%q).", post.ID, post.Rest)
	}
}

func (t *text) hits(hits []rooms.Hit, size int) {
	writeList(t, hits, size, func(hit rooms.Hit) string {
		words := postLine(hit.Entry) + "\n  "
		if hit.Match != nil {
			words += fmt.Sprintf("%s %s %s by %s", hit.Match.Type, hit.Match.ID, statusTag(hit.Match), hit.Match.Author)
			if hit.Outdated != "" {
				words += fmt.Sprintf(" (the match was in %s, which it superseded)", hit.Outdated)
			}
			words += ": "
		} else if hit.Outdated != "" {
			words += fmt.Sprintf("(the match was in %s, which it superseded) ", hit.Outdated)
		}
		return words + quote(hit.Snippet)
	})
}

// ThreadPath returns where the web pages show a thread.
func ThreadPath(room string, id sections.ID) string {
	return "/rooms/" + url.PathEscape(room) + "/threads/" + string(id)
}
