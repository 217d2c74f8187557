package search

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

func TestTextIsSplitIntoWords(t *testing.T) {
	for text, want := range map[string]string{ // a compound is in brackets
		"":                   "",
		"The cat's 2nd try.": "The cat's 2nd try",
		"getUser_by-ID":      "get User by ID [getUser_by-ID]",
		"HTTPServer URLs":    "HTTP Server [HTTPServer] URLs",
		"_a_ b- -c":          "a b c",
		"C++ C# ab# a+b":     "C++ C# ab a b",
		"api/users.go:40":    "api users go 40",
		"Größe étéFini":      "Größe été Fini [étéFini]",
		"a決済の b":             "a 決 済 [決済] の [済の] b",
		"done✅\uFE0F \xff":   "done ✅ \xff",
	} {
		var got []string
		for word := range words(text) {
			if word.compound {
				got = append(got, "["+word.text+"]")
			} else {
				got = append(got, word.text)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q splits into %q, want %q", text, got, want)
		}
	}
}

func TestWordsShareATerm(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{"Timers", "timer", true},
		{"leaking", "leaks", true},
		{"Café", "cafe", true},
		{"Straße", "strasse", true},
		{"Łódź", "lodz", true},
		{"Tromsø", "tromso", true},
		{"Ǿrsted", "orsted", true},
		{"Đặng", "dang", true},
		{"STRAẞE", "strasse", true},
		{"Æsir", "aesir", true},
		{"Œuvre", "oeuvre", true},
		{"Diyarbakır", "DİYARBAKIR", true},
		{"Þórður", "thordur", true},
		{"Ħamrun", "hamrun", true},
		{"οδός", "ΟΔΟΣ", true},
		{"ＡＰＩ", "api", true},
		{"don’t", "dont", true},
		{"user_id", "userID", true},
		{"C++", "C", false},
		{"v1", "v2", false},
	} {
		if got := termOf(test.a) == termOf(test.b); got != test.want {
			t.Errorf("%s has the term %s, and %s has %s", test.a, termOf(test.a), test.b, termOf(test.b))
		}
	}
}

func TestTitlesShareAGist(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{"POST /payments schema", "Schema: post payment", true},
		{"Payments schema", "The payments schema v2", true},
		{"userId format", "format of user-id", true},
		{"Payments schema", "Refunds schema", false},
		{"Step 1", "Step 2", false},
	} {
		index := NewIndex(cmp.Compare[int])
		index.Add(1, Text{Title: test.a})
		sameGist := Gist(test.a) == Gist(test.b)
		sameKey := index.GistKey(test.a) == index.GistKey(test.b)
		if sameGist != test.want || sameKey != test.want {
			t.Errorf("%q and %q: the same gist is %t, and the same key %t", test.a, test.b, sameGist, sameKey)
		}
	}
}

func FuzzWords(f *testing.F) {
	for _, seed := range []string{"getUser_by-ID x", "C++ C# a+b", "é a\u00a0\tb \xff ", "決済 a決済", " v2 ", "0ͺ0", "yearly dying skies r-eady"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		index := NewIndex(cmp.Compare[int])
		index.Add(1, Text{Title: text})
		for word := range words(text) {
			if word.text == "" || !strings.HasPrefix(text[word.start:], word.text) {
				t.Fatalf("%q is not at %d", word.text, word.start)
			}
			query := Query{terms: []string{termOf(word.text)}}
			if query.terms[0] == "" {
				continue
			}
			if query.matchWord(word.text) != 0 || !slices.Equal(find(index, query), []int{1}) {
				t.Errorf("%q is not found by its own term %q", word.text, query.terms[0])
			}
		}
		key := index.GistKey(text)
		if (key == 0) != (Gist(text) == "") || key != index.GistKey("The "+text+" v2") {
			t.Errorf("%q has the gist %q and the key %d", text, Gist(text), key)
		}
	})
}
