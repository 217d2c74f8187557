package client

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/sections"
)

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
		mayUse := here || m.Room == settings.Archive || s.Agent.ID == "" || m.heldBy(s.Agent.ID)
		if m.Server == s.URL && m.Archive && mayUse && (m.Room == wanted || (wanted == "" && here)) {
			return m
		}
	}
	return nil
}

// choose returns the membership that a call means, or nil if there is none.
func (s *Seat) choose(ctx context.Context, keys *Keys, args *Arguments, who tools.Who) (*Membership, error) {
	room, alias := sections.Slug(who.Room), sections.Slug(who.Author)
	found := s.candidates(keys, args.Op, room, alias)
	if len(found) > 1 && s.Agent.ID == "" { // perhaps all but one have ended
		found = slices.DeleteFunc(found, func(m *Membership) bool { return !s.Works(ctx, m) })
		if id := args.Text("id"); len(found) > 1 && strings.HasPrefix(id, sections.Task.Letter()+"-") && args.Op.Name != "task_review" {
			found = s.owning(ctx, found, id)
		}
	}
	if s.Agent.ID == "" && alias == "" && len(found) > 0 {
		var err error
		if found, err = s.besideAgents(found, args.Op); err != nil {
			return nil, err
		}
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
	// An agent whose room has ended under it is told so, and writes to the archive only by name.
	for _, m := range slices.Backward(keys.Memberships) {
		ended := m.Server == s.URL && m.Dead && !m.Archive && (alias == "" || m.Alias == alias)
		if ended && ((m.Room == room && (s.Agent.ID == "" || m.heldBy(s.Agent.ID))) || (room == "" && m.heldBy(s.Agent.ID) && args.Op.Name != "board_search")) {
			return m, nil
		}
	}
	// A person's agents share one alias in the archive, whatever they are called elsewhere.
	if archive := s.archive(keys, room); archive != nil && (alias == "" || alias == archive.Alias || (room != "" && s.Agent.ID != "")) {
		return archive, nil
	}
	return nil, nil
}

// besideAgents narrows the memberships of the command line, some of which running agents may hold.
func (s *Seat) besideAgents(found []*Membership, op *tools.Operation) ([]*Membership, error) {
	first := found[0]
	unheld := slices.DeleteFunc(slices.Clone(found), func(m *Membership) bool { return !m.Vacant() })
	oneRoom := !slices.ContainsFunc(found, func(m *Membership) bool { return m.Room != first.Room })
	switch {
	case s.AtTerminal && len(unheld) > 0:
		return unheld, nil
	case len(unheld) == 0 && oneRoom && op.Traits.OnlyLooks:
		return found[:1], nil
	case s.AtTerminal && oneRoom:
		return nil, rooms.Errorf(rooms.CodeInvalid, "%s is a running agent's alias in %s, so nothing was done. To take part as yourself, run `whiteboard open`, "+
			"or `whiteboard join NAME --token <the room token>`. To act as that agent, add --as %[1]s.", first.Alias, first.Room)
	}
	return found, nil
}

// owning narrows memberships to the one that owns a task, if one does.
func (s *Seat) owning(ctx context.Context, found []*Membership, id string) []*Membership {
	for _, m := range found {
		if task, err := Do[rooms.TaskView](ctx, s.Client, "task_status", tools.TaskArgs{Who: m.Who(), ID: id}); err == nil && task.Owner == m.Alias {
			return []*Membership{m}
		}
	}
	return found
}

// candidates returns the volatile memberships of the first kind that has any:
// the agent's own, the worktree's, and on the command line any that is named.
func (s *Seat) candidates(keys *Keys, op *tools.Operation, room, alias string) []*Membership {
	person := s.Agent.ID == ""
	usable := slices.DeleteFunc(slices.Clone(keys.Memberships), func(m *Membership) bool {
		spelledOut := person && room != "" && alias != "" // which picks among several aliases in an archive too
		return m.Server != s.URL || m.Dead || (m.Archive && !spelledOut)
	})
	for _, fits := range []func(*Membership) bool{
		func(m *Membership) bool { return m.heldBy(s.Agent.ID) },
		func(m *Membership) bool {
			return m.Worktree == s.Workspace.Root && (person || s.mayTakeUp(keys, m, op, alias))
		},
		func(*Membership) bool { return person && room+alias != "" },
	} {
		var found []*Membership
		for _, m := range usable {
			if (room != "" && m.Room != room) || (alias != "" && m.Alias != alias) || !fits(m) {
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

// mayTakeUp reports whether this seat's agent may have a membership that is not
// its own: by asking for its brief, or unasked if the command line made it. An
// agent that has an alias in the room never gets a second by typing one.
func (s *Seat) mayTakeUp(keys *Keys, m *Membership, op *tools.Operation, alias string) bool {
	inRoom := slices.ContainsFunc(keys.Memberships, func(own *Membership) bool { return own.Room == m.Room && !own.Dead && own.heldBy(s.Agent.ID) })
	if inRoom || !m.Vacant() {
		return false
	}
	asks := alias != "" && (op.Name == "room_brief" || op.Name == "room_join")
	return asks || s.Resumes || (len(m.Agents) == 0 && !strings.Contains(s.Agent.ID, "/"))
}

// Own returns the volatile memberships that this seat's agent holds.
func (s *Seat) Own() []*Membership {
	keys, _ := s.Keyring.Read()
	return slices.DeleteFunc(s.candidates(keys, tools.Named("peek"), "", ""), func(m *Membership) bool { return !m.heldBy(s.Agent.ID) })
}
