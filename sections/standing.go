package sections

// Status is derived from the posts that point at a post, and from its OwnStatus.
type Status string

// A question is never Current; only a question is Pending, Answered or Resolved.
const (
	Current    Status = "current"
	Contested  Status = "contested"
	Superseded Status = "superseded"
	Withdrawn  Status = "withdrawn"
	Proposed   Status = "proposed"
	Pending    Status = "pending"
	Answered   Status = "answered"
	Resolved   Status = "resolved"
)

// Stands reports whether a post with this status is still listed: it is in force, or proposed.
func (s Status) Stands() bool { return s != Superseded && s != Withdrawn }

// InForce reports whether a post with this status may be relied on: it stands, and is not only proposed.
func (s Status) InForce() bool { return s.Stands() && s != Proposed }

// Open reports whether a post with this status needs someone's attention.
func (s Status) Open() bool { return s == Pending || s == Contested }

// Standing returns the statuses of posts that stand.
func Standing() []Status { return []Status{Current, Contested, Pending, Answered, Resolved, Proposed} }

// InDoubt reports whether a reader must be warned before it relies on a post with this status.
func (s Status) InDoubt() bool { return s == Contested || !s.InForce() }

// Warning returns what follows a post's name in a line of text, such as " [contested]". It is empty unless s is in doubt.
func (s Status) Warning() string {
	if !s.InDoubt() {
		return ""
	}
	return " [" + string(s) + "]"
}
