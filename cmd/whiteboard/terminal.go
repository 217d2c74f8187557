package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

// harmless spells out the characters that would steer a terminal or reorder a
// line. The escapes are JSON's, so that JSON stays the same JSON.
func harmless(text string) string {
	var out strings.Builder
	for _, r := range text {
		if (unicode.IsControl(r) && r != '\n' && r != '\t') || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func writeLine(to io.Writer, text string) {
	_, _ = fmt.Fprintln(to, harmless(strings.TrimRight(text, "\n")))
}

func say(command *cobra.Command, text string) { writeLine(command.OutOrStdout(), text) }

func wantsJSON(command *cobra.Command) bool {
	wanted, _ := command.Flags().GetBool("json")
	return wanted
}

func addJSONFlag(command *cobra.Command) {
	command.Flags().Bool("json", false, "print JSON, for scripts")
}

// show prints a result as text, or as one line of JSON if that was asked for.
func show[V any](command *cobra.Command, value V, text string) {
	if wantsJSON(command) {
		data, _ := json.Marshal(value) // results hold nothing that can fail
		text = string(data)
	}
	say(command, text)
}

func complain(command *cobra.Command, err error) {
	message, _ := rooms.Mask(err.Error())
	writeLine(command.ErrOrStderr(), "whiteboard: "+message)
	if wantsJSON(command) {
		code := rooms.CodeOf(err)
		if _, refused := errors.AsType[*rooms.Error](err); !refused && exitCodeOf(err) == exitUnavailable {
			code = rooms.CodeUnavailable
		}
		show(command, tools.Failure{Error: &rooms.Error{Code: code, Message: message}}, "")
	}
}
