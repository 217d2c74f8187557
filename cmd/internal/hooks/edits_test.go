package hooks

import "testing"

func TestAReplacementForgivesWhitespaceAndNoOtherWord(t *testing.T) {
	const text = "\tif a {\n\t\tb(é)\n\t}\nb(é)\n"
	for change, want := range map[replacement]string{
		{Old: "b(é)", New: "c"}:                  "\tif a {\n\t\tc\n\t}\nb(é)\n",
		{Old: "b( é )", New: "c", All: true}:     "\tif a {\n\t\tc\n\t}\nc\n",
		{Old: "if a {\r\n  b(é)\r\n}", New: "c"}: "\tc\nb(é)\n",
		{Old: "if b {", New: "c"}:                text,
		{Old: "   ", New: "c"}:                   text,
	} {
		if got := change.apply(text); got != want {
			t.Errorf("%+v: got %q", change, got)
		}
	}
}

func TestAReplacementForgivesTheShapeOfQuotes(t *testing.T) {
	const text = "a\n\t// In “cents”\nb 'c'\n"
	for old, want := range map[string]string{
		"“cents”":    "a\n\t// In new\nb 'c'\n",
		`In "cents"`: "a\n\t// new\nb 'c'\n",
		"    b  ‘c’": "a\n\t// In “cents”\nnew\n",
		"not there":  text,
		"":           text,
	} {
		if got := (replacement{Old: old, New: "new"}).apply(text); got != want {
			t.Errorf("%q: got %q, want %q", old, got, want)
		}
	}
}
