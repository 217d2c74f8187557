// Package config reads the server's settings. Flags override the environment,
// which overrides config.yaml, which overrides the defaults.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/crypto/bcrypt"

	"whiteboard/cmd/internal/notifier"
	"whiteboard/cmd/internal/secrets"
	"whiteboard/rooms"
)

// DefaultPort is where a server listens, and a client looks, unless told otherwise.
const DefaultPort = 8080

// Config is every setting of a server.
type Config struct {
	Store rooms.Options
	// RunAsDataOwner makes a root process become the owner of the data folder.
	RunAsDataOwner bool
	Secrets        secrets.Policy

	Host string
	Port int
	// AllowedHosts are accepted besides localhost, IP addresses and names without a dot.
	AllowedHosts         []string
	PublicURL            string
	CreateKey            string
	OperatorPasswordHash string
	TLSCert, TLSKey      string
	RequestBytes         int
	LogLevel             slog.Level

	Notify notifier.Target
	// NotifyAfter is how long a cause must last before a notification is sent.
	NotifyAfter time.Duration

	// File is the settings file that was read, if any.
	File string
	// Warnings name the lines of File that may not say what was meant. They hold no value.
	Warnings []string
}

// Defaults returns the settings of a server that nobody has configured.
func Defaults() *Config {
	return &Config{
		Store: rooms.Defaults(userDataPath()), Secrets: secrets.Warn, Host: "127.0.0.1", Port: DefaultPort, RequestBytes: 2 << 20,
		Notify: notifier.Target{Format: notifier.Ntfy}, NotifyAfter: time.Minute,
	}
}

// userDataPath is empty if the user has no home folder.
func userDataPath() string {
	base := os.Getenv("XDG_DATA_HOME")
	home, err := os.UserHomeDir()
	switch {
	case filepath.IsAbs(base):
	case err != nil:
		return ""
	case runtime.GOOS == "windows":
		base = cmp.Or(os.Getenv("LOCALAPPDATA"), home)
	case runtime.GOOS == "darwin":
		base = filepath.Join(home, "Library", "Application Support")
	default:
		base = filepath.Join(home, ".local", "share")
	}
	return filepath.Join(base, "whiteboard")
}

// Address returns what to listen on.
func (c *Config) Address() string { return net.JoinHostPort(c.Host, strconv.Itoa(c.Port)) }

// LocalURL returns where this machine reaches the server.
func (c *Config) LocalURL() string {
	local := url.URL{Scheme: "http", Host: c.Address()}
	if ip := net.ParseIP(c.Host); ip != nil && ip.IsUnspecified() {
		local.Host = net.JoinHostPort("127.0.0.1", strconv.Itoa(c.Port))
	}
	if c.TLSCert != "" {
		local.Scheme = "https"
	}
	return local.String()
}

func (c *Config) validate() error {
	public, err := url.Parse(c.PublicURL)
	switch limits := c.Store.Limits; {
	case c.Store.Path == "":
		return errors.New("there is no home folder to keep the data in; set DATA_PATH or --data")
	case c.Port > 65535:
		return fmt.Errorf("server.port is %d; it must be at most 65535", c.Port)
	case c.Store.DefaultLife > limits.Life:
		return fmt.Errorf("whiteboard.default_ttl_hours is more than limits.life_hours (%g)", limits.Life.Hours())
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("server.tls_cert and server.tls_key go together; set both or neither")
	case c.PublicURL != "" && (err != nil || (public.Scheme != "http" && public.Scheme != "https") || public.Host == "" || len(public.Path) > 1):
		return fmt.Errorf("server.public_url is %q; it must be like https://board.example.com, with no path", c.PublicURL)
	}
	if _, err := bcrypt.Cost([]byte(c.OperatorPasswordHash)); c.OperatorPasswordHash != "" && err != nil {
		return errors.New("server.operator_password_hash is not a bcrypt hash; `whiteboard passwd` makes one")
	}
	return c.Notify.Check()
}

// Setting is one thing that can be set, and its three names.
type Setting struct {
	Key, Env, Flag string
	Doc            string
	Value          Value
}

