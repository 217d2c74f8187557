package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// firstRelease is the commit against which the job is measured.
const firstRelease = "6b688622ae5c5aaea19ad3707e275bac2e366ece"

// measureJob plays one job of a hub and its workers with the first release, and then with this tree.
func (b *bench) measureJob() {
	before := b.newTeam("release", b.buildRelease(), true)
	playJob(before)
	now := b.newTeam("tree", b.binary, false)
	playJob(now)
	const baseline = "the first release"
	b.printRatio("Calls and commands in a job of three agents", amount{value: float64(now.calls)}, baseline, amount{value: float64(before.calls)}, atMost(0.6))
	b.printRatio("Their results", inBytes(now.bytes), baseline, inBytes(before.bytes), atMost(0.6))
}

func (b *bench) buildRelease() (program string) {
	source := b.scratchPath("release-source")
	b.check(os.Mkdir(source, 0o700))
	const script = `git -C "$(git rev-parse --show-toplevel)" archive "$0" | tar -x -C "$1"`
	extract := exec.CommandContext(b.ctx, "sh", "-c", script, firstRelease, source)
	extract.Stderr = os.Stderr
	b.check(extract.Run())
	return b.build(source, "whiteboard-release")
}

// job is the script. Both teams play the same one, and differ only where the release lacks an argument or a command.
type job struct {
	*team
	hub, server, client *agent
}

func playJob(t *team) {
	defer t.stop()
	j := &job{team: t}
	j.dispatch()
	j.agreeOnContracts()
	j.changeRequirement()
	j.giveUpOnManual()
	j.reviewEachOther()
	j.closeRoom()
}

// minutesToArrive is short, since the run really waits for the worker that never starts.
const minutesToArrive = 0.15

func (j *job) dispatch() {
	hub := j.addAgent("hub", "")
	j.hub = hub
	hub.call("board_guide", args{})
	hub.call("room_create", args{"name": "roombook-record", "description": "What the roombook team has settled for good", "mode": "archive", "creator_alias": "hub"})
	hub.call("room_create", args{"name": "roombook", "description": "Make roombook: server, client, manual", "creator_alias": "hub", "moderator_only_close": true, "archive": "roombook-record", "archive_token": hub.tokenAfter("created room roombook-record:")})
	hub.token = hub.tokenAfter("created room roombook:")
	hub.write("decisions", rulesTitle, rulesText)
	hub.call("room_expect", args{"aliases": []string{"server", "client", "manual"}, "within_minutes": minutesToArrive, "brief": briefText})
	hub.waitFor(gapQuestion)
	j.server = j.startWorker("server")
	j.client = j.startWorker("client")
}

// tokenAfter returns the first member token that the agent has read after some words.
func (a *agent) tokenAfter(words string) string {
	_, rest, _ := strings.Cut(a.read, words)
	return memberToken.FindString(rest)
}

func (j *job) startWorker(alias string) *agent {
	worker := j.addAgent(alias, j.hub.tokenAfter("You are "+alias))
	j.git(j.hub.worktree, "worktree", "add", "--quiet", worker.worktree)
	worker.call("room_brief", args{})
	worker.mustKnow(briefText)
	worker.learn(rulesTitle, rulesText)
	return worker
}

func (j *job) agreeOnContracts() {
	hub, server, client := j.hub, j.server, j.client
	client.call("board_wait", args{"title": apiTitle, "from": "server"})
	server.write("contracts", apiTitle, apiFirst)
	server.call("board_search", args{"query": "clash gap between bookings zone"})
	server.ask("hub", gapTitle, gapQuestion, 50)
	hub.learn(apiTitle, apiFirst)
	hub.answerAndWait(gapTitle, gapAnswer)
	hub.waitFor(apiSettledRule)

	client.mustKnow(apiFirst)
	client.write("contracts", usageTitle, usageFirst)
	j.startTask(client, clientTask, server)
	client.call("board_status", args{"state": "working", "note": "building on the Booking API", "branch": "client"})

	server.mustKnow(gapAnswer)
	if j.released {
		server.write("contracts", apiTitle, apiSecond)
	} else {
		server.call("board_write", args{"section": "contracts", "title": apiTitle, "old_text": apiOpenRule, "new_text": apiSettledRule})
	}
	hub.call("board_reply", args{"id": hub.idOf(apiTitle), "kind": "dispute", "content": disputeText})

	j.commit(client.worktree, "client.go", "// One office.\n")
	j.submit(client, clientTask)
	client.waitFor(alertText)
}

