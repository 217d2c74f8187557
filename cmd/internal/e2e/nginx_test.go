//go:build peers

package e2e

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	kit "whiteboard/cmd/internal/testkit"
)

// behindNginx puts one proxy, set up as the manual says, before a server for each team.
func behindNginx(t *testing.T, teams ...string) (*http.Client, map[string]*machine) {
	servers := map[string]*machine{}
	for _, team := range teams {
		servers[team] = newMachine(t, "PUBLIC_URL=https://"+team)
		servers[team].serve()
	}
	port := freePort()
	trusted := newMachine(t).nginx(port, servers)
	jar, _ := cookiejar.New(nil)
	return &http.Client{Jar: jar, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}, DialContext: dialOnly("127.0.0.1:" + port)}}, servers
}

// nginx starts the proxy for some servers, each under its host name, and returns a pool that trusts it.
func (m *machine) nginx(port string, servers map[string]*machine) *x509.CertPool {
	t := m.t
	var blocks strings.Builder
	trusted := m.certify(slices.Collect(maps.Keys(servers))...)
	for team := range servers {
		addresses := strings.NewReplacer("443", "127.0.0.1:"+port, "/etc/ssl/board.example.com", m.home, "board.example.com", team, "http://127.0.0.1:8080", servers[team].URL)
		blocks.WriteString(addresses.Replace(examples(t, "docs/deployment.md", "For several machines")[1]))
	}
	m.write("nginx.conf", "daemon off; master_process off; pid nginx.pid; error_log stderr notice; error_log error.log; events {} http { access_log off; "+blocks.String()+"}")
	m.start(m.command(kit.Need(t, "nginx"), "-p", m.home, "-c", "nginx.conf", "-e", "stderr")).await(t, "using the")
	return trusted
}

func TestNginxHidesNeitherARestartNorTheSizeLimit(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.serve()
	proxy := newMachine(t)
	port := freePort()
	proxy.nginx(port, map[string]*machine{"localhost": m})
	user := newMachine(t, "WHITEBOARD_URL=https://localhost:"+port, "SSL_CERT_FILE="+proxy.home+"/cert.pem")
	bridge := user.stdio()

	kit.Must(t, server.stop())
	kit.Holds(t, user.exits(7, "whiteboard", "create", "r"), "502")
	before := proxy.sh("wc -l <error.log")
	created := make(chan string)
	go func() { created <- <-bridge.Begin(t.Context(), "room_create", kit.Args{"name": "r"}) }()
	kit.Eventually(t, "the bridge has had a 502", func() bool { return proxy.sh("wc -l <error.log") != before })
	m.serve()
	kit.Holds(t, <-created, "created room r")

	user.write("large.md", strings.Repeat("x", 2_200_000))
	kit.Holds(t, user.exits(6, "whiteboard", "write", "notes", "Large", "--file", "large.md"), "too large", "client_max_body_size")
	kit.Holds(t, refusal(t, bridge, "board_write", kit.Args{"section": "notes", "title": "Large", "content": strings.Repeat("x", 2_200_000)}), "too large")
}

func TestNginxCarriesLongWaitsAndLivePagesForTwoTeams(t *testing.T) {
	t.Parallel()
	browser, servers := behindNginx(t, "red.example", "blue.example")
	connect := func(team string) *kit.Agent {
		return kit.Connect(t, &mcp.StreamableClientTransport{Endpoint: "https://" + team + "/mcp", HTTPClient: browser, DisableStandaloneSSE: true}, kit.Newest)
	}
	send := func(method, path, body string) *http.Response {
		request, _ := http.NewRequestWithContext(t.Context(), method, "https://red.example"+path, strings.NewReader(body))
		request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Origin": {"https://red.example"}}
		response, err := browser.Do(request)
		kit.Must(t, err)
		return response
	}
	fetch := func(method, path, body string) string {
		response := send(method, path, body)
		defer func() { _ = response.Body.Close() }()
		text, _ := io.ReadAll(response.Body)
		return response.Status + string(text)
	}
	red := connect("red.example")
	blue := connect("blue.example")
	created := red.Do("room_create", kit.Args{"name": "r"})
	hub := kit.Find(t, kit.MemberToken, created)
	room := kit.Find(t, kit.RoomToken, created)
	blue.Do("room_create", kit.Args{"name": "r"}, "created room r")
	kit.Holds(t, refusal(t, blue, "board_list", kit.Args{"token": hub}), "not known here")
	kit.Holds(t, fetch("GET", "/metrics", ""), "404")
	kit.Holds(t, fetch("POST", "/sign-in", url.Values{"secret": {room}, "name": {"dana"}}.Encode()), "200", "Nobody is stuck")

	// Both waits outlast nginx's default patience of 60 seconds.
	open := red.Begin(t.Context(), "board_pending", kit.Args{"token": hub, "wait_seconds": 600})
	live := send("GET", "/rooms/r/live", "")
	defer func() { _ = live.Body.Close() }()
	kit.Holds(t, fetch("POST", "/api/v1/board_pending", `{"token":"`+room+`","alias":"script","wait_seconds":70}`), "200", "timed_out")
	if len(red.Progress) < 4 {
		t.Errorf("%d progress notifications came through", len(red.Progress))
	}
	red.Do("board_ask", kit.Args{"token": room, "author": "script", "to": "human", "title": "Where?", "content": "?"}, "https://red.example/rooms/r/threads/q-")
	servers["red.example"].Do(t, "board_write", kit.Args{"token": room, "section": "alerts", "title": "Fire", "content": "x"})
	kit.Holds(t, <-open, "Fire")
	newest := strings.TrimPrefix(kit.Find(t, `after=\d+`, fetch("GET", "/rooms/r", "")), "after=")
	for lines := bufio.NewScanner(live.Body); lines.Text() != "data: "+newest; {
		if !lines.Scan() {
			t.Fatalf("the page's stream broke: %v", lines.Err())
		}
	}
}

func TestNginxCarriesSignInsToManyRooms(t *testing.T) {
	t.Parallel()
	browser, servers := behindNginx(t, "red.example")
	for i := range 72 {
		name := fmt.Sprint("payments-sprint-", i)
		created := servers["red.example"].Do(t, "room_create", kit.Args{"name": name})
		form := url.Values{"secret": {kit.Find(t, kit.RoomToken, created)}, "name": {"dana"}}
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, "https://red.example/sign-in", strings.NewReader(form.Encode()))
		request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Origin": {"https://red.example"}}
		response, err := browser.Do(request)
		kit.Must(t, err)
		_ = response.Body.Close()
		if response.StatusCode != http.StatusOK || response.Request.URL.Path != "/rooms/"+name {
			t.Fatalf("%s: %s at %s", name, response.Status, response.Request.URL.Path)
		}
		if i < 36 { // the rest stay open, and fill the cookies
			servers["red.example"].Do(t, "room_close", kit.Args{"token": kit.Find(t, kit.MemberToken, created)})
		}
	}
}
