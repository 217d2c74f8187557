package tools_test

import (
	"encoding/json"
	"testing"

	"whiteboard/cmd/internal/tools"
)

func TestASchemaHoldsTheListedArgumentsInTheirOrder(t *testing.T) {
	for _, test := range []struct {
		params []tools.Param
		want   string
	}{
		{nil, `{"type":"object","properties":{}}`},
		{
			[]tools.Param{{Name: "title", Type: "string", Required: true}, {Name: "sources", Type: "array"}},
			`{"type":"object","properties":{"title":{"type":"string"},"sources":{"type":"array","items":{"type":"string"}}},"required":["title"]}`,
		},
		{
			[]tools.Param{{Name: "old", Type: "string", Required: true, Unlisted: true}, {Name: "mode", Type: "string", Doc: "how", Enum: []string{"a", "b"}}},
			`{"type":"object","properties":{"mode":{"type":"string","description":"how","enum":["a","b"]}}}`,
		},
	} {
		op := tools.Operation{Params: test.params}
		got, err := json.Marshal(op.Schema())
		if err != nil || string(got) != test.want {
			t.Errorf("got %s, %v\nwant %s", got, err, test.want)
		}
	}
}
