package sections

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Doubt says how sure it is, from its spelling alone, that a citation means a path.
// One that exists in a worktree is a path, whatever the doubt.
type Doubt int

// The degrees of doubt.
const (
	// Certain is a path. If it does not exist, it is gone.
	Certain Doubt = iota
	// Likely may be a branch or an image. If it does not exist, that is said, and nothing fails.
	Likely
	// Unlikely is more often a host, a product or a plain word. If it does not exist, it is no citation.
	Unlikely
)

var (
	domainName = regexp.MustCompile(`(?i)^(localhost|docs\.rs|www\..+|[\w.-]+\.(\d+|com|org|net|edu|gov|io|ai|co|dev|app|me|uk|de|local|internal|lan|svc|cloud))$`)
	// productName matches Node.js and its kin.
	productName = regexp.MustCompile(`^([A-Z][A-Za-z0-9]*|node|next|nuxt|vue|three|d3)\.js$`)
	// buildFile matches the usual files that have no extension.
	buildFile = regexp.MustCompile(`^((Make|Docker|Container|Gem|Rake|Jenkins|Proc|Just|Vagrant|Caddy|Pip|Pod|Brew)file|CODEOWNERS|README|LICENSE|BUILD)$`)
	// unsureName matches what may be no path of this repository though it ends like one: a pattern, a
	// shortened path, or one in a home folder, in a package or on a host.
	unsureName = regexp.MustCompile(`[*?{<…]|\.\.\./|^[~$%@]|^[^./][^/]*\.[^/]*/`)
	// scriptName matches a file's name that may as well be chart.js or process.env.
	scriptName = regexp.MustCompile(`^\w+\.(js|env)$`)
	extension  = regexp.MustCompile(`^\.[A-Za-z][\w+-]*$`)
	hasLetter  = regexp.MustCompile(`\pL`)

	fileExtensions = strings.Fields(`adoc astro bash bat bazel bzl c cc cfg cjs clj cmake conf cpp cs csproj css csv cue cxx dart
		ejs env erb erl ex exs fs gemspec gitignore go gql gradle graphql groovy h hcl hpp hs htm html ini ipynb java jl js json jsonc jsx kt kts
		less lock lua m md mdx mjs mk ml mod nix php pl prisma properties proto ps1 py pyi r rake rb rs rst sass scala scss sh sol sql sum
		svelte svg swift tex tf tfvars tmpl toml tpl ts tsv tsx txt vb vue xml yaml yml zig zsh`)
)

// doubtOf judges a path as it was written. alone says that the citation is all of its source.
func doubtOf(written string, cited Citation, alone bool) (doubt Doubt, mayBePath bool) {
	firstFolder, _, hasFolder := strings.Cut(written, "/")
	suffix := path.Ext(written)
	hasExtension := extension.MatchString(suffix)
	isFileName := isKnownExtension(strings.TrimPrefix(suffix, ".")) || buildFile.MatchString(path.Base(written))
	isPlainWord := !hasFolder && !hasExtension && !isFileName
	switch {
	case !hasLetter.MatchString(written), isPlainWord && cited.Whole && !alone:
		return Unlikely, false
	case !cited.Whole && IsHash(cited.Commit):
		return Certain, true
	case domainName.MatchString(firstFolder), productName.MatchString(written) && cited.Whole, isPlainWord:
		return Unlikely, true
	case firstFolder == "" && !isFileName: // a route, as in "POST /payments"
		return Unlikely, true
	case unsureName.MatchString(written), scriptName.MatchString(written) && cited.Whole:
		return Likely, true
	case hasFolder && (isFileName || strings.HasSuffix(written, "/")):
		return Certain, true
	case !cited.Whole && hasFolder && hasExtension:
		return Certain, true
	case isFileName && (alone || !cited.Whole):
		return Certain, true
	case isFileName, !cited.Whole, hasFolder && (alone || hasExtension):
		return Likely, true
	}
	return Unlikely, true
}

func isKnownExtension(letters string) bool {
	return slices.Contains(fileExtensions, strings.ToLower(letters))
}
