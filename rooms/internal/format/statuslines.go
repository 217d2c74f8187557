package format

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"whiteboard/sections"
	"whiteboard/storage"
)

// The keys that say something of a post's status.
const (
	statusKey       = "status"
	supersededByKey = "superseded_by"
	markerKey       = "whiteboard_stamp"
	ownPrefix       = "own_"
	ownStatusKey    = ownPrefix + statusKey
)

var (
	stampKeys       = []string{statusKey, supersededByKey, markerKey}
	stampedStatuses = []sections.Status{sections.Superseded, sections.Contested, sections.Withdrawn}
)

// statusLines are the lines of a front matter that a stamp and a person share.
//
// The marker repeats what the server wrote: the status, and then the successors. A line
// that does not agree with the marker is a person's, so an edited stamp becomes theirs.
type statusLines struct {
	Status       looseText `yaml:"status,omitempty"`
	SupersededBy list      `yaml:"superseded_by,omitempty,flow"`
	Marker       list      `yaml:"whiteboard_stamp,omitempty,flow"`
	OwnStatus    looseText `yaml:"own_status,omitempty"`
}

// ownership says which of a file's status lines are the server's, and which are a person's.
type ownership struct {
	// stamp holds the values of the server's lines.
	stamp Stamp
	// unmarked is set if the lines look like a stamp of the first release, which had no
	// marker. They are a person's until the links between posts explain them.
	unmarked Stamp
	// setAside is the value of own_status.
	setAside string
	// These say which keys a person's lines have taken, even with no value.
	personHasStatus, personHasSuccessors, personHasOwnStatus bool
}

// read sorts out the status lines of a document. It also returns the person's status, as readers are shown it.
func (l statusLines) read(doc *storage.Document) (lines ownership, ownStatus string) {
	written := Stamp{Status: sections.Status(l.Status)}
	for _, id := range l.SupersededBy {
		written.SupersededBy = append(written.SupersededBy, sections.ID(id))
	}
	lines.setAside = string(l.OwnStatus)
	lines.stamp = l.provenStamp(written, doc)
	if len(l.Marker) == 0 && lines.stamp.Status == "" && written.isWhole() {
		lines.unmarked = written
	}
	lines.personHasStatus = doc.Has(statusKey) && lines.stamp.Status == ""
	lines.personHasSuccessors = doc.Has(supersededByKey) && lines.stamp.SupersededBy == nil
	lines.personHasOwnStatus = doc.Has(ownStatusKey)

	ownStatus = string(l.OwnStatus)
	if lines.personHasStatus {
		ownStatus = cmp.Or(string(l.Status), ownStatus)
	}
	ownStatus = strings.TrimSpace(ownStatus)
	if lines.personHasSuccessors && len(l.SupersededBy) > 0 && strings.EqualFold(ownStatus, string(sections.Superseded)) {
		ownStatus += " by " + strings.Join(l.SupersededBy, ", ")
	}
	return lines, ownStatus
}

// provenStamp returns the part of what is written that the file itself shows to be the server's.
func (l statusLines) provenStamp(written Stamp, doc *storage.Document) Stamp {
	var proven Stamp
	switch {
	case len(l.Marker) > 0:
		if l.Marker[0] == string(l.Status) {
			proven.Status = written.Status
		}
		if slices.Equal(l.Marker[1:], l.SupersededBy) {
			proven.SupersededBy = written.SupersededBy
		}
	case slices.ContainsFunc(doc.FrontLines(), contestedLine.MatchString):
		proven.Status = written.Status
	case written.Status == sections.Superseded && doc.Mangled(): // a merge of two stamps took the rest
		proven.Status = written.Status
	}
	return proven
}

var (
	successorsLine = regexp.MustCompile(`^superseded_by: \[[a-z]-[0-9a-z]{8}(, [a-z]-[0-9a-z]{8})*\]\n`)
	contestedLine  = regexp.MustCompile(`^status: contested\s*$`)
	statusLine     = regexp.MustCompile(`^status: (\w+)\n`)
)

// holdsOnlyStamps reports whether the lines of a merge conflict are all the server's, so that it may drop them.
func holdsOnlyStamps(conflict []string) bool {
	isMarked := func(value string) bool {
		return slices.ContainsFunc(conflict, func(line string) bool {
			return strings.HasPrefix(line, markerKey+": [") && strings.Contains(line, value)
		})
	}
	for _, line := range conflict {
		var ours bool
		switch status := statusLine.FindStringSubmatch(line); {
		case status == nil:
			successors := strings.Trim(strings.TrimPrefix(line, supersededByKey+":"), " []\n")
			ours = strings.HasPrefix(line, markerKey) || successorsLine.MatchString(line) || (successors != "" && isMarked(successors))
		case sections.Status(status[1]) == sections.Superseded:
			ours = isMarked(status[1]) || slices.ContainsFunc(conflict, successorsLine.MatchString)
		default:
			ours = isMarked(status[1]) || sections.Status(status[1]) == sections.Contested
		}
		if !ours {
			return false
		}
	}
	return true
}

// withStampAdopted returns the file as it reads once its unmarked lines are known to be a stamp.
func (f *File) withStampAdopted() *File {
	post := *f.Post
	post.OwnStatus = strings.TrimSpace(f.lines.setAside)
	if f.onceAdopted != nil {
		setRecord(&post, *f.onceAdopted)
	}
	adopted := *f
	adopted.Post = &post
	adopted.lines.stamp = f.lines.unmarked
	adopted.lines.unmarked = Stamp{}
	adopted.lines.personHasStatus = false
	adopted.lines.personHasSuccessors = f.lines.personHasSuccessors && f.lines.unmarked.SupersededBy == nil
	adopted.adopted = true
	return &adopted
}
