package tools

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// sampleArgs has an argument of every kind that the decoder fills.
type sampleArgs struct {
	Title    string            `json:"title" also:"key"`
	Content  string            `json:"content"`
	Token    string            `json:"token" arg:"secret"`
	Choice   string            `json:"choice" enum:"approve reject notes"`
	Sources  []string          `json:"sources"`
	IDs      []string          `json:"ids" arg:"split"`
	Force    bool              `json:"force"`
	Seconds  float64           `json:"wait_seconds"`
	Hours    *float64          `json:"hours"`
	Worktree sections.Worktree `json:"worktree"`
}

func decodeAs[A any](raw string) (*A, error) {
	_, decode := Local[A]("sample", "", reads)
	return decode(json.RawMessage(raw))
}

func TestDecodeAcceptsWhatHasOneMeaning(t *testing.T) {
	for _, test := range []struct {
		name, raw string
		want      sampleArgs
	}{
		{"no arguments", ` `, sampleArgs{}},
		{"null for the arguments", `null`, sampleArgs{}},
		{"null and empty are left out", `{"hours": null, "force": "", "choice": ""}`, sampleArgs{}},
		{"a name in camel case", `{"waitSeconds": 5}`, sampleArgs{Seconds: 5}},
		{"a name with a dash", `{"Wait-Seconds": 5}`, sampleArgs{Seconds: 5}},
		{"what clients add", `{"title": "a", "wait_for_previous": true, "toolCallId": "7", "_meta": {}}`, sampleArgs{Title: "a"}},
		{"a synonym", `{"key": "a"}`, sampleArgs{Title: "a"}},
		{"one value under two names", `{"key": "a", "title": "a"}`, sampleArgs{Title: "a"}},
		{"a number as text", `{"title": 42}`, sampleArgs{Title: "42"}},
		{"a list of one as text", `{"title": ["a"]}`, sampleArgs{Title: "a"}},
		{"an object as a body", `{"content": {"a":1}}`, sampleArgs{Content: "{\n  \"a\": 1\n}"}},
		{"a choice in capitals", `{"choice": " Approve "}`, sampleArgs{Choice: "approve"}},
		{"a choice with d", `{"choice": "approved"}`, sampleArgs{Choice: "approve"}},
		{"a choice with ed", `{"choice": "rejected"}`, sampleArgs{Choice: "reject"}},
		{"a choice in the singular", `{"choice": "note"}`, sampleArgs{Choice: "notes"}},
		{"a list with gaps", `{"sources": ["a", null, " ", 7]}`, sampleArgs{Sources: []string{"a", "7"}}},
		{"a list in a string", `{"sources": "[\"a\", \"b\"]"}`, sampleArgs{Sources: []string{"a", "b"}}},
		{"one item with a comma", `{"sources": "[draft] a, b"}`, sampleArgs{Sources: []string{"[draft] a, b"}}},
		{"a list that splits", `{"ids": ["a, b,", "c"]}`, sampleArgs{IDs: []string{"a", "b", "c"}}},
		{"yes", `{"force": "Yes"}`, sampleArgs{Force: true}},
		{"one as true", `{"force": 1}`, sampleArgs{Force: true}},
		{"false in quotes", `{"force": "false"}`, sampleArgs{}},
		{"a number in quotes", `{"wait_seconds": " 1.5 "}`, sampleArgs{Seconds: 1.5}},
		{"zero is not left out", `{"hours": 0}`, sampleArgs{Hours: new(0.0)}},
		{"an object", `{"worktree": {"branch": "main"}}`, sampleArgs{Worktree: sections.Worktree{Branch: "main"}}},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, err := decodeAs[sampleArgs](test.raw)
			if err != nil || !reflect.DeepEqual(*got, test.want) {
				t.Errorf("%s gave %+v, %v; want %+v", test.raw, *got, err, test.want)
			}
		})
	}
}

func TestDecodeRefusesTheRest(t *testing.T) {
	for _, test := range []struct {
		raw  string
		want reason.Reason
	}{
		{`[]`, reason.ArgumentsNotAnObject},
		{`{"title":`, reason.ArgumentsNotAnObject},
		{`{"colour": "red"}`, reason.ArgumentUnknown},
		{`{"wait_for_previous": true, "wait_for": "ann"}`, reason.ArgumentUnknown},
		{`{"key": "a", "title": "b"}`, reason.ArgumentTwice},
		{`{"title": ["a", "b"]}`, reason.ArgumentNotText},
		{`{"title": {}}`, reason.ArgumentNotText},
		{`{"choice": "maybe"}`, reason.ArgumentNotAChoice},
		{`{"sources": {}}`, reason.ArgumentNotAList},
		{`{"sources": [["a"]]}`, reason.ArgumentNotAList},
		{`{"force": 2}`, reason.ArgumentNotABoolean},
		{`{"wait_seconds": "soon"}`, reason.ArgumentNotANumber},
		{`{"wait_seconds": -1}`, reason.ArgumentNotANumber},
		{`{"hours": "NaN"}`, reason.ArgumentNotANumber},
		{`{"hours": "Inf"}`, reason.ArgumentNotANumber},
		{`{"worktree": {"colour": "red"}}`, reason.ArgumentHasWrongFields},
		{`{"worktree": "main"}`, reason.ArgumentHasWrongFields},
	} {
		if _, err := decodeAs[sampleArgs](test.raw); reason.Of(err) != test.want {
			t.Errorf("%s gave %v; want %s", test.raw, err, test.want)
		}
	}
}

func TestDecodeOfARequiredArgument(t *testing.T) {
	type required struct {
		Title string `json:"title" arg:"required" also:"key"`
	}
	for _, test := range []struct {
		raw, want string
		refusal   reason.Reason
	}{
		{raw: `{}`, refusal: reason.ArgumentMissing},
		{raw: `{"title": null}`, refusal: reason.ArgumentMissing},
		{raw: `{"title": ""}`, want: ""},
		{raw: `{"key": "", "title": "a"}`, want: "a"},
		{raw: `{"key": "a", "title": ""}`, want: "a"},
	} {
		got, err := decodeAs[required](test.raw)
		if got.Title != test.want || reason.Of(err) != test.refusal {
			t.Errorf("%s gave %q, %v; want %q, %q", test.raw, got.Title, err, test.want, test.refusal)
		}
	}
}

func TestDecodeMasksATokenUnlessTheArgumentTakesOne(t *testing.T) {
	token := "wbm_" + strings.Repeat("a", 26)
	for _, test := range []struct {
		raw  string
		kept bool
	}{
		{raw: `{"token": "TOKEN"}`, kept: true},
		{raw: `{"title": "use TOKEN"}`},
		{raw: `{"sources": ["TOKEN"]}`},
		{raw: `{"worktree": {"branch": "TOKEN"}}`},
	} {
		got, err := decodeAs[sampleArgs](strings.ReplaceAll(test.raw, "TOKEN", token))
		if err != nil {
			t.Fatal(err)
		}
		encoded, err := json.Marshal(got)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(encoded), token) != test.kept {
			t.Errorf("%s gave %s", test.raw, encoded)
		}
	}
}
