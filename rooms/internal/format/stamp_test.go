package format

import (
	"errors"
	"strings"
	"testing"
	"time"

	"whiteboard/sections"
	"whiteboard/storage"
)

const (
	subjectPath = "decisions/a.md"
	subjectID   = "d-aaaaaaaa"
	subjectHead = "---\nid: d-aaaaaaaa\ncreated: 2026-01-01\n"

	revision   = "---\nid: d-bbbbbbbb\ncreated: 2026-01-02\nsupersedes: d-aaaaaaaa\n---\n# New\n"
	withdrawal = "---\nid: r-bbbbbbbb\ncreated: 2026-01-02\ntype: withdraw\nthread: d-aaaaaaaa\n---\nno\n"
	dispute    = "---\nid: r-bbbbbbbb\ncreated: 2026-01-02\ntype: dispute\nthread: d-aaaaaaaa\n---\nno\n"

	releasedStamp = "status: superseded\nsuperseded_by: [d-bbbbbbbb]\n"
	markedStamp   = releasedStamp + "whiteboard_stamp: [superseded, d-bbbbbbbb]\n"
)

// stamping is a catalog with one file that is stamped as the server would, and one other post.
type stamping struct {
	*testing.T
	catalog *Catalog
	text    string
}

func (s *stamping) saveLines(lines string) { s.save(subjectHead + lines + "---\n# Old\n") }

func (s *stamping) save(text string) {
	s.text = text
	s.catalog.Set(subjectPath, mustDecode(s.T, subjectPath, text), nil)
}

func (s *stamping) setOther(text string) {
	var file *File
	if text != "" {
		file = mustDecode(s.T, "decisions/b.md", text)
	}
	s.catalog.Set("decisions/b.md", file, nil)
}

func (s *stamping) want(lines string, status sections.Status) {
	s.Helper()
	for _, job := range s.catalog.Restamps([]sections.ID{subjectID}) {
		stamped, err := job.Apply([]byte(s.text), time.Time{})
		if err != nil {
			s.Fatal(err)
		}
		s.save(string(stamped))
	}
	got := strings.TrimSuffix(strings.TrimPrefix(s.text, subjectHead), "---\n# Old\n")
	if got != lines || s.catalog.Board.Status(subjectID) != status {
		s.Errorf("got %q, %s; want %q, %s", got, s.catalog.Board.Status(subjectID), lines, status)
	}
	if again := s.catalog.Restamps([]sections.ID{subjectID}); again != nil {
		s.Errorf("it would be stamped again, with %v", again[0].Stamp)
	}
}

func TestAPersonsLinesOutlastAnyStamp(t *testing.T) {
	for _, test := range []struct {
		name, typed string
		alone       sections.Status
		other       string
		stamped     string
		linked      sections.Status
	}{
		{"no status", "# why\n", sections.Current, revision, "# why\n" + markedStamp, sections.Superseded},
		{
			"a word of their own", "Status:  'Accepted' # at the review\nmine: 1\n", sections.Current, dispute,
			"own_Status:  'Accepted' # at the review\nmine: 1\nstatus: contested\nwhiteboard_stamp: [contested]\n", sections.Contested,
		},
		{
			"the empty keys of a template", "status:\nsuperseded_by:\n", sections.Current, revision,
			"own_status:\nsuperseded_by:\nstatus: superseded\nwhiteboard_stamp: [superseded]\n", sections.Superseded,
		},
		{
			"a successor elsewhere", "status: superseded\nsuperseded_by: ADR-0009\n", sections.Superseded, revision,
			"status: superseded\nsuperseded_by: ADR-0009\n", sections.Superseded,
		},
		{"no successor named", "status: superseded\n", sections.Superseded, revision, "status: superseded\n", sections.Superseded},
		{"a sentence", "status: Superseded by ADR 9\n", sections.Superseded, dispute, "status: Superseded by ADR 9\n", sections.Superseded},
		{"a capital", "status: Withdrawn\n", sections.Withdrawn, withdrawal, "status: Withdrawn\n", sections.Withdrawn},
		{"what the links do not explain", "status: withdrawn\n", sections.Withdrawn, revision, "status: withdrawn\n", sections.Superseded},
		{
			"contested, with a remark", "status: contested # legal disagrees\n", sections.Current, revision,
			"own_status: contested # legal disagrees\n" + markedStamp, sections.Superseded,
		},
		{"both keys", "status: accepted\nown_status: old\n", sections.Current, dispute, "status: accepted\nown_status: old\n", sections.Contested},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := stamping{T: t, catalog: NewCatalog()}
			s.saveLines(test.typed)
			s.want(test.typed, test.alone)
			s.setOther(test.other)
			s.want(test.stamped, test.linked)
			s.setOther("")
			s.want(test.typed, test.alone)
		})
	}
}

