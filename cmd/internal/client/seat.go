package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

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
	// Adopts lets an agent that has no membership take the worktree's vacant one unasked.
	Adopts bool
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
	if _, err := s.Prepare(ctx, args); err != nil {
		return nil, err
	}
	who := args.Who()
	reply, err := s.Client.Call(ctx, operation, args.JSON())
	if isDead(err) || (err == nil && operation == "room_close") {
		s.Bury(who.Token)
	}
	if err != nil || operation == "room_close" {
		return reply, err
	}
	if operation == "room_create" || (operation == "room_join" && reply.MemberToken != "") {
		who = tools.Who{Token: reply.MemberToken}
	} else if s.Agent.ID == "" && operation != "room_join" {
		return reply, nil
	}
	if err := s.Learn(ctx, who); err != nil && reply.MemberToken != "" {
		reply.Text += fmt.Sprintf("\n\nThe token could not be saved (%v), so keep it yourself.", err)
	}
	return reply, nil
}

// isDead reports whether a refusal means that its token will not work again.
func isDead(err error) bool {
	refusal, ok := errors.AsType[*rooms.Error](err)
	return ok && (refusal.Code == rooms.CodeGone || (refusal.Code == rooms.CodeUnauthorized && !strings.Contains(refusal.Message, "archive_token")))
}

