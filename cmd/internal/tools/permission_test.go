package tools_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
)

// The callers that may, by name. "typed" has the room token, and types the member's alias.
const (
	allCallers = "typed member moderator person operator"
	moderating = "moderator operator"
	proven     = "member moderator person"
	noCaller   = ""
	// none marks a target that cannot exist.
	none = "none"
)

// targeted says who may call an operation on what is their own, another member's, the moderator's, another person's and the archive's.
type targeted struct {
	// arguments makes a target of the owner's, and returns the call on it.
	arguments                                   func(owner user, alias string) args
	own, members, moderators, persons, archives string
}

var serial atomic.Int64

func nextTitle() string {
	return fmt.Sprint("Title ", serial.Add(1))
}

func aFinding(owner user) string { return owner.write("findings", nextTitle(), "Text.", cited) }

func aTask(owner user) string {
	return owner.post("task_start", args{"title": nextTitle(), "objective": "Do it.", "steps": "finish"})
}

func onFinding(owner user, _ string) args { return args{"id": aFinding(owner)} }

// withTargets has a row for each operation that acts on something of somebody's.
var withTargets = map[string]targeted{
	"board_read": {onFinding, allCallers, allCallers, allCallers, allCallers, allCallers},
	"thread":     {onFinding, allCallers, allCallers, allCallers, allCallers, allCallers},
	"file":       {onFinding, allCallers, allCallers, allCallers, allCallers, allCallers},
	"cited": {func(owner user, _ string) args {
		return args{"ids": aFinding(owner)}
	}, allCallers, allCallers, allCallers, allCallers, allCallers},
	"repin": {func(owner user, _ string) args {
		return args{"id": aFinding(owner), "pins": pinsOf("api.go:1", "api.go", "aa")}
	}, allCallers, allCallers, allCallers, allCallers, noCaller},
	"drift": {func(owner user, _ string) args {
		return args{"id": aFinding(owner), "key": "k", "content": "It has changed."}
	}, allCallers, allCallers, allCallers, allCallers, noCaller},
	"board_write": {func(owner user, _ string) args {
		return entry("findings", nextTitle(), "Newer.", args{"supersedes": aFinding(owner)})
	}, allCallers, allCallers, allCallers, allCallers, allCallers},
	"board_answer": {func(owner user, _ string) args {
		return args{"id": owner.ask("", nextTitle()), "answer": "Yes."}
	}, allCallers, allCallers, allCallers, allCallers, noCaller},
	"board_reply": {func(owner user, _ string) args {
		return replyOf("withdraw", aFinding(owner))
	}, proven + " operator", moderating, moderating, moderating, noCaller},
	"redact": {func(owner user, _ string) args {
		return args{"id": aFinding(owner), "whole": true}
	}, proven + " operator", moderating, moderating, moderating, moderating},
	"board_claim": {func(owner user, _ string) args {
		path := args{"paths": nextTitle()}
		owner.do("board_claim", path)
		return path
	}, allCallers, noCaller, "moderator", noCaller, none},
	"task_advance": {func(owner user, _ string) args {
		return args{"id": aTask(owner), "abandon": true}
	}, proven + " operator", moderating, moderating, moderating, noCaller},
	"task_status": {func(owner user, _ string) args {
		return args{"id": aTask(owner)}
	}, allCallers, allCallers, allCallers, allCallers, noCaller},
	"task_review": {func(owner user, _ string) args {
		return verdict(aTask(owner), "approve")
	}, noCaller, proven, "member person", proven, noCaller},
	"evidence": {func(owner user, _ string) args {
		return args{"id": aTask(owner), "run": args{"check": "go", "command": []string{"go"}}, "worktree": args{"fingerprint": "aaaa"}}
	}, allCallers, allCallers, allCallers, allCallers, noCaller},
	"rate": {func(owner user, _ string) args {
		return args{"id": owner.post("task_advance", finish(aTask(owner))), "rating": "good"}
	}, "person operator", "person operator", "person operator", "person operator", noCaller},
	"handover_takeover": {func(owner user, alias string) args {
		aTask(owner)
		return args{"from": alias}
	}, noCaller, moderating, "operator", moderating, none},
	"rooms_rotate": {func(_ user, alias string) args { return args{"member": alias} }, "operator", "operator", none, "operator", none},
}

// withoutTargets are the rest. The server's test tries each of them as every caller.
var withoutTargets = strings.Fields(`board_guide room_create room_join room_info room_extend room_close board_list board_ask board_pending agenda notify_trial
	board_search board_status board_wait room_expect room_brief task_start handover_prepare report peek news events citations imported import export whoami sign_in rooms_list rooms_revoke
	invite rooms_offboard`)

func TestEveryOperationForEveryCallerAndTarget(t *testing.T) {
	for _, op := range tools.All() {
		if _, found := withTargets[op.Name]; !found && !slices.Contains(withoutTargets, op.Name) {
			t.Errorf("%s has no row", op.Name)
		}
	}
	play(t, func(w *world) {
		elder, _ := w.create(args{"name": "team", "mode": "archive"})
		for operation, row := range withTargets {
			tryTargets(w, elder, operation, row)
		}
	})
}