func TestARemarkBesideAStampOutlastsIt(t *testing.T) {
	s := stamping{T: t, catalog: NewCatalog()}
	s.saveLines(strings.Replace(markedStamp, "status: superseded", "status: superseded # too soon", 1))
	s.want("# too soon\n", sections.Current)
}

func TestAStampThatWasEditedIsThePersons(t *testing.T) {
	s := stamping{T: t, catalog: NewCatalog()}
	s.saveLines(strings.Replace(markedStamp, "status: superseded", "status: withdrawn", 1))
	s.want("status: withdrawn\n", sections.Withdrawn)
}

func TestAStampOfTheFirstReleaseIsTheServersOnceExplained(t *testing.T) {
	for _, test := range []struct {
		lines, other, after string
		status              sections.Status
	}{
		{releasedStamp, revision, "", sections.Superseded},
		{"status: withdrawn\nown_status: accepted\n", withdrawal, "status: accepted\n", sections.Withdrawn},
		{"status: contested\n", dispute, "", sections.Contested},
	} {
		for _, otherFirst := range []bool{true, false} {
			s := stamping{T: t, catalog: NewCatalog()}
			if otherFirst {
				s.setOther(test.other)
			}
			s.saveLines(test.lines)
			s.setOther(test.other)
			s.want(test.lines, test.status)
			if own := s.catalog.Board.Post(subjectID).OwnStatus; own == string(test.status) {
				t.Errorf("%q is shown as a person's status", own)
			}

			reloaded := stamping{T: t, catalog: NewCatalog()}
			reloaded.saveLines(test.lines)
			reloaded.catalog.RestoreAdopted(s.catalog.Adopted())
			reloaded.want(test.after, sections.Current)

			s.setOther("")
			s.want(test.after, sections.Current)
		}
	}
}

func TestLinesTypedAfterAnAdoptedStampHasGoneAreThePersons(t *testing.T) {
	s := stamping{T: t, catalog: NewCatalog()}
	s.saveLines("status: withdrawn\n")
	s.setOther(withdrawal)
	s.setOther("")
	s.want("", sections.Current)
	s.saveLines("status: withdrawn\n")
	s.want("status: withdrawn\n", sections.Withdrawn)
}

func TestAMergeConflictIsMendedOnlyIfItHoldsNothingButStamps(t *testing.T) {
	conflict := func(ours, theirs string) string {
		return "<<<<<<< HEAD\n" + ours + "=======\n" + theirs + ">>>>>>> main\n"
	}
	for _, lines := range []string{
		conflict(markedStamp, "status: withdrawn\nwhiteboard_stamp: [withdrawn]\n"),
		conflict(releasedStamp, "status: contested\n"),
		"status: superseded\n" + conflict("superseded_by: [d-bbbbbbbb]\n", "superseded_by: [d-cccccccc]\n"),
	} {
		s := stamping{T: t, catalog: NewCatalog()}
		s.saveLines(lines)
		s.setOther(revision)
		s.want(markedStamp, sections.Superseded)
	}
	for _, lines := range []string{
		conflict("status: accepted\n", "status: rejected\n"),
		conflict(markedStamp, "status: withdrawn\n"),
		conflict("superseded_by: ADR-9\n", "superseded_by: ADR-10\n"),
	} {
		_, err := Decode(subjectPath, []byte(subjectHead+lines+"---\n# Old\n"), time.Time{}, time.Time{})
		if !errors.Is(err, storage.ErrMergeMarkers) {
			t.Errorf("%q: got %v", lines, err)
		}
	}
}

func TestACopyInAnArchiveKeepsAPersonsStatus(t *testing.T) {
	typed := mustDecode(t, subjectPath, subjectHead+"status: superseded\nsuperseded_by: ADR-0009\n---\n# Old\n")
	copied, err := Encode(typed.Post)
	if err != nil {
		t.Fatal(err)
	}
	if post := mustDecode(t, subjectPath, string(copied)).Post; !post.Equal(typed.Post) || post.Declared() != sections.Superseded {
		t.Errorf("it came back as %+v", post)
	}
}
