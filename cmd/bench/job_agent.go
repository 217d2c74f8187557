package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// turn is a tool call or a command, with all that the agent reads as its result.
type turn struct{ request, result string }

// agent stands in for a model. The script says what it wants; what it has read decides which calls that takes.
type agent struct {
	team     *team
	alias    string
	token    string
	worktree string

	read      string      // every result so far
	running   chan turn   // the call that has not returned, if any
	satisfied func() bool // unless nil, it waits on its inbox until this holds
	place     int         // the last place in its inbox that a result spelt out
	announced bool        // a result has told it to fetch something that it has not seen
	duties    int         // how many of its open duties it has seen
}

var (
	footerLine   = regexp.MustCompile(`Waiting for you: .*|Not shown here; .*`)
	footerDuties = regexp.MustCompile(`(\d+) (?:question|review)`)
	shownDuty    = regexp.MustCompile(`(?m)^(?:Answer with board_answer|It awaits review:|Still yours:)`)
	spelledPlace = regexp.MustCompile(`(?:after=|--after )(\d+)`)
)

// takeIn reads a result. A footer that counts only duties which the agent knows is no reason for a call.
func (a *agent) takeIn(done turn) {
	a.running = nil
	a.read += done.result + "\n"
	a.team.record(a.alias, done)
	if found := spelledPlace.FindStringSubmatch(done.result); found != nil {
		a.place, _ = strconv.Atoi(found[1])
	}
	if strings.HasPrefix(done.request, "board_pending") {
		a.announced = false
		a.duties = len(shownDuty.FindAllString(done.result, -1))
		return
	}
	if strings.HasPrefix(done.request, "whiteboard") && !footerLine.MatchString(done.result) {
		return // not every command has a footer, so its lack says nothing
	}
	footer := footerLine.FindString(done.result)
	counted := 0
	for _, found := range footerDuties.FindAllStringSubmatch(footer, -1) {
		count, _ := strconv.Atoi(found[1])
		counted += count
	}
	a.announced = counted > a.duties || strings.Contains(footer, "news item") || strings.HasPrefix(footer, "Not shown")
	a.duties = min(a.duties, counted)
}

// knows reports whether the agent has been shown every line of a text, whole or by diffs.
func (a *agent) knows(text string) bool {
	return !slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return !strings.Contains(a.read, line) })
}

func (a *agent) begin(request string, perform func() string) {
	running := make(chan turn, 1)
	a.running = running
	go func() { running <- turn{request, perform()} }()
	a.team.settle()
}

func (a *agent) beginCall(tool string, arguments args) {
	written, err := json.Marshal(arguments)
	a.team.check(err)
	a.begin(tool+" "+string(written), func() string { return a.team.as(a.token).call(tool, arguments) })
}

func (a *agent) beginPending(arguments args) {
	if a.place > 0 {
		arguments["after"] = a.place
	}
	a.beginCall("board_pending", arguments)
}

// waitUntil leaves the agent waiting on its inbox, call after call, while the others act.
func (a *agent) waitUntil(satisfied func() bool) { a.satisfied = satisfied }

func (a *agent) waitFor(text string) { a.waitUntil(func() bool { return a.knows(text) }) }

// keepWaiting calls again for as long as results come back without what the agent waits for.
func (a *agent) keepWaiting() {
	for a.running == nil && a.satisfied != nil && a.team.ctx.Err() == nil {
		if a.satisfied() {
			a.satisfied = nil
			return
		}
		a.beginPending(args{"wait_seconds": 50})
	}
}

// resume returns once the agent's wait is over. Only the server's own clock can still end it.
func (a *agent) resume() {
	const patience = 30 * time.Second
	for a.keepWaiting(); a.running != nil && a.team.ctx.Err() == nil; a.keepWaiting() {
		select {
		case done := <-a.running:
			a.takeIn(done)
		case <-time.After(patience):
			a.team.fail(fmt.Errorf("%s waits for something that does not come", a.alias))
		}
	}
}

// getReady ends the agent's wait, and fetches what a footer has announced.
func (a *agent) getReady() {
	a.resume()
	if a.announced {
		a.beginPending(args{})
	}
	for _, other := range a.team.agents {
		other.keepWaiting()
	}
}

// call returns when the tool has answered, or has begun to wait.
func (a *agent) call(tool string, arguments args) {
	a.getReady()
	a.beginCall(tool, arguments)
}

// run is call for a command. An exit code is part of what the agent reads, and no failure of the benchmark.
func (a *agent) run(words ...string) {
	a.getReady()
	command := exec.CommandContext(a.team.ctx, a.team.program, slices.Concat(words, []string{"--url", a.team.url, "--token", a.token})...)
	a.team.isolate(command, a.worktree)
	a.begin("whiteboard "+strings.Join(words, " "), func() string {
		output, err := command.CombinedOutput()
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			a.team.check(err)
		}
		return string(output)
	})
}

// learn reads a post, unless the agent has been shown the text that it needs.
func (a *agent) learn(title, text string) {
	a.getReady()
	if !a.knows(text) {
		a.call("board_read", args{"id": a.idOf(title)})
	}
	a.mustKnow(text)
}

// mustKnow fails the run if the agent would act on something that it was never shown.
func (a *agent) mustKnow(text string) {
	if !a.knows(text) {
		a.team.fail(fmt.Errorf("%s was never shown %.80q", a.alias, text))
	}
}

// idOf returns the id of a title, once the agent is ready to act on it.
func (a *agent) idOf(title string) string {
	a.getReady()
	return a.lastID(title)
}

// lastID returns the id under which the agent last saw a title.
func (a *agent) lastID(title string) string {
	found := regexp.MustCompile(`\b([a-z]-\w{8}) (?:\w+ )?"`+regexp.QuoteMeta(title)+`"`).FindAllStringSubmatch(a.read, -1)
	if found == nil {
		a.team.fail(fmt.Errorf("%s was never shown the id of %q", a.alias, title))
		return ""
	}
	return found[len(found)-1][1]
}

func (a *agent) write(section, title, content string) {
	a.call("board_write", args{"section": section, "title": title, "content": content})
}

func (a *agent) ask(to, title, question string, waitSeconds int) {
	a.call("board_ask", args{"to": to, "title": title, "content": question, "wait_seconds": waitSeconds})
}

func (a *agent) answer(title, answer string) {
	a.call("board_answer", args{"question_id": a.idOf(title), "answer": answer})
}

// answerAndWait answers as the hub's prompt says. With the release, the wait is a call of its own.
func (a *agent) answerAndWait(title, answer string) {
	if a.team.released {
		a.answer(title, answer)
		return
	}
	a.call("board_answer", args{"question_id": a.idOf(title), "answer": answer, "wait_seconds": 50})
}
