package tools

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// decoder fills an argument struct. It accepts a value of the wrong JSON type
// if its meaning is clear, and masks tokens in every argument that is not secret.
type decoder struct {
	op     *Operation
	masked bool // a token was masked
}

// decode returns a pointer to the operation's argument struct, even with an error.
func (d *decoder) decode(raw json.RawMessage) (reflect.Value, error) {
	args := d.op.newArgs()
	var fields map[string]json.RawMessage
	if len(bytes.TrimSpace(raw)) > 0 {
		if err := json.Unmarshal(raw, &fields); err != nil {
			return args, reason.ArgumentsNotAnObject.Err()
		}
	}
	givenAs := map[*Param]string{} // the name under which each argument came
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		param := d.op.param(name)
		if param == nil && isAddedByClient(name) {
			continue
		}
		if param == nil {
			return args, reason.ArgumentUnknown.Refuse(reason.Facts{Operation: d.op.Name, Given: d.mask(name), Names: d.op.listedNames()})
		}
		value := fields[name]
		earlier := givenAs[param]
		stillNeeded := param.Required && earlier == ""
		// Models send null or "" for what they mean to leave out.
		leftOut := string(value) == "null" || (isEmptyString(value) && !stillNeeded && !param.mayBeEmpty)
		if leftOut {
			continue
		}
		hasValue := earlier != "" && !isEmptyString(fields[earlier])
		if hasValue && !bytes.Equal(fields[earlier], value) {
			return args, reason.ArgumentTwice.Refuse(reason.Facts{Names: []string{earlier, name}})
		}
		givenAs[param] = name
		if fault := d.set(args.Elem().FieldByIndex(param.field), param, value); fault != nil {
			fault.Facts.Argument = name
			fault.Facts.Given = d.mask(string(value))
			return args, fault.Reason.Refuse(fault.Facts)
		}
	}
	for i := range d.op.Params {
		param := &d.op.Params[i]
		hasStandIn := slices.ContainsFunc(strings.Fields(param.Unless), func(name string) bool { return givenAs[d.op.param(name)] != "" })
		if param.Required && givenAs[param] == "" && !hasStandIn {
			return args, reason.ArgumentMissing.Refuse(reason.Facts{Operation: d.op.Name, Argument: param.Name, Example: d.op.example(false)})
		}
	}
	return args, nil
}

// isAddedByClient reports whether an argument is one that a client puts into the calls of every server.
// Gemini CLI adds wait_for_previous and n8n toolCallId. Others start their names with an underscore.
func isAddedByClient(name string) bool {
	return name == "wait_for_previous" || name == "toolCallId" || strings.HasPrefix(name, "_")
}

func isEmptyString(raw json.RawMessage) bool { return string(raw) == `""` }

func (d *decoder) mask(text string) string {
	text, masked := rooms.Mask(text)
	d.masked = d.masked || masked
	return text
}

// set fills one field, or returns what is wrong with the value.
func (d *decoder) set(field reflect.Value, param *Param, raw json.RawMessage) *reason.Statement {
	switch target := field.Addr().Interface().(type) {
	case *string:
		return d.setText(target, param, raw)
	case **string:
		*target = new(string)
		return d.setText(*target, param, raw)
	case *[]string:
		list, isList := asList(raw, param.split)
		for _, item := range list {
			*target = append(*target, d.mask(item))
		}
		return faultUnless(isList, reason.ArgumentNotAList)
	case *bool:
		value, isBool := asBool(raw)
		*target = value
		return faultUnless(isBool, reason.ArgumentNotABoolean)
	case *float64:
		number, isNumber := asNumber(raw)
		*target = number
		return faultUnless(isNumber, reason.ArgumentNotANumber)
	case **float64:
		number, isNumber := asNumber(raw)
		*target = &number
		return faultUnless(isNumber, reason.ArgumentNotANumber)
	}
	if err := d.setObject(field, raw); err != nil {
		return reason.ArgumentHasWrongFields.With(reason.Facts{Cause: strings.TrimPrefix(err.Error(), "json: ")})
	}
	return nil
}

