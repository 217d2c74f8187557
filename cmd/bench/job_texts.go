package main

import "strings"

// The texts of the job: a service that books meeting rooms, and its client. Their sizes are those of a real job's posts.
const (
	rulesTitle = "House rules"
	rulesText  = `- Go's standard library and nothing else.
- Times are whole minutes, never seconds.
- A failure is JSON with a stable code.
- All state is kept in a single file on disk.
- The server listens on loopback, and tests pick a free port.

For whatever else the product should do, ask the hub.`

	briefText = `We are making roombook, a small booking service for meeting rooms; try to be done in a quarter of an hour. Start with the decision 'House rules'.
- server (worktree and branch server): the JSON service with rooms, bookings, free slots and a day's agenda, in server.go with server_test.go. The wire format is yours: publish it before anything else, as the contract 'Booking API'.
- client (worktree and branch client): a terminal client for that service, in client.go with client_test.go. Publish its usage as the contract 'Client usage'. Check in as working once you begin to build on the wire format.
- manual (worktree and branch manual): a page for users, in MANUAL.md.
Everyone: track your work as a task with the check unit, a required review and the contracts that you depend on, and commit to your own branch. server and client review one another, client reviews manual, and the hub merges.`

	apiTitle       = "Booking API"
	apiOpenRule    = "Two bookings that only touch, one ending as the next begins, do not clash (NOT SETTLED: the hub is asked)."
	apiSettledRule = "A room stays blocked for five minutes after each booking, unless the same person holds the next one too, in which case the two may touch."
	apiFirst       = `Start it with "roombook-server -port 7400 -state rooms.json". It listens on loopback. With -port 0 it takes any free port, and prints "ready at http://127.0.0.1:PORT" as its first line.
Tests can call NewHandler(statePath), which returns an http.Handler for httptest, and Close on it, which writes out whatever is still unsaved.

Everything is JSON. A time is written 2031-03-04T09:30, in the office's own time. Names of rooms and people have 1 to 32 letters, digits or dashes, and their case matters.

| Call | Takes | Gives |
|---|---|---|
| PUT /rooms/{room} | {"seats":8,"features":["screen","phone"]} (1 seat or more) | 201 Room |
| GET /rooms | | 200 {"rooms":[Room]}, by name |
| GET /rooms/{room} | | 200 Room |
| POST /rooms/{room}/bookings | {"holder":"kim","start":"2031-03-04T09:30","minutes":45,"topic":"budget"} | 201 Booking |
| DELETE /bookings/{number} | | 204 |
| GET /rooms/{room}/free?day=2031-03-04 | | 200 {"free":[{"start":"08:00","minutes":90}]} |
| GET /agenda?day=2031-03-04 | | 200 {"bookings":[Booking]}, earliest first |

Room is {"name":"attic","seats":8,"features":["screen","phone"]}
Booking is {"number":7,"room":"attic","holder":"kim","start":"2031-03-04T09:30","minutes":45,"topic":"budget"}

- "minutes" runs from 5 to 480. "topic" may be left out, and is then empty. A booking must begin and end on one day, between 08:00 and 20:00; its holder needs no account.
- ` + apiOpenRule + ` Clients must not work out clashes themselves.
- Free slots are as long as they can be, and none under five minutes is listed.
- The agenda covers every room, and is [] on a day without bookings. To move a booking, delete it and make another; its number is never given out again.

A failure is {"failure":{"code":"...","detail":"words for a person"}}
400 bad_json, bad_name, bad_time, bad_length, outside_hours; 404 no_such_room, no_such_booking; 405 wrong_method; 409 room_exists, clash; 500 cannot_save.`

	usageTitle = "Client usage"
	usageFirst = `roombook [-server URL] VERB ...
The address comes from -server, which stands before the verb, or else from ROOMBOOK_SERVER, or else is http://127.0.0.1:7400. Nothing works offline.

| Verb | Prints, for example |
|---|---|
| open ROOM SEATS [FEATURE...] | Opened attic: 8 seats, screen |
| rooms | "attic: 8 seats, screen" for each, or "No rooms yet." |
| book ROOM HOLDER START MINUTES [TOPIC] | 7: attic, 09:30 to 10:15, kim, budget |
| cancel NUMBER | Cancelled 7. |
| free ROOM [DAY] | "08:00 to 09:30" for each slot, or "Fully booked." |
| agenda [DAY] | the line of book for each booking, or "Nothing booked." (it only reads) |
| move NUMBER START | 8: attic, 11:00 to 11:45, kim, budget |

- START is 09:30 for today, or 2031-03-04T09:30. Neither seconds nor am and pm are understood.
- DAY is a date, "today" or "tomorrow", and today if it is left out. Put a TOPIC of several words in quotes.
- A failure goes to standard error as "roombook: DETAIL [CODE]". It exits 0 if all went well, 1 if the server said no, 2 if the command line is wrong, and 3 if no booking server answers (no_server, bad_reply).`

	gapTitle    = "May one booking begin as another one ends?"
	gapQuestion = "Say that the attic is taken until 10:15. The contract lets the next booking begin at 10:15 for now. Is that right, or do people need a gap to clear the room? I am also assuming that there is one office, so that times need no zone at all."
	gapAnswer   = "Keep a room blocked for five minutes after each booking, except when the same person holds the next one as well. One office is right: nobody has asked for time zones until now."

	disputeText = "This says that the case of a name matters. The customer wants the opposite for people: Kim and kim are the same holder. Please change the contract."

	changeTitle = "Every room has a time zone"
	changeText  = "The customer has opened a second office. Each room now has a zone, Europe/Oslo or Asia/Seoul. A booking's time is in its room's zone, and so are the opening hours. The agenda is asked for one zone at a time, and nothing is converted. This overrules my earlier answer that one office is right."
	alertTitle  = "Breaking: rooms are in time zones"
	alertText   = "Read 'Every room has a time zone' (Oslo or Seoul; hours are local; one agenda for each zone). server: change 'Booking API' at once. client: rooms, bookings and the agenda will look different, and so will reading and printing times; change 'Client usage'. manual: explain it."

	zoneTitle    = "Which zone if none is given?"
	zoneQuestion = "Should open and agenda fall back on the machine's own zone when none is named, or refuse? I would refuse (open attic 8 Asia/Seoul), because someone who travels would otherwise put a room in the wrong office, and a room cannot be changed later."
	zoneAnswer   = "Refuse: neither the client nor the server guesses a zone. That is my own ruling. Have server review your task once the zones are in, not me."

	manualTitle    = "Could you write the manual too?"
	manualQuestion = "I launched manual twice, and it did not come. Would you put a brief MANUAL.md on your branch, within your task, that covers the zones as well?"
	manualAnswer   = "I will. MANUAL.md goes on my branch, and then server reviews it."

	serverReviewTitle   = "Would you review the server?"
	serverReviewRequest = "It is committed on my branch, and follows the latest Booking API. Give your verdict with task_review. I have time for yours whenever you like."
	clientReviewTitle   = "The client is ready for your verdict"
	clientReviewRequest = "My branch has client.go, client_test.go and MANUAL.md, which I took over from the worker that never came. It follows the latest Booking API, and I tried each verb against your commit. Give your verdict with task_review."

	serverVerdict = "I went through the handler and its tests beside the contract, ran unit again, and tried both zones, holders in either case, the gap, clashes and each failure from my client. Nothing is wrong."
	clientVerdict = "I went through the client, its tests and the manual. With my branch merged in a scratch folder all tests pass, each example in the manual prints what it shows, and the exit codes are as published. One small thing that need not hold this up: move cancels before it books, so a clash loses the first booking. The manual does warn of that."

	serverDone = "The server is finished and client has approved it. It follows the latest Booking API, with zones and holders in either case. I approved the client, and both branches pass together."
	clientDone = "The client, its tests and MANUAL.md are finished, and server has approved them, so they can be merged. One flaw is known and is in the manual: move cancels before it books, and a clash then loses the first booking."

	closingReason = "Both branches are merged, and all tests pass. manual never came, so client wrote the page for users."

	zoneRuleOfAPI = `- "zone" is required, and is Europe/Oslo or Asia/Seoul, spelt just so. It cannot be changed later.`
)

