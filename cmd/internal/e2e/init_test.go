//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/merged"
	kit "whiteboard/cmd/internal/testkit"
)

// decide commits an accepted decision record.
func (m *machine) decide(title string) {
	m.t.Helper()
	m.write("docs/adr/"+title+".md", "# "+title+"\n\n## Status\n\nAccepted\n\n## Decision\n\nWe use "+title+".\n")
	m.sh("git add . && git commit -qm " + title)
}

// keyringDir looks for the keyring, whose place differs between systems.
func (m *machine) keyringDir() string {
	return filepath.Dir(strings.TrimSpace(m.sh(`find "$HOME" -name keyring.json`)))
}

// awaitImport returns once the keyring says that a commit has been imported.
func (m *machine) awaitImport(commit string) {
	m.t.Helper()
	keyring := client.Keyring{Dir: m.keyringDir()}
	hash := strings.TrimSpace(m.sh("git rev-parse " + commit))
	kit.Eventually(m.t, commit+" is imported", func() bool {
		keys, _ := keyring.Read()
		return keys.Ties[0].Imported == hash
	})
}

func (m *machine) startSession() {
	m.sh(`echo '{"hook_event_name":"SessionStart","session_id":"s","cwd":"."}' | whiteboard hook`)
}

func TestATeammateJoinsByTokenOrIsToldWhomToAsk(t *testing.T) {
	t.Parallel()
	dana := newMachine(t).repository("api")
	dana.serve()
	dana.decide("Postgres")
	token := kit.Find(t, `wbr_\w+`, dana.run("init", "--as", "dana"))
	dana.sh("git add . && git commit -qm init --author 'Dana Kim <dana@localhost>'")

	kim := newMachine(t)
	kim.sh("git clone -q " + dana.dir + " clone")
	stranger := kim.repository("api")
	kit.Holds(t, stranger.exits(5, "whiteboard", "init", "--url", dana.URL), "--archive NAME")
	kit.Lacks(t, stranger.sh("git status --short"), ".whiteboard.yaml")

	kim = kim.in("clone")
	kim.sh("git checkout -qb idea")
	kim.decide("Mongo")
	kit.Holds(t, kim.exits(3, "whiteboard", "init", "--url", dana.URL), `Ask "Dana Kim"`, "--token")
	kit.Holds(t, kim.run("init", "--url", dana.URL, "--token", token, "--as", "kim"), "Joined the archive api")
	kit.Holds(t, kim.run("init", "--token", token), "You are kim")
	kit.Lacks(t, kit.Holds(t, kim.run("read"), "Postgres"), "Mongo", "without a server")
	kit.Lacks(t, kim.sh("git status --short"), ".whiteboard.yaml")
}

func TestASecondRepositorySharesAnArchiveOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.serve()
	first := m.repository("api")
	token := kit.Find(t, `wbm_\w+`, first.run("create", "api", "--mode", "archive"))
	second := m.repository("other/api")
	second.decide("Redis")
	kit.Holds(t, second.exits(5, "whiteboard", "init"), "--archive api")
	second.run("init", "--archive", "api", "--repository", "cache")
	m.repository("third").run("join", "--token", token)
	for _, repository := range []*machine{first, second} {
		kit.Holds(t, repository.run("search", "redis"), "Redis")
	}
}

func TestASessionImportsWhatIsMergedAndNothingElse(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("api")
	server := m.serve()
	m.decide("Postgres")
	m.run("init")
	m.decide("Redis")
	m.sh("git checkout -qb idea")
	m.decide("Mongo")
	together(3, func(int) { m.startSession() })
	m.awaitImport("main")
	kit.Lacks(t, kit.Holds(t, m.run("read", "--status", "all"), "Redis"), "Mongo")

	// A clone names the archive that the keyring holds, but nobody joined it there.
	m.sh("git clone -q . ../clone")
	clone := m.in("clone")
	clone.decide("Planted")
	clone.startSession()
	clone.run(merged.Command)
	kit.Lacks(t, m.run("read", "--status", "all"), "Planted", "Mongo")

	// A failure is logged, and the next start tries again, here that of a bridge.
	kit.Must(t, server.stop())
	m.sh("git branch -f main idea")
	m.startSession()
	kit.Eventually(t, "the failure is logged", func() bool {
		log, _ := os.ReadFile(filepath.Join(m.keyringDir(), merged.LogFile))
		return strings.Contains(string(log), "no whiteboard server answers")
	})
	m.serve()
	m.sh("whiteboard stdio --url " + m.URL + " </dev/null")
	m.awaitImport("main")
	kit.Holds(t, m.run("read"), "Mongo")
}

func TestAMergedRecordSettingThatCannotBeReadIsLogged(t *testing.T) {
	t.Parallel()
	m := newMachine(t).repository("api")
	m.serve()
	m.run("init")
	m.sh("echo 'record: {path: docs/adr}' >>.whiteboard.yaml && git add -A && git commit -qm settings")
	m.startSession()
	kit.Eventually(t, "the failure is logged", func() bool {
		log, _ := os.ReadFile(filepath.Join(m.keyringDir(), merged.LogFile))
		return strings.Contains(string(log), "record is no list of folders")
	})
}
