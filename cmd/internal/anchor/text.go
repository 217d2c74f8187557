// Package anchor pins lines of a text by their hashes, and finds them again after the text has changed.
// It uses no files and no git.
package anchor

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"strings"
	"unicode"

	"whiteboard/sections"
	"whiteboard/storage"
)

// Span is a range of lines, counted from 1.
type Span struct{ First, Last int }

func (s Span) String() string { return sections.Span(s.First, s.Last) }

// Contains reports whether a line is in the span.
func (s Span) Contains(line int) bool { return s.First <= line && line <= s.Last }

// Overlaps reports whether two spans share a line.
func (s Span) Overlaps(other Span) bool { return s.First <= other.Last && other.First <= s.Last }

func (s Span) length() int { return s.Last - s.First + 1 }

func spanOf(pin *sections.Pin) Span { return Span{pin.First, pin.Last} }

// Text is a file's lines, without their line ends and trailing space.
type Text struct {
	lines []string
	// sums has a checksum of each line without its indentation.
	sums []uint32
	// bySum gives the numbers of the lines that have a checksum. It is made when it is first needed.
	bySum map[uint32][]int
}

// NewText splits a file's content.
func NewText(content string) *Text {
	content = storage.NormalizeLineEnds(strings.TrimPrefix(content, "\uFEFF"))
	count := strings.Count(content, "\n") + 1
	text := &Text{lines: make([]string, 0, count), sums: make([]uint32, 0, count)}
	var bytes []byte // One buffer serves all lines, since a write reads every file of the repository.
	for line := range strings.Lines(content) {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		text.lines = append(text.lines, line)
		bytes = append(bytes[:0], strings.TrimLeft(line, indentation)...)
		text.sums = append(text.sums, crc32.ChecksumIEEE(bytes))
	}
	return text
}

const indentation = " \t"

// Len returns the number of lines.
func (t *Text) Len() int { return len(t.lines) }

// Has reports whether a span is a range of the text's lines.
func (t *Text) Has(span Span) bool {
	return 1 <= span.First && span.First <= span.Last && span.Last <= len(t.lines)
}

// Lines returns the lines of a span that the text has.
func (t *Text) Lines(span Span) []string { return t.lines[span.First-1 : span.Last] }

func (t *Text) linesWithSum(sum uint32) []int {
	if t.bySum == nil {
		t.bySum = map[uint32][]int{}
		for i, each := range t.sums {
			t.bySum[each] = append(t.bySum[each], i+1)
		}
	}
	return t.bySum[sum]
}

// hash returns the hash of a span without the indentation that its lines share.
func (t *Text) hash(span Span) string {
	lines := t.Lines(span)
	shared := sharedIndentation(lines)
	var plain strings.Builder
	for _, line := range lines {
		plain.WriteString(strings.TrimPrefix(line, shared))
		plain.WriteByte('\n')
	}
	sum := sha256.Sum256([]byte(plain.String()))
	return hex.EncodeToString(sum[:8])
}

func sharedIndentation(lines []string) string {
	shared := ""
	first := true
	for _, line := range lines {
		if line == "" {
			continue
		}
		if first {
			shared = line[:len(line)-len(strings.TrimLeft(line, indentation))]
			first = false
		}
		for !strings.HasPrefix(line, shared) {
			shared = shared[:len(shared)-1]
		}
	}
	return shared
}

// sum returns a checksum of a span that ignores all indentation.
func (t *Text) sum(span Span) uint32 {
	bytes := make([]byte, 0, crc32.Size*span.length())
	for _, each := range t.sums[span.First-1 : span.Last] {
		bytes = binary.BigEndian.AppendUint32(bytes, each)
	}
	return crc32.ChecksumIEEE(bytes)
}

// isTrivial reports whether lines say so little that a match elsewhere proves nothing, as with "}" or "return nil".
func (t *Text) isTrivial(span Span) bool {
	const enoughWords, enoughBytes = 3, 16
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	var all []string
	linesWithWords := 0
	for _, line := range t.Lines(span) {
		words := strings.FieldsFunc(line, isSeparator)
		all = append(all, words...)
		if len(words) > 0 {
			linesWithWords++
		}
	}
	return linesWithWords < 2 && len(all) < enoughWords && len(strings.Join(all, "")) < enoughBytes
}
