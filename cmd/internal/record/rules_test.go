package record

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"whiteboard/rooms"
	"whiteboard/sections"
)

// recordFile returns a parsed record. Its text is "path:title:digest".
func recordFile(text string) *file {
	parts := strings.Split(text, ":")
	post := &sections.Post{
		ID: sections.ID(parts[2]), Type: sections.Decision, Title: parts[1],
		Record: &sections.Record{Repository: []string{"shop"}, Path: parts[0]},
	}
	return &file{path: parts[0], digest: parts[2], read: &rooms.RecordFile{Post: post}}
}

func TestARenamedRecordStaysOneRecord(t *testing.T) {
	t.Parallel()
	type paths = map[string]string
	for name, test := range map[string]struct {
		files       string
		byGit, want paths
	}{
		"edited":                    {"a:A:3 b:Other:4", nil, paths{}},
		"renamed and edited":        {"c:A:3 b:B:2", nil, paths{"c": "a"}},
		"moved and retitled":        {"new/a:Other:3 b:B:2", nil, paths{"new/a": "a"}},
		"seen only by git":          {"c:Other:3 b:B:2", paths{"c": "a"}, paths{"c": "a"}},
		"swapped":                   {"a:B:2 b:A:1", nil, paths{"a": "b", "b": "a"}},
		"renumbered for a new one":  {"a:New:3 b:A:4 c:B:5", nil, paths{"b": "a", "c": "b"}},
		"copied":                    {"a:A:3 b:B:2 c:A:1", nil, paths{}},
		"moved onto another":        {"b:A:1", nil, paths{}},
		"retitled, with a namesake": {"a:Other:3 b:B:2 new/a:New:4", nil, paths{}},
	} {
		plan := &planner{heads: map[string]rooms.ImportedRecord{}, missing: map[string]rooms.ImportedRecord{}}
		plan.heads["a"] = rooms.ImportedRecord{ID: "d-a", Path: "a", Title: "A", Digest: "1"}
		plan.heads["b"] = rooms.ImportedRecord{ID: "d-b", Path: "b", Title: "B", Digest: "2"}
		maps.Copy(plan.missing, plan.heads)
		var changed []*file
		for text := range strings.FieldsSeq(test.files) {
			record := recordFile(text)
			delete(plan.missing, record.path)
			if plan.has(record) {
				continue
			}
			changed = append(changed, record)
			if head, known := plan.heads[record.path]; known {
				plan.overwritten = append(plan.overwritten, head)
			}
		}
		plan.findRenames(changed, test.byGit)
		got := paths{}
		for path, old := range plan.renamedFrom {
			got[path] = old.Path
		}
		if !maps.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestANewRecordAtAFormerPathRevisesNothing(t *testing.T) {
	t.Parallel()
	earlier, moved, fresh := recordFile("a:A:1"), recordFile("b:A:2"), recordFile("a:New:3")
	moved.follows = "1"
	boardOf([]*file{fresh, moved}, []*file{earlier})
	if !slices.Equal(moved.read.Post.Supersedes, []sections.ID{"1"}) || fresh.read.Post.Supersedes != nil {
		t.Errorf("the moved one revises %v, and the new one %v", moved.read.Post.Supersedes, fresh.read.Post.Supersedes)
	}
}

func TestALinkNamesOnlyAnEarlierVersionThatWasCopied(t *testing.T) {
	t.Parallel()
	l := &layout{targets: map[sections.ID]string{"d-copied": "decisions/a.md"}}
	for earlier, want := range map[sections.ID]sections.ID{"d-copied": "d-copied", "d-other": ""} {
		post := recordFile("a:A:1").read.Post
		post.Supersedes = []sections.ID{earlier}
		if got := l.linkTo(post).Follows; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestADamagedExportedPostIsNoRecord(t *testing.T) {
	t.Parallel()
	const damaged = "record/decisions/2026-01-05-cents.d-8efcvh87.md"
	text := []byte("---\nid: [\n---\nx\n")
	found := &folders{}
	records, _ := found.parse([]*file{{path: damaged, data: text}, {path: "adr/2026-01-05-cents.md", data: text}})
	if len(records) != 1 || len(found.skipped) != 1 || found.skipped[0].Path != damaged || !found.skipped[0].Damaged {
		t.Errorf("got %d records, and skipped %v", len(records), found.skipped)
	}
}

func TestAMarkShowsAnEdit(t *testing.T) {
	t.Parallel()
	const plain = "---\ntitle: Cents\n---\nNo floats.\n"
	marked := markPost(plain, "team")
	for _, test := range []struct {
		file, archive string
		intact        bool
	}{
		{marked, "team", true},
		{"\uFEFF" + strings.ReplaceAll(marked, "\n", "\r\n"), "team", true},
		{marked + "More.\n", "team", false},
		{plain, "", false},
		{plain + marked, "", false},
	} {
		if archive, intact := readPostMark(test.file); archive != test.archive || intact != test.intact {
			t.Errorf("%q: got %q, %t", test.file, archive, intact)
		}
	}
}

func TestTheIndexKeepsTitlesAndPathsAsText(t *testing.T) {
	t.Parallel()
	l := &layout{targets: map[sections.ID]string{"d-a": "../adr/1 #(x).md"}}
	for id, want := range map[sections.ID]string{"d-a": `[a \| \[b\]](../adr/1%20%23%28x%29.md)`, "d-b": `a \| \[b\]`} {
		if got := l.link("a |\n[b]", id); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnExportWritesOnlyIntoSections(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]bool{"decisions/a.md": true, "README.md": false, "decisions/../../a.md": false, "decisions/.git/a": false} {
		if isSafePath(name) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}
