package web

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"whiteboard/cmd/internal/web/markdown"
	"whiteboard/sections"
)

// source is a post's source. Text leads to Link, if there is one, and stands between Before and After.
type source struct {
	Before, Text, After, Link string
	Code                      bool
}

// addressInText matches a web address, without the punctuation that may follow it in a sentence.
var addressInText = regexp.MustCompile(`(?i)\b(?:https?://|mailto:|www\.)(?:[^\s<>"()]|\([^\s<>"()]*\))*(?:[^\s<>"().,;:!?']|\([^\s<>"()]*\))`)

func sourceOf(room, text string, titles map[sections.ID]string) source {
	if cited := sections.CitedPosts([]string{text}); len(cited) > 0 {
		title, found := titles[cited[0]]
		if !found {
			return source{Text: string(cited[0]), Code: true}
		}
		return source{Text: title, Link: postPath(room, cited[0])}
	}
	if linked, found := withAddress(text); found {
		return linked
	}
	for _, cited := range sections.Citations(text) {
		if cited.Doubt != sections.Unlikely && filepath.IsLocal(cited.Path) {
			return source{Text: text, Link: roomPath(room) + "/entries?path=" + url.QueryEscape(cited.Path), Code: true}
		}
	}
	_, cites := sections.ParseCitation(text)
	return source{Text: text, Code: cites}
}

// withAddress makes a link of the first web address in a source.
func withAddress(text string) (source, bool) {
	address := addressInText.FindString(text)
	before, after, _ := strings.Cut(text, address)
	link := address
	if strings.HasPrefix(strings.ToLower(address), "www.") {
		link = "https://" + address
	}
	isInPath := strings.HasSuffix(before, "/")
	return source{Before: before, Text: address, After: after, Link: link}, markdown.SafeURL(link) && !isInPath
}
