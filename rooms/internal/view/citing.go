package view

import "whiteboard/sections"

// CitingPost is a post that names a place in a repository. It has its sources, and its body if that was asked for.
type CitingPost struct {
	PostView
	// AllPins holds its own pins and those of its standing confirmations and repins, newest first.
	AllPins []sections.Pins `json:"all_pins,omitempty"`
}
