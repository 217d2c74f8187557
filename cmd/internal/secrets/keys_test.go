package secrets

import (
	"strings"
	"testing"
)

// filler returns so many characters of a made-up key. Keys are put together here so that no scanner finds one in this file.
func filler(length int) string { return strings.Repeat("q7Zr2Lm9Xw", 20)[:length] }

func pem(gap string) string {
	label := "RSA PRIVATE" + " KEY-----"
	return strings.Join([]string{"-----BEGIN " + label, filler(64), filler(64), "abc=", "-----END " + label}, gap)
}

func TestAPrivateKeyThatHasLostItsStartIsFound(t *testing.T) {
	rest := pem("\n")[40:]
	if found := Find("…" + rest + "\nFAIL"); len(found) != 1 || found[0].Text != rest {
		t.Errorf("found %q", found)
	}
	if found := Find("In " + filler(64) + " we strip -----END PRIVATE" + " KEY-----"); found != nil {
		t.Errorf("in a sentence, found %q", found)
	}
}

func TestEachKindOfKeyIsFoundWhole(t *testing.T) {
	for key, kind := range map[string]string{
		pem("\n"):                   "a private key",
		pem(`\n`):                   "a private key",
		pem("\r\n  "):               "a private key",
		"AKIA" + "Q7ZR2LM5XWQ7ZR2L": "an AWS access key",
		"ghp_" + filler(36):         "a GitHub token",
		"github_pat_" + filler(22) + "_" + filler(59):    "a GitHub token",
		"glpat-" + filler(20):                            "a GitLab token",
		"sk-ant-" + "api03-" + filler(95):                "an Anthropic key",
		"sk-proj-" + filler(120):                         "an OpenAI key",
		"AIza" + filler(35):                              "a Google API key",
		"xoxb-" + "1234567890-1234567890-" + filler(24):  "a Slack token",
		"hooks.slack.com/services/T01/B02/" + filler(24): "a Slack webhook",
		"sk_live_" + filler(24):                          "a Stripe key",
		"npm_" + filler(36):                              "an npm token",
		"pypi-AgE" + filler(80):                          "a PyPI token",
		"hf_" + filler(34):                               "a Hugging Face token",
		"SG." + filler(22) + "." + filler(43):            "a SendGrid key",
	} {
		for _, around := range []string{"%", "KEY=%\n", `{"key": "%"}`, `one\n% two`, "a?token%3D%&b", "\x1b[31m%\x1b[0m"} {
			at := strings.LastIndex(around, "%")
			text := around[:at] + key + around[at+1:]
			found := Find(text)
			if len(found) != 1 || found[0] != (Key{kind, key}) {
				t.Errorf("%s in %q: found %q", kind, around, found)
			}
			if got, want := Without(text, found), around[:at]+"[masked]"+around[at+1:]; got != want {
				t.Errorf("masked %q, want %q", got, want)
			}
		}
	}
	if found := Find("aws_secret_access_key = " + filler(40)); len(found) != 1 || found[0].Text != filler(40) {
		t.Errorf("an AWS secret key: found %q", found)
	}
}

func TestOrdinaryTextHoldsNoKey(t *testing.T) {
	for _, text := range []string{
		"commit 9f2c1ab04e5d6c7b8a9f0e1d2c3b4a5968778695, sha256:" + strings.Repeat("0123456789abcdef", 4),
		"550e8400-e29b-41d4-a716-446655440000 h1:" + filler(43) + "=",
		"The risk-admin-" + strings.Repeat("dashboard-", 8) + "page, task-proj-" + filler(70),
		"Tokens start with ghp_ or sk_live_, as in ghp_" + strings.Repeat("x", 36),
		"AKIA" + "IOSFODNN7EXAMPLE, ASIAPACIFIC, npm_config_registry, hf_hub_download",
		"A file that starts with -----BEGIN PRIVATE" + " KEY----- is refused.",
		"-----BEGIN PUBLIC KEY-----\n" + filler(64) + "\n-----END PUBLIC KEY-----",
		"data:image/png;base64," + filler(30) + "AIza" + filler(60),
		"Dropped secret_access_key: 9f2c1ab04e5d6c7b8a9f0e1d2c3b4a5968778695",
		"secret_access_key = ${AWS_SECRET_ACCESS_KEY}",
	} {
		if found := Find(text); found != nil {
			t.Errorf("found %q in %q", found, text)
		}
	}
}
