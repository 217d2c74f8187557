package notifier

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"mime"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"whiteboard/rooms"
	"whiteboard/sections"
)

// textChars keeps a text within every format's limit, even if each character has to be escaped.
const textChars = 600

// message is a notification with what a format needs besides.
type message struct {
	rooms.Notification
	link, secret string
}

// formats holds the function that makes each format's request.
var formats = map[string]func(message) (http.Header, []byte){Ntfy: forNtfy, Slack: forSlack, Discord: forDiscord, Webhook: forWebhook}

// invisible matches what would break a line, or reorder it.
var invisible = regexp.MustCompile(`[\p{Cc}\p{Zl}\p{Zp}\x{202A}-\x{202E}\x{2066}-\x{2069}]+`)

// oneLine returns a text as one line of valid UTF-8, of at most textChars characters.
func oneLine(text string) string {
	characters := []rune(invisible.ReplaceAllString(text, " "))
	return string(characters[:min(len(characters), textChars)])
}

// source says where a message comes from.
func (m message) source() string {
	if m.Room == "" {
		return "Whiteboard"
	}
	return "Whiteboard, " + m.Room
}

func (m message) sentence() string {
	if m.Title == "" {
		return m.Summary + "."
	}
	return m.Summary + ": “" + m.Title + "”"
}

// text is the whole message but for its link, not yet escaped.
func (m message) text() string { return oneLine(m.source() + ": " + m.sentence()) }

func asJSON[V any](value V) (http.Header, []byte) {
	body, _ := json.Marshal(value) // strings and present times cannot fail
	return http.Header{"Content-Type": {"application/json"}}, body
}

func forNtfy(m message) (http.Header, []byte) {
	return http.Header{
		"Content-Type": {"text/plain; charset=utf-8"},
		"Title":        {mime.BEncoding.Encode("UTF-8", oneLine(m.source()))},
		"Click":        {m.link},
	}, []byte(oneLine(m.sentence()))
}

// slackEscapes are the characters with which Slack writes a mention or a link.
var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func forSlack(m message) (http.Header, []byte) {
	return asJSON(struct {
		Text        string `json:"text"`
		Markup      bool   `json:"mrkdwn"`
		UnfurlLinks bool   `json:"unfurl_links"`
		UnfurlMedia bool   `json:"unfurl_media"`
	}{Text: slackEscapes.Replace(m.text() + "\n" + m.link)})
}

// discordMarkup matches what Discord may read as markup, a mention or a link within a line.
var discordMarkup = regexp.MustCompile("[\\\\*_~`|<>\\[\\]@:]")

func forDiscord(m message) (http.Header, []byte) {
	const suppressEmbeds = 1 << 2
	type mentions struct {
		Parse []string `json:"parse"`
	}
	return asJSON(struct {
		Content string   `json:"content"`
		Allowed mentions `json:"allowed_mentions"`
		Flags   int      `json:"flags"`
	}{discordMarkup.ReplaceAllString(m.text(), `\$0`) + "\n" + m.link, mentions{Parse: []string{}}, suppressEmbeds})
}

// forWebhook follows Standard Webhooks. Every attempt has the same id, and its own time.
func forWebhook(m message) (http.Header, []byte) {
	type data struct {
		Room  string      `json:"room,omitempty"`
		ID    sections.ID `json:"id,omitempty"`
		Title string      `json:"title,omitempty"`
		Text  string      `json:"text"`
		URL   string      `json:"url"`
	}
	header, body := asJSON(struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      data      `json:"data"`
	}{"whiteboard." + string(m.Kind), m.Due.UTC(), data{m.Room, m.Post, m.Title, m.text(), m.link}})
	sentAt := strconv.FormatInt(time.Now().Unix(), 10)
	signature := hmac.New(sha256.New, signingKey(m.secret))
	signature.Write([]byte(m.ID + "." + sentAt + "."))
	signature.Write(body)
	header.Set("Webhook-Id", m.ID)
	header.Set("Webhook-Timestamp", sentAt)
	header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(signature.Sum(nil)))
	return header, body
}
