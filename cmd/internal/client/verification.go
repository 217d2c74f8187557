package client

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"whiteboard/cmd/internal/workspace"
	"whiteboard/sections"
)

// Verified is one citation, judged.
type Verified struct {
	Post   sections.ID     `json:"id"`
	Title  string          `json:"title"`
	Status sections.Status `json:"status"`
	Room   string          `json:"room"`
	Source string          `json:"source"`
	// Cited is the place that the source names, spelled in one way.
	Cited   string            `json:"cited"`
	Verdict workspace.Verdict `json:"verdict"`
	// Holds is false only for the verdict changed.
	Holds bool   `json:"holds"`
	Note  string `json:"note,omitempty"`
	// Path, First and Last say where the citation points now. Lines are the first few there, if they have changed.
	Path  string   `json:"path"`
	First int      `json:"first,omitempty"`
	Last  int      `json:"last,omitempty"`
	Lines []string `json:"lines,omitempty"`
	// Confirm and Revise are the commands that settle a change.
	Confirm string `json:"confirm,omitempty"`
	Revise  string `json:"revise,omitempty"`

	elsewhere bool
}

// Verification is the citations of some posts, judged.
type Verification struct {
	Citations []Verified `json:"citations"`
	// Held, Moved, Broken and Unchecked count the verdicts. Broken counts the changed.
	Held      int `json:"held"`
	Moved     int `json:"moved"`
	Broken    int `json:"broken"`
	Unchecked int `json:"unchecked"`
	// Repinned and Disputed are the posts that were written to.
	Repinned []sections.ID `json:"repinned,omitempty"`
	Disputed []sections.ID `json:"disputed,omitempty"`
}

func newVerification(ctx context.Context, checkout *workspace.Checkout, posts []*Citing) *Verification {
	result := &Verification{Citations: []Verified{}}
	counts := map[workspace.Verdict]*int{
		workspace.Holds: &result.Held, workspace.Moved: &result.Moved, workspace.Changed: &result.Broken, workspace.Unchecked: &result.Unchecked,
	}
	for _, post := range posts {
		for _, f := range post.Findings {
			*counts[f.Verdict]++
			result.Citations = append(result.Citations, post.Verified(ctx, checkout, f))
		}
	}
	return result
}

// Verified returns one of a post's findings as it is reported.
func (p *Citing) Verified(ctx context.Context, checkout *workspace.Checkout, f *workspace.Finding) Verified {
	const mostLines, mostChars = 20, 200
	verified := Verified{
		Post: p.ID, Title: cmp.Or(p.Title, p.ThreadTitle), Status: p.Status, Room: p.Room,
		Source: f.Cited.Source, Cited: f.Cited.Key(), Verdict: f.Verdict, Holds: !hasChanged(f), Note: f.Note,
		Path: f.Place.Path, First: f.Place.First, Last: f.Place.Last, elsewhere: f.Elsewhere,
	}
	if !hasChanged(f) {
		return verified
	}
	lines := checkout.Lines(ctx, f.Place)
	for _, line := range lines[:min(len(lines), mostLines)] {
		verified.Lines = append(verified.Lines, fmt.Sprintf("%.*s", mostChars, strings.ToValidUTF8(line, "\uFFFD")))
	}
	if p.commands == nil {
		p.commands = &commands{confirm: p.confirmCommand(), revise: p.reviseCommand()}
	}
	verified.Confirm = p.commands.confirm
	verified.Revise = p.commands.revise
	return verified
}

// oneLine keeps a member's text from starting a line of its own.
func oneLine(text string) string { return strings.NewReplacer("\n", " ", "\r", " ").Replace(text) }

// Label names the post, with a warning if its status calls for one.
func (v Verified) Label() string {
	return fmt.Sprintf("%s %.200q%s", v.Post, v.Title, v.Status.Warning())
}

