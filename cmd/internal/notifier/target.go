package notifier

import (
	"encoding/base64"
	"errors"
	"net/url"
	"strings"
)

// The formats.
const (
	Ntfy    = "ntfy"
	Slack   = "slack"
	Discord = "discord"
	Webhook = "webhook"
)

// Target is where notifications go, and in which format. With no URL, none are sent.
type Target struct {
	URL, Format string
	// Secret signs a Webhook. It is Base64, and may start with whsec_.
	Secret string
}

// Check returns what is wrong with the settings of a target. It repeats no value, since an address may be in the wrong setting.
func (t Target) Check() error {
	if formats[t.Format] == nil {
		return errors.New("server.notify_format must be ntfy, slack, discord or webhook")
	}
	if t.URL == "" {
		return nil
	}
	address, err := url.Parse(t.URL)
	if err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Hostname() == "" {
		return errors.New("server.notify_url must be an address like https://ntfy.example.com/topic")
	}
	if t.Format == Webhook && len(signingKey(t.Secret)) == 0 {
		return errors.New("the format webhook needs server.notify_secret, in Base64; `openssl rand -base64 32` makes one")
	}
	return nil
}

// signingKey returns the bytes of a secret, or nil if it is not Base64.
func signingKey(secret string) []byte {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	if err != nil {
		return nil
	}
	return key
}
