package secrets

import (
	"regexp"
	"slices"
	"strings"
)

// Key is a key that was found in a text.
type Key struct {
	// Kind says what it is, as in "a GitHub token".
	Kind string
	Text string
}

// shape is one kind of key. A text without one of its hints is not searched for it.
type shape struct {
	kind    string
	hints   []string
	pattern *regexp.Regexp
}

// newShape makes a shape whose key is no part of a longer word. It may follow an escape, such as \n or %3D, or a colour code.
func newShape(kind, hints, key string) shape {
	const before = `(?:^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-Fa-f]{2}|\[[0-9;]*m)`
	return shape{kind, strings.Fields(hints), regexp.MustCompile(before + `(` + key + `)`)}
}

const (
	pemLabel = `(?:[A-Z0-9]+ )*PRIVATE KEY(?: BLOCK)?-----`
	// pemGap is what stands between the lines of a private key, also in a JSON string or a quotation.
	pemGap = `(?:[\s>]|\\[nr])`
	// pemLineEnd is such a gap that starts with the end of a line.
	pemLineEnd = `(?:[\r\n]|\\[nr])` + pemGap + `*`
)

// shapes holds only keys that announce themselves, so that no hash, id or sentence is taken for one.
var shapes = []shape{
	newShape("a private key", "PRIVATE", `-----BEGIN `+pemLabel+`(?:`+pemGap+`+[A-Za-z-]+: [^\n\\]*)*(?:`+pemGap+`*[A-Za-z0-9+/=]{40,})+`+
		`(?:(?:`+pemGap+`+[A-Za-z0-9+/=]+){0,2}`+pemGap+`*-----END `+pemLabel+`)?`),
	// A check's output, or a quotation of it, may have lost its start.
	{"a private key", []string{"PRIVATE"}, regexp.MustCompile(`((?:[A-Za-z0-9+/=]+` + pemLineEnd + `)?(?:[A-Za-z0-9+/=]{60,}` + pemLineEnd + `)+` +
		`(?:[A-Za-z0-9+/=]+` + pemLineEnd + `){0,2}-----END ` + pemLabel + `)`)},
	newShape("an AWS access key", "AKIA ASIA", `A[KS]IA[A-Z2-7]{16}\b`),
	{"an AWS secret key", []string{"ecret", "ECRET"}, regexp.MustCompile(`(?i)secret_?access_?key["']?\s*[=:]\s*["']?([A-Za-z0-9+/]{40})(?:[^A-Za-z0-9+/]|$)`)},
	newShape("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `gh[pousr]_[A-Za-z0-9]{36,}|github_pat_[A-Za-z0-9]{22}_[A-Za-z0-9]{59,}`),
	newShape("a GitLab token", "glpat-", `glpat-[\w-]{20,}(?:\.[0-9a-z]{2}\.[0-9a-z]{9})?`),
	newShape("an Anthropic key", "sk-ant-", `sk-ant-[a-z]+\d\d-[\w-]{40,}`),
	newShape("an OpenAI key", "sk-proj- sk-svcacct- sk-admin- T3BlbkFJ", `sk-(?:proj|svcacct|admin)-[\w-]{60,}|sk-[A-Za-z0-9]{20}T3BlbkFJ[A-Za-z0-9]{20}`),
	newShape("a Google API key", "AIza", `AIza[\w-]{35}`),
	newShape("a Slack token", "xox", `xox[abpr]-\d{8,}-[A-Za-z0-9-]{20,}`),
	newShape("a Slack webhook", "hooks.slack.com", `hooks\.slack\.com/services/T[A-Z0-9]+/B[A-Z0-9]+/[A-Za-z0-9]{24}`),
	newShape("a Stripe key", "k_live_", `[sr]k_live_[A-Za-z0-9]{24,}`),
	newShape("an npm token", "npm_", `npm_[A-Za-z0-9]{36}\b`),
	newShape("a PyPI token", "pypi-AgE", `pypi-AgE[\w-]{50,}`),
	newShape("a Hugging Face token", "hf_", `hf_[A-Za-z0-9]{34}\b`),
	newShape("a SendGrid key", "SG.", `SG\.[\w-]{22}\.[\w-]{43}`),
}

// Find returns the keys in a text, each once.
func Find(text string) []Key {
	var keys []Key
	seen := map[string]bool{}
	ends := map[int]bool{}
	for _, shape := range shapes {
		if !slices.ContainsFunc(shape.hints, func(hint string) bool { return strings.Contains(text, hint) }) {
			continue
		}
		for _, match := range shape.pattern.FindAllStringSubmatchIndex(text, -1) {
			start, end := match[2], match[3]
			isPartOfOne := ends[end]
			ends[end] = true
			if key := text[start:end]; !seen[key] && !isPartOfOne && !isPlaceholder(key) {
				seen[key] = true
				keys = append(keys, Key{shape.kind, key})
			}
		}
	}
	return keys
}

// isPlaceholder reports whether a key is one from a manual, is a hash, or ends in a run such as xxxxxxxxxxxx.
func isPlaceholder(key string) bool {
	const run = 12
	isExample := strings.HasSuffix(key, "EXAMPLE") || strings.HasSuffix(key, "EXAMPLEKEY")
	isHash := strings.Trim(key, "0123456789abcdef") == ""
	return isExample || isHash || strings.HasSuffix(key, strings.Repeat(key[len(key)-1:], run))
}

// Masked returns a text without any of its keys.
func Masked(text string) string { return Without(text, Find(text)) }

// Without returns a text with "[masked]" in place of each of some keys.
func Without(text string, keys []Key) string {
	var pairs []string
	for _, key := range keys {
		pairs = append(pairs, key.Text, "[masked]")
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
