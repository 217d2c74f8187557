package sections_test

import (
	"slices"
	"testing"

	"whiteboard/sections"
)

func TestEachEntryTypeHasItsOwnSectionAndLetter(t *testing.T) {
	taken := map[string]bool{sections.Answer.Letter(): true, string(sections.Other): true}
	for _, row := range sections.EntryTypes() {
		for _, name := range []string{row.Letter, string(row.Section)} {
			if name == "" || taken[name] {
				t.Errorf("%s: %q is empty or taken", row.Type, name)
			}
			taken[name] = true
		}
		if row.Blurb == "" {
			t.Errorf("%s has no blurb", row.Type)
		}
		for _, name := range []string{string(row.Type), " " + string(row.Section)} {
			section, known := sections.ParseSection(name)
			if !known || section.Type() != row.Type {
				t.Errorf("%q is read as %s", name, section)
			}
		}
		id := row.Letter + "-7k2mxa4e"
		if !slices.Equal(sections.CitedPosts([]string{id}), []sections.ID{sections.ID(id)}) {
			t.Errorf("%s cannot be cited", id)
		}
	}
}

func TestAnUnknownTypeIsNeitherAReplyNorRevisable(t *testing.T) {
	unknown := sections.Type("poem")
	if unknown.IsReply() || unknown.Revisable() || unknown.Asserts() || unknown.Section() != sections.Other {
		t.Errorf("got %+v in %s", unknown.Traits(), unknown.Section())
	}
	if _, known := sections.ParseSection("answers"); known {
		t.Error("a type of reply has a section")
	}
	if cited := sections.CitedPosts([]string{"x-7k2mxa4e", "e-commerce"}); len(cited) > 0 {
		t.Errorf("%v are taken for posts", cited)
	}
}
