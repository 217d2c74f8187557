package tools

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"whiteboard/rooms"
	"whiteboard/sections"
)

// span turns a count of units into a duration that does not overflow.
func span(count float64, unit time.Duration) time.Duration {
	const century = 100 * 365 * 24 * time.Hour
	return time.Duration(min(count*float64(unit), float64(century)))
}

func spanOr(count *float64, fallback float64, unit time.Duration) time.Duration {
	if count != nil {
		return span(*count, unit)
	}
	return span(fallback, unit)
}

func parseID(argument, text string) (sections.ID, error) {
	id, valid := sections.ParseID(text)
	if !valid {
		return "", invalid("%s must be an id such as c-7k2mxa4e; got %.60q. board_list shows the ids.", argument, text)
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

func parseSection(name string) (sections.Section, error) {
	if name = strings.TrimSpace(name); name == "" || strings.EqualFold(name, "all") {
		return "", nil
	}
	section, known := sections.ParseSection(name)
	if !known {
		return "", invalid("There is no section %.40q. The sections are contracts, decisions, alerts, questions, findings, notes, lessons, tasks and handovers.", name)
	}
	return section, nil
}

// ParseFilter reads the arguments that pick entries. Each may be empty.
func ParseFilter(section, channel, status string) (filter sections.Filter, err error) {
	filter.Channel = channel
	if filter.Section, err = parseSection(section); err != nil {
		return filter, err
	}
	all := append(sections.Standing(), sections.Superseded, sections.Withdrawn)
	switch named := sections.Status(strings.ToLower(strings.TrimSpace(status))); {
	case named == "":
	case named == "all":
		filter.Statuses = all
	case named == "open":
		filter.Statuses = []sections.Status{sections.Pending, sections.Contested}
	case slices.Contains(all, named):
		filter.Statuses = []sections.Status{named}
	default:
		return filter, invalid("There is no status %.40q. Use open, all, current, contested, superseded, withdrawn, pending, answered or resolved.", status)
	}
	return filter, nil
}

var spelledSpan = regexp.MustCompile(`^(?:in )?(\d+(?:\.\d+)?) ?(s|sec|second|m|min|minute|h|hr|hour|d|day|w|week)s?(?: ago)?$`)

// parseMoment reads a time, or a duration that it counts from now in the given direction.
func parseMoment(text string, direction time.Duration) (time.Time, bool) {
	text = strings.TrimSpace(text)
	if duration, err := time.ParseDuration(text); err == nil && duration > 0 {
		return time.Now().Add(direction * duration), true
	}
	if parts := spelledSpan.FindStringSubmatch(strings.ToLower(text)); parts != nil {
		count, _ := strconv.ParseFloat(parts[1], 64)
		unit := map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour, 'w': 7 * 24 * time.Hour}[parts[2][0]]
		return time.Now().Add(direction * span(count, unit)), true
	}
	for _, layout := range []string{time.RFC3339Nano, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04", "2006-01-02 15:04 UTC", time.DateOnly} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment, true
		}
	}
	return time.Time{}, false
}

func parseSince(text string) (rooms.Since, error) {
	if strings.TrimSpace(text) == "" {
		return rooms.Since{}, nil
	}
	if moment, ok := parseMoment(text, -1); ok {
		return rooms.Since{Time: moment}, nil
	}
	if id, valid := sections.ParseID(text); valid && strings.Contains(text, "-") {
		return rooms.Since{ID: id}, nil
	}
	return rooms.Since{}, invalid(`since must be a post's id, a time such as "2026-12-25T09:15:00Z" or a duration such as "15m"; got %.60q.`, text)
}

func parseDeadline(text string) (time.Time, error) {
	moment, ok := parseMoment(text, +1)
	if !ok && strings.TrimSpace(text) != "" {
		return moment, invalid(`needed_by must be a duration such as "20m" or a time such as "2026-12-25T09:15:00Z"; got %.60q.`, text)
	}
	return moment, nil
}