func tryTargets(w *world, elder user, operation string, row targeted) {
	hub, guest := w.create(args{"name": operation, "creator_alias": "hub", "archive_token": elder.token})
	type party struct {
		user
		alias string
	}
	worker := party{guest.join("worker"), "worker"}
	callers := map[string]party{
		"typed": {guest.as("worker"), "worker"}, "member": worker, "moderator": {hub, "hub"},
		"person": {guest.onTheWeb("dana"), "dana"}, "operator": {w.operator(operation).as("ops"), "ops"},
	}
	other, erin := party{guest.join("other"), "other"}, party{guest.onTheWeb("erin"), "erin"}
	erin.do("room_info", nil)
	callers["operator"].do("room_info", nil)
	for name, caller := range callers {
		self := caller
		if name == "typed" {
			self = worker // what it names as its own, the member made with its token
		}
		for _, cell := range []struct {
			owner party
			may   string
		}{{self, row.own}, {other, row.members}, {callers["moderator"], row.moderators}, {erin, row.persons}, {party{elder, "the archive"}, row.archives}} {
			if cell.may == none {
				continue
			}
			_, err := caller.call(w.t.Context(), operation, row.arguments(cell.owner.user, cell.owner.alias))
			if may := slices.Contains(strings.Fields(cell.may), name); may != (err == nil) || rooms.CodeOf(err) == rooms.CodeInternal {
				w.t.Errorf("%s by %s on what is %s's: want %t, got %v", operation, name, cell.owner.alias, may, err)
			}
		}
	}
}

func TestOnlyTheModeratorClosesALinkedRoomIntoAnotherArchive(t *testing.T) {
	play(t, func(w *world) {
		team, _ := w.create(args{"name": "team", "mode": "archive"})
		own, _ := w.create(args{"name": "mine", "mode": "archive"})
		hub, guest := w.create(args{"name": "linked", "archive_token": team.token})
		hub.write("decisions", "Amounts", "Cents.")
		worker := guest.join("worker")
		for _, elsewhere := range []args{{"archive": "none"}, {"archive_token": own.token}, {"archive": "mine", "archive_token": own.token}} {
			worker.refused(rooms.CodeForbidden, "room_close", elsewhere, "Only the moderator", "team")
		}
		own.do("board_list", nil, "all empty")
		worker.do("room_close", args{"archive_token": team.token}, "Saved 1 post to the archive team")
		hub, _ = w.create(args{"name": "second", "archive_token": team.token})
		hub.do("room_close", args{"archive_token": own.token}, "the archive mine")
	})
}

func TestATypedNameFreesNothingOfTheModerators(t *testing.T) {
	play(t, func(w *world) {
		worker, typed := w.guest.join("worker"), w.guest.as("context-oracle")
		typed.do("handover_prepare", args{"last_output": "Nothing.", "next_steps": "All."})
		task := w.hub.start(nil)
		w.hub.do("board_claim", args{"paths": "api"})
		worker.refused(rooms.CodeForbidden, "handover_takeover", nil, "only typed")
		typed.reply("withdraw", anyID.FindString(w.hub.do("board_list", args{"section": "handovers"})))
		typed.refused(rooms.CodeForbidden, "handover_prepare", args{"last_output": "x", "next_steps": "y"}, "member token")
		typed.refused(rooms.CodeForbidden, "board_claim", args{"release": true}, "member token")
		typed.refused(rooms.CodeForbidden, "board_claim", args{"paths": "api", "minutes": 0.001}, "member token")
		for operation, leaving := range map[string]args{"board_status": {"state": "left"}, "report": {"left": true}} {
			typed.do(operation, leaving)
			w.restart()
			worker.refused(rooms.CodeForbidden, "handover_takeover", args{"from": "context-oracle"}, "only typed")
			worker.refused(rooms.CodeConflict, "board_claim", args{"paths": "api"}, "context-oracle holds")
		}
		w.hub.do("board_status", args{"state": "left"})
		worker.do("handover_takeover", args{"from": "context-oracle"}, task)
	})
}

func TestAFullRoomCanBeReadAndRevokingFreesAPlace(t *testing.T) {
	play(t, func(w *world) {
		w.hub.write("decisions", "Amounts", "Cents.")
		w.guest.join("worker")
		late := w.guest.as("late")
		late.do("board_search", args{"query": "cents"}, "Amounts")
		late.do("room_brief", nil, "The room is full")
		late.refused(rooms.CodeLimit, "board_pending", nil, "members is 2")
		late.refused(rooms.CodeLimit, "board_write", entry("notes", "k", "v"), "members is 2")
		w.operator("payments").do("rooms_revoke", args{"member": "worker"})
		w.restart()
		w.guest.join("late").write("notes", "k", "v")
		w.guest.refused(rooms.CodeLimit, "room_join", args{"alias": "worker", "rejoin": true}, "members is 2")
		w.guest.as("worker").refused(rooms.CodeLimit, "board_write", entry("notes", "k", "v"), "members is 2")

		w.operator("payments").do("rooms_revoke", args{"member": "late"})
		w.guest.as("typed").write("notes", "k", "w")
		w.operator("payments").do("rooms_revoke", args{"member": "typed"})
		w.guest.as("worker").write("notes", "k", "x")
		w.guest.as("typed").refused(rooms.CodeLimit, "board_pending", nil, "members is 2")
	}, func(options *rooms.Options) { options.Limits.Members = 2 })
}

func TestAListOfTasksDoesNotUseAReportUp(t *testing.T) {
	play(t, func(w *world) {
		separate, carried := w.hub.start(nil), w.hub.start(args{"title": "Fees"})
		w.hub.ran(separate, "bbbb", 0)
		w.hub.ran(carried, "bbbb", 0)
		w.hub.at("bbbb").do("task_status", nil, "2 tasks")
		w.hub.do("task_advance", finish(separate), `done at content "bbbb"`)

		w.hub.at("cccc") // another call's report must not serve this one, nor the next
		w.hub.do("task_advance", args{"id": carried, "report": args{"worktree": args{"fingerprint": "bbbb"}}}, "Stopped at finish")
		w.hub.do("task_advance", finish(carried), "was not reported")
	})
}
