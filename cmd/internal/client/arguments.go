package client

import (
	"bytes"
	"encoding/json"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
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
	if len(bytes.TrimSpace(raw)) > 0 && json.Unmarshal(raw, &args.fields) != nil {
		return nil, rooms.Errorf(rooms.CodeInvalid, `The arguments must be one JSON object, as in {"section": "contracts"}.`)
	}
	if args.fields == nil {
		args.fields = map[string]json.RawMessage{}
	}
	return args, nil
}

// takes reports whether the operation has an argument of this name.
func (a *Arguments) takes(name string) bool { return a.Op.ParamName(name) != "" }

// Text returns an argument, under whichever of its names it came. A number comes as it is written.
func (a *Arguments) Text(name string) string {
	for given, raw := range a.fields {
		if a.takes(name) && a.Op.ParamName(given) == a.Op.ParamName(name) {
			text := string(raw)
			if _ = json.Unmarshal(raw, &text); text != "" && text != "null" {
				return text
			}
		}
	}
	return ""
}

// Set replaces an argument, or with "" removes it.
func (a *Arguments) Set(name, text string) {
	name = a.Op.ParamName(name)
	for given := range a.fields {
		if name != "" && a.Op.ParamName(given) == name {
			delete(a.fields, given)
		}
	}
	if name != "" && text != "" {
		a.fields[name], _ = json.Marshal(text) // a string cannot fail
	}
}

// Who returns how the call names its caller.
func (a *Arguments) Who() tools.Who {
	return tools.Who{Room: a.Text("room"), Token: tools.CleanToken(a.Text("token")), Author: a.Text("author")}
}

// JSON returns the arguments as an object.
func (a *Arguments) JSON() json.RawMessage {
	data, _ := json.Marshal(a.fields) // its values were JSON already
	return data
}
