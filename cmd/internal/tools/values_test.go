package tools

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

func TestADurationCountsBackForSinceAndForwardForADeadline(t *testing.T) {
	const day = 24 * time.Hour
	synctest.Test(t, func(t *testing.T) { // the clock stands still
		for text, want := range map[string]time.Duration{
			"15m":          15 * time.Minute,
			" 1h30m ":      90 * time.Minute,
			"0s":           0,
			"30 sec":       30 * time.Second,
			"15 mins ago":  15 * time.Minute,
			"In 1.5 Hours": 90 * time.Minute,
			"2d":           2 * day,
			"1 week":       7 * day,
			"99999999999w": 100 * 365 * day,
		} {
			since, err := parseSince(text)
			if err != nil || time.Since(since.Time) != want {
				t.Errorf("since %q is %v ago, %v; want %v", text, time.Since(since.Time), err, want)
			}
			deadline, err := parseDeadline(text)
			if err != nil || time.Until(deadline) != want {
				t.Errorf("the deadline %q is in %v, %v; want %v", text, time.Until(deadline), err, want)
			}
		}
	})
}

func TestATimeIsTheSameForSinceAndForADeadline(t *testing.T) {
	morning := time.Date(2026, 12, 25, 9, 15, 0, 0, time.UTC)
	for text, want := range map[string]time.Time{
		"2026-12-25T09:15:00Z":      morning,
		"2026-12-25T09:15:00.5Z":    morning.Add(time.Second / 2),
		"2026-12-25T10:15:00+01:00": morning,
		"2026-12-25T09:15:00":       morning,
		"2026-12-25T10:15+01:00":    morning,
		"2026-12-25T09:15":          morning,
		"2026-12-25 09:15:00":       morning,
		"2026-12-25 09:15":          morning,
		"2026-12-25 09:15 UTC":      morning,
		"2026-12-25":                time.Date(2026, 12, 25, 0, 0, 0, 0, time.UTC),
		" ":                         {},
	} {
		since, err := parseSince(text)
		if err != nil || !since.Time.Equal(want) || since.ID != "" {
			t.Errorf("since %q is %+v, %v; want %v", text, since, err, want)
		}
		deadline, err := parseDeadline(text)
		if err != nil || !deadline.Equal(want) {
			t.Errorf("the deadline %q is %v, %v; want %v", text, deadline, err, want)
		}
	}
}

func TestWhatIsNoTimeIsRefusedUnlessSinceGetsAnID(t *testing.T) {
	for _, test := range []struct {
		text    string
		id      sections.ID
		refusal reason.Reason
	}{
		{text: " C-12345678 ", id: "c-12345678"},
		{text: "yesterday", refusal: reason.BadSince},
		{text: "15", refusal: reason.BadSince},
		{text: "-5m", refusal: reason.BadSince},
		{text: "2 months", refusal: reason.BadSince},
		{text: "01/02/2026", refusal: reason.BadSince},
	} {
		since, err := parseSince(test.text)
		if since.ID != test.id || reason.Of(err) != test.refusal {
			t.Errorf("since %q is %+v, %v; want %q, %q", test.text, since, err, test.id, test.refusal)
		}
		if _, err := parseDeadline(test.text); reason.Of(err) != reason.BadDeadline {
			t.Errorf("the deadline %q gave %v; want a refusal", test.text, err)
		}
	}
}

func TestParseSection(t *testing.T) {
	for _, test := range []struct {
		text    string
		want    sections.Section
		refusal reason.Reason
	}{
		{text: ""},
		{text: " All "},
		{text: "contracts", want: "contracts"},
		{text: " Decision ", want: "decisions"},
		{text: "ideas", refusal: reason.NoSection},
		{text: "answer", refusal: reason.NoSection},
	} {
		got, err := parseSection(test.text)
		if got != test.want || reason.Of(err) != test.refusal {
			t.Errorf("%q gave %q, %v; want %q, %q", test.text, got, err, test.want, test.refusal)
		}
	}
}

func TestParseStatus(t *testing.T) {
	all := []sections.Status{
		sections.Current, sections.Contested, sections.Pending, sections.Answered,
		sections.Resolved, sections.Proposed, sections.Superseded, sections.Withdrawn,
	}
	for _, test := range []struct {
		text    string
		want    []sections.Status
		refusal reason.Reason
	}{
		{text: " "},
		{text: "all", want: all},
		{text: "open", want: []sections.Status{sections.Pending, sections.Contested}},
		{text: " Superseded ", want: []sections.Status{sections.Superseded}},
		{text: "closed", refusal: reason.NoStatus},
	} {
		got, err := parseStatus(test.text)
		if !slices.Equal(got, test.want) || reason.Of(err) != test.refusal {
			t.Errorf("%q gave %v, %v; want %v, %q", test.text, got, err, test.want, test.refusal)
		}
	}
}

func TestEveryNameThatARefusalOffersIsAccepted(t *testing.T) {
	for _, name := range SectionNames() {
		if _, err := parseSection(name); err != nil {
			t.Error(err)
		}
	}
	for _, name := range StatusNames() {
		if _, err := parseStatus(name); err != nil {
			t.Error(err)
		}
	}
}