func (j *job) changeRequirement() {
	hub, server, client := j.hub, j.server, j.client
	if j.released {
		hub.write("decisions", changeTitle, changeText)
		hub.write("alerts", alertTitle, alertText)
	} else {
		hub.call("board_write", args{"section": "decisions", "title": changeTitle, "content": changeText + "\n" + alertText, "alert": true})
	}
	j.awaitNoShow(1)

	client.learn(changeTitle, changeText)
	j.startTask(server, serverTask, client)
	server.learn(changeTitle, changeText)
	server.mustKnow(disputeText)

	hub.call("room_expect", args{"aliases": []string{"manual"}, "within_minutes": minutesToArrive / 2})
	hub.waitFor(zoneQuestion)
	client.ask("hub", zoneTitle, zoneQuestion, 50)
	hub.answerAndWait(zoneTitle, zoneAnswer)
	j.awaitNoShow(2)
	client.mustKnow(zoneAnswer)
	client.write("contracts", usageTitle, usageSecond)
	client.waitFor(zoneRuleOfAPI)
	server.write("contracts", apiTitle, apiThird)
	client.learn(apiTitle, apiThird)
}

func (j *job) awaitNoShow(count int) {
	j.hub.waitUntil(func() bool { return strings.Count(j.hub.read, "manual never started") >= count })
}

func (j *job) giveUpOnManual() {
	hub, client := j.hub, j.client
	hub.ask("client", manualTitle, manualQuestion, 0)
	hub.waitUntil(func() bool { return hub.knows("server is done") && hub.knows("client is done") })
	j.commit(client.worktree, "client.go", "// Two zones.\n")
	j.submit(client, clientTask)
	client.waitFor(manualQuestion)
	client.answer(manualTitle, manualAnswer)
	j.commit(client.worktree, "MANUAL.md", "# roombook\n")
}

func (j *job) reviewEachOther() {
	server, client := j.server, j.client
	j.commit(server.worktree, "server.go", "// Two zones.\n")
	j.submit(server, serverTask)
	if j.released {
		server.ask("client", serverReviewTitle, serverReviewRequest+" It is "+server.idOf(serverTask.title)+".", 50)
	}
	j.submit(client, clientTask)
	if j.released {
		client.ask("server", clientReviewTitle, clientReviewRequest+" It is "+client.idOf(clientTask.title)+".", 0)
	}
	j.review(client, server, serverTask, serverVerdict, serverReviewTitle)
	j.review(server, client, clientTask, clientVerdict, clientReviewTitle)
	j.conclude(server, serverTask, serverVerdict)
	j.conclude(client, clientTask, clientVerdict)
}

func (j *job) closeRoom() {
	j.hub.getReady()
	if !j.hub.knows(fmt.Sprintf("%q is done\n%q is done", serverTask.title, clientTask.title)) {
		j.hub.call("task_status", args{})
		j.hub.mustKnow("owned by server: done\nowned by client: done")
	}
	j.hub.call("room_close", args{"reason": closingReason})
	j.hub.mustKnow("closed roombook")
}

func (j *job) startTask(owner *agent, task jobTask, reviewer *agent) {
	arguments := args{"title": task.title, "objective": task.objective, "plan": task.plan, "criteria": task.criteria, "checks": []string{"unit"}, "contracts": task.contracts}
	if j.released {
		arguments["review"] = "required"
	} else {
		arguments["reviewer"] = reviewer.alias
	}
	owner.call("task_start", arguments)
}

const jobSummary = "It follows the contracts, and its tests pass."

// submit takes finished code to its review, by the commands that the results name.
func (j *job) submit(owner *agent, task jobTask) {
	id := owner.idOf(task.title)
	if j.released {
		owner.run("check", "--task", id)
		owner.run("task", "advance", id, "--summary", jobSummary)
		return
	}
	owner.run("task", "finish", id, "--summary", task.doneNote, "--wait", "100", "--check-out")
}

// review needs the task's criteria. With the release, it was asked for by a question, which wants its answer.
func (j *job) review(reviewer, owner *agent, task jobTask, verdict, requestTitle string) {
	criteria := strings.Join(task.criteria, "\n")
	id := owner.lastID(task.title)
	reviewer.waitFor(id)
	reviewer.getReady()
	if !reviewer.knows(criteria) {
		reviewer.call("task_status", args{"id": id})
	}
	reviewer.mustKnow(criteria)
	reviewer.call("task_review", args{"id": id, "verdict": "approve", "content": verdict})
	if j.released {
		reviewer.answer(requestTitle, "It has my approval.")
	}
}

// conclude finishes a task whose review has been asked for, and checks out.
func (j *job) conclude(owner *agent, task jobTask, verdict string) {
	id := owner.idOf(task.title)
	done := "owned by " + owner.alias + ": done"
	if j.released {
		owner.waitFor(verdict)
		owner.run("task", "advance", id, "--summary", jobSummary)
	} else if !owner.knows(done) {
		j.submit(owner, task)
	}
	if !owner.knows("\n" + owner.alias + ": done.") {
		owner.call("board_status", args{"state": "done", "branch": owner.alias, "note": task.doneNote})
	}
	owner.mustKnow(done + "\n" + verdict)
}
