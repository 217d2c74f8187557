package records

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"whiteboard/sections"
)

const (
	recordPath = "adr/0005-queues.md"
	context    = "\n\n## Context\n\nJobs pile up.\n"

	current    = sections.Current
	proposed   = sections.Proposed
	withdrawn  = sections.Withdrawn
	retired    = sections.Superseded
	noneStated = sections.Current
)

func section(lines string) string { return "# 5. Queues\n\n## Status\n\n" + lines + context }
func top(lines string) string     { return "# Queues\n\n" + lines + context }
func below(lines string) string   { return top("- Status: accepted") + "\n" + lines + "\n" }

// linksOf writes "<" for a successor and ">" for a predecessor.
func linksOf(record sections.Record) string {
	var all []string
	for _, to := range record.Supersedes {
		all = append(all, ">"+to.Number+to.Path)
	}
	for _, to := range record.SupersededBy {
		all = append(all, "<"+to.Number+to.Path)
	}
	return strings.Join(all, " ")
}

var shapes = []struct {
	body, words string
	status      sections.Status
	links       string
}{
	{section("Accepted"), "Accepted", current, ""},
	{section("Accepted\n\nSuperceded by [9. Streams](0009-streams.md)"), "Superceded by 9. Streams", retired, "<9adr/0009-streams.md"},
	{section("Accepted\nsuperseded by ADR-9"), "superseded by ADR-9", retired, "<9"},
	{section("Accepted\n\nSupercedes [2. Cron](0002-cron.md)"), "Accepted", current, ">2adr/0002-cron.md"},
	{section("Accepted. Supersedes ADR-0002 and ADR 3, since ADR-4 failed."), "Accepted. Supersedes ADR-0002 and ADR 3, since ADR-4 failed", current, ">2 >3"},
	{section("Accepted (superseded by ADR-9)"), "superseded by ADR-9", retired, "<9"},
	{section("Accepted, but later replaced by [Streams](../new/streams.md#why)"), "replaced by Streams", retired, "<new/streams.md"},
	{section("Overridden by\n[Partly ordered logs][l]\n\n[l]: 0009-logs.md"), "Overridden by Partly ordered logs", retired, "<9adr/0009-logs.md"},
	{section("[Superseded by ADR 9](0009-x.md)"), "Superseded by ADR 9", retired, "<9adr/0009-x.md"},
	{section("Superseded on 2024-03-01 by 0009"), "Superseded on 2024-03-01 by 0009", retired, "<9"},
	{section("Superseded by 9. Streams"), "Superseded by 9. Streams", retired, "<9"},
	{section("Superseded by 3 new services"), "Superseded by 3 new services", retired, ""},
	{section("Superseded by this [one](0009-x.md)"), "Superseded by this one", retired, "<9adr/0009-x.md"},
	{section("Superseded by:\n\n- [a](0008-a.md)\n- [b](0009-b.md)"), "Superseded by a", retired, "<8adr/0008-a.md <9adr/0009-b.md"},
	{section("Superseded by 2024-03-01-streams.md"), "Superseded by 2024-03-01-streams.md", retired, "<adr/2024-03-01-streams.md"},
	{section("Superseded by 20240301-streams"), "Superseded by 20240301-streams", retired, "<20240301adr/20240301-streams.md"},
	{section("Superseded by [a](0008-a.md), see also [b](0009-b.md)"), "Superseded by a, see also b", retired, "<8adr/0008-a.md"},
	{section("Accepted\n\nAfter the outage this decision was superseded by ADR-9."), "superseded by ADR-9", retired, "<9"},
	{section("Deprecated, replaced by ADR-9"), "replaced by ADR-9", retired, "<9"},
	{section("Accepted\n\nAmended by [8](0008-a.md)\n\nComplements [3](0003-a.md)\n\nRelates to ADR-2"), "Accepted", current, ""},
	{section("Amends [3](0003-a.md)"), "", noneStated, ""},
	{section("Proposed\n\nCompletes [3](0003-a.md)\n\nAmended by ADR-7"), "Proposed", proposed, ""},
	{section("Accepted\n\nPartly superseded by [9](0009-x.md)"), "Partly superseded by 9", current, ""},
	{section("Superseded in part by ADR-9"), "Superseded in part by ADR-9", current, ""},
	{section("Superseded by ADR-9 (partially)"), "Partly superseded by ADR-9 (partially)", current, ""},
	{section("Superseded by ADR-9, kept only for history"), "Superseded by ADR-9, kept only for history", retired, "<9"},
	{section("Superseded by ADR-9: Partial indexes"), "Superseded by ADR-9: Partial indexes", retired, "<9"},
	{section("Accepted (superseded in part by ADR-9)"), "superseded in part by ADR-9", current, ""},
	{section("Accepted\n\nSection 2 is superseded by ADR-9."), "Accepted", current, ""},
	{section("Accepted\n\nPart of this decision is superseded by ADR-9."), "Accepted", current, ""},
	{section("Accepted\n\nPartly supersedes ADR-2\n\nSupersedes ADR-3 in part\n\nSupersedes the retry rule of ADR-4\n\nSupersedes ADR-1 section 2"), "Accepted", current, ""},
	{section("Proposed\n\nAccepted on 2024-02-01"), "Accepted on 2024-02-01", current, ""},
	{section("Proposed → Accepted → Deprecated"), "Deprecated", withdrawn, ""},
	{section("- 2024-05-01: Deprecated\n- 2024-02-01: Accepted\n- 2024-01-01: Proposed"), "Deprecated", withdrawn, ""},
	{section("Accepted\n\nProposed by Dana.\n\nRejected alternatives are below."), "Accepted", current, ""},
	{section("Accepted, pending rollout"), "Accepted, pending rollout", current, ""},
	{section("Proposed, accepted once it ships"), "Proposed, accepted once it ships", proposed, ""},
	{section("Deprecated\n\nAccepted in the spring."), "Deprecated", withdrawn, ""},
	{section("~~Accepted~~ Rejected"), "Rejected", withdrawn, ""},
	{section("<del>Superseded by ADR-9</del>\n\nAccepted"), "Accepted", current, ""},
	{section("~~Accepted~~"), "Unclear: struck out or not ticked", proposed, ""},
	{section("- [ ] Proposed\n- [x] Rejected\n- [ ] Accepted"), "Rejected", withdrawn, ""},
	{section("Not accepted"), "Not accepted", proposed, ""},
	{section("No longer in force"), "No longer in force", withdrawn, ""},
	{section("✅ **Approved** by the board"), "Approved by the board", current, ""},
	{section(":no_entry: `rejected`"), "rejected", withdrawn, ""},
	{section("![](https://img.example/badge/status-rejected-red)"), "rejected", withdrawn, ""},
	{section("Ask Dana"), "Ask Dana", proposed, ""},
	{section("Proposed | Accepted | Superseded by ADR-1"), "Proposed | Accepted | Superseded by ADR-1", proposed, ""},
	{section("<!-- Accepted -->\n\n```\nAccepted\n```\n\nDraft <!-- or Rejected -->"), "Draft", proposed, ""},
	{section("Rejected\n---"), "Rejected", withdrawn, ""},
	{section("| Date | Status |\n|-|-|\n| 2024-02-01 | Accepted |\n| 2024-01-01 | Proposed |"), "Accepted", current, ""},
	{"Queues\n===\n\nStatus\n---\nRejected" + context, "Rejected", withdrawn, ""},
	{"# Queues\n\n## Status: Rejected" + context, "Rejected", withdrawn, ""},
	{"# Queues" + context + "\n## 4. Status\n\nRejected", "Rejected", withdrawn, ""},
	{"# Queues" + context + "\n**Status:** Rejected", "Rejected", withdrawn, ""},
	{"# Queues" + context + "\nStatus: 503 means busy", "", noneStated, ""},
	{"# Queues\n\n## Options\n\n### Cron\n\nStatus: rejected\n\n#### Status\n\nRejected", "", noneStated, ""},
	{"# Queues\n\n## Statut\n\nRefusé", "Refusé", proposed, ""},
	{"# [Deprecated] Queues" + context, "Deprecated", withdrawn, ""},
	{top("* Status: rejected\n* Date: 2024-01-05"), "rejected", withdrawn, ""},
	{top("**Status**: Adopted\n**Supersedes:** N/A\n**Superseded by:** —"), "Adopted", current, ""},
	{top("Status: Accepted\nSuperseded by N/A"), "Accepted", current, ""},
	{top("Status: Accepted\nSuperseded by: [ADR-XXXX]"), "Accepted", current, ""},
	{top("Status: Accepted\nSuperseded by: (leave blank)"), "Accepted", current, ""},
	{top("**Status** Rejected"), "Rejected", withdrawn, ""},
	{top("**Status**\n\nRejected"), "Rejected", withdrawn, ""},
	{top("Status:\nDate: 2024-01-05"), "", noneStated, ""},
	{top("Date: 2024-01-05 | Status: On hold | Authors: Dana"), "On hold", proposed, ""},
	{top("Superseded by: ADR-0009"), "Superseded by ADR-0009", retired, "<9"},
	{top("> **Note:** This ADR has been superseded by [Streams](0009-x.md).\n\nStatus: Accepted"), "superseded by Streams", retired, "<9adr/0009-x.md"},
	{top("**DEPRECATED**"), "DEPRECATED", withdrawn, ""},
	{top("Replaced by hand the old key. Rejected requests are logged."), "", noneStated, ""},
	{top("Superseded posts are hidden.\n\nDraft invoices expire."), "", noneStated, ""},
	{top("```\nStatus: rejected\n```\n\n<!--\nStatus: rejected\n-->"), "", noneStated, ""},
	{top("| | |\n|-|-|\n| **Status** | Final |\n| Supersedes | [2](0002-a.md), 3 |\n| Superseded by | N/A |"), "Final", current, ">2adr/0002-a.md >3"},
	{top("| Status | Rejected |\n|-|-|\n| Date | 2024-01-05 |"), "Rejected", withdrawn, ""},
	{top("| Status | Date | Superseded by |\n|-|-|-|\n| Accepted | 2024-01-05 | ADR-9 |"), "Superseded by ADR-9", retired, "<9"},
	{top("| Title | Status |\n|-|-|\n| Cron | Rejected |\n| Mail | Rejected |"), "", noneStated, ""},
	{top("| Status | Date | extra\n|-|-|\n| On hold | 2024-01-05 |"), "On hold", proposed, ""},
	{top("<table>\n<tr><th>Status</th>\n<td>Rejected</td></tr>\n</table>"), "Rejected", withdrawn, ""},
	{below("## Links\n\n- Supersedes [Cron](0002-cron.md)\n- Refined by [x](0007-x.md)\n- Replaces [main.go](../main.go)"), "accepted", current, ">2adr/0002-cron.md"},
	{below("## Links\n\n- Superseded by [Streams](/adr/0009-x%20y.md)"), "Superseded by Streams", retired, "<9adr/0009-x y.md"},
	{below("## Links\n\n- [Superseded by] [Streams](0009-x.md)"), "Superseded by Streams", retired, "<9adr/0009-x.md"},
	{below("## Supersedes\n\n- [Cron](0002-cron.md)"), "accepted", current, ">2adr/0002-cron.md"},
	{below("## Update\n\nSuperseded by [Streams](0009-x.md)"), "Superseded by Streams", retired, "<9adr/0009-x.md"},
	{section("Accepted.\nThis ADR is no longer in force."), "no longer in force", withdrawn, ""},
	{"# Queues\n\n## Status {#status}\n\nRejected", "Rejected", withdrawn, ""},
	{"# Queues\n\n## Summary\n\n| Status | Rejected |\n|-|-|", "Rejected", withdrawn, ""},
	{below("This decision supersedes ADR-2."), "accepted", current, ">2"},
	{below("Cron was superseded by ADR-3, and mail replaces ADR-1."), "accepted", current, ""},
	{top(strings.Repeat(" ", 200)+"a drawing") + "\n## Status\n\nRejected", "Rejected", withdrawn, ""},
}

