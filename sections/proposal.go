package sections

// isProposed reports whether the post's own words say that it is not in force yet.
func (p *Post) isProposed() bool { return p.Declared() == Proposed }

// onlyProposesRevision reports whether the post's Supersedes does not count. An
// imported version replaces its earlier version whatever it says, since its file has changed.
func (p *Post) onlyProposesRevision() bool { return p.isProposed() && !p.Record.IsImported() }

// contestsItsTitle reports whether a standing entry is a rival of others with its title.
// A proposal contests nothing, and a record that is known by its path or number may share a title.
func (p *Post) contestsItsTitle() bool {
	isKnownOtherwise := p.Record.IsImported() || (p.Record != nil && p.Record.Number != "")
	return !isKnownOtherwise && !p.isProposed()
}
