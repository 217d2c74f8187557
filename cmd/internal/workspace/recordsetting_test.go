package workspace

import (
	"slices"
	"testing"
)

func TestRecordIsAFolderOrAListOfThem(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]string{"archive: a": nil, "record:": nil, "record: a": {"a"}, "record: [a, b]": {"a", "b"}} {
		settings, err := parseSettings([]byte(text))
		if err != nil || settings.RecordErr != nil || !slices.Equal(settings.Record, want) {
			t.Errorf("%s: got %q, %v, %v", text, settings.Record, err, settings.RecordErr)
		}
	}
	for _, text := range []string{"record: {a: b}", "record: [a, {path: b}]", "record: [[a]]"} {
		settings, _ := parseSettings([]byte(text))
		if settings.Record != nil || len(settings.Warnings()) != 1 {
			t.Errorf("%s: got %q, with the warnings %q", text, settings.Record, settings.Warnings())
		}
	}
}
