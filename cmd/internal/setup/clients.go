package setup

import "slices"

// Client is a coding agent other than Claude Code, whose settings `whiteboard setup NAME --install` writes.
type Client interface {
	// Name is its word on the command line, and Title its name in a sentence.
	Name() string
	Title() string
	// Snippet returns what to put into its settings by hand, and a note that says where.
	Snippet(target Target) (text, note string)
	// Install returns the edits that connect it. Everything else in its files is kept.
	Install(target Target) ([]Edit, error)
	// AfterInstall says what the install allows, and what is left for the user to do.
	AfterInstall() string
	// Remove returns the edits that take out what Install put in.
	Remove() ([]Edit, error)
	// diagnose checks its set-up, and says nothing if its settings do not name us.
	diagnose(d *doctor)
}

// Target is what a client is connected to.
type Target struct {
	// Program is how the client starts this one.
	Program string
	// Address is the server's. Configured is false if that is only the default, where a bridge may start a server.
	Address    string
	Configured bool
	// IsExplicit is set if the user has named it for this command. Only then does it replace an entry of another server.
	IsExplicit bool
}

// Clients are all that can be installed.
var Clients = []Client{codexClient{}, gemini{}, openCode{}}

// IsAnyInstalled reports whether the settings of one of the Clients name us.
func IsAnyInstalled() bool {
	return slices.ContainsFunc(Clients, func(each Client) bool {
		edits, _ := each.Remove() // The doctor names a file that cannot be read.
		return len(edits) > 0
	})
}
