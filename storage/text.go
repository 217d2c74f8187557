package storage

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// textStyle is how an editor saved a file, kept so that a rewrite can do the same.
type textStyle struct {
	encoding encoding.Encoding // nil for plain UTF-8
	lineEnd  string
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// NormalizeLineEnds turns CRLF and CR into LF.
func NormalizeLineEnds(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return lineEnds.Replace(text)
}

// decodeText returns a file's text with LF line ends.
func decodeText(data []byte) (string, textStyle, error) {
	style := textStyle{encoding: detectEncoding(data), lineEnd: "\n"}
	isUTF8 := style.encoding == nil || style.encoding == unicode.UTF8BOM
	if isUTF8 && !utf8.Valid(data) {
		return "", style, errors.New("is not UTF-8 or UTF-16 text; save it as UTF-8")
	}
	if style.encoding != nil {
		var err error
		if data, err = style.encoding.NewDecoder().Bytes(data); err != nil {
			return "", style, err
		}
	}
	if bytes.Contains(data, []byte("\r\n")) {
		style.lineEnd = "\r\n"
	}
	return NormalizeLineEnds(string(data)), style, nil
}

func detectEncoding(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xEF, 0xBB, 0xBF}):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case len(data) >= 2 && data[0] != 0 && data[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(data) >= 2 && data[0] == 0 && data[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

func (s textStyle) encode(text string) ([]byte, error) {
	data := []byte(strings.ReplaceAll(text, "\n", s.lineEnd))
	if s.encoding == nil {
		return data, nil
	}
	return s.encoding.NewEncoder().Bytes(data)
}
