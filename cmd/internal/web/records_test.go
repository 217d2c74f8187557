package web_test

import (
	"os"
	"path/filepath"
	"testing"

	"whiteboard/cmd/internal/config"
	kit "whiteboard/cmd/internal/testkit"
)

const proposedRecord = `---
id: d-aaaaaaaa
type: decision
title: Use a queue
author: ann
created: 2019-07-01T00:00:00Z
own_status: Proposed, until the load test
record: {repository: [pay], path: docs/adr/0005-use-a-queue.md, number: "5", authors: [Ann Lee, Bo]}
---
# 5. Use a queue

Date: 2019-07-01

## Status

Proposed, until the load test. Amends [2. Retries](0002-retries.md).

## Decision

![The flow](img/flow.png)
`

func TestAPageShowsARecordWithItsFileDateAndAuthors(t *testing.T) {
	t.Parallel()
	first := kit.Serve(t)
	_, token := first.Create(t, kit.Args{"name": "r"})
	first.Stop()
	folder := filepath.Join(first.Data, "r", "decisions")
	kit.Must(t, os.MkdirAll(folder, 0o700))
	kit.Must(t, os.WriteFile(filepath.Join(folder, "queue.md"), []byte(proposedRecord), 0o600))
	running := kit.Serve(t, func(settings *config.Config) { settings.Store.Path = first.Data })
	person := visit(t, running)
	person.page("/sign-in", "secret", token, "name", "dana")

	page := person.page("/rooms/r/threads/d-aaaaaaaa")
	kit.Holds(t, page, `badge proposed`, "It is not in force.", "Ann Lee, Bo", ">2019-07-01</time>", "docs/adr/0005-use-a-queue.md")
	kit.Lacks(t, page, "5. Use a queue", `href="0002-retries.md"`)
	kit.Holds(t, person.page("/rooms/r/entries?status=proposed"), "Use a queue", `badge proposed`)
}

func TestALinkBetweenRecordsLeadsToTheOthersPage(t *testing.T) {
	t.Parallel()
	running := kit.Serve(t)
	moderator, token := running.Create(t, kit.Args{"name": "r", "mode": "archive"})
	add := func(repository, id, path, body string) {
		record := kit.Args{
			"id": id, "title": path, "author": "ann", "created": "2019-07-01T00:00:00Z", "content": body,
			"record": kit.Args{"repository": []string{repository}, "path": path, "digest": id},
		}
		running.Do(t, "import", kit.Args{"token": moderator, "repository": []string{repository}, "files": []kit.Args{{"record": record}}})
	}
	add("pay", "d-aaaaaaaa", "adr/5.md", "[near](2-retries.md#why) [far](../old/a%20b.md) [foreign](3.md) ![picture](2-retries.md)")
	add("pay", "d-bbbbbbbb", "adr/2-retries.md", "Retry.")
	add("pay", "d-cccccccc", "old/a b.md", "Old.")
	add("shop", "d-dddddddd", "adr/3.md", "Another repository's.")
	person := visit(t, running)
	person.page("/sign-in", "secret", token, "name", "dana")

	kit.Holds(t, person.page("/rooms/r/threads/d-aaaaaaaa"),
		`<a href="/rooms/r/threads/d-bbbbbbbb">near</a>`, `<a href="/rooms/r/threads/d-cccccccc">far</a>`,
		`<span class="no-link">foreign</span>`, `<span class="no-link">image: picture</span>`)
}
