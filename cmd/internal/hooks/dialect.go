package hooks

import (
	"context"
	"io"
	"path/filepath"
	"slices"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
)

// dialect is how one client speaks to its hooks. The rest of the package
// knows events and answers only by Claude Code's names for them.
type dialect interface {
	// readEvent returns an event under Claude Code's names.
	readEvent(input io.Reader) (Event, error)
	// toolUse says what the tool of an event does.
	toolUse(event Event) toolUse
	// writeAnswer says an answer to an event in the client's terms.
	writeAnswer(output io.Writer, event Event, answer Answer) error
	// hasOtherServer reports whether a folder's own settings register, under our name, a server that is not at address.
	hasOtherServer(dir, address string) bool
}

// waker is a dialect whose client is woken by a call, and not by what its waiter prints.
type waker interface {
	wake(ctx context.Context, event Event, words string)
}

// dialects has each client's dialect, by the name that `whiteboard hook --client` takes.
var dialects = map[string]dialect{
	DefaultClient: claude{},
	"codex":       codexDialect{},
	"gemini":      gemini{},
	"opencode":    openCode{},
}

// DefaultClient is the client of a hook that names none.
const DefaultClient = "claude"

// circumstances are what a dialect knows of an event beyond what Claude Code would say.
type circumstances struct {
	// server is how the client reaches the server that has our name, if it says so and the tool is that server's.
	server *client.Registration
	// dropsContext is set if the model would never read an answer's context. The next event with takesDeferred then carries it.
	dropsContext, takesDeferred bool
	// hidesSubagents is set if a sub-agent's events look like its session's.
	hidesSubagents bool
	// startDir is where the session was started, if its shell can move on from there.
	startDir string
}

// toolUse is what a call of any client's tool comes to.
type toolUse struct {
	// operation is nil unless the tool is one of ours.
	operation *tools.Operation
	// reads are the files that the tool shows.
	reads []string
	edits []fileEdit
	// result is the text of our tool's result, or what a command printed. It is empty before the call.
	result string
	// runsSubagent is set for a tool that returns when its sub-agent has ended.
	runsSubagent bool
}

// fileEdit is a tool's change to one file.
type fileEdit struct {
	file string
	// apply returns what the change would make of the file's text, whose lines end in LF.
	apply func(text string) string
}

// from returns the same use with absolute paths, for a tool that is called in dir.
func (use toolUse) from(dir string) toolUse {
	absolute := func(file string) string {
		if file == "" || filepath.IsAbs(file) {
			return file
		}
		return filepath.Join(dir, file)
	}
	for i := range use.reads {
		use.reads[i] = absolute(use.reads[i])
	}
	for i := range use.edits {
		use.edits[i].file = absolute(use.edits[i].file)
	}
	return use
}

// files returns all that the tool reads or changes.
func (use toolUse) files() []string {
	files := slices.Clone(use.reads)
	for _, edit := range use.edits {
		files = append(files, edit.file)
	}
	return files
}
