package storage

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	errNotText = errors.New("is not UTF-8 or UTF-16 text; save it as UTF-8")
	errHasNULs = errors.New("has NUL bytes, as UTF-16 without a BOM does; save it as UTF-8, without NULs")
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// NormalizeLineEnds turns CRLF and CR into LF.
func NormalizeLineEnds(text string) string {
	if !strings.Contains(text, "\r") {
		return text // Replace would copy it
	}
	return lineEnds.Replace(text)
}

// textStyle is how an editor saved a file, kept so that a rewrite can do the same.
type textStyle struct {
	encoding encoding.Encoding
	lineEnd  string
}

// DecodeText returns the text of a file as an editor saved it, with LF line ends. The words of its error follow the file's name.
func DecodeText(data []byte) (string, error) {
	text, _, err := decodeText(data)
	if err != nil {
		return "", err
	}
	return text, checkNoNULs(text)
}

// decodeText returns a file's text with LF line ends. A file is UTF-8 unless its BOM says UTF-16.
func decodeText(data []byte) (string, textStyle, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(decoded) {
		return "", textStyle{}, errNotText
	}
	style := textStyle{encoding: encoderFor(data), lineEnd: "\n"}
	if bytes.Contains(decoded, []byte("\r\n")) {
		style.lineEnd = "\r\n"
	}
	return NormalizeLineEnds(string(decoded)), style, nil
}

// checkNoNULs refuses what is valid UTF-8 and yet no text.
func checkNoNULs(text string) error {
	if strings.Contains(text, "\x00") {
		return errHasNULs
	}
	return nil
}

// encoderFor returns the encoding that writes the BOM that data has.
func encoderFor(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xEF, 0xBB, 0xBF}):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return unicode.UTF8
}

func (s textStyle) encode(text string) ([]byte, error) {
	return s.encoding.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", s.lineEnd)))
}
