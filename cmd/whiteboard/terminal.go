package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// escapeControls spells out the characters that would steer a terminal or reorder a
// line. The escapes are JSON's, so that JSON stays the same JSON.
func escapeControls(text string) string {
	var out strings.Builder
	for _, r := range text {
		steersTerminal := unicode.IsControl(r) && r != '\n' && r != '\t'
		if steersTerminal || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func writeLine(to io.Writer, text string) {
	_, _ = fmt.Fprintln(to, escapeControls(strings.TrimRight(text, "\n")))
}

// printLine writes to standard output, where results go.
func printLine(command *cobra.Command, text string) { writeLine(command.OutOrStdout(), text) }

// printNote writes to standard error, so that a script does not take it for a result.
func printNote(command *cobra.Command, text string) { writeLine(command.ErrOrStderr(), text) }

func wantsJSON(command *cobra.Command) bool {
	wanted, _ := command.Flags().GetBool("json")
	return wanted
}

func addJSONFlag(command *cobra.Command) {
	command.Flags().Bool("json", false, "print JSON, for scripts")
}

// printResult prints a result as text, or as one line of JSON if that was asked for.
func printResult[V any](command *cobra.Command, value V, text string) {
	if wantsJSON(command) {
		data, _ := json.Marshal(value) // results hold nothing that can fail
		text = string(data)
	}
	printLine(command, text)
}

// printError prints an error in words for a terminal, and as JSON too if that was asked for.
func printError(command *cobra.Command, err error) {
	failure := &rooms.Error{Code: rooms.CodeOf(err), Reason: reason.Of(err), Message: err.Error()}
	if refusal, ok := errors.AsType[*rooms.Error](err); ok {
		// Only the refusal's own words change, not those of an error that wraps it.
		failure.Message = strings.Replace(failure.Message, refusal.Message, refusal.In(reason.Terminal).Message, 1)
	} else if client.IsUnreachable(err) {
		failure.Code = rooms.CodeUnavailable
	}
	failure.Message, _ = rooms.Mask(failure.Message)
	printNote(command, "whiteboard: "+failure.Message)
	if wantsJSON(command) {
		printResult(command, tools.Failure{Error: failure}, "")
	}
}