func TestTheStatusAndLinksOfEveryShape(t *testing.T) {
	t.Parallel()
	for _, shape := range shapes {
		got := Read(recordPath, nil, shape.body)
		got.Record.Repository = []string{"shop"}
		post := sections.Post{Type: sections.Decision, OwnStatus: got.Status, Record: &got.Record}
		status := cmp.Or(post.Declared(), current)
		if got.Status != shape.words || status != shape.status || linksOf(got.Record) != shape.links || got.Kind != Decision {
			t.Errorf("%q\n got %q, %s, %q, %s\nwant %q, %s, %q", shape.body, got.Status, status, linksOf(got.Record), got.Kind, shape.words, shape.status, shape.links)
		}
	}
}

func TestTitlesAndNumbers(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ name, body, title, number string }{
		{"0005-a.md", "# 3. Use `cents` *only*", "Use cents only", "5"},
		{"a.md", "# ADR-0005: Queues", "Queues", "5"},
		{"a.md", "# [ADR 5] Queues", "Queues", "5"},
		{"a.md", "# 0005 - Queues", "Queues", "5"},
		{"adr005-a.md", "# ADR005 – Queues", "Queues", "5"},
		{"a.md", "# 12 factors", "12 factors", ""},
		{"a.md", "# 3.5 inch disks", "3.5 inch disks", ""},
		{"0000-a.md", "# Queues", "Queues", "0"},
		{"20240105-use-queues.md", "text", "use queues", "20240105"},
		{"2024-01-05-use-queues.md", "# Context\n\ntext", "use queues", ""},
		{"0005-queues/README.md", "# Queues", "Queues", "5"},
	} {
		got := Read(test.name, nil, test.body)
		if got.Title != test.title || got.Record.Number != test.number || got.Kind != Decision {
			t.Errorf("%s, %q: got %q, %q, %s", test.name, test.body, got.Title, got.Record.Number, got.Kind)
		}
	}
}

