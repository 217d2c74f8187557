package hooks

import (
	"regexp"
	"slices"
	"strings"
)

// mostShellReads bounds the files of one shell line that the server is asked about.
const mostShellReads = 10

// shellToken matches a redirection with its target, a word, or the end of a command.
var shellToken = regexp.MustCompile(`\d?[<>]+&? *[^\s|&;]*|(?:'[^']*'|"[^"]*"|[^\s'"|&;<>])+|[|&;\n]`)

// shellCommand is one simple command of a shell's line.
type shellCommand struct {
	words []string
	// isRedirected is set if its output goes to a file, so that the model does not see it.
	isRedirected bool
}

func splitCommands(line string) []shellCommand {
	commands := []shellCommand{{}}
	for _, token := range shellToken.FindAllString(line, -1) {
		last := &commands[len(commands)-1]
		switch {
		case slices.Contains([]string{"|", "&", ";", "\n"}, token):
			commands = append(commands, shellCommand{})
		case strings.HasPrefix(token, ">"), strings.HasPrefix(token, "1>"):
			last.isRedirected = true
		case strings.HasPrefix(token, "<"), strings.HasPrefix(token, "2>"):
		default:
			last.words = append(last.words, strings.Trim(token, `'"`))
		}
	}
	return slices.DeleteFunc(commands, func(command shellCommand) bool { return len(command.words) == 0 })
}

// notAFile matches a flag, or a count of lines that follows one.
var notAFile = regexp.MustCompile(`^(-.*|\+?\d*)$`)

// shownFiles returns the files that a command prints.
func (c shellCommand) shownFiles() []string {
	operands := slices.DeleteFunc(slices.Clone(c.words[1:]), notAFile.MatchString)
	switch {
	case c.isRedirected:
		return nil
	case slices.Contains([]string{"cat", "nl", "head", "tail"}, c.words[0]):
		return operands
	case c.words[0] == "sed" && slices.Contains(c.words, "-n") && len(operands) > 0:
		return operands[1:] // The first is its script.
	}
	return nil
}

// shellUse says what a shell's line reads or patches. Codex has no tool that reads a file, and it may also patch one from its shell.
func shellUse(line string) toolUse {
	var use toolUse
	dir := ""
	for _, command := range splitCommands(line) {
		if command.words[0] == "apply_patch" {
			use.edits = editsOfPatch(dir, line)
			break // The rest is its patch.
		}
		if command.words[0] == "cd" && len(command.words) == 2 {
			dir = joinUnlessAbsolute(dir, command.words[1])
		}
		for _, file := range command.shownFiles() {
			use.reads = append(use.reads, joinUnlessAbsolute(dir, file))
		}
	}
	use.reads = use.reads[:min(len(use.reads), mostShellReads)]
	return use
}
