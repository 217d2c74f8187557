package tools

import (
	"context"
	"embed"
	"strings"
	"text/template"

	"whiteboard/rooms"
	"whiteboard/sections"
)

//go:embed prose/*.md
var proseFiles embed.FS

var prose = template.Must(template.New("").Funcs(template.FuncMap{"sections": sections.EntryTypes}).ParseFS(proseFiles, "prose/*.md"))

// Role is what a prompt tells its agent. What is empty is left for the reader to fill in.
type Role struct{ Room, Alias, Token, Lead string }

func (r Role) render(file string) string {
	if r.Lead == "" {
		r.Lead = rooms.DefaultModerator
	}
	var out strings.Builder
	if err := prose.ExecuteTemplate(&out, file, r); err != nil {
		panic(err) // the templates are part of the program
	}
	return strings.TrimSpace(out.String())
}

// Hub returns the prompt of the agent that answers the others.
func (r Role) Hub() string { return r.render("hub.md") }

// Worker returns the prompt of an agent that does one part of the work.
func (r Role) Worker() string { return r.render("worker.md") }

func (r Role) dispatched() string { return r.render("dispatched.md") }
func (r Role) loop() string       { return r.render("loop.md") }
func (r Role) archivist() string  { return r.render("archivist.md") }

// Instructions is what a client shows its model before any tool's schema.
func Instructions() string { return Role{}.render("instructions.md") }

// Guide is the result of board_guide.
type Guide struct {
	Guide string `json:"guide"`
}

var boardGuide = define(Operation{
	Name: "board_guide", Toolset: ToolsetBoard, Effect: reads, entry: staysOutside,
	Description: "The sections, and the rarer cases: rival posts, claims, merges and handovers.",
}, func(context.Context, *call, *struct{}) (*Guide, error) {
	return &Guide{Role{}.render("guide.md")}, nil
}, func(out *text, _ *struct{}, guide *Guide) { out.raw(guide.Guide) })
