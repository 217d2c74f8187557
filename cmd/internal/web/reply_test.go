//go:build browser

package web_test

import (
	"fmt"
	"strings"
	"testing"

	kit "whiteboard/cmd/internal/testkit"
)

func (b browser) offeredKinds() string {
	b.t.Helper()
	return b.eval(`[...document.querySelectorAll("#kinds input")].filter((kind) => kind.checkVisibility()).map((kind) => kind.value).join(" ")`)
}

func TestNothingIsAnsweredOrReplacedUnlessAskedFor(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	question := d.post("ann", "board_ask", kit.Args{"title": "Which unit?", "content": "?"})
	d.openThread(question)
	d.holdsValues("#reply", "kind=answer")
	d.fill("content", "I agree.")
	cents := d.post("bob", "board_answer", kit.Args{"id": question, "answer": "Cents."})
	d.await("#about", "The answer by bob: Cents.")
	d.holdsValues("#reply", "kind=answer", "about=")
	d.pick("#about", cents)
	dollars := d.post("cy", "board_answer", kit.Args{"id": question, "answer": "Dollars."})
	d.await("#about", "Dollars.")
	d.holdsValues("#reply", "kind=comment", "about="+cents)
	if got := d.offeredKinds(); got != "choose comment dispute replace" {
		t.Errorf("another's answer is offered %q", got)
	}
	d.follow("#reply button.primary")
	kit.Holds(t, d.text(".type-comment"), "I agree.", "on "+cents)
	kit.Holds(t, d.text(".sides"), "Cents.", "Dollars.")
	d.inspect("rival-answers")

	d.press("#" + dollars + " [data-kind=choose]")
	d.fill("content", "As in the ledger.")
	d.follow("#reply button.primary")
	kit.Holds(t, d.text("#"+dollars), "chosen")
	kit.Lacks(t, d.text("#"+dollars+" footer"), "Choose")
	d.press("#" + dollars + " [data-kind=replace]")
	d.fill("content", "Whole dollars.")
	d.follow("#reply button.primary")
	kit.Holds(t, d.text("#"+dollars), "Superseded by")

	d.open(d.server.URL + "/rooms/r/new?section=questions")
	d.fill("title", "Who is on call?")
	d.fill("content", "?")
	d.follow("main button.primary")
	d.fill("content", "I mean tonight.")
	d.follow("#reply button.primary")
	kit.Holds(t, d.text("h1")+d.text(".type-comment"), "pending", "I mean tonight.")
}

func TestAnAnswerAboutAnAnswerIsACommentWithoutJavaScript(t *testing.T) {
	t.Parallel()
	b := linkedBoard(t)
	question := kit.Find(t, kit.ID, b.Do(t, "board_ask", kit.Args{"token": b.hub, "title": "Which unit?", "content": "?"}))
	answer := kit.Find(t, kit.ID, b.Do(t, "board_answer", kit.Args{"token": b.hub, "id": question, "answer": "Cents."}))
	kit.Holds(t, b.page("/rooms/r/threads/"+question, "kind", "answer", "content", "Pence."), "200", "type-answer")
	page := b.page("/rooms/r/threads/"+question, "kind", "answer", "about", answer, "content", "I agree.")
	kit.Lacks(t, kit.Holds(t, page, "type-comment"), "Superseded by")
}

func TestAPersonComparesAndUndoesARevisionThatVerifyDisputes(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	revise := func(text string) string {
		return d.post("ann", "board_write", kit.Args{"section": "contracts", "title": "Fees", "content": text, "sources": "api/pay.go:5"})
	}
	first := revise("One.")
	revise("Two.")
	third := revise("Three.")
	d.openThread(third)
	if got := d.offeredKinds(); got != "comment dispute confirm revert" {
		t.Errorf("another's revision is offered %q", got)
	}
	d.pick("#diff [name=from]", first)
	d.post("bob", "drift", kit.Args{"id": third, "key": "k", "content": "Line 5 has changed."})
	d.await("#"+third, "Disputed by whiteboard verify")
	d.holdsValues("#diff form", "from="+first)
	d.inspect("disputed")
	kit.Lacks(t, d.text(".type-dispute header"), "settled")

	d.press("#" + third + " [data-kind=confirm]")
	d.fill("content", "Still so.")
	d.follow("#reply button.primary")
	kit.Lacks(t, kit.Holds(t, d.text("#"+third), "Confirmed by dana"), "Disputed")
	kit.Holds(t, d.text(".type-dispute header"), "settled")
	d.press("#" + third + " [data-kind=revert]")
	d.fill("content", "Two was right.")
	d.follow("#reply button.primary")
	kit.Holds(t, d.text("#posts > .is-current .prose"), "Two.")
	d.follow("#diff p a")
	kit.Holds(t, d.text("#posts"), "Two was right.")
	if got := d.offeredKinds(); got != "comment" {
		t.Errorf("a superseded text is offered %q", got)
	}
}

