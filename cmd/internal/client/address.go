package client

import (
	"os"
	"regexp"
)

var settingsVariable = regexp.MustCompile(`\$\{(\w+)(:-[^}]*)?\}`)

// ExpandBraced fills in ${NAME} and ${NAME:-default} as Claude Code does in its settings.
// A variable that is unset and has no default stays as it is written.
func ExpandBraced(text string) string {
	return settingsVariable.ReplaceAllStringFunc(text, func(variable string) string {
		parts := settingsVariable.FindStringSubmatch(variable)
		name, fallback := parts[1], parts[2]
		if value, isSet := os.LookupEnv(name); isSet {
			return value
		}
		if fallback != "" {
			return fallback[len(":-"):]
		}
		return variable
	})
}

// IsSameServer reports whether an address, in any spelling, is the canonical one.
func IsSameServer(address, canonical string) bool {
	spelt, err := Canonical(address)
	return err == nil && spelt == canonical
}
