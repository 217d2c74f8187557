// Package client calls a server's JSON API, and remembers who the caller is there.
package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"whiteboard/cmd/internal/config"
	"whiteboard/cmd/internal/tools"
	"whiteboard/cmd/internal/workspace"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
)

// Client talks to one server.
type Client struct {
	// URL is the server's address, in the one spelling under which its tokens are kept.
	URL string
	// Configured is false if URL is only the default.
	Configured bool
	// Password, if set, is sent as the operator's.
	Password string
	// Voice says who reads the results and the refusals. The zero value is a model.
	Voice reason.Voice
	http  *http.Client
	// table, if set, answers the calls in place of a server.
	table *tools.Table
}

// New returns a client of the server that flag names, or else WHITEBOARD_URL, or
// else the address that setup recorded, or else the one that serve would use.
func New(flag string, keyring *Keyring) (*Client, error) {
	address := cmp.Or(flag, os.Getenv("WHITEBOARD_URL"))
	if address == "" {
		keys, err := keyring.Read()
		if err != nil {
			return nil, err
		}
		address = cmp.Or(keys.Projects[workspace.Find(".").Repository], keys.Server)
	}
	if address == "" {
		settings, err := config.Load(config.Sources{})
		if err != nil { // the environment's variables may be meant for another program
			settings = config.Defaults()
		}
		return ForServer(settings)
	}
	c, err := forAddress(address)
	if err != nil {
		return nil, err
	}
	c.Configured = true
	return c, nil
}

func forAddress(address string) (*Client, error) {
	canonical, err := Canonical(address)
	if err != nil {
		return nil, err
	}
	// A redirect would carry a token to another server.
	neverRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{URL: canonical, http: &http.Client{CheckRedirect: neverRedirect}}, nil
}

// ForServer returns a client of the server that has these settings, on this machine.
func ForServer(settings *config.Config) (*Client, error) {
	c, err := forAddress(settings.LocalURL())
	if err != nil {
		return nil, err
	}
	if settings.TLSCert == "" {
		return c, nil
	}
	// The certificate names the server's public host, so here it is known by its bytes instead.
	c.http.Transport = &http.Transport{TLSClientConfig: &tls.Config{
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection pins the certificate
		VerifyConnection:   func(state tls.ConnectionState) error { return checkCertificate(state, settings.TLSCert) },
	}}
	return c, nil
}

// checkCertificate fails unless the server's certificate is the one in a file. The file is read only
// now, since a command may first have to become the owner of the data folder that holds it.
func checkCertificate(state tls.ConnectionState, file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	certificate, _ := pem.Decode(data)
	if certificate == nil {
		return fmt.Errorf("%s holds no certificate", file)
	}
	if !bytes.Equal(state.PeerCertificates[0].Raw, certificate.Bytes) {
		return fmt.Errorf("its certificate is not the one in %s", file)
	}
	return nil
}

// endpoint matches the end of an address at which the server speaks MCP.
var endpoint = regexp.MustCompile(`/(mcp|sse)/?$`)

// Canonical returns the one spelling of a server's address. It also accepts the address of the server's /mcp or /sse.
func Canonical(address string) (string, error) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || !isServerAddress(parsed) {
		return "", reason.BadServerAddress.Refuse(reason.Facts{Given: address})
	}
	host := strings.ToLower(parsed.Host)
	// With TLS the name stays, because the certificate is checked against it.
	if parsed.Scheme == "http" && strings.EqualFold(parsed.Hostname(), "localhost") {
		host = strings.Replace(host, "localhost", "127.0.0.1", 1)
	}
	path := strings.TrimSuffix(parsed.Path, "/")
	path = endpoint.ReplaceAllString(path, "")
	return parsed.Scheme + "://" + host + path, nil
}

func isServerAddress(address *url.URL) bool {
	isHTTP := address.Scheme == "http" || address.Scheme == "https"
	return isHTTP && address.Host != "" && address.User == nil
}

// IsLocal reports whether the server is on this machine's loopback.
func (c *Client) IsLocal() bool {
	parsed, err := url.Parse(c.URL)
	if err != nil {
		return false
	}
	return parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback()
}

// UnreachableError means that no whiteboard answered.
type UnreachableError struct {
	URL   string
	Cause error
}

func (e *UnreachableError) Error() string {
	if IsSandboxed(e) {
		return fmt.Sprintf("a sandbox denies this command the network, so it cannot reach %s (%v). %s", e.URL, e.Cause, SandboxAdvice)
	}
	if _, isUntrusted := errors.AsType[*tls.CertificateVerificationError](e.Cause); isUntrusted {
		return fmt.Sprintf("the certificate of %s is not trusted (%v); if it is your own, add it to this system's, or on Linux name it in SSL_CERT_FILE", e.URL, e.Cause)
	}
	return fmt.Sprintf("no whiteboard server answers at %s (%v); start one with `whiteboard serve`, or set WHITEBOARD_URL", e.URL, e.Cause)
}