func TestALongThreadShowsTheContestedFirstAndKeepsAWritersPlace(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	question := d.post("ann", "board_ask", kit.Args{"title": "Which unit?", "content": "?"})
	early := d.post("bob", "board_answer", kit.Args{"id": question, "answer": "Cents."})
	for i := range 105 {
		d.post("ann", "board_reply", kit.Args{"id": question, "content": fmt.Sprintf("Remark %d.", i)})
	}
	late := d.post("cy", "board_answer", kit.Args{"id": question, "answer": "Dollars."})
	d.openThread(question)
	order := d.eval(`[...document.querySelectorAll(".post")].map((post) => post.id).join(" ")`)
	if wanted := question + " " + early + " " + late; !strings.HasPrefix(order, wanted) {
		t.Errorf("the posts begin with %.40s, and not with %s", order, wanted)
	}
	kit.Lacks(t, d.text("#posts"), "Remark 0.")

	isInView := func(selector string) {
		t.Helper()
		kit.Eventually(t, selector+" is in view", func() bool {
			return d.eval(`(({top}) => top >= 0 && top < innerHeight)(document.querySelector(`+quoted(selector)+`).getBoundingClientRect())`) == "true"
		})
	}
	d.fill("content", " ")
	d.follow("#reply button.primary")
	isInView("#reply .refusal")
	d.fill("content", "Far down.")
	d.follow("#reply button.primary")
	kit.Holds(t, d.text(":target"), "Far down.")
	isInView(":target")
	d.follow("#posts > p > .button")
	kit.Holds(t, d.text("#posts"), "Remark 0.")
}

func TestAPersonReviewsOnlyWhatTheTasksPageShowed(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	contract := d.post("bob", "board_write", kit.Args{"section": "contracts", "title": "Fees", "content": "One."})
	d.post("ann", "board_read", kit.Args{"id": contract})
	task := d.post("ann", "task_start", kit.Args{
		"title": "Refunds", "objective": "Do it.", "plan": "By hand.", "criteria": "It works.", "checks": "unit",
		"steps": "plan,test,review", "contracts": contract,
	})
	advance := func(owner string, args kit.Args) {
		args["id"], args["token"], args["author"] = task, d.room, owner
		d.server.Do(t, "task_advance", args)
	}
	check := func(content string, exitCode int) {
		run := kit.Args{"check": "unit", "command": []string{"make"}, "exit_code": exitCode}
		d.post("cy", "evidence", kit.Args{"id": task, "run": run, "worktree": kit.Args{"fingerprint": content}, "output": "Ran on " + content})
	}
	advance("ann", kit.Args{})
	advance("ann", kit.Args{"plan": "By script."})
	handover := d.post("ann", "handover_prepare", kit.Args{"last_output": "Half done.", "next_steps": "The rest."})
	d.post("cy", "handover_takeover", kit.Args{"id": handover})
	d.post("cy", "board_read", kit.Args{"id": contract})
	check("aaaa", 0)
	check("aaaa", 1)
	d.openThread(task)
	kit.Holds(t, d.text("#posts > .refusal"), "The latest run of the check unit failed with exit code 1")
	kit.Holds(t, d.text("#facts a[href$='"+contract+"'], #facts a[href$='"+handover+"'], #facts a[href='#"+task+"']"), "Fees", "andover", "The first plan")
	kit.Holds(t, d.text("#"+task), "since amended", "By hand.")
	d.inspect("failing-task")

	check("bbbb", 0)
	d.openThread(task)
	kit.Lacks(t, d.text("#posts > .refusal"), "failed")
	d.press("#kind-approve")
	d.fill("content", "Looks right.")
	check("cccc", 0)
	d.await("#facts", "cccc")
	d.follow("#reply button.primary")
	kit.Holds(t, d.text("#reply .refusal"), "has changed since you")
	kit.Lacks(t, d.text("#posts"), "Looks right.")
	d.inspect("refused-review")
	d.follow("#reply button.primary")
	kit.Holds(t, d.text(".type-review"), "approve", "Looks right.")

	advance("cy", kit.Args{"summary": "Done.", "report": kit.Args{"worktree": kit.Args{"fingerprint": "cccc"}}})
	d.await("#facts", "Rate it")
	kit.Lacks(t, d.offeredKinds(), "approve", "reject", "withdraw")
	d.fill("content", "One more thing")
	d.follow("[name=rating][value=good]")
	kit.Holds(t, d.text(".type-rating"), "good")
	d.holdsValues("#reply", "content=One more thing")
}

func TestAnApprovalOfAPlanThatHasChangedIsRefused(t *testing.T) {
	t.Parallel()
	b := linkedBoard(t)
	start := kit.Args{"token": b.hub, "title": "Refunds", "objective": "Do it.", "plan": "By hand.", "criteria": "It works.", "steps": "plan,review"}
	task := kit.Find(t, kit.ID, b.Do(t, "task_start", start))
	b.Do(t, "task_advance", kit.Args{"token": b.hub, "id": task, "plan": "By script."})
	page := b.page("/rooms/r/threads/"+task, "kind", "approve", "content", "Fine.", "seen_plan", task)
	kit.Lacks(t, kit.Holds(t, page, "409", "plan of task", "Fine."), "type-review")
}

func TestAPageSaysThatAChosenKindNoLongerApplies(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.openThread(d.post("ann", "board_write", kit.Args{"section": "contracts", "title": "Fees", "content": "One."}))
	d.press("#kind-dispute")
	d.fill("content", "Too high.")
	const shown = `document.getElementById("kind-lost").checkVisibility() ? "shown" : "hidden"`
	kit.Holds(t, d.eval(shown), "hidden")
	d.post("ann", "board_write", kit.Args{"section": "contracts", "title": "Fees", "content": "Two."})
	kit.Eventually(t, "the form says so", func() bool { return d.eval(shown) == "shown" })
}
