package sections

import (
	"cmp"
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
	// Confirm says that its target still holds, and may carry fresh pins for it.
	Confirm Type = "confirm"
	// Repin carries fresh pins for its target, and says nothing.
	Repin Type = "repin"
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

// Audience says who is told of a new entry, besides the readers of a text that it replaces.
type Audience int

// The audiences.
const (
	// TellOfRevisions gives every member a line about a revision, and nothing about a first text.
	TellOfRevisions Audience = iota
	// TellNobody tells no one else.
	TellNobody
	// TellInALine gives every member a line, and wakes none.
	TellInALine
	// TellEveryone wakes every member.
	TellEveryone
	// TellAddressee wakes whoever must answer.
	TellAddressee
	// TellCoworkers wakes whoever must review the work or may take it over.
	TellCoworkers
)

// Traits is one row of the table of post types.
type Traits struct {
	Type Type
	// Section lists the entries of this type, and is their folder. It is empty for a reply.
	Section Section
	// Letter starts the ids of an entry, and no two types share one. Those of all replies start with "r".
	Letter string
	// Revisable means that a title names one entry, so the same title again is a revision or a rival.
	Revisable bool
	// LastWriteWins means that anyone's write of a title revises it, so there are no rivals.
	LastWriteWins bool
	// Asserts means that an archive wants sources for it.
	Asserts bool
	// Archived means that it goes to the room's archive at the close. A question must also have been answered.
	Archived bool
	Audience Audience
	// Tool is the tool that writes it, if that is not board_write.
	Tool string
	// Blurb says what the section is for.
	Blurb string
}

// table has a row for each type. The entries stand in the order in which a board shows them.
var table = []Traits{
	{
		Type: Contract, Section: "contracts", Letter: "c", Revisable: true, Asserts: true, Archived: true, Audience: TellInALine,
		Blurb: "interfaces and schemas between modules",
	},
	{
		Type: Decision, Section: "decisions", Letter: "d", Revisable: true, Asserts: true, Archived: true, Audience: TellInALine,
		Blurb: "choices, with their reasons",
	},
	{
		Type: Alert, Section: "alerts", Letter: "a", Audience: TellEveryone,
		Blurb: "breaking changes and blockers; they wake everyone",
	},
	{
		Type: Question, Section: "questions", Letter: "q", Archived: true, Audience: TellAddressee, Tool: "board_ask",
		Blurb: "what only another member knows",
	},
	{
		Type: Finding, Section: "findings", Letter: "f", Revisable: true, Asserts: true, Archived: true, Audience: TellOfRevisions,
		Blurb: "things learned, with sources",
	},
	{
		Type: Note, Section: "notes", Letter: "n", Revisable: true, LastWriteWins: true, Audience: TellNobody,
		Blurb: "shared memory; the title is the key, and the last write wins",
	},
	{
		Type: Lesson, Section: "lessons", Letter: "l", Revisable: true, Asserts: true, Archived: true, Audience: TellOfRevisions,
		Blurb: "what went wrong, and what to do instead",
	},
	{
		Type: Task, Section: "tasks", Letter: "t", Audience: TellCoworkers, Tool: "task_start",
		Blurb: "work that needs evidence to be done",
	},
	{
		Type: Handover, Section: "handovers", Letter: "h", Audience: TellCoworkers, Tool: "handover_prepare",
		Blurb: "work on offer to another member",
	},
	{Type: Answer, Asserts: true},
	{Type: Comment},
	{Type: Dispute, Asserts: true},
	{Type: Resolve},
	{Type: Withdraw},
	{Type: Confirm},
	{Type: Repin},
	{Type: Plan},
	{Type: Evidence},
	{Type: Step},
	{Type: Review},
	{Type: Rating},
	{Type: Takeover},
}

// replyLetter starts the ids of replies, and of entries of unknown types.
const replyLetter = "r"

// EntryTypes returns the rows of the types that have a section, in the order in which a board shows them.
func EntryTypes() []Traits {
	return slices.DeleteFunc(slices.Clone(table), func(row Traits) bool { return row.Section == "" })
}

// Traits returns the type's row, which is empty for an unknown type.
func (t Type) Traits() Traits {
	for i := range table {
		if table[i].Type == t {
			return table[i]
		}
	}
	return Traits{}
}

// Section returns where entries of this type are listed.
func (t Type) Section() Section { return cmp.Or(t.Traits().Section, Other) }

// IsReply reports whether posts of this type belong in a thread.
func (t Type) IsReply() bool {
	row := t.Traits()
	return row.Type != "" && row.Section == ""
}

// Revisable reports whether a title names one entry, so that the same title
// again is a revision or a rival and not just another entry.
func (t Type) Revisable() bool { return t.Traits().Revisable }

// Asserts reports whether an archive wants sources for posts of this type.
func (t Type) Asserts() bool { return t.Traits().Asserts }

// PinsItsTarget reports whether the pins of such a reply are for the sources of its target, and not for its own.
func (t Type) PinsItsTarget() bool { return t == Confirm || t == Repin }

// Letter returns the first character of the ids of this type.
func (t Type) Letter() string { return cmp.Or(t.Traits().Letter, replyLetter) }

// Section holds the entries of one type, and is named by that type's plural.
type Section string

// Other is where entries of unknown types are listed.
const Other Section = "other"

// All returns the sections in the order in which a board shows them.
func All() []Section {
	var all []Section
	for i := range table {
		if table[i].Section != "" {
			all = append(all, table[i].Section)
		}
	}
	return append(all, Other)
}

// ParseSection accepts a section's name in any case, singular or plural.
func ParseSection(name string) (Section, bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	for i := range table {
		row := &table[i]
		if row.Section != "" && (name == string(row.Section) || name == string(row.Type)) {
			return row.Section, true
		}
	}
	return Other, name == string(Other)
}

// Type returns the type of the section's entries.
func (s Section) Type() Type {
	for i := range table {
		if s != "" && table[i].Section == s {
			return table[i].Type
		}
	}
	return Type(strings.TrimSuffix(string(s), "s"))
}
