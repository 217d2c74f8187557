package sections_test

import (
	"strings"
	"time"

	"whiteboard/sections"
)

// history lists posts, oldest first.
type history []sections.Post

// board puts the posts on a new board. Post number i is created at second i.
func (h history) board() *sections.Board {
	board := sections.NewBoard()
	for i, post := range h {
		post.Created = time.Unix(int64(i), 0)
		board.Put(&post)
	}
	return board
}

// idsOf returns the posts' ids, separated by spaces.
func idsOf(posts []*sections.Post) string {
	var ids []string
	for _, post := range posts {
		ids = append(ids, string(post.ID))
	}
	return strings.Join(ids, " ")
}

func entry(entryType sections.Type, id sections.ID, title string, supersedes ...sections.ID) sections.Post {
	return sections.Post{ID: id, Type: entryType, Title: title, Supersedes: supersedes}
}

// contract returns a contract with the title API.
func contract(id sections.ID, supersedes ...sections.ID) sections.Post {
	return entry(sections.Contract, id, "API", supersedes...)
}

// question returns the question q.
func question(to string) sections.Post {
	return sections.Post{ID: "q", Type: sections.Question, Title: "Which port?", To: to}
}

// answer returns an answer to the question q.
func answer(id sections.ID, author string, supersedes ...sections.ID) sections.Post {
	return sections.Post{ID: id, Type: sections.Answer, Thread: "q", Author: author, Supersedes: supersedes}
}

func dispute(id, thread, target sections.ID) sections.Post {
	return sections.Post{ID: id, Type: sections.Dispute, Thread: thread, ReplyTo: target}
}

func withdraw(thread, target sections.ID) sections.Post {
	return sections.Post{ID: "withdraw-" + target, Type: sections.Withdraw, Thread: thread, ReplyTo: target}
}

func resolve(id, thread sections.ID, resolves ...sections.ID) sections.Post {
	return sections.Post{ID: id, Type: sections.Resolve, Thread: thread, Resolves: resolves}
}

// choose returns a resolve that chooses an answer to the question q.
func choose(id, answer sections.ID, resolves ...sections.ID) sections.Post {
	return sections.Post{ID: id, Type: sections.Resolve, Thread: "q", ReplyTo: answer, Chooses: answer, Resolves: resolves}
}

func withBody(post sections.Post, body string) sections.Post {
	post.Body = body
	return post
}
