package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"whiteboard/storage"
)

// Command is a program and its arguments. No shell is involved.
type Command []string

const useAShell = `for a shell, write [sh, -c, "first && second"]`

var (
	errNotWords     = errors.New("a check is a list of words, such as [go, test, ./...]")
	errNeedsShell   = errors.New("a check is a list of words, and no shell runs it; " + useAShell)
	errSeveralLines = errors.New("its lines would run as one command; write a list of words or, " + useAShell)
)

// readCommand accepts a list of words, or one line that needs no shell. It
// refuses whatever could run as less, or as something else, than was meant.
func readCommand(source storage.Source, node *yaml.Node) (Command, error) {
	node = cmp.Or(node.Alias, node)
	var command Command
	var err error
	switch {
	case node.Kind == yaml.SequenceNode:
		command, err = readWords(source, node)
	case node.Kind != yaml.ScalarNode:
		return nil, errNotWords
	case node.ShortTag() == "!!null":
		return nil, nil
	default:
		command, err = readLine(source, node)
	}
	if err != nil || len(command) == 0 {
		return nil, err
	}
	return command, cmp.Or(command.checkNoOperator(), command.checkScriptIsWhole())
}

func readWords(source storage.Source, list *yaml.Node) (Command, error) {
	var command Command
	for _, item := range list.Content {
		item = cmp.Or(item.Alias, item)
		if item.Kind != yaml.ScalarNode {
			return nil, errNotWords
		}
		if err := source.CheckText(item); err != nil {
			return nil, err
		}
		if err := command.checkNextWord(source, item, list.Style&yaml.FlowStyle == 0); err != nil {
			return nil, err
		}
		command = append(command, item.Value)
	}
	return command, nil
}

var (
	// startsCommand matches a text that starts with a script or a well-known program, and its arguments.
	startsCommand = regexp.MustCompile(`^(\./\S+\.sh|(go|make|just|npm|npx|yarn|pnpm|cargo|python3?|pytest|ruff|mypy|uv|tox|mvn|gradle|dotnet|sh|bash)\b)(\s|$)`)
	// joinsCommands matches a word that has a shell's operator inside it or at its end.
	joinsCommands = regexp.MustCompile(` (&&|\|\|) |\S;$`)
	// runsAnother matches a command that takes another as its arguments.
	runsAnother = regexp.MustCompile(`(^| )(run|exec|env|xargs|timeout|time|nice|sudo|npx|-m|--|\S+-run)( |$)`)
	// awaitsMore matches a script's line after which the next one cannot be a command of its own.
	awaitsMore = regexp.MustCompile(`([&|;\\({]|\b(then|do|else)|=\S*)$`)
)

// isSecondCommand reports whether a folded line starts a command, and nothing before it would run that.
func isSecondCommand(fold storage.Fold) bool {
	if !startsCommand.MatchString(fold.Line) || awaitsMore.MatchString(fold.Before) {
		return false
	}
	program, _, _ := strings.Cut(fold.Line, " ")
	return strings.HasPrefix(fold.Before, program+" ") || !runsAnother.MatchString(fold.Before)
}

// checkNextWord refuses an item of a list that may be meant as a second command. isListed says that each item has a line of its own.
func (c Command) checkNextWord(source storage.Source, item *yaml.Node, isListed bool) error {
	if len(c) == 0 {
		return nil
	}
	if slices.ContainsFunc(source.Folds(item), isSecondCommand) {
		return errors.New("YAML joins its lines into one command; put && between them, or write one command on one line")
	}
	word := item.Value
	isValueOfFlag := strings.HasPrefix(c[len(c)-1], "-") && !strings.HasPrefix(word, "-")
	if item.Style != 0 || isValueOfFlag {
		return nil
	}
	hasArguments := strings.Contains(word, " ") && startsCommand.MatchString(word)
	isNextScript := strings.Contains(c[0], "/") && strings.Contains(word, "/") && path.Ext(word) == ".sh" && path.Ext(c[0]) == ".sh"
	if joinsCommands.MatchString(word) || (isListed && (hasArguments || isNextScript)) {
		return fmt.Errorf("%q would be an argument of %s, and not run; put it in quotes if that is meant or, %s", word, c[0], useAShell)
	}
	return nil
}

func readLine(source storage.Source, line *yaml.Node) (Command, error) {
	if err := source.CheckText(line); err != nil {
		return nil, err
	}
	if !source.IsOneLine(line) {
		return nil, errSeveralLines
	}
	if strings.ContainsAny(line.Value, "|&;<>$*\"'`") {
		return nil, errNeedsShell
	}
	return strings.Fields(line.Value), nil
}

// shellOperator matches a word that would join or redirect commands in a shell.
var shellOperator = regexp.MustCompile(`^(&&?|\|\|?|;|<|[12&]?>>?(&[12])?)$`)

// checkNoOperator refuses a word such as &&, which the program would get as an argument.
func (c Command) checkNoOperator() error {
	findsAndRuns := slices.Contains(c, "-exec") || slices.Contains(c, "-execdir")
	for i, word := range c {
		endsExec := word == ";" && findsAndRuns
		negates := word == "!" && i == 0
		if negates || (shellOperator.MatchString(word) && !endsExec) {
			return fmt.Errorf("no shell runs it, so %s would be a word like any other; %s", word, useAShell)
		}
	}
	return nil
}

// checkScriptIsWhole refuses [sh, -c, go, test], of which a shell runs only "go".
// The words after a script are its parameters, which it can reach only with $.
func (c Command) checkScriptIsWhole() error {
	shell := slices.IndexFunc(c, func(word string) bool { return slices.Contains([]string{"sh", "bash", "dash", "zsh"}, path.Base(word)) })
	if shell < 0 || (shell > 0 && strings.HasPrefix(c[shell-1], "-")) { // There it is only the value of a flag.
		return nil
	}
	operands := c[shell+1:]
	takesScript := false
	for len(operands) > 0 && shellOption.MatchString(operands[0]) {
		takesScript = takesScript || scriptFlag.MatchString(operands[0])
		operands = operands[1:]
	}
	if !takesScript || len(operands) < 2 || strings.Contains(operands[0], "$") {
		return nil
	}
	return fmt.Errorf("%s would run only %q; put the whole script in one pair of quotes", c[shell], operands[0])
}

var (
	// shellOption matches a shell's flag, or a name that follows -o.
	shellOption = regexp.MustCompile(`^(-.*|pipefail|errexit|nounset|xtrace)$`)
	// scriptFlag matches -c, also among several flags, as in -ec.
	scriptFlag = regexp.MustCompile(`^-[a-z]*c[a-z]*$`)
)
