package tools

import (
	"context"
	"encoding/json"

	"whiteboard/rooms"
	"whiteboard/sections"
)

// Visit is the stay of one page in a room. Its calls share one session, so its caller is checked once.
type Visit struct {
	table   *Table
	request Request
	session *rooms.Session
}

// Visit enters a room, which may be empty if the token names it. The visit must end with Leave.
func (t *Table) Visit(ctx context.Context, request Request, room string) (*Visit, error) {
	session, err := t.enter(whoami, callerOf(whoami, request, Who{Room: room}))
	if err != nil {
		return nil, t.refusal(ctx, request, err)
	}
	return &Visit{t, request, session}, nil
}

// Call runs an operation in the visit's room.
func (v *Visit) Call(ctx context.Context, operation string, arguments json.RawMessage) (*Result, error) {
	request := v.request
	request.Operation = operation
	request.Arguments = arguments
	return v.table.callIn(ctx, v.session, request)
}

// IssueOwnToken gives the visitor their first member token. It returns "" if they have been given one.
func (v *Visit) IssueOwnToken() (string, error) { return v.session.People().IssueOwnToken() }

// Leave ends the visit.
func (v *Visit) Leave() { v.session.Leave(0) }

// Whoami is the result of whoami.
type Whoami struct {
	Room     rooms.RoomView  `json:"room"`
	Alias    string          `json:"alias"`
	MayClose bool            `json:"may_close"`
	Inbox    rooms.Attention `json:"inbox"`
	// Person is the name that the token itself has on the pages, if it is known to be a person's.
	Person string `json:"person,omitempty"`
	// ReadOnly is set for a guest.
	ReadOnly bool `json:"read_only,omitempty"`
	// LastEvent is the number of the room's newest event.
	LastEvent int64 `json:"last_event"`
}

var whoami = define(Operation{
	Name: "whoami", Effect: reads, showsInbox: true,
	Traits:      Traits{OnlyLooks: true},
	Description: "The caller's room and alias, and the counts of its inbox. Every page calls it.",
}, func(_ context.Context, c *call, _ *Who) (*Whoami, error) {
	return &Whoami{
		Room: c.Room(), Alias: c.Alias(), MayClose: c.MayClose(), Inbox: c.Attention(), LastEvent: c.Recent(0).Last,
		Person: c.People().TokenName(false), ReadOnly: c.People().IsGuest(),
	}, nil
}, func(out *text, _ *Who, me *Whoami) {
	out.line("You are %s in %s.", me.Alias, me.Room.Name)
	out.awaiting(me.Inbox)
})

// PostArgs are the arguments of file.
type PostArgs struct {
	Who
	ID string `json:"id" arg:"required"`
}

// ThreadArgs are the arguments of thread.
type ThreadArgs struct {
	Who
	ID           string  `json:"id" arg:"required"`
	Paged        bool    `json:"paged,omitempty" doc:"return only a part, which the other arguments pick, and its place in paging"`
	RepliesEnd   float64 `json:"replies_end,omitempty" doc:"number of the last reply wanted, from 1"`
	RevisionsEnd float64 `json:"revisions_end,omitempty" doc:"the same for revisions"`
	RivalsEnd    float64 `json:"rivals_end,omitempty" doc:"the same for rivals"`
	About        string  `json:"about,omitempty" doc:"a reply that is wanted wherever it lies"`
	From         string  `json:"from,omitempty" doc:"a revision whose text is wanted"`
	To           string  `json:"to,omitempty" doc:"another, to compare it with"`
}

func (a *ThreadArgs) part() rooms.Part {
	return rooms.Part{
		RepliesEnd: countOr(a.RepliesEnd, 0), RevisionsEnd: countOr(a.RevisionsEnd, 0), RivalsEnd: countOr(a.RivalsEnd, 0),
		About: sections.ID(a.About), From: sections.ID(a.From), To: sections.ID(a.To),
	}
}

var thread = define(Operation{
	Name: "thread", Effect: reads,
	Description: "A whole thread, with the texts of its revisions and rivals. A thread's page calls it with paged.",
}, func(_ context.Context, c *call, args *ThreadArgs) (*rooms.Thread, error) {
	id, err := parseID("id", args.ID)
	if err != nil {
		return nil, err
	}
	if args.Paged {
		return c.ThreadPart(id, args.part())
	}
	return c.Thread(id)
}, func(out *text, _ *ThreadArgs, thread *rooms.Thread) {
	out.raw(postLine(thread.Entry))
	writeList(out, thread.Replies, textBudget-100, postLine)
})

// File is the result of file.
type File struct {
	// Content is Base64 in JSON, since a file may be in any encoding.
	Content []byte `json:"content"`
}

var file = define(Operation{
	Name: "file", Effect: reads,
	Traits:      Traits{OnlyLooks: true},
	Description: "A post's file as it is on disk, in Base64.",
}, func(_ context.Context, c *call, args *PostArgs) (*File, error) {
	id, err := parseID("id", args.ID)
	if err != nil {
		return nil, err
	}
	content, err := c.File(id)
	return &File{content}, err
}, func(out *text, _ *PostArgs, found *File) {
	out.line("Its file has %s.", pluralize(len(found.Content), "byte"))
})
