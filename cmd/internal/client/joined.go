package client

import (
	"context"
	"slices"

	"whiteboard/cmd/internal/tools"
)

// Tie says that an archive is a repository's. One membership can serve several repositories.
type Tie struct {
	Server     string `json:"server"`
	Archive    string `json:"archive"`
	Repository string `json:"repository"`
	// Joined is set if the user ran init or join there. Only then are its records imported unasked.
	Joined bool `json:"joined,omitempty"`
	// Imported is the commit of the default branch whose records were last imported.
	Imported string `json:"imported,omitempty"`
}

// findTie returns the tie of a membership's archive to a repository, or nil.
func (k *Keys) findTie(m *Membership, repository string) *Tie {
	for _, tie := range k.Ties {
		if tie != nil && tie.Server == m.Server && tie.Archive == m.Room && tie.Repository == repository {
			return tie
		}
	}
	return nil
}

// addTie is findTie, but adds the tie if there is none.
func (k *Keys) addTie(m *Membership, repository string) *Tie {
	tie := k.findTie(m, repository)
	if tie == nil {
		tie = &Tie{Server: m.Server, Archive: m.Room, Repository: repository}
		k.Ties = append(k.Ties, tie)
	}
	return tie
}

// serves reports whether an archive's membership was made in a repository, or is tied to it.
func (k *Keys) serves(m *Membership, repository string) bool {
	return m.Repository == repository || k.findTie(m, repository) != nil
}

// isJoined reports whether the user ran init or join for a membership's archive in a repository.
func (k *Keys) isJoined(m *Membership, repository string) bool {
	tie := k.findTie(m, repository)
	return tie != nil && tie.Joined
}

// Join records that the user has joined the archive of a token in this repository.
// It does nothing for the token of a volatile room.
func (s *Seat) Join(token string) error {
	return s.Keyring.Update(func(keys *Keys) {
		for _, m := range keys.Memberships {
			if m.Server == s.URL && m.Token == token && m.Archive {
				keys.addTie(m, s.Workspace.Repository).Joined = true
			}
		}
	})
}

// learnJoin is Learn after a call that joined. An agent's join never ties the repository to an archive.
func (s *Seat) learnJoin(ctx context.Context, who tools.Who) error {
	if err := s.Learn(ctx, who); err != nil || s.isAgent() {
		return err
	}
	return s.Join(who.Token)
}

// JoinedArchive returns the repository's archive and the commit last imported into it.
// It returns nil unless the user ran init or join for that archive in this repository.
func (s *Seat) JoinedArchive() (archive *Membership, imported string) {
	keys, _ := s.Keyring.Read()
	archive = s.findArchive(keys, "")
	if archive == nil || archive.Dead || !keys.isJoined(archive, s.Workspace.Repository) {
		return nil, ""
	}
	return archive, keys.findTie(archive, s.Workspace.Repository).Imported
}

// RecordImport records the commit of the default branch whose records an archive now has.
func (s *Seat) RecordImport(archive *Membership, commit string) error {
	return s.Keyring.Update(func(keys *Keys) { keys.addTie(archive, s.Workspace.Repository).Imported = commit })
}

// ArchivesNamed returns the memberships in the archive of this name, wherever they were made, newest first.
func (s *Seat) ArchivesNamed(name string) []*Membership {
	keys, _ := s.Keyring.Read()
	found := filter(keys.Memberships, func(m *Membership) bool { return m.Server == s.URL && m.Archive && m.Room == name })
	slices.Reverse(found)
	return found
}

// expectsArchive reports whether a command's user knows that it goes to an archive: the settings name it, and they joined it here.
func (s *Seat) expectsArchive(keys *Keys, m *Membership) bool {
	settings, _ := s.Workspace.Settings()
	return !s.isAgent() && settings.Archive == m.Room && keys.isJoined(m, s.Workspace.Repository)
}
