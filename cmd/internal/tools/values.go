package tools

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// toDuration turns a count of units into a duration that does not overflow.
func toDuration(count float64, unit time.Duration) time.Duration {
	const century = 100 * 365 * 24 * time.Hour
	return time.Duration(min(count*float64(unit), float64(century)))
}

// toDurationOr is toDuration for an argument whose zero has a meaning, so that only its absence gives the fallback.
func toDurationOr(count *float64, fallback float64, unit time.Duration) time.Duration {
	if count != nil {
		return toDuration(*count, unit)
	}
	return toDuration(fallback, unit)
}

// countOr turns a number into a count that does not overflow. Zero means the fallback.
func countOr(number float64, fallback int) int {
	return cmp.Or(int(min(number, math.MaxInt32)), fallback)
}

func parseID(argument, text string) (sections.ID, error) {
	id, valid := sections.ParseID(text)
	if !valid {
		return "", reason.BadID.Refuse(reason.Facts{Argument: argument, Given: text})
	}
	return id, nil
}

func parseOptionalID(text string) (sections.ID, error) {
	if strings.TrimSpace(text) == "" {
		return "", nil
	}
	return parseID("id", text)
}

func parseIDs(argument string, texts []string) ([]sections.ID, error) {
	var ids []sections.ID
	for _, text := range texts {
		id, err := parseID(argument, text)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// parseSection returns "" for no name and for "all", which both mean every section.
func parseSection(name string) (sections.Section, error) {
	name = strings.TrimSpace(name)
	if name == "" || strings.EqualFold(name, "all") {
		return "", nil
	}
	section, known := sections.ParseSection(name)
	if !known {
		return "", reason.NoSection.Refuse(reason.Facts{Given: name, Names: SectionNames()})
	}
	return section, nil
}

// parseFilter reads the arguments that pick entries. Each may be empty.
func parseFilter(section, channel, status string) (sections.Filter, error) {
	parsedSection, sectionErr := parseSection(section)
	statuses, statusErr := parseStatus(status)
	return sections.Filter{Section: parsedSection, Channel: channel, Statuses: statuses}, cmp.Or(sectionErr, statusErr)
}

func everyStatus() []sections.Status {
	return append(sections.Standing(), sections.Superseded, sections.Withdrawn)
}

// StatusNames returns the words that a filter takes as a status.
func StatusNames() []string {
	names := []string{"open", "all"}
	for _, status := range everyStatus() {
		names = append(names, string(status))
	}
	return names
}

// parseStatus returns the statuses that a word stands for, or nil for no word.
func parseStatus(name string) ([]sections.Status, error) {
	status := sections.Status(strings.ToLower(strings.TrimSpace(name)))
	switch {
	case status == "":
		return nil, nil
	case status == "all":
		return everyStatus(), nil
	case status == "open":
		return []sections.Status{sections.Pending, sections.Contested}, nil
	case slices.Contains(everyStatus(), status):
		return []sections.Status{status}, nil
	}
	return nil, reason.NoStatus.Refuse(reason.Facts{Given: name, Names: StatusNames()})
}

// spelledDuration matches a duration in words, such as "in 2 hours" or "15 min ago".
var spelledDuration = regexp.MustCompile(`^(?:in )?(\d+(?:\.\d+)?) ?(s|sec|second|m|min|minute|h|hr|hour|d|day|w|week)s?(?: ago)?$`)

// unitByInitial maps the first letter of a unit in spelledDuration to its length.
var unitByInitial = map[byte]time.Duration{
	's': time.Second,
	'm': time.Minute,
	'h': time.Hour,
	'd': 24 * time.Hour,
	'w': 7 * 24 * time.Hour,
}

// timeLayouts are the spellings of a time in an argument. A time without a zone is UTC.
var timeLayouts = []string{
	time.RFC3339Nano, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04",
	time.DateTime, "2006-01-02 15:04", minuteLayout, time.DateOnly,
}

// The directions in which parseMoment counts a duration.
const (
	intoPast   = -1
	intoFuture = +1
)

// parseMoment reads a time, or a duration that it counts from now in the given direction.
func parseMoment(text string, direction time.Duration) (time.Time, bool) {
	text = strings.TrimSpace(text)
	if duration, err := time.ParseDuration(text); err == nil && duration > 0 {
		return time.Now().Add(direction * duration), true
	}
	if parts := spelledDuration.FindStringSubmatch(strings.ToLower(text)); parts != nil {
		count, _ := strconv.ParseFloat(parts[1], 64) // the pattern admits only numbers
		unit := unitByInitial[parts[2][0]]
		return time.Now().Add(direction * toDuration(count, unit)), true
	}
	for _, layout := range timeLayouts {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment, true
		}
	}
	return time.Time{}, false
}

// parseSince reads a time, a duration before now, or a post's id. An id must
// have a dash, so that a word such as "yesterday" is refused.
func parseSince(text string) (rooms.Since, error) {
	if strings.TrimSpace(text) == "" {
		return rooms.Since{}, nil
	}
	if moment, ok := parseMoment(text, intoPast); ok {
		return rooms.Since{Time: moment}, nil
	}
	if id, valid := sections.ParseID(text); valid && strings.Contains(text, "-") {
		return rooms.Since{ID: id}, nil
	}
	return rooms.Since{}, reason.BadSince.Refuse(reason.Facts{Given: text})
}

// parseDeadline reads a time, or a duration after now. Empty text gives the zero time.
func parseDeadline(text string) (time.Time, error) {
	moment, ok := parseMoment(text, intoFuture)
	if !ok && strings.TrimSpace(text) != "" {
		return moment, reason.BadDeadline.Refuse(reason.Facts{Given: text})
	}
	return moment, nil
}
