package client

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// wanted is what a call says about the membership that it means.
type wanted struct {
	// room and alias are slugs, and empty if the call does not name them.
	room, alias string
	traits      tools.Traits
}

func (w wanted) allowsRoom(m *Membership) bool  { return w.room == "" || m.Room == w.room }
func (w wanted) allowsAlias(m *Membership) bool { return w.alias == "" || m.Alias == w.alias }

// choose returns the membership that a call means, or nil if there is none. It
// tries the volatile rooms, then a room that has ended, and then the archive.
func (s *Seat) choose(ctx context.Context, keys *Keys, args *Arguments, who tools.Who) (*Membership, error) {
	want := wanted{room: sections.Slug(who.Room), alias: sections.Slug(who.Author), traits: args.Op.Traits}
	found := s.candidates(keys, want)
	if !s.isAgent() {
		var err error
		found, err = s.narrowForCommandLine(ctx, found, want, args.Text("id"))
		if err != nil {
			return nil, err
		}
	}
	if len(found) > 1 {
		return nil, severalMemberships(found)
	}
	if len(found) == 1 {
		return found[0], nil
	}
	if ended := s.endedMembership(keys, want); ended != nil {
		return ended, nil
	}
	archive := s.findArchive(keys, want.room)
	// A person's agents share one alias in the archive, whatever they are called elsewhere.
	agentNamesArchive := s.isAgent() && want.room != ""
	if archive != nil && (want.allowsAlias(archive) || agentNamesArchive) {
		return archive, nil
	}
	return nil, nil
}

func severalMemberships(found []*Membership) error {
	var names []string
	for _, m := range found {
		names = append(names, m.Alias+" in "+m.Room)
	}
	return reason.SeveralMemberships.Refuse(reason.Facts{Names: names})
}

// candidates returns the live memberships of the first kind that has any: the
// agent's own, the worktree's, and on the command line any that the call names.
func (s *Seat) candidates(keys *Keys, want wanted) []*Membership {
	// An archive counts only where the command line picks one of several aliases in it.
	withArchives := !s.isAgent() && want.room != "" && want.alias != ""
	usable := filter(keys.Memberships, func(m *Membership) bool {
		live := m.Server == s.URL && !m.Dead
		return live && want.allowsRoom(m) && want.allowsAlias(m) && (withArchives || !m.Archive)
	})
	found := filter(usable, s.holds)
	if len(found) == 0 {
		found = filter(usable, func(m *Membership) bool {
			return m.Worktree == s.Workspace.Root && (!s.isAgent() || s.mayTakeUp(keys, m, want))
		})
	}
	namesOne := want.room != "" || want.alias != ""
	if len(found) == 0 && !s.isAgent() && namesOne {
		found = usable
	}
	return onePerMember(found)
}

// onePerMember keeps one membership for each alias of a room, and prefers a member token to the room token.
func onePerMember(all []*Membership) []*Membership {
	var kept []*Membership
	for _, m := range all {
		earlier := slices.IndexFunc(kept, m.SameMember)
		if earlier < 0 {
			kept = append(kept, m)
		} else if m.hasMemberToken() {
			kept[earlier] = m
		}
	}
	return kept
}

// mayTakeUp reports whether this seat's agent may use a membership that is not its own.
func (s *Seat) mayTakeUp(keys *Keys, m *Membership, want wanted) bool {
	// An agent that has an alias in the room never gets a second by typing one.
	inRoomAlready := slices.ContainsFunc(keys.Memberships, func(own *Membership) bool {
		return own.Room == m.Room && !own.Dead && s.holds(own)
	})
	if inRoomAlready || !m.Vacant() {
		return false
	}
	asksToResume := want.alias != "" && want.traits.Resumes
	madeOnCommandLine := len(m.Agents) == 0
	return asksToResume || s.Resumes || (madeOnCommandLine && !s.Agent.IsSubagent())
}

