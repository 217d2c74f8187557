package setup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// installedHook is one of our hooks, and where it is set.
type installedHook struct {
	ourHook
	scopeName, event, matcher string
}

// findOurHooks returns our hooks for some events, from the JSON text of one scope.
func findOurHooks(scopeName, settings string, events []string) []installedHook {
	var installed []installedHook
	for _, event := range events {
		for _, group := range gjson.Get(settings, "hooks."+event).Array() {
			for _, handler := range group.Get("hooks").Array() {
				if hook, isOurs := parseOurHook(handler); isOurs {
					installed = append(installed, installedHook{ourHook: hook, scopeName: scopeName, event: event, matcher: group.Get("matcher").String()})
				}
			}
		}
	}
	return installed
}

// eventsWithout returns those of the events that none of these hooks answers.
func eventsWithout(installed []installedHook, events []string) []string {
	var missing []string
	for _, event := range events {
		isAnswered := slices.ContainsFunc(installed, func(hook installedHook) bool { return hook.event == event && !hook.waits })
		if !isAnswered {
			missing = append(missing, event)
		}
	}
	return missing
}

// shortfalls says in what else some hooks do less than those that setup writes.
func shortfalls(installed []installedHook, groupFor func(event string) hookGroup) []string {
	var found []string
	for _, hook := range installed {
		if !covers(hook.matcher, groupFor(hook.event).Matcher) {
			found = append(found, fmt.Sprintf("the hook for %s runs only for %q, so it may miss calls and edits", hook.event, hook.matcher))
		}
	}
	hasWaiter := slices.ContainsFunc(installed, func(hook installedHook) bool { return hook.waits })
	canBeWoken := len(groupFor("Stop").Hooks) > 1
	if canBeWoken && !hasWaiter {
		found = append(found, "no hook for Stop has --wait, so an idle agent is never woken")
	}
	return slices.Compact(found)
}

// covers reports whether a hook's matcher takes everything, or has each choice of the wanted one.
func covers(matcher, wanted string) bool {
	if slices.Contains([]string{"", "*", ".*"}, matcher) {
		return true
	}
	choicesOf := func(pattern string) []string { return strings.Split(strings.Trim(pattern, "^()$"), "|") }
	isLacking := func(choice string) bool { return !slices.Contains(choicesOf(matcher), choice) }
	return !slices.ContainsFunc(choicesOf(wanted), isLacking)
}

// programsAndAddresses returns what some hooks run and which servers they name, each once.
func programsAndAddresses(installed []installedHook) (programs, addresses []string) {
	for _, hook := range installed {
		if !slices.Contains(programs, hook.program) {
			programs = append(programs, hook.program)
		}
		if hook.address != "" && !slices.Contains(addresses, hook.address) {
			addresses = append(addresses, hook.address)
		}
	}
	return programs, addresses
}