func (e *UnreachableError) Unwrap() error { return e.Cause }

// IsUnreachable reports whether an error means that no whiteboard answered.
func IsUnreachable(err error) bool {
	_, unreachable := errors.AsType[*UnreachableError](err)
	return unreachable
}

// NeverSent reports whether the call is known not to have reached anything.
func (e *UnreachableError) NeverSent() bool {
	failure, ok := errors.AsType[*net.OpError](e.Cause)
	return (ok && failure.Op == "dial") || errors.Is(e.Cause, errHeldBack)
}

// Reply is a successful call's result.
type Reply struct {
	JSON []byte `json:"-"`
	tools.Extras
	Waited      rooms.WaitEnd `json:"waited"`
	MemberToken string        `json:"member_token"`
	// Note says as whom the call was made, where the caller might expect otherwise.
	Note string `json:"-"`
}

// Call runs an operation. A refusal is a *rooms.Error.
func (c *Client) Call(ctx context.Context, operation string, arguments []byte) (*Reply, error) {
	return c.call(ctx, operation, arguments, callMarks{})
}

type readerKey struct{}

// ForReader returns a context in which the text of one operation goes to a reader, so that news may
// ride on it. The other calls that a client makes on the way, to prepare it, get none.
func ForReader(ctx context.Context, operation string) context.Context {
	return context.WithValue(ctx, readerKey{}, operation)
}

// callMarks tell the server who makes a call. tools.Request says what each means.
type callMarks struct{ onlooker, atTerminal bool }

func (c *Client) call(ctx context.Context, operation string, arguments []byte, marks callMarks) (*Reply, error) {
	if c.IsInProcess() {
		return c.callInProcess(ctx, operation, arguments)
	}
	address := c.URL + "/api/v1/" + url.PathEscape(operation) + "?text"
	if marks.onlooker {
		address += "&onlooker"
	}
	if marks.atTerminal {
		address += "&at_terminal"
	}
	if ctx.Value(readerKey{}) == operation {
		address += "&news"
	}
	if c.Voice != reason.Model {
		address += "&voice=" + string(c.Voice)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(arguments))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", tools.Service)
	op := tools.Named(operation)
	createsRoom := op != nil && op.Traits.CreatesRoom
	if key := os.Getenv("WHITEBOARD_CREATE_KEY"); key != "" && createsRoom {
		request.Header.Set("Whiteboard-Create-Key", key)
	}
	if c.Password != "" {
		request.SetBasicAuth("operator", c.Password)
	}
	reply := &Reply{}
	reply.JSON, err = exchange(c, request, reply)
	return reply, err
}

// exchange sends a request and decodes its result. It returns the result's JSON as well.
func exchange[R any](c *Client, request *http.Request, into *R) ([]byte, error) {
	response, err := c.http.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, &UnreachableError{c.URL, err}
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, &UnreachableError{c.URL, err}
	}
	if response.StatusCode == http.StatusOK {
		if err := json.Unmarshal(body, into); err == nil {
			return body, nil
		}
	}
	var failure tools.Failure
	if err := json.Unmarshal(body, &failure); err == nil && failure.Error != nil {
		return nil, failure.Error
	}
	return nil, c.foreignAnswer(request, response)
}

// Do is Call with typed arguments and a typed result.
func Do[R, A any](ctx context.Context, c *Client, operation string, args A) (*R, error) {
	arguments, err := json.Marshal(args)
	if err != nil {
		return nil, err
	}
	return As[R](c.Call(ctx, operation, arguments))
}

// As reads a reply as its operation's result.
func As[R any](reply *Reply, err error) (*R, error) {
	if err != nil {
		return nil, err
	}
	result := new(R)
	err = json.Unmarshal(reply.JSON, result)
	return result, err
}

// Peek returns whom a token names, and what awaits that member. It is no sign of life.
func (c *Client) Peek(ctx context.Context, who tools.Who) (*rooms.Glimpse, error) {
	return Do[rooms.Glimpse](ctx, c, "peek", tools.PeekArgs{Who: who})
}

// Health asks whether the server is up.
func (c *Client) Health(ctx context.Context) (*tools.Health, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.URL+"/health", nil)
	if err != nil {
		return nil, err
	}
	var health tools.Health
	if _, err := exchange(c, request, &health); err != nil {
		return nil, err
	}
	if health.Service != tools.Service {
		return nil, &UnreachableError{c.URL, fmt.Errorf("%w listens there", errOtherProgram)}
	}
	return &health, nil
}
