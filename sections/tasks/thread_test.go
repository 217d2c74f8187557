package tasks_test

import (
	"fmt"
	"time"

	"whiteboard/sections"
	"whiteboard/sections/tasks"
)

// The fingerprints of the worktree when the task begins, after the work, and after a further edit.
const (
	original = "aaaa"
	changed  = "bbbb"
	edited   = "cccc"
)

const (
	taskID    sections.ID = "t-1"
	moderator string      = "moderator"
)

// thread lists the posts that follow a task's entry. They get the ids r-1, r-2
// and so on, unless they have an id already.
type thread []*sections.Post

// An option changes a post before it is put on the board.
type option func(*sections.Post)

func newPost(postType sections.Type, author string, data sections.Data, options []option) *sections.Post {
	post := &sections.Post{Type: postType, Author: author, Via: sections.ViaMember, Thread: taskID, Data: &data}
	for _, apply := range options {
		apply(post)
	}
	return post
}

func completePlan() sections.Data {
	return sections.Data{Plan: "Write it.", Criteria: []string{"It works"}, Checks: []string{"unit"}}
}

func worktree(content string) *sections.Worktree {
	return &sections.Worktree{Path: "/repo", Fingerprint: content}
}

func seen(content string) *tasks.Sighting { return &tasks.Sighting{Worktree: *worktree(content)} }

// newTask derives a task that "owner" started with a complete and frozen plan.
// The options change its entry. The board also holds the contract c-1.
func newTask(posts thread, options ...option) *tasks.Task {
	data := completePlan()
	data.Passed = []string{"plan"}
	data.Worktree = worktree(original)
	entry := newPost(sections.Task, "owner", data, options)
	entry.ID = taskID
	entry.Thread = ""

	board := sections.NewBoard()
	board.Put(contract("c-1", "v1"))
	board.Put(entry)
	for i, template := range posts {
		post := *template
		if post.ID == "" {
			post.ID = sections.ID(fmt.Sprint("r-", i+1))
		}
		post.Created = time.Unix(int64(i), 0)
		board.Put(&post)
	}
	return tasks.Of(board, entry)
}

func contract(id sections.ID, body string, supersedes ...sections.ID) *sections.Post {
	return &sections.Post{ID: id, Type: sections.Contract, Title: "API", Body: body, Supersedes: supersedes}
}

// run is a passing run of the check "unit", under the task's first plan.
func run(author, content string, options ...option) *sections.Post {
	data := sections.Data{Under: taskID, Worktree: worktree(content), Run: &sections.Run{Check: "unit", Command: []string{"make"}}}
	return newPost(sections.Evidence, author, data, options)
}

func approval(author, content string, options ...option) *sections.Post {
	return newPost(sections.Review, author, sections.Data{Under: taskID, Worktree: worktree(content), Verdict: tasks.Approve}, options)
}

func rejection(author string) *sections.Post {
	return newPost(sections.Review, author, sections.Data{Under: taskID, Worktree: worktree(changed), Verdict: tasks.Reject}, nil)
}

// advance is the owner's post that passes some steps on the changed content.
func advance(steps ...string) *sections.Post {
	return newPost(sections.Step, "owner", sections.Data{Passed: steps, Worktree: worktree(changed)}, nil)
}

func finish() *sections.Post { return advance("implement", "test", "review", "finish") }

func abandon() *sections.Post {
	return newPost(sections.Step, "owner", sections.Data{Abandoned: true}, nil)
}

func newPlan() *sections.Post { return newPost(sections.Plan, "owner", completePlan(), nil) }

func rating(verdict string) *sections.Post {
	return newPost(sections.Rating, "dana", sections.Data{Verdict: verdict}, nil)
}

func takeover(author, from string) *sections.Post {
	post := newPost(sections.Takeover, author, sections.Data{From: from, Tasks: []sections.ID{taskID}}, nil)
	post.Thread = "h-1"
	return post
}

func failing(post *sections.Post)        { post.Data.Run.ExitCode = 1 }
func timedOut(post *sections.Post)       { post.Data.Run.TimedOut = true }
func disturbed(post *sections.Post)      { post.Data.Run.Disturbed = true }
func otherCommand(post *sections.Post)   { post.Data.Run.Command = []string{"true"} }
func ofLint(post *sections.Post)         { post.Data.Run.Check = "lint" }
func withLint(post *sections.Post)       { post.Data.Checks = []string{"unit", "lint"} }
func withoutChecks(post *sections.Post)  { post.Data.Checks = nil }
func withoutContent(post *sections.Post) { post.Data.Worktree = nil }
func unfrozen(post *sections.Post)       { post.Data.Passed = nil }
func reviewRequired(post *sections.Post) { post.Data.ReviewRequired = true }

func under(plan sections.ID) option {
	return func(post *sections.Post) { post.Data.Under = plan }
}

func via(how sections.Via) option {
	return func(post *sections.Post) { post.Via = how }
}

func sponsoredBy(aliases ...string) option {
	return func(post *sections.Post) { post.Data.Sponsors = aliases }
}

func onlySteps(steps ...string) option {
	return func(post *sections.Post) { post.Data.Steps = steps }
}

// relyingOn records a contract and the digest of its text.
func relyingOn(id sections.ID, body string) option {
	board := sections.NewBoard()
	board.Put(contract(id, body))
	return func(post *sections.Post) {
		post.Data.Contracts = []sections.ID{id}
		post.Data.ContractTexts = tasks.Texts(board, post.Data.Contracts)
	}
}
