package sections

import (
	"slices"
	"strings"
)

// Type says what kind of post something is. Unknown types are kept, and affect no status.
type Type string

// The types of entries.
const (
	Contract Type = "contract"
	Decision Type = "decision"
	Alert    Type = "alert"
	Question Type = "question"
	Finding  Type = "finding"
	Note     Type = "note"
	Lesson   Type = "lesson"
	Task     Type = "task"
	Handover Type = "handover"
)

// The types of replies.
const (
	Answer   Type = "answer"
	Comment  Type = "comment"
	Dispute  Type = "dispute"
	Resolve  Type = "resolve"
	Withdraw Type = "withdraw"
)

// The types of replies on tasks and handovers.
const (
	Plan     Type = "plan"
	Evidence Type = "evidence"
	Step     Type = "step"
	Review   Type = "review"
	Rating   Type = "rating"
	Takeover Type = "takeover"
)

var (
	entryTypes = []Type{Contract, Decision, Alert, Question, Finding, Note, Lesson, Task, Handover}
	replyTypes = []Type{Answer, Comment, Dispute, Resolve, Withdraw, Plan, Evidence, Step, Review, Rating, Takeover}
)

// Section holds the entries of one type, and is named by that type's plural.
type Section string

// Other is where entries of unknown types are listed.
const Other Section = "other"

// All returns the sections in the order in which a board shows them.
func All() []Section {
	return slices.Concat(entrySections, []Section{Other})
}

var entrySections = func() (plurals []Section) {
	for _, entryType := range entryTypes {
		plurals = append(plurals, Section(entryType+"s"))
	}
	return plurals
}()

// ParseSection accepts a section's name in any case, singular or plural.
func ParseSection(name string) (Section, bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	section := Type(strings.TrimSuffix(name, "s")).Section()
	return section, section != Other || name == string(Other)
}

// Type returns the type of the section's entries.
func (s Section) Type() Type { return Type(strings.TrimSuffix(string(s), "s")) }

// Section returns where entries of this type are listed.
func (t Type) Section() Section {
	if at := slices.Index(entryTypes, t); at >= 0 {
		return entrySections[at]
	}
	return Other
}

// IsReply reports whether posts of this type belong in a thread.
func (t Type) IsReply() bool { return slices.Contains(replyTypes, t) }

// Revisable reports whether a title names one entry, so that the same title
// again is a revision or a rival and not just another entry.
func (t Type) Revisable() bool {
	return t == Contract || t == Decision || t == Finding || t == Note || t == Lesson
}

// Asserts reports whether an archive wants sources for posts of this type.
func (t Type) Asserts() bool {
	return (t.Revisable() && t != Note) || t == Answer || t == Dispute
}

// Letter returns the first character of the ids of this type.
func (t Type) Letter() string {
	if t.Section() == Other {
		return "r"
	}
	return string(t[:1])
}

// Status is derived from the posts that point at a post.
type Status string

// A question is never Current; only a question is Pending, Answered or Resolved.
const (
	Current    Status = "current"
	Contested  Status = "contested"
	Superseded Status = "superseded"
	Withdrawn  Status = "withdrawn"
	Pending    Status = "pending"
	Answered   Status = "answered"
	Resolved   Status = "resolved"
)

// Stands reports whether a post with this status still counts.
func (s Status) Stands() bool { return s != Superseded && s != Withdrawn }

// Open reports whether a post with this status needs someone's attention.
func (s Status) Open() bool { return s == Pending || s == Contested }

// Standing returns the statuses of posts that still count.
func Standing() []Status { return []Status{Current, Contested, Pending, Answered, Resolved} }
