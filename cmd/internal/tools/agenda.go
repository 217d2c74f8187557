package tools

import (
	"context"
	"strings"
	"time"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// AgendaArgs are the arguments of agenda.
type AgendaArgs struct {
	Who
	Since    string `json:"since,omitempty" doc:"a time, or a duration such as 1d; adds the events since"`
	Borrowed bool   `json:"borrowed,omitempty" doc:"the token is an agent's, so leave out that agent's own duties"`
}

var agenda = define(Operation{
	Name: "agenda", Effect: reads, entry: entersQuietly, showsInbox: true,
	Traits:      Traits{OnlyLooks: true},
	Description: "What awaits the caller or any person. It marks nothing as shown, and is not contact. `whiteboard inbox` and the home page call it.",
}, func(_ context.Context, c *call, args *AgendaArgs) (*rooms.Agenda, error) {
	since, err := ParsePast(args.Since)
	if err != nil {
		return nil, err
	}
	return c.Agenda(since, args.Borrowed), nil
}, func(out *text, _ *AgendaArgs, agenda *rooms.Agenda) {
	out.line("Waiting in %s: %s.", agenda.Room, pluralize(len(agenda.Duties), "entry"))
	writeList(out, agenda.Duties, textBudget/2, DutyLine)
	writeList(out, agenda.Events, textBudget-100, EventLine)
})

// ParsePast reads a time, or a duration before now. Empty text gives the zero time.
func ParsePast(text string) (time.Time, error) {
	moment, ok := parseMoment(text, intoPast)
	if !ok && strings.TrimSpace(text) != "" {
		return moment, reason.BadPastTime.Refuse(reason.Facts{Given: text})
	}
	return moment, nil
}

// DutyLine words one entry of an agenda.
func DutyLine(entry rooms.PostView) string { return postLine(entry) }