// Settings returns the table of settings, each bound to its field of c.
func (c *Config) Settings() []Setting {
	limits := &c.Store.Limits
	return []Setting{
		{"whiteboard.data_path", "DATA_PATH", "data", "the folder that holds the rooms", textValue{&c.Store.Path, true}},
		{"whiteboard.default_ttl_hours", "DEFAULT_TTL_HOURS", "default-ttl-hours", "the life of a room that is given none", durationValue{&c.Store.DefaultLife, time.Hour}},
		{"whiteboard.silent_after_minutes", "SILENT_AFTER_MINUTES", "silent-after-minutes", "how long without a call makes a member silent", durationValue{&c.Store.SilentAfter, time.Minute}},
		{"whiteboard.secrets", "SECRETS", "secrets", "what becomes of a write that holds a well-known key: warn, mask or refuse", policyValue{&c.Secrets}},
		{"whiteboard.run_as_data_owner", "RUN_AS_DATA_OWNER", "run-as-data-owner", "when started as root on Linux, become the data folder's owner", boolValue{&c.RunAsDataOwner}},
		{"server.host", "SERVER_HOST", "host", "the address to listen on", textValue{&c.Host, true}},
		{"server.port", "SERVER_PORT", "port", "the port to listen on; 0 picks a free one", intValue{&c.Port, 0}},
		{"server.allowed_hosts", "ALLOWED_HOSTS", "allowed-hosts", "more names by which the server may be reached, such as board.example.com or *.example.com", hostsValue{&c.AllowedHosts}},
		{"server.public_url", "PUBLIC_URL", "public-url", "where people reach the server, if a proxy stands before it", textValue{&c.PublicURL, false}},
		{"server.create_key", "CREATE_KEY", "create-key", "if set, room_create needs it in the header Whiteboard-Create-Key", textValue{&c.CreateKey, false}},
		{"server.operator_password_hash", "OPERATOR_PASSWORD_HASH", "operator-password-hash", "the output of whiteboard passwd", textValue{&c.OperatorPasswordHash, false}},
		{"server.tls_cert", "TLS_CERT", "tls-cert", "a PEM certificate file, to serve HTTPS", textValue{&c.TLSCert, false}},
		{"server.tls_key", "TLS_KEY", "tls-key", "its PEM key file", textValue{&c.TLSKey, false}},
		{"server.log_level", "LOG_LEVEL", "log-level", "debug (every call), info, warn or error", levelValue{&c.LogLevel}},
		{"server.notify_url", "NOTIFY_URL", "notify-url", "where to send notifications for people who are away; keep it secret", textValue{&c.Notify.URL, false}},
		{"server.notify_format", "NOTIFY_FORMAT", "notify-format", "ntfy, slack, discord or webhook", textValue{&c.Notify.Format, true}},
		{"server.notify_secret", "NOTIFY_SECRET", "notify-secret", "the Base64 key that signs the format webhook", textValue{&c.Notify.Secret, false}},
		{"server.notify_after_seconds", "NOTIFY_AFTER_SECONDS", "notify-after-seconds", "how long a question or a holdup lasts before it is notified", delayValue{durationValue{&c.NotifyAfter, time.Second}}},
		{"limits.calls_per_second", "CALLS_PER_SECOND", "calls-per-second", "for each token; 0 turns it off", floatValue{&limits.CallsPerSecond}},
		{"limits.content_bytes", "MAX_CONTENT_BYTES", "max-content-bytes", "one post's body", intValue{&limits.ContentBytes, 1}},
		{"limits.request_bytes", "MAX_REQUEST_BYTES", "max-request-bytes", "one HTTP request's body", intValue{&c.RequestBytes, 1}},
		{"limits.title_chars", "MAX_TITLE_CHARS", "max-title-chars", "a title", intValue{&limits.TitleChars, 1}},
		{"limits.name_chars", "MAX_NAME_CHARS", "max-name-chars", "a room name, an alias or a channel", intValue{&limits.NameChars, 1}},
		{"limits.sources", "MAX_SOURCES", "max-sources", "sources on one post", intValue{&limits.Sources, 1}},
		{"limits.members", "MAX_MEMBERS", "max-members", "members of one room", intValue{&limits.Members, 1}},
		{"limits.posts", "MAX_POSTS", "max-posts", "posts in one room", intValue{&limits.Posts, 1}},
		{"limits.room_bytes", "MAX_ROOM_BYTES", "max-room-bytes", "all the posts of one room", intValue{&limits.RoomBytes, 1}},
		{"limits.rooms", "MAX_ROOMS", "max-rooms", "rooms on the server", intValue{&limits.Rooms, 1}},
		{"limits.open_waits", "MAX_OPEN_WAITS", "max-open-waits", "calls that are waiting, and /sse streams", intValue{&limits.OpenWaits, 1}},
		{"limits.life_hours", "MAX_LIFE_HOURS", "max-life-hours", "the most time that a volatile room can have left", durationValue{&limits.Life, time.Hour}},
	}
}
