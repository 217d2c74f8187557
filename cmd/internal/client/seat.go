package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Seat is where calls are made from: a server, a worktree, and an agent or a person.
// It supplies their tokens, and learns new ones.
type Seat struct {
	*Client
	Keyring   *Keyring
	Workspace *workspace.Workspace
	// WorkingDir is where a relative path starts. If it is empty, that is this process's folder.
	WorkingDir string
	// Agent is zero on the command line, where any membership of the worktree will do.
	Agent Agent
	// Resumes lets an agent that has no membership take up one that an earlier agent has left, without asking for it.
	Resumes bool
	// AtTerminal is set for a person who types, and who must not act as a running agent by accident.
	AtTerminal bool
	// Given is what flags and the environment say. A call's own arguments win over it.
	Given tools.Who
	// Notify, if set, is given the notices of ChangedFiles after each call.
	Notify func(notice string)
}

func (s *Seat) isAgent() bool { return s.Agent.ID != "" }

// holds reports whether this seat's agent holds a membership.
func (s *Seat) holds(m *Membership) bool { return m.heldBy(s.Agent.ID) }

// holdsOrHeld is holds, but also counts what this seat's bridge held in this worktree before it was restarted.
func (s *Seat) holdsOrHeld(m *Membership) bool {
	return s.holds(m) || (m.Worktree == s.Workspace.Root && slices.ContainsFunc(m.Agents, s.Agent.isRestartOf))
}

// WithGiven returns who, with what it leaves out taken from Given.
func (s *Seat) WithGiven(who tools.Who) tools.Who {
	return tools.Who{
		Room:   cmp.Or(who.Room, s.Given.Room),
		Token:  cmp.Or(who.Token, s.Given.Token),
		Author: cmp.Or(who.Author, s.Given.Author),
	}
}

// Call is Seat.Call with typed arguments.
func Call[A any](ctx context.Context, s *Seat, operation string, args A) (*Reply, error) {
	raw, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	return s.Call(ctx, operation, raw)
}

// Call fills in what a call lacks, makes it, and updates the keyring from its outcome.
func (s *Seat) Call(ctx context.Context, operation string, raw []byte) (*Reply, error) {
	op := tools.Named(operation)
	if op == nil { // the server may be newer
		return s.Client.Call(ctx, operation, raw)
	}
	args, err := ParseArguments(op, raw)
	if err != nil {
		return nil, err
	}
	supplied, err := s.Prepare(ctx, args)
	if err != nil {
		return nil, err
	}
	marks := callMarks{onlooker: supplied.onlooker, atTerminal: s.AtTerminal && !s.isAgent() && !supplied.onlooker}
	reply, err := s.call(ctx, operation, args.JSON(), marks)
	if IsTokenDead(err) {
		s.RecordEnd(args.Who().Token)
	}
	if err == nil || IsUnreachable(err) { // a call whose answer was lost may have been made
		_ = s.Workspace.KeepSnapshot(ctx, args.Snapshot()) // git has just taken the commit, and keeps it for weeks without a ref
	}
	if err != nil {
		return nil, s.withArchiveAdvice(err, supplied.archive)
	}
	reply.Note = supplied.Note
	if supplied.tokenWasDead {
		s.markAlive(args.Who().Token)
	}
	err = s.learnFromReply(ctx, args, reply)
	if err != nil && reply.MemberToken != "" {
		reply.Note = fmt.Sprintf("The token could not be saved (%v), so keep it yourself.", err)
	}
	s.noteFiles(ctx, args, supplied.onlooker)
	return reply, nil
}

// learnFromReply updates the keyring after a call that succeeded. The command
// line keeps a token only when it creates or joins, not each time that it is given one.
func (s *Seat) learnFromReply(ctx context.Context, args *Arguments, reply *Reply) error {
	traits := args.Op.Traits
	switch {
	case args.Op.EndsMembership(args.JSON()):
		s.RecordClose(args.Who().Token)
	case traits.JoinsRoom && reply.MemberToken != "":
		return s.learnJoin(ctx, tools.Who{Token: reply.MemberToken})
	case traits.JoinsRoom:
		return s.learnJoin(ctx, args.Who())
	case traits.IssuesToken && reply.MemberToken != "":
		return s.Learn(ctx, tools.Who{Token: reply.MemberToken})
	case s.isAgent():
		return s.Learn(ctx, args.Who())
	}
	return nil
}

// linkRefusals are the refusals of the token that links a room to its archive.
var linkRefusals = []reason.Reason{reason.ArchiveTokenWrong, reason.ArchiveGone, reason.ArchiveTokenReplaced, reason.NotAnArchive}

// withArchiveAdvice explains a refusal of an archive's token that the caller never gave.
// archive names the archive whose token came from the keyring, and is empty if none did.
func (s *Seat) withArchiveAdvice(err error, archive string) error {
	refusal, isRefusal := errors.AsType[*rooms.Error](err)
	if archive == "" || !isRefusal || !slices.Contains(linkRefusals, refusal.Reason) {
		return err
	}
	advice := reason.ArchiveTokenFromKeyring.With(reason.Facts{OtherRoom: archive}).Words(s.Voice)
	return &rooms.Error{Code: refusal.Code, Reason: refusal.Reason, Message: refusal.Message + " " + advice}
}

