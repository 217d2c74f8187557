// Package words shortens, lists and fences text for a reader.
package words

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

// Clip shortens text to so many characters, and shows that it did.
func Clip(text string, most int) string {
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most-1]) + "…"
}

// First returns the first few items of a list.
func First[S ~[]T, T any](list S, most int) S { return list[:min(len(list), most)] }

// Last returns the last few items of a list.
func Last[S ~[]T, T any](list S, most int) S { return list[max(0, len(list)-most):] }

// List joins names, and counts those beyond the first few.
func List(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Spell writes a duration for a reader: "40 s", "12 min", "3 h 5 min", "4 days".
func Spell(d time.Duration) string {
	minutes := int(d.Round(time.Minute).Minutes())
	switch {
	case d < 90*time.Second:
		return fmt.Sprintf("%d s", max(0, int(d.Round(time.Second).Seconds())))
	case minutes < 60:
		return fmt.Sprintf("%d min", minutes)
	case minutes >= 48*60:
		return fmt.Sprintf("%d days", (minutes+12*60)/(24*60))
	case minutes%60 == 0:
		return fmt.Sprintf("%d h", minutes/60)
	default:
		return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
	}
}

// Fence returns a Markdown code fence that text cannot close.
func Fence(text string) string {
	longest, run := 2, 0
	for i := range len(text) {
		if text[i] != '`' {
			run = 0
			continue
		}
		run++
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}

// ValidUTF8 replaces each run of bytes that are no text by U+FFFD.
func ValidUTF8(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
