package client

import (
	"fmt"
	"slices"
	"strings"

	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// commands settle a post whose code has changed. They have words in capitals to fill in, and either may be "".
type commands struct{ confirm, revise string }

// newPlace stands for where cited code has gone to.
func newPlace(f *workspace.Finding) string {
	if f.Cited.Whole {
		return "PATH"
	}
	return "PATH:LINES"
}

// isConfirmable reports whether the post can be confirmed, pinned again or disputed.
func (p *Citing) isConfirmable() bool {
	return (p.IsEntry() || p.Type == sections.Answer) && p.Status.Stands()
}

func (p *Citing) confirmCommand() string {
	if !p.isConfirmable() {
		return ""
	}
	var sources []string
	for _, f := range p.Findings {
		if f.LacksPlace() {
			sources = append(sources, newPlace(f))
		}
	}
	return fmt.Sprintf("whiteboard reply %s WHY%s --kind confirm --room %s", rooms.ShellQuote(string(p.ID)), sourceFlags(sources), rooms.ShellQuote(p.Room))
}

func (p *Citing) reviseCommand() string {
	id := rooms.ShellQuote(string(p.ID))
	room := " --room " + rooms.ShellQuote(p.Room)
	flags := "--supersedes " + id + sourceFlags(p.presentSources()) + room
	switch {
	case !p.Status.Stands():
		return ""
	case p.Type == sections.Answer:
		return fmt.Sprintf("whiteboard answer %s TEXT %s", rooms.ShellQuote(string(p.Thread)), flags)
	case p.Type.Revisable():
		return fmt.Sprintf("whiteboard write %s %s -- %s TEXT", p.Type.Section(), flags, rooms.ShellQuote(oneLine(p.Title)))
	}
	return "whiteboard reply " + id + " WHY --kind withdraw" + room
}

// presentSources returns the post's sources, with each citation pointing at where its code is now.
func (p *Citing) presentSources() []string {
	var sources []string
	isJudged := map[string]bool{}
	for _, f := range p.Findings {
		isJudged[f.Cited.Source] = true
		switch {
		case f.LacksPlace():
			sources = append(sources, newPlace(f))
		case f.Place.HasLines() || (f.Cited.Whole && f.Verdict == workspace.Holds):
			sources = append(sources, f.Place.String())
		case !slices.Contains(sources, f.Cited.Source):
			sources = append(sources, f.Cited.Source)
		}
	}
	for _, source := range p.Sources {
		if !isJudged[source] {
			sources = append(sources, source)
		}
	}
	return sources
}

func sourceFlags(sources []string) string {
	var flags strings.Builder
	for _, source := range sources {
		flags.WriteString(" --source=" + rooms.ShellQuote(oneLine(source)))
	}
	return flags.String()
}
