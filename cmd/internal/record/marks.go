package record

import (
	"fmt"
	"regexp"
	"strings"

	"whiteboard/storage"
)

// An export knows its own files by their marks. A post's mark also shows whether a person has edited it since.
var (
	postMark  = regexp.MustCompile(`(?m)\A(\x{FEFF}?---\n)exported: (\S+) ([0-9a-f]{16})\n`)
	indexMark = regexp.MustCompile(`\A\x{FEFF}?<!-- Written by whiteboard export from the archive (\S+)\.`)
)

// markPost adds the mark to the file of a post, as the first line of its front matter.
func markPost(file, archive string) string {
	return strings.Replace(file, "---\n", fmt.Sprintf("---\nexported: %s %s\n", archive, digestOf(file)), 1)
}

// readPostMark returns the archive that a file was exported from, or "". It also reports whether the file is still as it was written.
func readPostMark(file string) (archive string, intact bool) {
	file = storage.NormalizeLineEnds(file)
	mark := postMark.FindStringSubmatch(file)
	if mark == nil {
		return "", false
	}
	return mark[2], digestOf(mark[1]+file[len(mark[0]):]) == mark[3]
}

func isAsExported(file string) bool {
	_, intact := readPostMark(file)
	return intact
}

func markIndex(index, archive string) string {
	return fmt.Sprintf("<!-- Written by whiteboard export from the archive %s. The next export replaces this file. -->\n%s", archive, index)
}

// indexOwner returns the archive that an index was exported from, or "" for any other file.
func indexOwner(data []byte) string {
	if mark := indexMark.FindSubmatch(data); mark != nil {
		return string(mark[1])
	}
	return ""
}

// IsExportIndex reports whether a file's text is that of an export's index.
func IsExportIndex(text string) bool { return indexOwner([]byte(text)) != "" }
