package format

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"whiteboard/sections"
)

func describeRecord(post *sections.Post) string {
	record := post.Record
	return fmt.Sprintf("%s|%s|%s|%s%v|%s|%v%v", record.Number, post.Title, post.Created.Format(time.DateOnly),
		post.Author, record.Authors, post.OwnStatus, record.Supersedes, record.SupersededBy)
}

func TestARecordsFrontMatterDatesAndAuthors(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"---\nstatus: accepted\ndate: 2024-01-05\ndecision-makers: [Dana Lee, '@kim']\n---\n# 5. Queues": "5|Queues|2024-01-05|dana-lee[Dana Lee kim]|accepted|[][]",
		"---\nid: 5\ntype: adr\ntitle: 'ADR 5: Queues'\nsupersedes: ADR-3\n---\ntext":                    "5|Queues|0001-01-01|[]||[{ 3}][]",
		"---\nstatus: {rejected}\ndate: {YYYY-MM-DD}\ndeciders: {list everyone}\n---\n# Queues":          "|Queues|0001-01-01|[]|rejected|[][]",
		"---\nStatus: [proposed, accepted]\ndate: 01/02/2024\n---\n# Queues":                             "|Queues|0001-01-01|[]|accepted|[][]",
		"---\nstatus: superseded by [9](0009-a.md): why\ndeciders:\n  - Dana\n---\n# Queues":             "|Queues|0001-01-01|dana[Dana]|superseded by 9: why|[][{adr/0009-a.md 9}]",
		"---\nstatus: \"{proposed | accepted | superseded by ADR-0123}\"\n---\n# Queues":                 "|Queues|0001-01-01|[]|{proposed | accepted | superseded by ADR-0123}|[][]",
		"---\nstatus: accepted\nsuperseded-by: [ADR-0009]\nsupersedes: []\n---\n# Queues":                "|Queues|0001-01-01|[]|Superseded by ADR-0009|[][{ 9}]",
		"---\nstatus: draft\n---\n# Queues\n\n## Status\n\nAccepted":                                     "|Queues|0001-01-01|[]|draft|[][]",
		"# Queues\r\n\r\n- Deciders: Dana (ops) and Kim\r\n- Date: 5th January 2024 (revised)\r\n":       "|Queues|2024-01-05|dana[Dana Kim]||[][]",
	} {
		file, err := ReadRecordFile("adr/a.md", []byte(text))
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := describeRecord(file.Post); got != want || file.Exported || strings.HasPrefix(file.Post.Body, "---") {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAnExportedPostIsNoRecord(t *testing.T) {
	t.Parallel()
	file, err := ReadRecordFile("docs/record/a.md", []byte(strings.Replace(cleanFile, "title:", "exported: team\ntitle:", 1)))
	if err != nil || !file.Exported || !file.Post.Equal(mustDecode(t, subjectPath, cleanFile).Post) {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestAFilePlacedByHandIsReadAsARecord(t *testing.T) {
	t.Parallel()
	const body = "# 5. Queues\n\nDate: 2024-01-05\nDeciders: Dana\n\n## Status\n\nRejected\n"
	for front, want := range map[string]string{
		"": "5|5. Queues|2024-01-05|dana[Dana]|Rejected|[][]",
		"---\ncreated: 2025-02-06\nauthor: [kim]\nsupersedes: d-bbbbbbbb\n---\n": "5|5. Queues|2025-02-06|kim[kim Dana]|Rejected|[][]",
		"---\nsupersedes: [0003-a.md, N/A]\ndate: soon\n---\n":                   "5|5. Queues|2024-01-05|dana[Dana]|Rejected|[{decisions/0003-a.md 3}][]",
	} {
		if got := describeRecord(mustDecode(t, subjectPath, front+body).Post); got != want {
			t.Errorf("%q:\n got %s\nwant %s", front, got, want)
		}
	}
	for name, text := range map[string]string{
		"notes/a.md": body, "decisions/b.md": "---\nvia: member\n---\n" + body, "decisions/c.md": "# Plain\n\ntext",
	} {
		if post := mustDecode(t, name, text).Post; post.Record != nil || post.OwnStatus != "" {
			t.Errorf("%s was read as a record: %+v", name, post)
		}
	}
}

func TestARecordIsStampedOnlyForWhatItDoesNotSayItself(t *testing.T) {
	t.Parallel()
	const record = "record:\n  repository: [shop]\n  path: adr/a.md\n"
	for _, test := range []struct{ front, status, alone, disputed string }{
		{"", "Rejected", "", ""},
		{"", "Superseded by ADR-9", "", ""},
		{"", "Accepted", "", "contested"},
		{"status: deprecated\n", "Accepted", "", ""},
		{record + "own_status: Accepted\n", "Accepted", "", "contested"},
		{record + "own_status: Rejected\n", "Rejected", "withdrawn", "withdrawn"},
	} {
		typed := subjectHead + test.front + "---\n# Old\n\nStatus: " + test.status + "\n"
		s := stamping{T: t, catalog: NewCatalog()}
		s.save(typed)
		post := s.catalog.Board.Post(subjectID)
		for _, step := range [][2]string{{"", test.alone}, {dispute, test.disputed}, {"", test.alone}} {
			s.setOther(step[0])
			for _, job := range s.catalog.Restamps([]sections.ID{subjectID}) {
				stamped, err := job.Apply([]byte(s.text), time.Time{})
				if err != nil {
					t.Fatal(err)
				}
				s.save(string(stamped))
			}
			want := typed
			if step[1] != "" {
				want = strings.Replace(typed, "---\n# Old", fmt.Sprintf("status: %s\nwhiteboard_stamp: [%[1]s]\n---\n# Old", step[1]), 1)
			}
			if s.text != want || !s.catalog.Board.Post(subjectID).Equal(post) {
				t.Errorf("got\n%s\nwant\n%s", s.text, want)
			}
		}
	}
}

func TestARecordsOwnStatusShowsOnceAStampOfTheFirstReleaseIsExplained(t *testing.T) {
	t.Parallel()
	s := stamping{T: t, catalog: NewCatalog()}
	s.save(subjectHead + releasedStamp + "---\n# Old\n\nStatus: Accepted\n")
	s.setOther(revision)
	if own := s.catalog.Board.Post(subjectID).OwnStatus; own != "Accepted" {
		t.Errorf("got %q", own)
	}
}

func TestATemplateAmongTheDecisionsIsPassedOver(t *testing.T) {
	t.Parallel()
	const template = "status: {proposed | superseded by [x](x.md)}\n---\n# {short title}\n"
	catalog := NewCatalog()
	for name, text := range map[string]string{
		"decisions/template.md": "---\n" + template, "decisions/README.md": "# Decisions\n",
		"decisions/index.md": subjectHead + "---\n# Decisions\n", "findings/README.md": "# Findings\n",
	} {
		file, err := Decode(name, []byte(text), time.Time{}, time.Time{})
		catalog.Set(name, file, err)
	}
	if catalog.Board.Len() != 2 || len(catalog.PassedOver()) != 2 || catalog.Problems() != nil {
		t.Errorf("got %d posts, passed over %v, with the problems %v", catalog.Board.Len(), catalog.PassedOver(), catalog.Problems())
	}
	_, err := ReadRecordFile("adr/template.md", []byte("---\n"+template))
	if !errors.Is(err, ErrNotARecord) || !strings.Contains(err.Error(), "template") {
		t.Errorf("got %v", err)
	}
}

func FuzzRecordSurvivesTheTripToDisk(f *testing.F) {
	f.Add([]byte("---\nstatus: superseded by [9](0009-a.md)\nauthors: [a, b]\n---\n# 5. Queues\n\nSupersedes: 3"))
	f.Add([]byte("| Status | Date |\n|-|-|\n| Rejected | 2024-01-05 |"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := ReadRecordFile("adr/a.md", data)
		if err != nil || file.Exported {
			return
		}
		post := file.Post
		post.ID = subjectID
		post.Author = "dana"
		post.Created = time.Unix(1, 0).UTC()
		stored, err := Encode(post)
		if err != nil {
			t.Fatal(err)
		}
		if back := mustDecode(t, subjectPath, string(stored)).Post; !back.Equal(post) {
			t.Errorf("%+v came back as %+v", post, back)
		}
	})
}
