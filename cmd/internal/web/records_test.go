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
