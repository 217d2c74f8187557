//go:build unix

package e2e

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	kit "whiteboard/cmd/internal/testkit"
)

// certify writes cert.pem and key.pem for some names, and returns a pool that trusts them.
func (m *machine) certify(names ...string) *x509.CertPool {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	kit.Must(m.t, err)
	template := &x509.Certificate{DNSNames: names, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	kit.Must(m.t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	kit.Must(m.t, err)
	public := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	m.write("cert.pem", string(public))
	m.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(public)
	return trusted
}

// dialOnly leads every name to one address.
func dialOnly(address string) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, address)
	}
}

func TestTLSIsServedFromCertificateFilesAndItsLackIsPointedOut(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "TLS_CERT=cert.pem", "TLS_KEY=key.pem")
	kit.Holds(t, m.exits(1, "whiteboard", "serve"), "cannot load the TLS certificate")
	trusted := m.certify("board.example")

	server := m.serve("--host", "0.0.0.0", "--allowed-hosts", "board.example")
	kit.Holds(t, m.run("health"), "ok", "https://")
	kit.Holds(t, m.run("rooms", "list"), "no rooms")
	agent := kit.Connect(t, &mcp.StreamableClientTransport{
		Endpoint: "https://board.example/mcp", DisableStandaloneSSE: true,
		HTTPClient: &http.Client{Transport: &http.Transport{ForceAttemptHTTP2: true, TLSClientConfig: &tls.Config{RootCAs: trusted}, DialContext: dialOnly(strings.TrimPrefix(m.URL, "http://"))}},
	}, kit.Newest)
	token := kit.Find(t, kit.MemberToken, agent.Do("room_create", kit.Args{"name": "r"}))
	open := agent.Begin(t.Context(), "board_pending", kit.Args{"token": token, "wait_seconds": 50})
	kit.Must(t, server.stop())
	kit.Holds(t, <-open, "shutting down")
	kit.Lacks(t, server.printed.String(), "unencrypted")

	m.serve("--host", "0.0.0.0", "--tls-cert=", "--tls-key=").await(t, "unencrypted")
}
