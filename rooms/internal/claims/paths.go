package claims

import (
	"path"
	"strings"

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

// scopeOf returns what a path or pattern claims: for a pattern, the folder above
// its first wildcard. A bracket that starts a name is none, as in app/[id]/page.tsx.
func scopeOf(pattern string) (string, error) {
	cleaned, err := Clean(pattern)
	if err != nil {
		return "", err
	}
	withoutNameBrackets := strings.ReplaceAll("/"+cleaned, "/[", "/_")[1:]
	if wildcard := strings.IndexAny(withoutNameBrackets, "*?[{"); wildcard >= 0 {
		return path.Dir(cleaned[:wildcard] + "x"), nil
	}
	return cleaned, nil
}

// covers reports whether name is scope or lies below it.
func covers(scope, name string) bool {
	return scope == root || scope == name || strings.HasPrefix(name, scope+"/")
}
