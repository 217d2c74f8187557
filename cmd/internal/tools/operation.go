// Package tools is the one table of operations. Each has typed arguments, a
// typed result and a text rendering; MCP, the JSON API, the CLI and the web
// pages all call the same operations.
package tools

import (
	"context"
	"encoding/json"
	"reflect"

	"whiteboard/rooms"
)

// The toolsets that MCP offers. An operation of neither is only for the JSON API, the CLI and the web pages.
const (
	ToolsetBoard = "board"
	ToolsetTasks = "tasks"
)

// Effect is what an operation does to a room, for MCP's annotations.
type Effect struct {
	ReadOnly, Destructive, Idempotent bool
	// OpenWorld means that it may also act outside the rooms.
	OpenWorld bool
}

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
	// CreatesRoom, JoinsRoom and ClosesRoom say how it changes the caller's memberships. A preview closes nothing: see EndsMembership.
	CreatesRoom, JoinsRoom, ClosesRoom bool
	// Resumes means that an agent calls it to carry on under an alias that another has left.
	Resumes bool
	// ServedByArchive means that the archive can answer it once the caller's room has ended.
	ServedByArchive bool
	// OnOthersTask means that the task which it names is not the caller's own.
	OnOthersTask bool
	// ShowsPosts means that its result may hold the text of posts, or a part of it.
	ShowsPosts bool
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

// call is what an operation runs with.
type call struct {
	*rooms.Session // nil for an operation that stays outside
	table          *Table
	request        Request
	caller         rooms.Caller
	// remind is set by a wait that ends without its object. Its result names what rode earlier and is not marked.
	remind bool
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
