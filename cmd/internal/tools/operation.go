// Package tools is the one table of operations. Each has typed arguments, a
// typed result and a text rendering; MCP, the JSON API, the CLI and the web
// pages all call the same operations.
package tools

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"whiteboard/rooms"
	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// The toolsets that MCP offers. An operation of neither is only for the JSON API, the CLI and the web pages.
const (
	ToolsetBoard = "board"
	ToolsetTasks = "tasks"
)

// Effect is what an operation does to a room, for MCP's annotations.
type Effect struct{ ReadOnly, Destructive, Idempotent bool }

var (
	reads    = Effect{ReadOnly: true, Idempotent: true}
	repeats  = Effect{Idempotent: true}
	changes  = Effect{}
	destroys = Effect{Destructive: true, Idempotent: true}
)

// Traits are what a client must know of an operation, so that none lists operations by name.
type Traits struct {
	// WaitsUnasked means that it blocks even without wait_seconds.
	WaitsUnasked bool
	// OnlyLooks means that it uses up no news, and says nothing in a member's name.
	OnlyLooks bool
	// IssuesToken means that its result may hold a member token for the caller.
	IssuesToken bool
	// CreatesRoom, JoinsRoom and ClosesRoom say how it changes the caller's memberships.
	CreatesRoom, JoinsRoom, ClosesRoom bool
	// Resumes means that an agent calls it to carry on under an alias that another has left.
	Resumes bool
	// ServedByArchive means that the archive can answer it once the caller's room has ended.
	ServedByArchive bool
	// OnOthersTask means that the task which it names is not the caller's own.
	OnOthersTask bool
	// Worktree is what the call should carry in its argument report.
	Worktree WorktreeNeed
}

// WorktreeNeed says what an operation needs to know of its caller's worktree.
type WorktreeNeed int

// The needs.
const (
	NeedsNoWorktree WorktreeNeed = iota
	// NeedsContent is the fingerprint of the content.
	NeedsContent
	// NeedsSnapshot is that, and a commit that holds the uncommitted work.
	NeedsSnapshot
)

// Operation is one row of the table.
type Operation struct {
	Name        string
	Toolset     string
	Description string
	Effect      Effect
	Traits      Traits
	Params      []Param

	// entry says how the caller gets into a room, if it does.
	entry entryMode
	// showsInbox leaves out the closing line about what awaits the caller.
	showsInbox bool
	newArgs    func() reflect.Value
	run        func(ctx context.Context, call *call, args reflect.Value) (Value, func(*text), error)
}

// Value is a pointer to an operation's result struct.
type Value any

// entryMode says how an operation's caller enters its room.
type entryMode int

const (
	enters        entryMode = iota // the call counts as contact
	staysOutside                   // it needs no room
	entersUnnamed                  // its alias is an argument of its own, and not yet the caller's
	entersQuietly                  // the call does not count as contact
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

	field  []int
	secret bool // it takes a token, so nothing in it is masked
	split  bool // one string may hold a list, separated by commas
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

type identified interface{ who() Who }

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

type reporting interface{ worktreeReport() *WorktreeReport }

// call is what an operation runs with.
type call struct {
	*rooms.Session // nil for an operation that stays outside
	table          *Table
	request        Request
	caller         rooms.Caller
}

// define makes a row from a function of its arguments and a rendering of its result.
func define[A, R any](op Operation, run func(context.Context, *call, *A) (*R, error), render func(*text, *A, *R)) *Operation {
	op.Params = paramsOf(reflect.TypeFor[A]())
	op.newArgs = func() reflect.Value { return reflect.ValueOf(new(A)) }
	op.run = func(ctx context.Context, c *call, value reflect.Value) (Value, func(*text), error) {
		args, _ := reflect.TypeAssert[*A](value)
		result, err := run(ctx, c, args)
		return result, func(out *text) { render(out, args, result) }, err
	}
	return &op
}

// paramsOf reads an argument struct's tags: json, doc, enum, also (synonyms)
// and arg (required, secret, split, unlisted). In doc, $SECTIONS stands for the sections of board_write.
func paramsOf(args reflect.Type) []Param {
	var params []Param
	for _, field := range reflect.VisibleFields(args) {
		if field.Anonymous {
			continue
		}
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		flags := strings.Fields(field.Tag.Get("arg"))
		doc := strings.ReplaceAll(field.Tag.Get("doc"), "$SECTIONS", strings.Join(WrittenSections(), ", "))
		params = append(params, Param{
			Name: name, Type: schemaType(field.Type), Required: slices.Contains(flags, "required"), Doc: doc,
			Enum: strings.Fields(field.Tag.Get("enum")), Synonyms: strings.Fields(field.Tag.Get("also")),
			Unlisted: slices.Contains(flags, "unlisted"),
			field:    field.Index, secret: slices.Contains(flags, "secret"), split: slices.Contains(flags, "split"),
		})
	}
	return params
}

func schemaType(goType reflect.Type) string {
	switch goType {
	case reflect.TypeFor[string]():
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

// Local describes a tool that a client runs itself, and returns the reader of its arguments.
func Local[A any](name, description string, effect Effect) (*Operation, func(json.RawMessage) (*A, error)) {
	op := &Operation{Name: name, Description: description, Effect: effect, Params: paramsOf(reflect.TypeFor[A]())}
	op.newArgs = func() reflect.Value { return reflect.ValueOf(new(A)) }
	return op, func(raw json.RawMessage) (*A, error) {
		value, err := (&decoder{op: op}).decode(raw)
		args, _ := reflect.TypeAssert[*A](value)
		return args, err
	}
}

// All returns the table's rows, in the order in which they are listed.
func All() []*Operation { return operations }

// Named returns the row with this name, or nil.
func Named(name string) *Operation {
	for _, op := range operations {
		if op.Name == name {
			return op
		}
	}
	return nil
}

var operations = []*Operation{
	boardGuide, roomCreate, roomJoin, roomInfo, roomExtend, roomClose,
	boardWrite, boardRead, boardList, boardAsk, boardAnswer, boardPending,
	boardReply, boardSearch, boardStatus, boardWait, boardClaim, roomExpect, roomBrief,
	taskStart, taskAdvance, taskStatus, taskReview, handoverPrepare, handoverTakeover,
	report, peek, events, evidence, citations, rate, signIn, roomsList, roomsRotate, roomsRevoke,
}
