package access

import (
	"slices"
	"time"

	"whiteboard/sections"
)

// maxRetired is how many replaced tokens are remembered, to tell their holders why.
const maxRetired = 100

// Roster is the content of access.yaml. One that is in use is never changed: a
// change is made to a Clone.
type Roster struct {
	RoomToken Hash   `yaml:"room_token,omitempty"`
	Moderator string `yaml:"moderator,omitempty"`
	Archive   *Link  `yaml:"archive,omitempty"`
	// Ending is set once a close into the archive has begun.
	Ending *Ending `yaml:"ending,omitempty"`
	// Closing is how the first release stored that, as a sentence. It is only read.
	Closing string   `yaml:"closing,omitempty"`
	Members []Member `yaml:"members,omitempty"`
	Retired []Hash   `yaml:"retired_tokens,omitempty"`
	// KeptLinks are tokens of an archive that an offboarding killed. The rooms that were linked by them stay linked.
	KeptLinks []Hash `yaml:"kept_links,omitempty"`
}

// Link names the archive that a room closes into. It holds as long as the token does.
type Link struct {
	Name  string `yaml:"name"`
	Token Hash   `yaml:"token"`
}

// Ending says why a room ends: it has expired, or else someone closed it.
type Ending struct {
	Expired time.Time `yaml:"expired,omitempty"`
	// By is empty for the operator.
	By   string `yaml:"by,omitempty"`
	Note string `yaml:"note,omitempty"`
	// Omit names the threads that stay out of the archive.
	Omit []sections.ID `yaml:"omit,omitempty,flow"`
}

// Member is an alias in a room.
type Member struct {
	Alias string `yaml:"alias"`
	Token Hash   `yaml:"token,omitempty"`
	// Arrived is zero while the member is only expected.
	Arrived time.Time `yaml:"arrived,omitempty"`
	// Proven is set once the member has arrived with a token of its own.
	Proven bool `yaml:"proven,omitempty"`
	// Removed is set when the operator revokes the member.
	Removed bool `yaml:"removed,omitempty"`
	// Person marks a member that was invited, or has signed in to the web pages.
	Person bool `yaml:"person,omitempty"`
	// NeedsOwnToken is set once a person's token has been replaced or revoked. Until then,
	// a sign-in that holds only the name still works, as those of the first release do.
	NeedsOwnToken bool `yaml:"needs_own_token,omitempty"`
	// Invited is set from an invitation until its token is first used.
	Invited bool `yaml:"invited,omitempty"`
	// ReadOnly marks a guest.
	ReadOnly bool `yaml:"read_only,omitempty"`
	// Sponsor is the member that expected or invited this one, or whose token signed it in.
	Sponsor  string    `yaml:"sponsor,omitempty"`
	Expected time.Time `yaml:"expected,omitempty"`
	Due      time.Time `yaml:"due,omitempty"`
	Brief    string    `yaml:"brief,omitempty"`
}

// Revoked reports whether the member was revoked, and has not come back. The
// first release did not mark that: its revoked members only lack the token that they once had.
func (m *Member) Revoked() bool {
	return m.Token == "" && (m.Removed || m.Proven || !m.Expected.IsZero())
}

// IsRevoked reports whether an alias is that of a revoked member.
func (r *Roster) IsRevoked(alias string) bool {
	member := r.Member(alias)
	return member != nil && member.Revoked()
}

// MayBePerson reports whether the alias may be a person's own: nobody dispatched it, and someone chose it.
func (m *Member) MayBePerson() bool {
	return m.Person || (m.Expected.IsZero() && m.Alias != DefaultModerator)
}

// Omitted returns the threads that the close leaves out.
func (r *Roster) Omitted() []sections.ID {
	if r.Ending == nil {
		return nil
	}
	return r.Ending.Omit
}

// IsEnding reports whether a close into the archive has begun.
func (r *Roster) IsEnding() bool { return r.Ending != nil || r.Closing != "" }

// Places counts the members against the limit. A revoked member takes no place.
func (r *Roster) Places() int {
	places := 0
	for i := range r.Members {
		if !r.Members[i].Revoked() {
			places++
		}
	}
	return places
}

// Clone returns a copy that can be changed.
func (r *Roster) Clone() *Roster {
	clone := *r
	clone.Members = slices.Clone(r.Members)
	clone.Retired = slices.Clone(r.Retired)
	clone.KeptLinks = slices.Clone(r.KeptLinks)
	return &clone
}

// Member returns the member with this alias, or nil.
func (r *Roster) Member(alias string) *Member {
	for i := range r.Members {
		if r.Members[i].Alias == alias {
			return &r.Members[i]
		}
	}
	return nil
}

// Add returns the member with this alias, adding it if need be.
func (r *Roster) Add(alias string) *Member {
	if r.Member(alias) == nil {
		r.Members = append(r.Members, Member{Alias: alias})
	}
	return r.Member(alias)
}

// Aliases returns the members' aliases in the order in which they came.
func (r *Roster) Aliases() []string {
	aliases := make([]string, len(r.Members))
	for i := range r.Members {
		aliases[i] = r.Members[i].Alias
	}
	return aliases
}

// Holder returns the alias that a token names, which is empty for the room token.
func (r *Roster) Holder(token Hash) (alias string, valid bool) {
	if token == "" {
		return "", false
	}
	for i := range r.Members {
		if r.Members[i].Token == token {
			return r.Members[i].Alias, true
		}
	}
	return "", token == r.RoomToken
}

// IsGuest reports whether an alias is a read-only member's.
func (r *Roster) IsGuest(alias string) bool {
	member := r.Member(alias)
	return member != nil && member.ReadOnly
}

// Tokens returns every hash that the roster knows, the retired ones too.
func (r *Roster) Tokens() []Hash {
	tokens := append([]Hash{r.RoomToken}, r.Retired...)
	for i := range r.Members {
		tokens = append(tokens, r.Members[i].Token)
	}
	return slices.DeleteFunc(tokens, func(token Hash) bool { return token == "" })
}

// Issue puts a new token in the place of the one at slot, and returns it.
func (r *Roster) Issue(slot *Hash, prefix string) string {
	r.Retire(slot)
	token, hash := NewToken(prefix)
	*slot = hash
	return token
}

// Retire kills the token at slot.
func (r *Roster) Retire(slot *Hash) {
	if *slot != "" {
		r.Retired = append(r.Retired, *slot)
		r.Retired = r.Retired[max(0, len(r.Retired)-maxRetired):]
		*slot = ""
	}
}

// Sponsors returns those who let a member in, nearest first, short of the moderator.
func (r *Roster) Sponsors(alias string) []string {
	var chain []string
	for member := r.Member(alias); member != nil; member = r.Member(member.Sponsor) {
		if member.Sponsor == "" || member.Sponsor == r.Moderator || slices.Contains(chain, member.Sponsor) {
			break
		}
		chain = append(chain, member.Sponsor)
	}
	return chain
}
