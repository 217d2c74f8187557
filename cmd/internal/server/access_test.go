package server_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

var callers = []string{"none", "wrong", "foreign", "dead", "guest", "room", "member", "moderator", "operator"}

var (
	anyone     = callers
	readers    = callers[4:]
	inside     = callers[5:]
	moderating = callers[7:]
	operator   = callers[8:]
)

// fixture is a moderator-only room with one of everything in it.
type fixture struct {
	tokens                   map[string]string
	question, task, finished string
}

type rule struct {
	allowed []string
	args    func(fixture) kit.Args
}

func with(args kit.Args) func(fixture) kit.Args { return func(fixture) kit.Args { return args } }

// rules says who may call what. An operation that is not here fails the test.
var rules = map[string]rule{
	"board_guide":   {anyone, nil},
	"room_create":   {anyone, with(kit.Args{"name": "new"})},
	"room_join":     {readers, nil},
	"room_info":     {readers, nil},
	"room_extend":   {inside, with(kit.Args{"hours": 1})},
	"room_close":    {moderating, nil},
	"board_write":   {inside, with(kit.Args{"section": "notes", "title": "k", "content": "v"})},
	"board_read":    {readers, nil},
	"board_list":    {readers, nil},
	"board_ask":     {inside, with(kit.Args{"title": "Q2", "content": "?"})},
	"board_answer":  {inside, func(f fixture) kit.Args { return kit.Args{"id": f.question, "answer": "A"} }},
	"board_pending": {readers, nil},
	"board_reply":   {moderating, func(f fixture) kit.Args { return kit.Args{"id": f.question, "kind": "withdraw", "content": "x"} }},
	"board_search":  {readers, with(kit.Args{"query": "q"})},
	"board_status":  {inside, with(kit.Args{"state": "working"})},
	"board_wait":    {readers, with(kit.Args{"title": "x", "wait_seconds": 0})},
	"board_claim":   {moderating, with(kit.Args{"paths": "a", "force": true})},
	"room_expect":   {inside, with(kit.Args{"aliases": "next"})},
	"room_brief":    {readers, nil},

	"task_start":        {inside, with(kit.Args{"title": "T2", "objective": "O"})},
	"task_advance":      {moderating, func(f fixture) kit.Args { return kit.Args{"id": f.task, "abandon": true} }},
	"task_status":       {readers, nil},
	"task_review":       {[]string{"member", "moderator"}, func(f fixture) kit.Args { return kit.Args{"id": f.task, "verdict": "approve", "content": "x"} }},
	"handover_prepare":  {inside, with(kit.Args{"last_output": "x", "next_steps": "y"})},
	"handover_takeover": {moderating, with(kit.Args{"from": "owner"})},

	"report":    {readers, nil},
	"news":      {readers, nil},
	"agenda":    {readers, nil},
	"peek":      {readers, nil},
	"events":    {readers, nil},
	"citations": {readers, nil},
	"cited":     {readers, nil},
	"repin": {inside, func(f fixture) kit.Args {
		return kit.Args{"id": f.question, "pins": kit.Args{"places": []kit.Args{{"cited": "a.go", "path": "a.go"}}}}
	}},
	"drift":    {inside, func(f fixture) kit.Args { return kit.Args{"id": f.question, "key": "k", "content": "x"} }},
	"imported": {readers, with(kit.Args{"repository": "shop"})},
	"import":   {inside, with(kit.Args{"repository": "shop"})},
	"export":   {readers, nil},
	"sign_in":  {readers, nil},
	"whoami":   {readers, nil},
	"thread":   {readers, func(f fixture) kit.Args { return kit.Args{"id": f.question} }},
	"file":     {readers, func(f fixture) kit.Args { return kit.Args{"id": f.question} }},
	"redact":   {moderating, func(f fixture) kit.Args { return kit.Args{"id": f.question, "whole": true} }},
	"evidence": {inside, func(f fixture) kit.Args {
		return kit.Args{"id": f.task, "run": kit.Args{"check": "go", "command": []string{"go"}}, "worktree": kit.Args{"fingerprint": "aaaa"}}
	}},
	"rate":         {operator, func(f fixture) kit.Args { return kit.Args{"id": f.finished, "rating": "good"} }},
	"rooms_list":   {operator, nil},
	"notify_trial": {operator, nil},
	"rooms_rotate": {operator, nil},
	"rooms_revoke": {operator, with(kit.Args{"member": "owner"})},

	"invite":         {inside, with(kit.Args{"name": "sam"})},
	"rooms_offboard": {operator, with(kit.Args{"name": "owner"})},
}

