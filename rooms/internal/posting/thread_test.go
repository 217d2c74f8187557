package posting_test

import (
	"cmp"
	"testing"

	"whiteboard/rooms/internal/access"
	"whiteboard/rooms/internal/posting"
	"whiteboard/rooms/internal/roomtest"
	"whiteboard/rooms/internal/state"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Ann has asked a question, and Bob has answered it.
var (
	question = sections.Post{ID: "q-1", Type: sections.Question, Title: "Port?", Author: "ann"}
	answer   = reply("r-answer", sections.Answer, "bob", "q-1", "")
)

func TestWhomAQuestionIsFor(t *testing.T) {
	for _, row := range []struct {
		name, to, want string
		repeats        sections.ID
	}{
		{"a member", "Track B", "track-b", ""},
		{"someone who has not come yet", "late", "late", ""},
		{"the people", "human", "human", ""},
		{"the moderator by its role", "moderator", "hub", ""},
		{"a member that is called lead", "lead", "lead", ""},
		{"a member that is called all", "all", "all", ""},
		{"everyone, as a moment ago", "everyone", "", "q-1"},
	} {
		t.Run(row.name, func(t *testing.T) {
			draft, err := posting.DraftQuestion(roomtest.Limits, ann, posting.Question{Title: "Port?", To: row.to})
			if err != nil {
				t.Fatal(err)
			}
			asked := posting.DecideQuestion(filled(roomtest.New("track-b", "lead", "all"), posts{question}), *draft, now)
			equal(t, "the addressee", asked.To, row.want)
			equal(t, "it repeats", asked.ID, row.repeats)
		})
	}
}

func TestAQuestionOrAnAnswerWithABadArgument(t *testing.T) {
	_, err := posting.DraftQuestion(roomtest.Limits, ann, posting.Question{Title: "Port?", To: "a/b"})
	roomtest.WantReason(t, err, reason.NameHoldsPath)
	_, err = posting.DraftAnswer(roomtest.Limits, ann, posting.Text{Body: " "}, nil)
	roomtest.WantReason(t, err, reason.TextEmpty)
}

func TestAnswering(t *testing.T) {
	other := sections.Post{ID: "q-2", Type: sections.Question, Title: "Host?"}
	for _, row := range []struct {
		name        string
		more        posts
		to, repeats sections.ID
		body        string
		supersedes  ids
		refusal     reason.Reason
	}{
		{name: "a better answer replaces the old", to: "q-1", body: "443", supersedes: ids{"r-answer"}},
		{name: "the id of a reply names its question", to: "r-answer", body: "443"},
		{name: "a retry", to: "q-1", body: "Earlier.", repeats: "r-answer"},
		{name: "the same words, now in place of the old answer", to: "q-1", body: "Earlier.", supersedes: ids{"r-answer"}},
		{name: "the same words after their withdrawal", more: posts{reply("", sections.Withdraw, "bob", "q-1", "r-answer")}, to: "q-1", body: "Earlier."},
		{name: "a mistyped id", to: "q-9", body: "443", refusal: reason.NoPost},
		{name: "a contract", more: posts{contract("c-1", "ann", "")}, to: "c-1", body: "443", refusal: reason.NotAQuestion},
		{name: "a withdrawn question", more: posts{reply("", sections.Withdraw, "ann", "q-1", "")}, to: "q-1", body: "443", refusal: reason.PostWithdrawn},
		{name: "in place of another question's answer", more: posts{other}, to: "q-2", body: "443", supersedes: ids{"r-answer"}, refusal: reason.SupersedesOtherThread},
	} {
		t.Run(row.name, func(t *testing.T) {
			draft, err := posting.DraftAnswer(roomtest.Limits, bob, posting.Text{Body: row.body}, row.supersedes)
			if err != nil {
				t.Fatal(err)
			}
			post, err := posting.DecideAnswer(filled(roomtest.New(), append(posts{question, answer}, row.more...)), bob, row.to, *draft, now)
			roomtest.WantReason(t, err, row.refusal)
			if err == nil {
				equal(t, "its thread, and what it repeats", ids{post.Thread, post.ID}, ids{"q-1", row.repeats})
			}
		})
	}
}

func decideReply(room *state.Room, caller access.Caller, given posting.Reply) (*sections.Post, error) {
	given.Body = cmp.Or(given.Body, "Because.")
	draft, err := posting.DraftReply(roomtest.Limits, caller, given)
	if err != nil {
		return nil, err
	}
	return posting.DecideReply(room, caller, given.ID, *draft, now)
}

func TestReplying(t *testing.T) {
	const dispute, resolve, withdraw = sections.Dispute, sections.Resolve, sections.Withdraw
	v1, cat := contract("c-1", "ann", "v1"), roomtest.Member("cat")
	asked, answered := posts{question}, posts{question, answer}
	twoAnswers := posts{question, answer, reply("", sections.Answer, "cat", "q-1", "")}
	disputed := posts{v1, reply("r-dispute", dispute, "bob", "c-1", "")}
	resolved := posts{question, {ID: "r-resolve", Type: resolve, Thread: "q-1", Resolves: ids{"q-1"}}}
	do := func(kind sections.Type, id sections.ID) posting.Reply { return posting.Reply{Kind: kind, ID: id} }
	for _, row := range []struct {
		name   string
		board  posts
		caller access.Caller
		reply  posting.Reply
		// status is that of the thread afterwards.
		status  sections.Status
		refusal reason.Reason
	}{
		{"a comment answers nothing", asked, bob, do("", "q-1"), sections.Pending, ""},
		{"a blank comment", asked, bob, posting.Reply{ID: "q-1", Text: posting.Text{Body: " "}}, "", reason.TextEmpty},
		{"a mistyped id", asked, bob, do("", "q-9"), "", reason.NoPost},
		{"an answer as the kind", asked, bob, do(sections.Answer, "q-1"), "", reason.BadReplyKind},

		{"a question is passed on", asked, bob, posting.Reply{ID: "q-1", To: "cat"}, sections.Pending, ""},
		{"a question is passed to everyone", asked, bob, posting.Reply{ID: "q-1", To: "everyone"}, "", reason.PassedToEveryone},
		{"an answered question is passed on", answered, bob, posting.Reply{ID: "q-1", To: "cat"}, "", reason.NothingToPassOn},
		{"a dispute is passed on", asked, bob, posting.Reply{ID: "q-1", Kind: dispute, To: "cat"}, "", reason.NothingToPassOn},

		{"anyone disputes a contract", posts{v1}, anonymous, do(dispute, "c-1"), sections.Contested, ""},
		{"a dispute of an answer", answered, cat, do(dispute, "r-answer"), sections.Contested, ""},
		{"a dispute of a dispute", disputed, ann, do(dispute, "r-dispute"), "", reason.NotDisputable},
		{"a dispute of an old revision", posts{v1, contract("c-2", "ann", "v2", "c-1")}, bob, do(dispute, "c-1"), "", reason.PostSuperseded},

		{"the author withdraws", posts{v1}, ann, do(withdraw, "c-1"), sections.Withdrawn, ""},
		{"the moderator withdraws an answer", answered, hub, do(withdraw, "r-answer"), sections.Pending, ""},
		{"the disputer withdraws", disputed, bob, do(withdraw, "r-dispute"), sections.Current, ""},
		{"another member withdraws", posts{v1}, bob, do(withdraw, "c-1"), "", reason.AuthorWithdraws},
		{"a person withdraws an agent's post", posts{v1}, dana, do(withdraw, "c-1"), "", reason.AuthorWithdraws},
		{"the author's typed name withdraws", posts{v1}, roomtest.Typed("ann"), do(withdraw, "c-1"), "", reason.AuthorWithdraws},
		{"the moderator's typed name withdraws", posts{v1}, roomtest.Typed("hub"), do(withdraw, "c-1"), "", reason.AuthorWithdraws},
		{"a withdrawal comes second", posts{v1, reply("", withdraw, "hub", "c-1", "")}, ann, do(withdraw, "c-1"), "", reason.PostWithdrawn},
		{"a task is withdrawn", posts{{ID: "t-1", Type: sections.Task, Title: "T"}}, hub, do(withdraw, "t-1"), "", reason.TaskNotWithdrawn},
		{"a resolve is withdrawn", resolved, hub, do(withdraw, "r-resolve"), "", reason.NotWithdrawable},

		{"the asker resolves two answers", twoAnswers, ann, do(resolve, "q-1"), sections.Resolved, ""},
		{"the moderator resolves an unanswered question", asked, hub, do(resolve, "q-1"), sections.Resolved, ""},
		{"an answerer resolves", twoAnswers, bob, do(resolve, "q-1"), "", reason.AskerResolves},
		{"the asker's typed name resolves", twoAnswers, roomtest.Typed("ann"), do(resolve, "q-1"), "", reason.AskerResolves},
		{"a person resolves a dispute", disputed, dana, do(resolve, "c-1"), sections.Current, ""},
		{"the disputer resolves", disputed, bob, do(resolve, "c-1"), sections.Current, ""},
		{"the disputed author resolves", disputed, ann, do(resolve, "c-1"), "", reason.AskerResolves},
		{"one of two disputers resolves", append(posts{reply("", dispute, "cat", "c-1", "")}, disputed...), bob, do(resolve, "c-1"), sections.Contested, ""},
		{"the disputer of an unanswered question resolves", posts{question, reply("", dispute, "cat", "q-1", "")}, cat, do(resolve, "q-1"), sections.Pending, ""},
		{"the disputer of an answer resolves", posts{question, answer, reply("", dispute, "cat", "q-1", "r-answer")}, cat, do(resolve, "q-1"), sections.Resolved, ""},
		{"rival titles are resolved", posts{v1, contract("c-2", "bob", "v2")}, hub, do(resolve, "c-1"), "", reason.RivalsNotResolved},
		{"an undisputed contract is resolved", posts{v1}, hub, do(resolve, "c-1"), "", reason.NothingToResolve},
		{"a resolve comes second", resolved, ann, do(resolve, "q-1"), "", reason.NothingToResolve},
	} {
		t.Run(row.name, func(t *testing.T) {
			room := filled(roomtest.New(), row.board)
			post, err := decideReply(room, row.caller, row.reply)
			roomtest.WantReason(t, err, row.refusal)
			if err != nil {
				return
			}
			stored := roomtest.Put(room, *post)
			equal(t, "the thread's status", posting.Stored(room, stored, nil).ThreadStatus, row.status)
			retry, err := decideReply(room, row.caller, row.reply)
			roomtest.WantReason(t, err, "")
			equal(t, "a retry", retry, stored)
		})
	}
}

func TestTheSameWordsAreNoRetryOnceTheThreadHasMovedOn(t *testing.T) {
	for _, row := range []struct {
		name  string
		reply posting.Reply
		since sections.Post
	}{
		{"a resolve after a new dispute", posting.Reply{ID: "q-1", Kind: sections.Resolve}, reply("", sections.Dispute, "cat", "q-1", "")},
		{"a question is passed on again", posting.Reply{ID: "q-1", To: "bob"}, sections.Post{Type: sections.Comment, Thread: "q-1", To: "hub"}},
	} {
		t.Run(row.name, func(t *testing.T) {
			room := filled(roomtest.New(), posts{question})
			for range 2 {
				post, err := decideReply(room, hub, row.reply)
				if err != nil || post.ID != "" {
					t.Fatalf("got %+v and %v, want a new post", post, err)
				}
				filled(room, posts{*post, row.since})
			}
		})
	}
}
