package sections_test

import (
	"slices"
	"strings"
	"testing"

	"whiteboard/sections"
)

// spell gives each citation's key, after a ? if it is only likely and after ?? if it is unlikely.
func spell(source string) string {
	var keys []string
	for _, cited := range sections.Citations(source) {
		keys = append(keys, strings.Repeat("?", int(cited.Doubt))+cited.Key())
	}
	return strings.Join(keys, " ")
}

func TestCitationsAreReadAsTheyAreTyped(t *testing.T) {
	for want, sources := range map[string][]string{
		"api/pay.go:5-9": {
			"api/pay.go:5-9", " ./api/pay.go:5-9 ", `api\pay.go:5-9`, "`api/pay.go:5-9`", `"api/pay.go:5-9"`, "'api/pay.go:5-9'", "“api/pay.go:5-9”",
			"**api/pay.go:5-9**", "<api/pay.go:5-9>", "(api/pay.go:5-9)", "api/pay.go#L5-L9", "api/pay.go#L5-9", "api/pay.go:L5-L9", "api/pay.go#L5C2-L9C4",
			"api/pay.go:5–9", "api/pay.go:5 - 9", "api/pay.go:5..9", "api/pay.go:5:3-9:1", "api/pay.go: 5-9", "api/pay.go(5-9)", "`api/pay.go`:5-9",
			"api/pay.go lines 5-9", "api/pay.go, lines 5 to 9", "`api/pay.go` (lines 5-9)", "api/pay.go L5-L9", "lines 5-9 of api/pay.go.",
			"[the handler](api/pay.go#L5-L9)", "see api/pay.go:5-9.", "api/pay.go:5-9 (the retry)", "api/pay.go:5-9 — the retry", "api/pay.go:5-9: the retry",
			"- api/pay.go:5-9", "the retry (in api/pay.go:5-9), twice", "api/pay.go:5-9 and api/pay.go#L5-L9",
			"api/pay.go:Charge:5-9", "api/pay.go:Charge (lines 5-9)", "api/pay.go#Charge L5-L9", "api/pay.go, in Charge(), at lines 5-9", "api/pay.go:lines 5-9",
			"api/pay.go 5-9", "api/pay.go (5-9)", "api/pay.go[5-9]", "api/pay.go lines 5 through 9", "api/pay.go:~5-9", "api/pay.go：5-9。", "api/pay.go: 5-9 (the retry)",
			"api/pay.go:5-9's", "api/pay.go:5-9(Charge)", "api/pay.go:5-9—the retry", "api/pay.go:5-9…", "*api/pay.go:5-9*", "api/pay.go?plain=1#L5-L9",
			"file:api/pay.go:5-9", "path=api/pay.go:5-9", "HEAD:api/pay.go:5-9", "[`pay.go:5-9`](api/pay.go)",
		},
		"pay.go:5":                     {"pay.go:5", "pay.go:5:12", "pay.go#L5", "pay.go line 5", "pay.go:5:12: undefined", "pay.go:5 - the retry", "pay.go:5:func", "pay.go(5,12)", "pay.go:5ff", "pay.go ~L5", "pay.go:5; 2024-01-05", "pay.go:5; 2024-2025", "pay.go:5; 2-3 retries are enough", "pay.go:5 (backoff), 50-100 ms", "pay.go:5 (address), :80 by default"},
		"pay.go:5-9@9f2c1ab":           {"pay.go:5-9@9f2c1ab", "pay.go:5-9 @9f2c1ab", "pay.go:5-9 @ 9f2c1ab", "pay.go@9f2c1ab:5-9", "`pay.go:5-9@9f2c1ab`.", "pay.go:5-9 (commit 9f2c1ab)", "9f2c1ab:pay.go:5-9"},
		"pay.go:5@main":                {"pay.go:5@main"},
		"pay.go:5 pay.go:9-12":         {"pay.go:5,9-12", "pay.go:5, 9-12", "pay.go lines 5 and 9-12", "pay.go:5 (Charge), 9-12 (Refund)", "pay.go:5, :9-12", "pay.go:5;9-12"},
		"a.go:1 a.go:3-4 a.go:6-7":     {"a.go:1 (one); 3-4 (two); 6-7"},
		"a.go:1 b.go:2":                {"a.go:1, b.go:2", "a.go:1 and b.go:2", "a.go:1; b.go:2", "a.go:1,b.go:2", "a.go:1->b.go:2", "a.go:1|b.go:2"},
		"x/a.go x/b.go x/c.go":         {"x/a.go,x/b.go,x/c.go"},
		"Makefile:3":                   {"Makefile:3", "Makefile line 3", "line 3 of Makefile"},
		"Makefile":                     {"Makefile", "Makefile:test"},
		"api/pay.go":                   {"api/pay.go", "api/pay.go:Charge", "api/pay.go::Charge", "api/pay.go#charge", "see api/pay.go for why", "api/pay.go:Charge()", "api/pay.go's Charge", "api/pay.go::Test[a/b]", "api/pay.go uses L2 caches"},
		"api":                          {"api/", "all of `api/`"},
		"env=prod/a.csv":               {"env=prod/a.csv"},
		"pay.go":                       {"pay.go"},
		".env:1":                       {".env:1"},
		"/src/repo/pay.go:1":           {"/src/repo/pay.go:1", "file:///src/repo/pay.go#L1"},
		"C:/repo/pay.go:1":             {`C:\repo\pay.go:1`},
		"app/[[...slug]]/page.tsx:3":   {"app/[[...slug]]/page.tsx:3", "(app/[[...slug]]/page.tsx:3)"},
		"(auth)/[id].ts:3":             {"(auth)/[id].ts:3"},
		"packages/@acme/ui/index.ts:3": {"packages/@acme/ui/index.ts:3"},

		"?api/pay.go:5":        {"[api/pay.go:5](https://example.com/acme/x/blob/main/api/pay.go#L5)"},
		"?example.fr/a/b.html": {"example.fr/a/b.html"},
		"?~/notes.md":          {"~/notes.md"},
		"?api/{a,b}.go":        {"api/{a,b}.go"},
		"?src/.../pay.go:5":    {"src/.../pay.go:5"},
		"?@acme/ui/index.ts":   {"@acme/ui/index.ts"},
		"?chart.js":            {"chart.js"},
		"?pay.go":              {"as in pay.go"},
		"?internal/billing":    {"internal/billing"},
		"?acme/api:2":          {"acme/api:2"},
		"?api/*.go":            {"api/*.go"},

		"??ghcr.io/acme/api:2":       {"ghcr.io/acme/api:2"},
		"??example.com:443":          {"example.com:443"},
		"??localhost:8080":           {"localhost:8080"},
		"??configure:3":              {"configure:3"},
		"??docs.rs/serde/index.html": {"docs.rs/serde/index.html"},
		"??Node.js":                  {"the Node.js manual"},
		"??/payments":                {"POST /payments"},
		"??TCP/IP":                   {"how TCP/IP works"},
		"??github.com/acme/x/a.go":   {"github.com/acme/x/a.go"},

		"": {
			"my own word", "met at 10:30", "agreed in v1.2 at 10:30", "192.0.2.1:5432", "d-7k2mxa4e", "RFC 9110", "PR #412", "", "24/7",
			"https://example.com:8080/a.go:5", "[the spec](https://example.com/a.md#L5)",
		},
	} {
		for _, source := range sources {
			if got := spell(source); got != want {
				t.Errorf("%q: got %q, want %q", source, got, want)
			}
		}
	}
}

func TestAPathMayHaveSpaces(t *testing.T) {
	found := sections.Citations("see docs/my notes.md:3")
	got := found[len(found)-1].Paths()
	if want := []string{"see docs/my notes.md", "docs/my notes.md", "notes.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzCitation(f *testing.F) {
	f.Add("see `a.go` (lines 5 to 9), [b](b.go#L1) and (c/[d].ts:1,2@abcdef1).")
	f.Fuzz(func(t *testing.T, source string) {
		for _, cited := range sections.Citations(source) {
			if cited.Path == "" || cited.First < 0 || (cited.Whole && cited.Last != 0) {
				t.Errorf("%q gave %+v", source, cited)
			}
		}
	})
}

func TestAYearAfterACitationIsNoLine(t *testing.T) {
	for source, want := range map[string]string{
		"a.go:3-4, 2024 audit": "a.go:3-4", "a.go:3, 7, 2024-03-01": "a.go:3 a.go:7", "a.go:3, 2024": "a.go:3 a.go:2024", "a.go:3, 2024 to 2030": "a.go:3 a.go:2024-2030",
	} {
		if got := spell(source); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
