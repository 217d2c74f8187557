package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"whiteboard/rooms"
)

func invalid(message string, args ...any) error {
	return rooms.Errorf(rooms.CodeInvalid, message, args...)
}

var nameSeparators = strings.NewReplacer("_", "", "-", "")

// param finds an argument by its name or a synonym, in any case and with or without separators.
func (op *Operation) param(name string) *Param {
	for i := range op.Params {
		if op.Params[i].Name == name {
			return &op.Params[i]
		}
	}
	folded := nameSeparators.Replace(name)
	matches := func(known string) bool { return strings.EqualFold(nameSeparators.Replace(known), folded) }
	for i := range op.Params {
		if param := &op.Params[i]; matches(param.Name) || slices.ContainsFunc(param.Synonyms, matches) {
			return param
		}
	}
	return nil
}

// decoder fills an argument struct. It forgives whatever loses no meaning.
type decoder struct {
	op     *Operation
	masked bool
}

func (d *decoder) decode(raw json.RawMessage) (reflect.Value, error) {
	args := d.op.newArgs()
	var fields map[string]json.RawMessage
	if len(bytes.TrimSpace(raw)) > 0 && json.Unmarshal(raw, &fields) != nil {
		return args, invalid("The arguments must be one JSON object, as in {\"room\": \"payments-risk\"}.")
	}
	given := map[*Param]string{}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		param := d.op.param(name)
		if param == nil {
			return args, invalid("%s has no argument %.40q, so nothing was done. It takes: %s.", d.op.Name, name, d.op.argumentNames())
		}
		value := fields[name]
		if string(value) == "null" || (string(value) == `""` && (!param.Required || given[param] != "")) {
			continue
		}
		if earlier := given[param]; earlier != "" && !bytes.Equal(fields[earlier], value) && string(fields[earlier]) != `""` {
			return args, invalid("%s and %s are the same argument, and they differ. Give one.", earlier, name)
		}
		given[param] = name
		if err := d.set(args.Elem().FieldByIndex(param.field), param, value); err != nil {
			return args, invalid("%s %v; got %.60s.", name, err, d.clean(string(value)))
		}
	}
	for i := range d.op.Params {
		if param := &d.op.Params[i]; param.Required && given[param] == "" {
			return args, invalid("%s needs %s. Call %s.", d.op.Name, param.Name, d.op.example(false))
		}
	}
	return args, nil
}

func (op *Operation) argumentNames() string {
	var names []string
	for _, param := range op.Params {
		names = append(names, param.Name)
	}
	if len(names) == 0 {
		return "no arguments"
	}
	return strings.Join(names, ", ")
}

// example returns the shortest whole call.
func (op *Operation) example(withIdentity bool) string {
	identity := map[string]string{"room": `"<room>"`, "token": `"<wbr_… or wbm_…>"`, "author": `"<your alias>"`, "alias": `"<your alias>"`}
	var arguments []string
	for _, param := range op.Params {
		if placeholder := identity[param.Name]; placeholder != "" && withIdentity {
			arguments = append(arguments, param.Name+"="+placeholder)
		} else if param.Required {
			arguments = append(arguments, param.Name+"=…")
		}
	}
	return op.Name + "(" + strings.Join(arguments, ", ") + ")"
}

func (d *decoder) clean(text string) string {
	text, masked := rooms.Mask(text)
	d.masked = d.masked || masked
	return text
}

func (d *decoder) set(field reflect.Value, param *Param, raw json.RawMessage) error {
	switch target := field.Addr().Interface().(type) {
	case *string:
		text, err := asText(raw, param)
		if *target = text; !param.secret {
			*target = d.clean(text)
		}
		return err
	case *[]string:
		list, err := asList(raw, param.split)
		for _, item := range list {
			*target = append(*target, d.clean(item))
		}
		return err
	case *bool:
		return asBool(raw, target)
	case *float64:
		return asNumber(raw, target)
	case **float64:
		*target = new(float64)
		return asNumber(raw, *target)
	default:
		return d.setObject(raw, field)
	}
}

// setObject is strict, since only programs send objects.
func (d *decoder) setObject(raw json.RawMessage, field reflect.Value) error {
	strict := json.NewDecoder(bytes.NewReader(raw))
	strict.DisallowUnknownFields()
	if err := strict.Decode(field.Addr().Interface()); err != nil {
		return errors.New("does not have the right fields (" + strings.TrimPrefix(err.Error(), "json: ") + ")")
	}
	// Marshalling undoes any escapes that would hide a token from the mask.
	plain, err := json.Marshal(field.Interface())
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(d.clean(string(plain))), field.Addr().Interface())
}

func scalar(raw json.RawMessage) (string, bool) {
	if raw[0] != '"' {
		return string(raw), raw[0] != '[' && raw[0] != '{'
	}
	var text string
	return text, json.Unmarshal(raw, &text) == nil
}

func asText(raw json.RawMessage, param *Param) (string, error) {
	text, isScalar := scalar(raw)
	if !isScalar && (param.Name == "content" || param.Name == "answer") { // a schema, sent as itself
		var indented bytes.Buffer
		err := json.Indent(&indented, raw, "", "  ")
		return indented.String(), err
	}
	if !isScalar {
		list, err := asList(raw, false)
		if err != nil || len(list) > 1 {
			return "", errors.New("must be one string")
		}
		text = strings.Join(list, "")
	}
	if len(param.Enum) == 0 {
		return text, nil
	}
	text = strings.ToLower(strings.TrimSpace(text))
	for _, allowed := range param.Enum {
		if text == allowed || text+"s" == allowed || text == allowed+"d" || text == allowed+"ed" {
			return allowed, nil
		}
	}
	return "", errors.New("must be one of " + strings.Join(param.Enum, ", "))
}

func asList(raw json.RawMessage, split bool) ([]string, error) {
	errList := errors.New(`must be a list of strings, as in ["a", "b"]`)
	text, isScalar := scalar(raw)
	var items []json.RawMessage
	if err := json.Unmarshal([]byte(text), &items); err != nil && !isScalar {
		return nil, errList
	} else if err != nil {
		items = []json.RawMessage{raw}
	}
	var list []string
	for _, item := range items {
		text, isScalar := scalar(item)
		switch {
		case !isScalar:
			return nil, errList
		case string(item) == "null" || strings.TrimSpace(text) == "":
		case split:
			for part := range strings.SplitSeq(text, ",") {
				if part = strings.TrimSpace(part); part != "" {
					list = append(list, part)
				}
			}
		default:
			list = append(list, text)
		}
	}
	return list, nil
}

func asBool(raw json.RawMessage, into *bool) error {
	text, _ := scalar(raw)
	text = strings.ToLower(strings.TrimSpace(text))
	if *into = slices.Contains([]string{"true", "yes", "1"}, text); !*into && !slices.Contains([]string{"false", "no", "0"}, text) {
		return errors.New("must be true or false")
	}
	return nil
}

func asNumber(raw json.RawMessage, into *float64) error {
	text, _ := scalar(raw)
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || number < 0 || math.IsNaN(number) || math.IsInf(number, 0) {
		return errors.New("must be a number that is not negative, as in 24 or 0.5")
	}
	*into = number
	return nil
}
