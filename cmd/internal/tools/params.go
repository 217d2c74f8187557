package tools

import (
	"reflect"
	"slices"
	"strings"

	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// Param is one argument of an operation.
type Param struct {
	Name string
	// Type is a JSON Schema type. An array holds strings.
	Type     string
	Required bool
	Doc      string
	Enum     []string
	Synonyms []string
	// Unlisted leaves the argument out of the schema. It is still accepted.
	Unlisted bool
	// Unless names the arguments that may stand in for this required one, separated by spaces.
	Unless string

	field      []int
	secret     bool // it takes a token, so nothing in it is masked
	unscreened bool // the keys in it are not those of a write
	stored     bool // it is stored and shown to others, though its operation only reads
	split      bool // one string may hold a list, separated by commas
	mayBeEmpty bool // "" is a value, and does not leave it out
}

// Who is how a caller names its room and itself.
type Who struct {
	Room   string `json:"room,omitempty"`
	Token  string `json:"token,omitempty" arg:"secret"`
	Author string `json:"author,omitempty" also:"alias"`
}

// Self is Who for the operations that call the author alias.
type Self struct {
	Room   string `json:"room,omitempty"`
	Token  string `json:"token,omitempty" arg:"secret"`
	Author string `json:"alias,omitempty" also:"author"`
}

func (w Who) who() Who  { return w }
func (s Self) who() Who { return Who(s) }

// whoIn returns how a call's arguments name its caller.
func whoIn(args reflect.Value) Who {
	if naming, ok := reflect.TypeAssert[interface{ who() Who }](args); ok {
		return naming.who()
	}
	return Who{}
}

// WorktreeReport is a worktree as it is at the time of a call.
type WorktreeReport struct {
	Worktree sections.Worktree `json:"worktree"`
	// Changes lists the files that differ from content that was checked earlier.
	Changes []tasks.Change `json:"changes,omitempty"`
}

// Reported is part of the arguments of each operation that needs its caller's worktree.
type Reported struct {
	Report *WorktreeReport `json:"report,omitempty" arg:"unlisted" doc:"{worktree, changes}, as for the operation report; a hook, the bridge or the CLI adds it"`
}

func (r Reported) worktreeReport() *WorktreeReport { return r.Report }

// Pinned is part of the arguments of each operation whose sources can be pinned.
type Pinned struct {
	Pins *sections.Pins `json:"pins,omitempty" arg:"unlisted" doc:"hashes of the cited lines; a hook, the bridge or the CLI adds them"`
}

// reportIn returns the report among a call's arguments, or nil.
func reportIn(args reflect.Value) *WorktreeReport {
	if reporting, ok := reflect.TypeAssert[interface{ worktreeReport() *WorktreeReport }](args); ok {
		return reporting.worktreeReport()
	}
	return nil
}

// paramsOf reads an argument struct's tags: json, doc, enum, also (synonyms), unless
// and arg (required, secret, split, stored, unlisted, unscreened). In doc, $SECTIONS stands for the sections of board_write.
func paramsOf(args reflect.Type) []Param {
	written := strings.Join(WrittenSections(), ", ")
	var params []Param
	for _, field := range reflect.VisibleFields(args) {
		if field.Anonymous {
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		flags := strings.Fields(field.Tag.Get("arg"))
		doc := strings.ReplaceAll(field.Tag.Get("doc"), "$SECTIONS", written)
		params = append(params, Param{
			Name: name, Type: schemaType(field.Type), Required: slices.Contains(flags, "required"), Doc: doc,
			Enum: strings.Fields(field.Tag.Get("enum")), Synonyms: strings.Fields(field.Tag.Get("also")),
			Unlisted: slices.Contains(flags, "unlisted"), Unless: field.Tag.Get("unless"),
			field: field.Index, secret: slices.Contains(flags, "secret"), split: slices.Contains(flags, "split"),
			stored: slices.Contains(flags, "stored"), unscreened: slices.Contains(flags, "unscreened"),
			mayBeEmpty: field.Type == reflect.TypeFor[*string](),
		})
	}
	return params
}

func schemaType(goType reflect.Type) string {
	switch goType {
	case reflect.TypeFor[string](), reflect.TypeFor[*string]():
		return "string"
	case reflect.TypeFor[bool]():
		return "boolean"
	case reflect.TypeFor[float64](), reflect.TypeFor[*float64]():
		return "number"
	case reflect.TypeFor[[]string]():
		return "array"
	}
	return "object"
}

// ParamName returns the proper name of an argument, or "" if there is none such.
func (op *Operation) ParamName(given string) string {
	if param := op.param(given); param != nil {
		return param.Name
	}
	return ""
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

func (op *Operation) listedNames() []string {
	var names []string
	for _, param := range op.Params {
		if !param.Unlisted {
			names = append(names, param.Name)
		}
	}
	return names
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
