package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// Seat is where calls are made from: a server, a worktree, and an agent or a person.
// It supplies their tokens, and learns new ones.
type Seat struct {
	*Client
	Keyring   *Keyring
	Workspace *workspace.Workspace
	// Agent is zero on the command line, where any membership of the worktree will do.
	Agent Agent
	// Resumes lets an agent that has no membership take up one that an earlier agent has left, unasked.
	Resumes bool
	// AtTerminal is set for a person who types, and who must not act as a running agent unawares.
	AtTerminal bool
	// Given is what flags and the environment say. A call's own arguments win over it.
	Given tools.Who
}

// Call is Seat.Call with typed arguments.
func Call[A any](ctx context.Context, s *Seat, operation string, args A) (*Reply, error) {
	raw, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	return s.Call(ctx, operation, raw)
}

// Call runs an operation as whoever sits here.
func (s *Seat) Call(ctx context.Context, operation string, raw []byte) (*Reply, error) {
	op := tools.Named(operation)
	if op == nil { // the server may be newer
		return s.Client.Call(ctx, operation, raw)
	}
	args, err := ParseArguments(op, raw)
	if err != nil {
		return nil, err
	}
	linked := args.Text("archive_token")
	supplied, err := s.Prepare(ctx, args)
	if err != nil {
		return nil, err
	}
	who := args.Who()
	reply, err := s.call(ctx, operation, args.JSON(), supplied.borrowed)
	if err != nil {
		return nil, s.refused(ctx, args, linked != args.Text("archive_token"), err)
	}
	if reply.Note = supplied.Note; operation == "room_close" {
		s.Closed(who.Token)
		return reply, nil
	}
	if operation == "room_create" || (operation == "room_join" && reply.MemberToken != "") {
		who = tools.Who{Token: reply.MemberToken}
	} else if s.Agent.ID == "" && operation != "room_join" {
		return reply, nil
	}
	if err := s.Learn(ctx, who); err != nil && reply.MemberToken != "" {
		reply.Note = fmt.Sprintf("The token could not be saved (%v), so keep it yourself.", err)
	}
	return reply, nil
}

// refused clears up after a call that failed. linked is set if the seat chose its archive.
func (s *Seat) refused(ctx context.Context, args *Arguments, linked bool, err error) error {
	if isDead(err) {
		s.bury(args.Who().Token)
	} else if args.Op.Toolset == tools.ToolsetTasks { // its report must not serve a later call
		_, _ = Do[rooms.Glimpse](ctx, s.Client, "report", tools.ReportArgs{Who: args.Who()})
	}
	if refusal, ok := errors.AsType[*rooms.Error](err); ok && linked && strings.Contains(refusal.Message, "archive") {
		return rooms.Errorf(refusal.Code, "%v The token came from the keyring: join the archive %s again, or give archive=none.", err, args.Text("archive"))
	}
	return err
}

// isDead reports whether a refusal means that its token will not work again.
func isDead(err error) bool {
	refusal, ok := errors.AsType[*rooms.Error](err)
	return ok && (refusal.Code == rooms.CodeGone || (refusal.Code == rooms.CodeUnauthorized && !strings.Contains(refusal.Message, "archive_token")))
}

// Supplied says whose token a call was given. Its Membership is nil if nobody's.
type Supplied struct {
	*Membership
	// Note is set where the caller might expect to be someone else.
	Note string
	// borrowed is set if the command line has a running agent's token without naming it.
	borrowed bool
}

// Prepare fills in what a call lacks, and reports the worktree if the call needs it.
func (s *Seat) Prepare(ctx context.Context, args *Arguments) (supplied Supplied, err error) {
	keys, err := s.Keyring.Read()
	if err != nil {
		return supplied, err
	}
	s.linkArchive(keys, args)
	if !args.takes("token") {
		return supplied, nil
	}
	who := args.Who()
	who = tools.Who{Room: cmp.Or(who.Room, s.Given.Room), Token: cmp.Or(who.Token, s.Given.Token), Author: cmp.Or(who.Author, s.Given.Author)}
	if who.Token == "" && s.Password == "" {
		if supplied.Membership, err = s.choose(ctx, keys, args, who); err != nil {
			return supplied, err
		}
	}
	if m := supplied.Membership; m != nil {
		if m.Archive && who.Room == "" && !args.Op.Effect.ReadOnly {
			supplied.Note = fmt.Sprintf("You are in no volatile room here, so this call goes to the archive %s, as %s.", m.Room, m.Alias)
		} else if s.Agent.ID == "" && !m.Archive && !m.Vacant() && who.Author == "" {
			supplied.Note, supplied.borrowed = fmt.Sprintf("This is as %s in %s, the alias of a running agent.", m.Alias, m.Room), true
		}
		who = m.Who()
	}
	args.Set("room", who.Room)
	args.Set("token", who.Token)
	args.Set("author", who.Author)
	if who.Token != "" && args.Op.Toolset == tools.ToolsetTasks && args.Op.Name != "handover_takeover" {
		s.reportContent(ctx, who, args.Op.Name == "handover_prepare")
	}
	return supplied, nil
}

// reportContent may fail: the gate that needs the report then says so.
func (s *Seat) reportContent(ctx context.Context, who tools.Who, snapshot bool) {
	look := s.Workspace.Content
	if snapshot {
		look = s.Workspace.Snapshot
	}
	if content, err := look(ctx); err == nil {
		_, _ = Do[rooms.Glimpse](ctx, s.Client, "report", tools.ReportArgs{Who: who, Worktree: content, Changes: s.Workspace.Changes(ctx, content.Fingerprint)})
	}
}

// linkArchive links a new room to the repository's archive, and supplies the token of one that is named.
func (s *Seat) linkArchive(keys *Keys, args *Arguments) {
	named := sections.Slug(args.Text("archive"))
	if !args.takes("archive_token") || args.Text("archive_token") != "" {
		return
	}
	if args.Op.Name == "room_create" && named == rooms.NoArchive {
		args.Set("archive", "")
		return
	}
	if named == "" && (args.Op.Name != "room_create" || strings.EqualFold(args.Text("mode"), rooms.Archive)) {
		return
	}
	if archive := s.archive(keys, named); archive != nil && !archive.Dead {
		args.Set("archive", archive.Room)
		args.Set("archive_token", archive.Token)
	}
}

// Identify returns whom a call of an operation would act as if it named nobody. Its token is empty if nobody.
func (s *Seat) Identify(ctx context.Context, operation string) (tools.Who, error) {
	args, _ := ParseArguments(tools.Named(operation), nil)
	_, err := s.Prepare(ctx, args)
	return args.Who(), err
}
