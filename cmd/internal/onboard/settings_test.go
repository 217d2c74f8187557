package onboard

import "testing"

func TestSettingsAreAddedAndEveryByteIsKept(t *testing.T) {
	t.Parallel()
	added := []setting{newSetting("archive", "2024"), newSetting("record", []string{"docs/adr", "a, b"})}
	const both = "archive: \"2024\"\nrecord: [docs/adr, 'a, b']\n"
	const refused = ""
	for before, want := range map[string]string{
		"":                              both,
		"# ours":                        "# ours\n" + both,
		"---\n":                         "---\n" + both,
		"checks:\n  unit: [go] # why\n": "checks:\n  unit: [go] # why\n" + both,
		"\uFEFFguard: tell\r\n":         "\uFEFFguard: tell\r\narchive: \"2024\"\r\nrecord: [docs/adr, 'a, b']\r\n",
		"  guard: tell\n":               "  guard: tell\n  archive: \"2024\"\n  record: [docs/adr, 'a, b']\n",
		"{guard: tell} # flow\n":        "{record: [docs/adr, 'a, b'], archive: \"2024\", guard: tell} # flow\n",
		"guard: tell\n...\n":            "record: [docs/adr, 'a, b']\narchive: \"2024\"\nguard: tell\n...\n",
		"note: |\n  no newline":         "record: [docs/adr, 'a, b']\narchive: \"2024\"\nnote: |\n  no newline",
		"archive: # later\nrecord:\n":   "archive: \"2024\" # later\nrecord: [docs/adr, 'a, b']\n",
		"archive: ''\n":                 refused,
		"- a list\n":                    refused,
		"\xff\xfea\x00:\x00 \x00b\x00":  refused,
	} {
		if got, _ := addSettings([]byte(before), added); string(got) != want {
			t.Errorf("%q became %q, want %q", before, got, want)
		}
	}
}