func faultUnless(fine bool, fault reason.Reason) *reason.Statement {
	if fine {
		return nil
	}
	return fault.With(reason.Facts{})
}

func (d *decoder) setText(target *string, param *Param, raw json.RawMessage) *reason.Statement {
	text, isText := asText(raw, param)
	if !isText {
		return reason.ArgumentNotText.With(reason.Facts{})
	}
	if len(param.Enum) > 0 {
		text = choiceOf(text, param.Enum)
		if text == "" {
			return reason.ArgumentNotAChoice.With(reason.Facts{Names: param.Enum})
		}
	}
	if !param.secret {
		text = d.mask(text)
	}
	*target = text
	return nil
}

// setObject fills a struct or a list of structs. It refuses unknown fields,
// since only programs send objects.
func (d *decoder) setObject(field reflect.Value, raw json.RawMessage) error {
	strict := json.NewDecoder(bytes.NewReader(raw))
	strict.DisallowUnknownFields()
	if err := strict.Decode(field.Addr().Interface()); err != nil {
		return err
	}
	// Marshalling undoes any escapes that would hide a token from the mask.
	plain, err := json.Marshal(field.Interface())
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(d.mask(string(plain))), field.Addr().Interface())
}

// asScalar returns the text of a JSON value that is neither an array nor an object.
func asScalar(raw json.RawMessage) (text string, isScalar bool) {
	if raw[0] != '"' {
		return string(raw), raw[0] != '[' && raw[0] != '{'
	}
	err := json.Unmarshal(raw, &text)
	return text, err == nil
}

// asText accepts a scalar, a list of at most one item, and any JSON as the body of a post.
func asText(raw json.RawMessage, param *Param) (text string, isText bool) {
	if text, isScalar := asScalar(raw); isScalar {
		return text, true
	}
	// A model may send a JSON schema as the body of a post without quoting it.
	if param.Name == "content" || param.Name == "answer" {
		var indented bytes.Buffer
		err := json.Indent(&indented, raw, "", "  ")
		return indented.String(), err == nil
	}
	list, isList := asList(raw, false)
	return strings.Join(list, ""), isList && len(list) <= 1
}

// choiceOf returns the choice that text names in any case, number or tense, or "".
func choiceOf(text string, choices []string) string {
	text = strings.ToLower(strings.TrimSpace(text))
	for _, choice := range choices {
		isSingular := text+"s" == choice
		isPastTense := text == choice+"d" || text == choice+"ed"
		if text == choice || isSingular || isPastTense {
			return choice
		}
	}
	return ""
}

// asList accepts a list, a list written into a string, and a single item.
func asList(raw json.RawMessage, split bool) (list []string, isList bool) {
	text, isScalar := asScalar(raw)
	var items []json.RawMessage
	if err := json.Unmarshal([]byte(text), &items); err != nil {
		if !isScalar {
			return nil, false
		}
		items = []json.RawMessage{raw}
	}
	for _, item := range items {
		text, isScalar := asScalar(item)
		switch {
		case !isScalar:
			return nil, false
		case string(item) == "null" || strings.TrimSpace(text) == "":
		case split:
			list = append(list, splitAtCommas(text)...)
		default:
			list = append(list, text)
		}
	}
	return list, true
}

func splitAtCommas(text string) []string {
	var parts []string
	for part := range strings.SplitSeq(text, ",") {
		if trimmed := strings.TrimSpace(part); trimmed != "" {
			parts = append(parts, trimmed)
		}
	}
	return parts
}

func asBool(raw json.RawMessage) (value, isBool bool) {
	text, _ := asScalar(raw)
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "1":
		return true, true
	case "false", "no", "0":
		return false, true
	}
	return false, false
}

// asNumber accepts a finite number that is not negative, with or without quotes.
func asNumber(raw json.RawMessage) (number float64, isNumber bool) {
	text, _ := asScalar(raw)
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && number >= 0 && !math.IsInf(number, 0)
}
