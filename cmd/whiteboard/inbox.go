package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/sections"
)

// followPause is how long `inbox --follow` rests between two looks at all rooms.
const followPause = 2 * time.Second

type inboxFlags struct {
	follow bool
	since  string
}

func inboxCommand() *cobra.Command {
	var flags inboxFlags
	command := withSeat(&cobra.Command{
		Use: "inbox", Short: "Show what awaits you in all your rooms", Args: cobra.NoArgs,
		Long:    "Show what awaits you in all your rooms, with the questions to human in your agents' rooms. It marks nothing as seen. With --json, each room is one line.",
		Example: "  whiteboard inbox\n  whiteboard inbox --since 1d\n  whiteboard inbox --follow",
	}, flags.show)
	command.Flags().BoolVar(&flags.follow, "follow", false, "go on, and print what is new")
	command.Flags().StringVar(&flags.since, "since", "", "also show what happened since a time, or in a duration such as 1d")
	return command
}

func (flags *inboxFlags) show(command *cobra.Command, seat *client.Seat, _ []string) error {
	since, err := tools.ParsePast(flags.since)
	if err != nil {
		return err
	}
	if !since.IsZero() { // so that the start does not move while following
		flags.since = since.UTC().Format(time.RFC3339)
	}
	for _, address := range seat.OtherServers() {
		printNote(command, "You have rooms on another server too: whiteboard inbox --url "+rooms.ShellQuote(address))
	}
	agendas, err := seat.Agendas(command.Context(), flags.since)
	printer := inboxPrinter{command: command, server: seat.URL, since: flags.since, last: map[agendaOwner]*rooms.Agenda{}}
	printed := printer.printNew(agendas)
	if err == nil && !printed && !wantsJSON(command) {
		printLine(command, nothingAwaits(len(agendas), seat))
	}
	if !flags.follow || (err != nil && len(agendas) == 0) {
		return err
	}
	return flags.keepFollowing(command, seat, printer, err)
}

func nothingAwaits(agendas int, seat *client.Seat) string {
	switch {
	case agendas > 0:
		return "Nothing awaits you."
	case seat.Given.Room != "" || seat.Given.Author != "":
		return "None of your rooms at " + seat.URL + " fits --room and --as."
	}
	return "You are in no room at " + seat.URL + ". To join one: whiteboard join NAME --token wbr_…"
}

// keepFollowing prints what is new until it is stopped. It outlasts a restart of the server, and says each trouble once.
// It ends when the user is shut out of their last room.
func (flags *inboxFlags) keepFollowing(command *cobra.Command, seat *client.Seat, printer inboxPrinter, err error) error {
	ctx := command.Context()
	hadTrouble := false
	for {
		isNewTrouble := err != nil && (!hadTrouble || client.IsTokenDead(err))
		if isNewTrouble && ctx.Err() == nil {
			printNote(command, fmt.Sprintf("whiteboard: %v\nStill following.", err))
		}
		hadTrouble = err != nil
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(followPause):
		}
		var agendas []*rooms.Agenda
		agendas, err = seat.Agendas(ctx, flags.since)
		printer.printNew(agendas)
		if client.IsTokenDead(err) && len(agendas) == 0 {
			return err
		}
	}
}

type agendaOwner struct{ room, alias string }

// inboxPrinter prints agendas, less what it has printed of them before.
type inboxPrinter struct {
	command       *cobra.Command
	server, since string
	last          map[agendaOwner]*rooms.Agenda
}

// printNew reports whether it printed anything.
func (p inboxPrinter) printNew(agendas []*rooms.Agenda) (printed bool) {
	for _, agenda := range agendas {
		owner := agendaOwner{agenda.Room, agenda.Alias}
		added := addedSince(p.last[owner], *agenda)
		p.last[owner] = agenda
		if len(added.Duties) > 0 || len(added.Events) > 0 || added.News > 0 {
			printResult(p.command, added, p.text(added))
			printed = true
		}
	}
	return printed
}

// addedSince returns an agenda without what an earlier one had. That may be nil.
func addedSince(earlier *rooms.Agenda, agenda rooms.Agenda) rooms.Agenda {
	if earlier == nil {
		return agenda
	}
	listed := map[sections.ID]bool{}
	for _, duty := range earlier.Duties {
		listed[duty.ID] = true
	}
	agenda.Duties = slices.DeleteFunc(slices.Clone(agenda.Duties), func(duty rooms.PostView) bool { return listed[duty.ID] })
	if len(earlier.Events) > 0 {
		newest := earlier.Events[len(earlier.Events)-1]
		agenda.Events = slices.DeleteFunc(slices.Clone(agenda.Events), func(event rooms.EventView) bool {
			return event.Seq <= newest.Seq && !event.At.After(newest.At) // a new room of the same name counts from 1 again
		})
	}
	agenda.EventsLost = false
	if agenda.News <= earlier.News {
		agenda.News = 0
	}
	return agenda
}

func (p inboxPrinter) text(agenda rooms.Agenda) string {
	heading := agenda.Room
	if agenda.Alias != "" {
		heading += ", as " + agenda.Alias
	}
	lines := []string{heading + ":"}
	for _, duty := range agenda.Duties {
		lines = append(lines, "  "+tools.DutyLine(duty), "    "+p.server+tools.ThreadPath(agenda.Room, duty.ID))
	}
	room := "--room " + rooms.ShellQuote(agenda.Room)
	if agenda.News > 0 {
		lines = append(lines, fmt.Sprintf("  %d unread: whiteboard pending %s --as %s", agenda.News, room, rooms.ShellQuote(agenda.Alias)))
	}
	if len(agenda.Events) > 0 {
		lines = append(lines, "  What happened (UTC):")
	}
	if agenda.EventsLost {
		lines = append(lines, fmt.Sprintf("    Earlier events are no longer kept. For the posts: whiteboard read %s --since %s", room, p.since))
	}
	for _, event := range agenda.Events {
		lines = append(lines, "    "+event.At.UTC().Format(time.DateOnly)+" "+tools.EventLine(event))
	}
	return strings.Join(lines, "\n")
}