var (
	apiSecond = strings.Replace(apiFirst, apiOpenRule, apiSettledRule, 1)
	apiThird  = strings.NewReplacer(
		"in the office's own time", "in the zone of its room, and without an offset",
		"and their case matters.", "and the case of a room's name matters. That of a person's does not (Kim is kim), and replies spell it as it was first given.",
		`{"seats":8,`, `{"seats":8,"zone":"Europe/Oslo",`,
		`"attic","seats":8,`, `"attic","seats":8,"zone":"Europe/Oslo",`,
		"/agenda?day=", "/agenda?zone=Asia/Seoul&day=",
		`- "minutes" runs`, zoneRuleOfAPI+"\n"+`- "minutes" runs`,
		"none under five minutes is listed", "none under five minutes is listed. Their day is the room's own",
		"covers every room,", "covers every room of one zone,",
		"bad_time,", "bad_time, bad_zone,",
	).Replace(apiSecond)
	usageSecond = strings.NewReplacer(
		"open ROOM SEATS", "open ROOM SEATS ZONE",
		"attic: 8 seats,", "attic: Europe/Oslo, 8 seats,",
		"agenda [DAY]", "agenda ZONE [DAY]",
		"- START is", "- ZONE must be given: Europe/Oslo or Asia/Seoul, or only the city, in any case. Every time is read and printed in the zone of its room, and never converted.\n- START is",
	).Replace(usageFirst)
)

// jobTask is what a worker sets out to do.
type jobTask struct {
	title, objective, plan string
	criteria, contracts    []string
	// doneNote is what its owner checks out with.
	doneNote string
}

var (
	serverTask = jobTask{
		title: "Booking server", objective: "server.go serves all that the Booking API describes",
		plan:      "Plain functions for clashes, free slots and the agenda; a store behind a mutex that replaces its file in one step; a small handler on top. The tests go through httptest.",
		criteria:  []string{"Each call and each failure code of the Booking API has a test", "No two bookings of a room ever clash, gap included", "Bookings outlive a restart"},
		contracts: []string{apiTitle},
		doneNote:  serverDone,
	}
	clientTask = jobTask{
		title: "Terminal client", objective: "A client that books rooms from a user's terminal",
		plan:      "client.go with flag and net/http; client_test.go against a canned handler on a free port; at the end, one run by hand against the real server.",
		criteria:  []string{"Each verb prints what Client usage shows", "Times are read and printed to the whole minute", "A refusal or a missing server gives one line and the right exit code"},
		contracts: []string{apiTitle, usageTitle},
		doneNote:  clientDone,
	}
)