// Prepare fills in what a call lacks, and reports the worktree if the call needs
// it. It returns the membership whose token it supplied, or nil.
func (s *Seat) Prepare(ctx context.Context, args *Arguments) (*Membership, error) {
	keys, err := s.Keyring.Read()
	if err != nil {
		return nil, err
	}
	s.linkArchive(keys, args)
	if !args.Takes("token") {
		return nil, nil
	}
	who := args.Who()
	who = tools.Who{Room: cmp.Or(who.Room, s.Given.Room), Token: cmp.Or(who.Token, s.Given.Token), Author: cmp.Or(who.Author, s.Given.Author)}
	var chosen *Membership
	if who.Token == "" && s.Password == "" {
		if chosen, err = s.choose(ctx, keys, who); err != nil {
			return nil, err
		}
	}
	if chosen != nil {
		who = chosen.Who()
	}
	args.Set("room", who.Room)
	args.Set("token", who.Token)
	args.Set("author", who.Author)
	if who.Token != "" && args.Op.Toolset == tools.ToolsetTasks && args.Op.Name != "handover_takeover" {
		s.reportContent(ctx, who, args.Op.Name == "handover_prepare")
	}
	return chosen, nil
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
	if !args.Takes("archive_token") || args.Text("archive_token") != "" {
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

// Archive returns the membership in the repository's archive, or nil.
func (s *Seat) Archive() *Membership {
	keys, _ := s.Keyring.Read()
	return s.archive(keys, "")
}

// archive returns the membership in the archive of this name, or with no name in
// the repository's: the one that its settings name, or else the last one joined in it.
func (s *Seat) archive(keys *Keys, name string) *Membership {
	settings, _ := s.Workspace.Settings() // doctor and check name a file that cannot be read
	wanted := cmp.Or(name, settings.Archive)
	for _, m := range slices.Backward(keys.Memberships) {
		here := m.Repository == s.Workspace.Repository
		mayUse := here || m.Room == settings.Archive || s.Agent.ID == "" || m.HeldBy(s.Agent.ID)
		if m.Server == s.URL && m.Archive && mayUse && (m.Room == wanted || (wanted == "" && here)) {
			return m
		}
	}
	return nil
}

// choose returns the membership that a call means, or nil if there is none.
func (s *Seat) choose(ctx context.Context, keys *Keys, who tools.Who) (*Membership, error) {
	room, alias := sections.Slug(who.Room), sections.Slug(who.Author)
	found := s.candidates(keys, room, alias)
	if len(found) > 1 && s.Agent.ID == "" { // perhaps all but one have ended
		found = slices.DeleteFunc(found, func(m *Membership) bool { return !s.Works(ctx, m) })
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		var names []string
		for _, m := range found {
			names = append(names, m.Alias+" in "+m.Room)
		}
		return nil, rooms.Errorf(rooms.CodeInvalid, "You could be %s. Say which, with room and author (on the command line, --room or --as).", strings.Join(names, ", or "))
	}
	// A person's agents share one alias in the archive, whatever they are called elsewhere.
	if archive := s.archive(keys, room); archive != nil && (alias == "" || alias == archive.Alias || (room != "" && s.Agent.ID != "")) {
		return archive, nil
	}
	return nil, nil
}

// candidates returns the volatile memberships of the first kind that has any:
// the agent's own, the worktree's, and on the command line any that is named.
func (s *Seat) candidates(keys *Keys, room, alias string) []*Membership {
	person, named := s.Agent.ID == "", room != "" || alias != ""
	spelledOut := person && room != "" && alias != "" // which picks among several aliases in an archive too
	for _, fits := range []func(*Membership) bool{
		func(m *Membership) bool { return m.HeldBy(s.Agent.ID) },
		func(m *Membership) bool {
			return m.Worktree == s.Workspace.Root && (person || (m.Vacant() && (s.Adopts || alias != "")))
		},
		func(*Membership) bool { return person && named },
	} {
		var found []*Membership
		for _, m := range keys.Memberships {
			matches := (room == "" || m.Room == room) && (alias == "" || m.Alias == alias) && (!m.Dead || room != "")
			if m.Server != s.URL || (m.Archive && !spelledOut) || !matches || !fits(m) {
				continue
			}
			twin := slices.IndexFunc(found, func(other *Membership) bool { return other.Room == m.Room && other.Alias == m.Alias })
			if twin < 0 {
				found = append(found, m)
			} else if m.proven() {
				found[twin] = m
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// Works asks the server whether a membership is still good, and buries it if not.
func (s *Seat) Works(ctx context.Context, m *Membership) bool {
	_, err := Do[rooms.Glimpse](ctx, s.Client, "peek", tools.PeekArgs{Who: m.Who()})
	if isDead(err) {
		s.Bury(m.Token)
	}
	return !isDead(err)
}

// Bury takes a token out of use. It is kept, in case the server only had the wrong data folder.
func (s *Seat) Bury(token string) {
	has := func(m *Membership) bool { return m.Token == token && m.Server == s.URL }
	if keys, _ := s.Keyring.Read(); !slices.ContainsFunc(keys.Memberships, has) {
		return
	}
	_ = s.Keyring.Update(func(keys *Keys) {
		for _, m := range keys.Memberships {
			m.Dead = m.Dead || has(m)
		}
	})
}

// Learn remembers that whoever sits here has made a successful call as someone.
func (s *Seat) Learn(ctx context.Context, who tools.Who) error {
	keys, err := s.Keyring.Read()
	if err != nil || who.Token == "" || strings.HasPrefix(who.Token, "wbo_") {
		return err
	}
	known := slices.ContainsFunc(keys.Memberships, func(m *Membership) bool {
		current := slices.Contains(m.Agents, s.Agent) && m.Worktree == s.Workspace.Root && time.Since(m.Used) < time.Hour
		return m.Server == s.URL && m.Token == who.Token && !m.Dead && (m.proven() || m.Alias == sections.Slug(who.Author)) && (current || (m.Archive && s.Agent.ID != ""))
	})
	if known {
		return nil
	}
	glimpse, err := Do[rooms.Glimpse](ctx, s.Client, "peek", tools.PeekArgs{Who: who})
	if err != nil {
		return err
	}
	learned := &Membership{
		Server: s.URL, Room: glimpse.Room, Alias: glimpse.Alias, Token: who.Token, Archive: glimpse.Mode == rooms.Archive,
		Worktree: s.Workspace.Root, Repository: s.Workspace.Repository, Used: time.Now().UTC(),
	}
	return s.Keyring.Update(func(keys *Keys) {
		keys.Memberships = append(slices.DeleteFunc(keys.Memberships, func(m *Membership) bool {
			same := m.Server == s.URL && m.Room == learned.Room && m.Alias == learned.Alias && m.proven() == learned.proven()
			if same && m.Token == learned.Token {
				learned.Agents = m.Agents
			}
			return same
		}), learned)
		if s.Agent.ID != "" {
			learned.Bind(s.Agent)
		}
	})
}

// Own returns the volatile memberships that this seat's agent holds.
func (s *Seat) Own() []*Membership {
	keys, _ := s.Keyring.Read()
	return slices.DeleteFunc(s.candidates(keys, "", ""), func(m *Membership) bool { return !m.HeldBy(s.Agent.ID) })
}

// Identify returns whom a call that names nobody would act as. Its token is empty if nobody.
func (s *Seat) Identify(ctx context.Context) (tools.Who, error) {
	args, _ := ParseArguments(tools.Named("peek"), nil)
	_, err := s.Prepare(ctx, args)
	return args.Who(), err
}