func TestTemplatesAndIndexesAreKnownByNameAndShape(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, body string
		want       Kind
	}{
		{"template.md", "# NUMBER. TITLE\n\nDate: DATE\n\n## Status\n\nSTATUS", Template},
		{"0000-adr-template.md", "# Name it\n\nStatus: Proposed", Template},
		{"templates/long.md", "# {what was decided}", Template},
		{"new.md", "# Title\n\nStatus: proposed / accepted / rejected", Template},
		{"0007-email-template.md", "# 7. Email template\n\nStatus: Accepted", Decision},
		{"0007-template.md", "# 7. One template for all pages", Decision},
		{"email-template.md", "# Keep one template for mail", Decision},
		{"a.md", "# Title\n\ntext", Decision},
		{"README.md", "# How we decide\n\ntext", Index},
		{"README.md", "# Decision records\n\n## Status\n\n- Proposed: open\n- Accepted: in force", Index},
		{"000-index.md", "text", Index},
		{"log.md", "# Decisions\n\n- [a](0001-a.md)\n- [b](0002-b.md)\n- [c](0003-c.md)", Index},
		{"queues/README.md", "# Use queues\n\nStatus: Accepted", Decision},
		{"0009-index.md", "# Index the orders", Decision},
	} {
		if got := Read("adr/"+test.name, nil, test.body).Kind; got != test.want {
			t.Errorf("%s, %q: got %s, want %s", test.name, test.body, got, test.want)
		}
	}
}

