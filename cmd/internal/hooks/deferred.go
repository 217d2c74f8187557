package hooks

import (
	"cmp"
	"slices"
	"strings"
)

// toolFailed is the event after a call that failed, in a client that would show the model the call's arguments.
const toolFailed = "PostToolUseFailure"

// replaceFailure has the model read only the server's words of a failed call, and so no token that was filled in.
func (h *hook) replaceFailure() *Answer {
	if h.use.operation == nil {
		return nil
	}
	return &Answer{Decision: "block", Reason: strings.Join(append([]string{h.use.result}, h.takeDeferred()...), "\n")}
}

// withDeferred keeps back the words that the client would drop at this event, and adds them to the next answer that it passes on.
func (h *hook) withDeferred(answer *Answer) *Answer {
	if h.Seat == nil {
		return answer
	}
	var specific Specific
	if answer != nil {
		specific = *cmp.Or(answer.Specific, &specific)
	}
	switch {
	case h.dropsContext && specific.Context != "":
		h.updateMemory(func(m *memory) {
			if !slices.Contains(m.Deferred, specific.Context) {
				m.Deferred = append(m.Deferred, specific.Context)
			}
		})
		specific.Context = ""
		return &Answer{Specific: &specific}
	case h.takesDeferred:
		if deferred := h.takeDeferred(); len(deferred) > 0 {
			words := strings.Join(append(deferred, specific.Context), "\n")
			return &Answer{Specific: &Specific{Event: h.Name, Context: strings.TrimSpace(words)}}
		}
	}
	return answer
}

func (h *hook) takeDeferred() (deferred []string) {
	h.updateMemory(func(m *memory) {
		deferred = m.Deferred
		m.Deferred = nil
	})
	return deferred
}
