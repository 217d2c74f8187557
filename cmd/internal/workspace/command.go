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
		command = append(command, item.Value)
	}
	return command, nil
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
	isShell := slices.Contains([]string{"sh", "bash", "dash", "zsh"}, path.Base(c[0]))
	if !isShell || len(c) < 4 || !scriptFlag.MatchString(c[1]) {
		return nil
	}
	script := c[2]
	if strings.HasPrefix(script, "-") || strings.Contains(script, "$") {
		return nil
	}
	return fmt.Errorf("%s would run only %q; put the whole script in one pair of quotes", c[0], script)
}

// scriptFlag matches -c, also as the last of several flags, as in -ec.
var scriptFlag = regexp.MustCompile(`^-[a-z]*c$`)
