package notifier

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"whiteboard/rooms"
)

const (
	page           = "https://board.example.com/rooms/pay/threads/q-1"
	signingKeyText = "a key for this test"
	// topic is the secret part of the receiver's address.
	topic = "/private-topic"
)

type received struct {
	header http.Header
	body   string
}

// rig is a sender and its receiver on loopback.
type rig struct {
	*Sender
	receiver *httptest.Server
	requests chan received
	log      *bytes.Buffer
}

// newRig has a receiver that answers with the statuses in turn, and then with 200.
func newRig(t *testing.T, format string, statuses ...int) rig {
	requests := make(chan received, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		attempt := len(requests)
		requests <- received{r.Header, string(body)}
		if attempt < len(statuses) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(statuses[attempt])
		}
	}))
	t.Cleanup(receiver.Close)
	log := &bytes.Buffer{}
	target := Target{URL: receiver.URL + topic, Format: format, Secret: "whsec_" + base64.StdEncoding.EncodeToString([]byte(signingKeyText))}
	sender := New(target, func(rooms.Notification) string { return page }, slog.New(slog.NewTextHandler(log, nil)))
	sender.pauses = make([]time.Duration, len(sender.pauses))
	return rig{sender, receiver, requests, log}
}

// question returns a notification that stays due.
func question(title string) rooms.CurrentNotification {
	return func() *rooms.Notification {
		return &rooms.Notification{ID: "msg_1", Kind: "question", Room: "päy", Summary: "ann asks a person", Post: "q-1", Title: title, Due: time.Unix(0, 0)}
	}
}

func send(t *testing.T, format, title string) received {
	r := newRig(t, format)
	r.Deliver(question(title), nil)
	return <-r.requests
}

func TestATitleStaysTextInEachFormat(t *testing.T) {
	const title = "<!here> @everyone\r\nClick: *a* [b](c) & \u202e"
	for format, want := range map[string]string{
		Ntfy:    `ann asks a person: “<!here> @everyone Click: *a* [b](c) &  ”`,
		Slack:   `{"text":"Whiteboard, päy: ann asks a person: “&lt;!here&gt; @everyone Click: *a* [b](c) &amp;  ”\n` + page + `","mrkdwn":false,"unfurl_links":false,"unfurl_media":false}`,
		Discord: `{"content":"Whiteboard, päy\\: ann asks a person\\: “\\<!here\\> \\@everyone Click\\: \\*a\\* \\[b\\](c) &  ”\n` + page + `","allowed_mentions":{"parse":[]},"flags":4}`,
	} {
		plainJSON := strings.NewReplacer(`\u0026`, "&", `\u003c`, "<", `\u003e`, ">")
		if got := plainJSON.Replace(send(t, format, title).body); got != want {
			t.Errorf("%s:\n got %s\nwant %s", format, got, want)
		}
	}
}

func TestNoKeyOrTokenInATitleIsSent(t *testing.T) {
	key := "npm_" + strings.Repeat("q7Zr2Lm9X", 4)
	filler := strings.Repeat("x", titleChars-len(key))
	for title, want := range map[string]string{
		"Is " + key + " ours?":                         "Is [masked] ours?",
		"Is wbr_" + strings.Repeat("a", 26) + " ours?": "Is wbr_[masked] ours?",
		filler + " " + key + " lies across the cut":    filler + " [masked] lies across the cut",
		strings.Repeat("é", titleChars+1):              strings.Repeat("é", titleChars-1) + "…",
	} {
		if body := send(t, Ntfy, title).body; body != "ann asks a person: “"+want+"”" {
			t.Errorf("got %s, want %s", body, want)
		}
	}
}

func TestEachAttemptSendsWhatIsDueThen(t *testing.T) {
	r := newRig(t, Ntfy, 500, 500)
	versions := []*rooms.Notification{question("A secret?")(), question("[redacted]?")(), nil}
	finished := r.Deliver(func() *rooms.Notification { return versions[len(r.requests)] }, nil)
	delivered, failed := r.Counts()
	if finished || len(r.requests) != 2 || delivered+failed != 0 || len(r.turns) != 0 {
		t.Fatalf("finished %v after %d attempts, %d delivered, %d failed, %d turns held", finished, len(r.requests), delivered, failed, len(r.turns))
	}
	<-r.requests
	if second := (<-r.requests).body; !strings.Contains(second, "[redacted]?") {
		t.Errorf("the second attempt sent %s", second)
	}
}