// narrowForCommandLine drops the candidates that a command cannot have meant. id is the post that it names, if any.
func (s *Seat) narrowForCommandLine(ctx context.Context, found []*Membership, want wanted, id string) ([]*Membership, error) {
	if len(found) > 1 { // perhaps all but one have ended
		var live []*Membership
		for m := range s.NotDead(ctx, found) {
			live = append(live, m)
		}
		found = live
	}
	namesOwnTask := strings.HasPrefix(id, sections.Task.Letter()+"-") && !want.traits.OnOthersTask
	if len(found) > 1 && namesOwnTask {
		found = s.narrowToOwner(ctx, found, id)
	}
	if len(found) == 0 || want.alias != "" {
		return found, nil
	}
	return s.avoidRunningAgents(found, want)
}

// narrowToOwner returns only the membership that owns a task, or all if none does.
func (s *Seat) narrowToOwner(ctx context.Context, found []*Membership, id string) []*Membership {
	for _, m := range found {
		task, err := Do[rooms.TaskView](ctx, s.Client, "task_status", tools.TaskArgs{Who: m.Who(), ID: id})
		if err == nil && task.Owner == m.Alias {
			return []*Membership{m}
		}
	}
	return found
}

// avoidRunningAgents keeps a person at a terminal from acting as a running agent, though they may look through its token.
func (s *Seat) avoidRunningAgents(found []*Membership, want wanted) ([]*Membership, error) {
	first := found[0]
	vacant := filter(found, (*Membership).Vacant)
	oneRoom := !slices.ContainsFunc(found, func(m *Membership) bool { return m.Room != first.Room })
	switch {
	case s.AtTerminal && len(vacant) > 0:
		return vacant, nil
	case len(vacant) == 0 && oneRoom && want.traits.OnlyLooks:
		return found[:1], nil
	case s.AtTerminal && oneRoom:
		return nil, reason.AliasOfRunningAgent.Refuse(reason.Facts{Alias: first.Alias, Room: first.Room})
	}
	return found, nil
}

// endedMembership returns the dead membership that a call means, or nil. The server then
// says how the room ended, and the call does not go to the archive by accident.
func (s *Seat) endedMembership(keys *Keys, want wanted) *Membership {
	for _, m := range slices.Backward(keys.Memberships) {
		ended := m.Server == s.URL && m.Dead && !m.Archive
		named := m.Room == want.room && (!s.isAgent() || s.holdsOrHeld(m))
		implied := want.room == "" && s.holdsOrHeld(m) && !want.traits.ServedByArchive
		if ended && want.allowsAlias(m) && (named || implied) {
			return m
		}
	}
	return nil
}

// Archive returns the membership in the repository's archive, or nil.
func (s *Seat) Archive() *Membership {
	keys, _ := s.Keyring.Read()
	return s.findArchive(keys, "")
}

// findArchive returns the membership in the archive of this name. With no name it returns that in
// the repository's archive: the one that its settings name, or else the last one joined in it.
func (s *Seat) findArchive(keys *Keys, name string) *Membership {
	settings, _ := s.Workspace.Settings() // doctor and check name a file that cannot be read
	name = cmp.Or(name, settings.Archive)
	for _, m := range slices.Backward(keys.Memberships) {
		joinedHere := keys.serves(m, s.Workspace.Repository)
		meant := m.Room == name || (name == "" && joinedHere)
		mayUse := joinedHere || m.Room == settings.Archive || !s.isAgent() || s.holds(m)
		if m.Server == s.URL && m.Archive && meant && mayUse {
			return m
		}
	}
	return nil
}

// OwnMemberships returns the live memberships in volatile rooms that this seat's agent holds.
func (s *Seat) OwnMemberships() []*Membership {
	keys, _ := s.Keyring.Read()
	return filter(s.candidates(keys, wanted{}), s.holds)
}

// filter returns a new slice of the memberships to keep.
func filter(all []*Membership, keep func(*Membership) bool) []*Membership {
	var kept []*Membership
	for _, m := range all {
		if keep(m) {
			kept = append(kept, m)
		}
	}
	return kept
}