// Outcome says what has become of the citation, in a line.
func (v Verified) Outcome() string {
	cited := fmt.Sprintf("%q", v.Cited)
	switch v.Verdict {
	case workspace.Changed:
		if !strings.HasPrefix(v.Cited, v.Path) {
			cited += fmt.Sprintf(" (in %q)", v.Path)
		}
		return fmt.Sprintf("%s CHANGED: %s", cited, oneLine(v.Note))
	case workspace.Unchecked:
		return fmt.Sprintf("%s cannot be checked here: %s", cited, oneLine(v.Note))
	case workspace.Moved:
		return cited + " " + oneLine(v.Note)
	default:
		return cited + " holds"
	}
}

// Text reports every citation that does not simply hold, post by post. Unless
// all is set, it only counts those that hold and those of other repositories.
func (v *Verification) Text(all bool) string {
	var out strings.Builder
	var settle Verified
	flush := func() {
		if settle.Confirm != "" {
			fmt.Fprintf(&out, "  If it still holds: %s\n", settle.Confirm)
		}
		if settle.Revise != "" {
			fmt.Fprintf(&out, "  If not: %s\n", settle.Revise)
		}
	}
	for _, cited := range v.Citations {
		if !all && (cited.Verdict == workspace.Holds || cited.elsewhere) {
			continue
		}
		if cited.Post != settle.Post {
			flush()
			settle = Verified{Post: cited.Post}
			fmt.Fprintln(&out, cited.Label())
		}
		fmt.Fprintf(&out, "  %s\n", cited.Outcome())
		for i, line := range cited.Lines {
			fmt.Fprintf(&out, "  %6d | %s\n", cited.First+i, line)
		}
		if more := cited.Last - cited.First + 1 - len(cited.Lines); len(cited.Lines) > 0 && more > 0 {
			fmt.Fprintf(&out, "         and %d more, to line %d\n", more, cited.Last)
		}
		if cited.Verdict == workspace.Changed {
			settle = cited
		}
	}
	flush()
	return out.String() + v.Summary()
}

// Summary counts all four verdicts, and says what was written.
func (v *Verification) Summary() string {
	words := fmt.Sprintf("%d of %d citations hold; %d moved, %d changed, %d cannot be checked here", v.Held, len(v.Citations), v.Moved, v.Broken, v.Unchecked)
	elsewhere := 0
	for _, cited := range v.Citations {
		if cited.elsewhere {
			elsewhere++
		}
	}
	if elsewhere > 0 {
		words += fmt.Sprintf(" (%d pinned in another repository)", elsewhere)
	}
	lines := []string{words + "."}
	if v.Moved > 0 && len(v.Repinned) == 0 {
		lines[0] += " `whiteboard verify --fix` pins what moved."
	}
	for _, id := range v.Repinned {
		lines = append(lines, fmt.Sprintf("Pinned %s to its lines as they stand.", id))
	}
	for _, id := range v.Disputed {
		lines = append(lines, fmt.Sprintf("Disputed %s.", id))
	}
	return strings.Join(lines, "\n")
}

var (
	annotationText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations reports as the workflow commands of GitHub Actions: an error for each change, and a notice for the rest that do not simply hold.
func (v *Verification) Annotations() string {
	var out strings.Builder
	for _, cited := range v.Citations {
		if cited.Verdict == workspace.Holds || cited.elsewhere {
			continue
		}
		level := "notice"
		if cited.Verdict == workspace.Changed {
			level = "error"
		}
		properties := "file=" + annotationProperty.Replace(cited.Path)
		if cited.First > 0 {
			properties += fmt.Sprintf(",line=%d,endLine=%d", cited.First, cited.Last)
		}
		message := cited.Label() + ": " + cited.Outcome()
		if cited.Confirm != "" {
			message += "\nIf it still holds: " + cited.Confirm
		}
		if cited.Revise != "" {
			message += "\nIf not: " + cited.Revise
		}
		fmt.Fprintf(&out, "::%s %s,title=%s::%s\n", level, properties, annotationProperty.Replace(cited.Label()), annotationText.Replace(message))
	}
	return out.String() + v.Summary()
}
