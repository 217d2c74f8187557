package client

import (
	"bytes"
	"encoding/json"
	"maps"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Arguments are those of one call, on their way to the server. What the client
// does not touch is passed on as it came.
type Arguments struct {
	Op     *tools.Operation
	fields map[string]json.RawMessage
}

// ParseArguments reads a JSON object, which may be empty.
func ParseArguments(op *tools.Operation, raw []byte) (*Arguments, error) {
	args := &Arguments{Op: op}
	if len(bytes.TrimSpace(raw)) > 0 {
		if err := json.Unmarshal(raw, &args.fields); err != nil {
			return nil, reason.ArgumentsNotAnObject.Err()
		}
	}
	if args.fields == nil {
		args.fields = map[string]json.RawMessage{}
	}
	return args, nil
}

// takes reports whether the operation has an argument of this name.
func (a *Arguments) takes(name string) bool { return a.Op.ParamName(name) != "" }

// sameArgument reports whether two names mean one argument of the operation.
func (a *Arguments) sameArgument(name, other string) bool {
	return a.takes(name) && a.Op.ParamName(name) == a.Op.ParamName(other)
}

// Text returns an argument, under whichever of its names it came. A number comes as it is written.
func (a *Arguments) Text(name string) string {
	for given, raw := range a.fields {
		if !a.sameArgument(name, given) {
			continue
		}
		var text string
		if err := json.Unmarshal(raw, &text); err != nil {
			text = string(raw)
		}
		if text != "" && text != "null" {
			return text
		}
	}
	return ""
}

// sources returns the sources as the server will read them. The server refuses what is no list.
func (a *Arguments) sources() (sources []string, isList bool) {
	var raw json.RawMessage
	for given, value := range a.fields {
		if a.sameArgument("sources", given) && len(value) > len(raw) { // a synonym may have come too, empty
			raw = value
		}
	}
	return tools.ReadSources(raw)
}

// Set replaces an argument, or with "" removes it. It ignores one that the operation does not take.
func (a *Arguments) Set(name, text string) {
	a.remove(name)
	if text != "" && a.takes(name) {
		a.fields[a.Op.ParamName(name)], _ = json.Marshal(text) // a string cannot fail
	}
}

func (a *Arguments) remove(name string) {
	maps.DeleteFunc(a.fields, func(given string, _ json.RawMessage) bool { return a.sameArgument(name, given) })
}

// RemoveReport removes the worktree's report, and the pins of a post's sources. The server
// trusts those arguments, so a client passes on only what it has made itself.
func (a *Arguments) RemoveReport() {
	a.remove("report")
	if a.takesSources() {
		a.remove("pins")
	}
}

// takesSources reports whether the call writes a post that can cite something.
func (a *Arguments) takesSources() bool { return a.takes("sources") }

func (a *Arguments) setPins(pins *sections.Pins) {
	if pins != nil && a.takes("pins") {
		a.fields["pins"], _ = json.Marshal(pins) // it holds only strings and numbers
	}
}

// Snapshot returns the commit of uncommitted work that the call's report names, or "".
func (a *Arguments) Snapshot() string {
	var report tools.WorktreeReport
	_ = json.Unmarshal(a.fields["report"], &report) // most calls have none
	return report.Worktree.Snapshot
}

func (a *Arguments) setReport(report tools.WorktreeReport) {
	a.fields["report"], _ = json.Marshal(report) // it holds only strings
}

// Who returns how the call names its caller.
func (a *Arguments) Who() tools.Who {
	return tools.Who{Room: a.Text("room"), Token: tools.CleanToken(a.Text("token")), Author: a.Text("author")}
}

func (a *Arguments) setWho(who tools.Who) {
	a.Set("room", who.Room)
	a.Set("token", who.Token)
	a.Set("author", who.Author)
}

// JSON returns the arguments as an object.
func (a *Arguments) JSON() json.RawMessage {
	data, _ := json.Marshal(a.fields) // its values were JSON already
	return data
}