func TestLinksStayInTheRepository(t *testing.T) {
	t.Parallel()
	body := "[a](../src/a%20b.go?plain=1#L5-L9) [b](/go.mod) [again](/go.mod) [c](../../out.md) [d](https://x.example/a) [e](#top)\n" +
		"[f](mailto:a@x.example) [g](//x.example/a) [h](0005-queues.md#top) ![i](a.png) `[j](j.go)` [k](%2e%2e/%2e%2e/k)"
	if got := Read(recordPath, nil, body).Links; !slices.Equal(got, []string{"src/a b.go#L5-L9", "go.mod"}) {
		t.Errorf("got %q", got)
	}
}

func TestACostlyTextIsReadFromItsStart(t *testing.T) {
	t.Parallel()
	got := Read(recordPath, nil, section("Rejected")+strings.Repeat("[a](", 100_000))
	if got.Status != "Rejected" || !got.IsCut {
		t.Errorf("got %q, cut: %v", got.Status, got.IsCut)
	}
}

func FuzzRead(f *testing.F) {
	for _, shape := range shapes {
		f.Add("", shape.body)
	}
	f.Add("superseded by [5](5.md)", "")
	f.Fuzz(func(t *testing.T, status, body string) {
		if !utf8.ValidString(status) || !utf8.ValidString(body) {
			return
		}
		got := Read(recordPath, []Field{{"status", []string{status}}}, body)
		if got.Title == "" || !utf8.ValidString(got.Title) || !utf8.ValidString(got.Status) || strings.ContainsAny(got.Title+got.Status, "\n\x1b") {
			t.Errorf("got the title %q and the status %q", got.Title, got.Status)
		}
		if got.Record.SupersededBy != nil && sections.MeaningOf(got.Status) != sections.Superseded {
			t.Errorf("%q has successors", got.Status)
		}
		for _, file := range got.Links {
			if strings.HasPrefix(file, "/") || strings.HasPrefix(file, "../") {
				t.Errorf("%q leaves the repository", file)
			}
		}
	})
}