func TestNtfyGetsTheRoomAndTheLinkInHeaders(t *testing.T) {
	header := send(t, Ntfy, "Port?").header
	title, err := new(mime.WordDecoder).DecodeHeader(header.Get("Title"))
	if err != nil || title != "Whiteboard, päy" || strings.Contains(header.Get("Title"), "ä") || header.Get("Click") != page {
		t.Errorf("got %v, %v", header, err)
	}
}

func TestAWebhookIsSignedAndHoldsTheTitleAsItIs(t *testing.T) {
	const title = `"<b>" @all`
	got := send(t, Webhook, title)
	signature := hmac.New(sha256.New, []byte(signingKeyText))
	signature.Write([]byte("msg_1." + got.header.Get("webhook-timestamp") + "." + got.body))
	if got.header.Get("webhook-id") != "msg_1" || got.header.Get("webhook-signature") != "v1,"+base64.StdEncoding.EncodeToString(signature.Sum(nil)) {
		t.Errorf("the signature does not hold: %v", got.header)
	}
	var event struct {
		Type string
		Data struct{ Title, URL string }
	}
	err := json.Unmarshal([]byte(got.body), &event)
	if err != nil || event.Type != "whiteboard.question" || event.Data.Title != title || event.Data.URL != page {
		t.Errorf("got %s, %v", got.body, err)
	}
}

func TestALongTextFitsItsFormat(t *testing.T) {
	if body := send(t, Ntfy, strings.Repeat("😀", 5000)).body; len(body) > 4096 || !utf8.ValidString(body) {
		t.Errorf("ntfy got %d bytes", len(body))
	}
	var discord struct{ Content string }
	err := json.Unmarshal([]byte(send(t, Discord, strings.Repeat("*", 5000)).body), &discord)
	if err != nil || utf8.RuneCountInString(discord.Content) > 2000 || !strings.HasSuffix(discord.Content, page) {
		t.Errorf("Discord got %s, %v", discord.Content, err)
	}
}

func TestAFailedDeliveryIsTriedAgainThenLoggedAndCounted(t *testing.T) {
	for name, test := range map[string]struct {
		statuses          []int
		attempts          int
		delivered, failed uint64
		logged            string
	}{
		"it recovers":  {[]int{500, 429}, 3, 1, 0, ""},
		"it fails":     {[]int{500, 500, 500, 503}, 4, 0, 1, "status 503"},
		"it redirects": {[]int{307, 307, 307, 307}, 4, 0, 1, "redirect"},
	} {
		r := newRig(t, Ntfy, test.statuses...)
		finished := r.Deliver(question("Port?"), nil)
		delivered, failed := r.Counts()
		if !finished || len(r.requests) != test.attempts || delivered != test.delivered || failed != test.failed {
			t.Errorf("%s: finished %v after %d attempts, %d delivered, %d failed", name, finished, len(r.requests), delivered, failed)
		}
		if log := r.log.String(); !strings.Contains(log, test.logged) || (log == "") != (test.logged == "") || strings.Contains(log, "Port?") {
			t.Errorf("%s: the log has %q", name, log)
		}
	}
}

func TestNoErrorHoldsTheAddress(t *testing.T) {
	r := newRig(t, Ntfy)
	r.receiver.Config.Handler = http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	err := r.SendTrial(t.Context())
	if err == nil || strings.Contains(err.Error(), topic) || strings.Contains(err.Error(), "127.0.0.1") {
		t.Errorf("got %v", err)
	}
}

func TestAStopLeavesANotificationForTheNextStart(t *testing.T) {
	r := newRig(t, Ntfy, 500)
	r.pauses = []time.Duration{time.Hour}
	stopping := make(chan struct{})
	go func() {
		<-r.requests
		close(stopping)
	}()
	if r.Deliver(question("Port?"), stopping) {
		t.Error("it counts as finished")
	}
}

func TestTheSettingsAreChecked(t *testing.T) {
	const address = "https://ntfy.example.com" + topic
	for target, want := range map[Target]string{
		{Format: Ntfy}:                "",
		{URL: address, Format: Slack}: "",
		{URL: address, Format: Webhook, Secret: "whsec_YWJj"}: "",
		{URL: address, Format: Webhook}:                       "notify_secret",
		{URL: address, Format: Webhook, Secret: "no base64"}:  "notify_secret",
		{URL: "ntfy.example.com" + topic, Format: Ntfy}:       "notify_url",
		{Format: address}: "notify_format",
	} {
		got := ""
		if err := target.Check(); err != nil {
			got = err.Error()
		}
		if (got == "") != (want == "") || !strings.Contains(got, want) || strings.Contains(got, topic) {
			t.Errorf("%+v: got %q, want %q", target, got, want)
		}
	}
}