func newFixture(t *testing.T, running *kit.Server) (f fixture) {
	key, err := rooms.ReadOperatorKey(running.Data)
	kit.Must(t, err)
	for _, name := range []string{"r", "new"} {
		_, _ = running.Try(t.Context(), "room_close", kit.Args{"token": key, "room": name})
	}
	f.tokens = map[string]string{"wrong": "wbm_" + strings.Repeat("a", 26), "operator": key}
	f.tokens["moderator"], f.tokens["room"] = running.Create(t, kit.Args{"name": "r", "moderator_only_close": true})
	join := func(alias string) string {
		return kit.Find(t, kit.MemberToken, running.Do(t, "room_join", kit.Args{"token": f.tokens["room"], "alias": alias, "rejoin": true}))
	}
	f.tokens["dead"], f.tokens["member"] = join("caller"), join("caller")
	f.tokens["guest"] = kit.Find(t, kit.MemberToken, running.Do(t, "invite", kit.Args{"token": f.tokens["moderator"], "name": "auditor", "read_only": true}))
	owner := join("owner")
	post := func(tool string, args kit.Args) string {
		args["token"] = owner
		return kit.Find(t, kit.ID, running.Do(t, tool, args))
	}
	f.question, f.task = post("board_ask", kit.Args{"title": "Q", "content": "?"}), post("task_start", kit.Args{"title": "T", "objective": "O"})
	f.finished = post("task_advance", kit.Args{"id": post("task_start", kit.Args{"title": "F", "objective": "O", "steps": "finish"}), "summary": "x"})
	return f
}

func (f fixture) arguments(op *tools.Operation, caller string) kit.Args {
	args := kit.Args{}
	if build := rules[op.Name].args; build != nil {
		maps.Copy(args, build(f))
	}
	if op.ParamName("token") != "" {
		args["token"] = f.tokens[caller]
	}
	if op.ParamName("room") == "room" {
		args["room"] = "r"
		args["author"] = cmp.Or(map[string]string{"moderator": "context-oracle", "guest": "auditor"}[caller], "caller")
	}
	if op.Name == "room_join" {
		args["rejoin"] = caller != "member"
	}
	return args
}

func TestEveryOperationOnEveryDoorForEveryCaller(t *testing.T) {
	for _, op := range tools.All() {
		if rules[op.Name].allowed == nil {
			t.Fatalf("%s has no rule", op.Name)
		}
	}
	for _, door := range []string{"api", kit.Newest, "sse"} {
		t.Run(door, func(t *testing.T) {
			t.Parallel()
			tryEveryCall(t, door)
		})
	}
}

func tryEveryCall(t *testing.T, door string) {
	running := kit.Serve(t)
	foreign, _ := running.Create(t, kit.Args{"name": "foreign"})
	call := running.Try
	if door != "api" {
		call = agentAt(t, running, door).Try
	}
	f := newFixture(t, running)
	for _, op := range tools.All() {
		for _, caller := range callers {
			f.tokens["foreign"] = foreign
			offered := door == "api" || op.Toolset != ""
			_, err := call(t.Context(), op.Name, f.arguments(op, caller))
			if why := reason.Of(err); why == reason.ImportNeedsArchive || why == reason.NotificationsOff { // The caller got in, and only a mode or a setting was wrong.
				err = nil
			}
			if allowed := offered && slices.Contains(rules[op.Name].allowed, caller); allowed != (err == nil) {
				t.Errorf("%s by %s: allowed is %t, got %v", op.Name, caller, allowed, err)
			}
			if door == "api" && !slices.Contains([]rooms.Code{"", rooms.CodeUnauthorized, rooms.CodeForbidden}, rooms.CodeOf(err)) {
				t.Errorf("%s by %s was refused for another reason: %v", op.Name, caller, err)
			}
			if err == nil && !op.Effect.ReadOnly {
				f = newFixture(t, running)
			}
		}
	}
}
