package claims

import (
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"whiteboard/rooms/reason"
)

// root is the path that claims the whole repository.
const root = "."

// Clean returns the repository-relative form of a file's path.
func Clean(given string) (string, error) {
	const longest = 500
	name := strings.ReplaceAll(strings.TrimSpace(given), `\`, "/")
	cleaned := path.Clean(name)
	facts := reason.Facts{Path: given, Limit: longest}
	switch {
	case name == "":
		return "", reason.PathEmpty.Refuse(facts)
	case len(name) > longest:
		return "", reason.PathTooLong.Refuse(facts)
	case path.IsAbs(name) || strings.HasPrefix(name, "~/") || strings.HasPrefix(name[1:], ":/"):
		return "", reason.PathAbsolute.Refuse(facts)
	case cleaned == ".." || strings.HasPrefix(cleaned, "../"):
		return "", reason.PathOutside.Refuse(facts)
	}
	return cleaned, nil
}

// scopeOf returns what a path or pattern claims: for a pattern, the folder above its first wildcard.
func scopeOf(pattern string) (string, error) {
	cleaned, err := Clean(pattern)
	if err != nil {
		return "", err
	}
	scope := root
	for name := range strings.SplitSeq(cleaned, "/") {
		if hasWildcard(name) {
			break
		}
		scope = path.Join(scope, name)
	}
	return scope, nil
}

// routeSyntax matches the brackets and braces that web frameworks put in the real names of files and folders.
var routeSyntax = regexp.MustCompile(strings.Join([]string{
	`^\[[^*?{]*`,            // a name that starts with a bracket: [id].tsx, [[...slug]], [a]-[b]
	`[-@]\[+\pL[\w=]*\]+`,   // a parameter after a prefix: user-[id].vue, @[handle]
	`\[+\.\.\.\pL[\w=]*\]+`, // the rest of an address: docs[...path]
	`\[\.\]`,                // an escaped dot: sitemap[.]xml.ts
	`\{-?\$\w*\}`,           // a parameter in braces: post-{$id}.tsx, {-$lang}
}, "|"))

// hasWildcard reports whether one name of a path is a pattern.
func hasWildcard(name string) bool {
	withoutRoutes := routeSyntax.ReplaceAllString(name, "")
	return strings.ContainsAny(withoutRoutes, "*?[{")
}

// pathKey is what paths are compared by. Case and Unicode form do not count, since
// on macOS and Windows such spellings can name one file. It is never shown or stored.
type pathKey string

// keyOf uses upper case, which has one sigma where lower case has two.
func keyOf(name string) pathKey {
	return pathKey(strings.ToUpper(norm.NFD.String(name)))
}

func keysOf(names []string) []pathKey {
	var keys []pathKey
	for _, name := range names {
		keys = append(keys, keyOf(name))
	}
	return keys
}

// covers reports whether other is this path or lies below it.
func (k pathKey) covers(other pathKey) bool {
	return k == root || k == other || strings.HasPrefix(string(other), string(k)+"/")
}

// overlaps reports whether either path covers the other.
func (k pathKey) overlaps(other pathKey) bool {
	return k.covers(other) || other.covers(k)
}