// Supplied says what Prepare took from the keyring.
type Supplied struct {
	// Membership is the one whose token the call was given, or nil.
	Membership *Membership
	// Note is set where the caller might expect to be someone else, and where git failed.
	Note string
	// onlooker is set if the command line uses a running agent's token without naming that agent.
	onlooker bool
	// tokenWasDead is set if the keyring has the call's token marked as refused.
	tokenWasDead bool
	// archive names the archive whose token the call was given as archive_token.
	archive string
}

// Prepare fills in what a call lacks: its archive, its token, its pins and the worktree's report.
// Even if it fails, it has removed any report that came with the call.
func (s *Seat) Prepare(ctx context.Context, args *Arguments) (Supplied, error) {
	args.RemoveReport()
	s.makePathRelative(args)
	published, err := s.supplyFile(ctx, args)
	if err != nil {
		return Supplied{}, err
	}
	keys, err := s.ReadKeysRetryingArchive(ctx)
	if err != nil {
		return Supplied{}, err
	}
	supplied := s.linkArchive(keys, args)
	if !args.takes("token") {
		return supplied, nil
	}
	who := s.WithGiven(args.Who())
	if who.Token == "" && s.Password == "" {
		supplied.Membership, err = s.choose(ctx, keys, args, who)
		if err != nil {
			return Supplied{}, err
		}
	}
	if m := supplied.Membership; m != nil {
		writesToArchiveUnasked := m.Archive && who.Room == "" && !args.Op.Effect.ReadOnly && !s.expectsArchive(keys, m)
		supplied.onlooker = !s.isAgent() && !m.Archive && !m.Vacant() && who.Author == ""
		if writesToArchiveUnasked {
			supplied.Note = fmt.Sprintf("You are in no volatile room here, so this call goes to the archive %s, as %s.", m.Room, m.Alias)
		} else if supplied.onlooker {
			supplied.Note = fmt.Sprintf("This is as %s in %s, the alias of a running agent.", m.Alias, m.Room)
		}
		who = m.Who()
	}
	args.setWho(who)
	supplied.tokenWasDead = keys.isDead(who.Token)
	supplied.Note = strings.TrimSpace(supplied.Note + " " + s.addPins(ctx, args, published))
	if who.Token == "" {
		return supplied, nil
	}
	if err := s.addReport(ctx, args); err != nil {
		failure := fmt.Sprintf("The worktree's content was not reported, because of this failure: %.300q.", err.Error())
		supplied.Note = strings.TrimSpace(supplied.Note + " " + failure)
	}
	return supplied, nil
}

// addReport adds the worktree's report to a call that needs one. Outside a
// worktree it adds none, and the gate that needs the report says so.
func (s *Seat) addReport(ctx context.Context, args *Arguments) error {
	var worktree sections.Worktree
	var err error
	switch args.Op.Traits.Worktree {
	case tools.NeedsNoWorktree:
		return nil
	case tools.NeedsContent:
		worktree, err = s.Workspace.Content(ctx)
	case tools.NeedsSnapshot:
		worktree, err = s.Workspace.Snapshot(ctx)
	}
	if errors.Is(err, workspace.ErrNoRepository) {
		return nil
	}
	if err != nil {
		return err
	}
	args.setReport(tools.WorktreeReport{Worktree: worktree, Changes: s.Workspace.Changes(ctx, worktree.Fingerprint)})
	return nil
}

// linkArchive supplies the token of the archive that a call names. It links a new volatile room
// that names none to the repository's archive. It says which archive that is, or why there is none.
func (s *Seat) linkArchive(keys *Keys, args *Arguments) Supplied {
	if !args.takes("archive_token") || args.Text("archive_token") != "" {
		return Supplied{}
	}
	named := sections.Slug(args.Text("archive"))
	createsRoom := args.Op.Traits.CreatesRoom
	if createsRoom && named == rooms.NoArchive {
		args.remove("archive")
		return Supplied{}
	}
	createsVolatileRoom := createsRoom && !strings.EqualFold(args.Text("mode"), rooms.Archive)
	if named == "" && !createsVolatileRoom {
		return Supplied{}
	}
	archive := s.findArchive(keys, named)
	if archive == nil {
		return Supplied{}
	}
	if archive.Dead {
		return Supplied{Note: fmt.Sprintf("The server refuses your token of the archive %s, so the room is not linked to it, and a close saves nothing there.", archive.Room)}
	}
	args.Set("archive", archive.Room)
	args.Set("archive_token", archive.Token)
	return Supplied{archive: archive.Room}
}

// Identify returns whom a call of an operation would act as if it named nobody. Its token is empty if nobody.
func (s *Seat) Identify(ctx context.Context, operation string) (tools.Who, error) {
	args, _ := ParseArguments(tools.Named(operation), nil) // no arguments cannot be wrong
	_, err := s.Prepare(ctx, args)
	return args.Who(), err
}

// IdentifyPerson is Identify, and also reports whether the membership is the user's own: one in the keyring that no agent has used.
func (s *Seat) IdentifyPerson(ctx context.Context, operation string) (who tools.Who, isOwn bool, err error) {
	args, _ := ParseArguments(tools.Named(operation), nil) // no arguments cannot be wrong
	supplied, err := s.Prepare(ctx, args)
	isOwn = supplied.Membership != nil && len(supplied.Membership.Agents) == 0
	return args.Who(), isOwn, err
}
