package record

import (
	"context"
	"slices"
	"strings"

	"whiteboard/cmd/internal/client"
	"whiteboard/cmd/internal/tools"
	"whiteboard/rooms"
	"whiteboard/rooms/reason"
	"whiteboard/sections"
)

// Options say what an import reads.
type Options struct {
	// Paths are files and folders, from the repository's root. None means the record folders.
	Paths []string
	// Commit is the tree to read in place of the worktree.
	Commit string
	DryRun bool
	// OnlyRecords leaves out exported posts.
	OnlyRecords bool
	// Progress, if set, learns how many of the changed files have been sent.
	Progress func(done, total int)
}

// importer is one run of an import.
type importer struct {
	seat    *client.Seat
	who     tools.Who
	options Options
	found   *folders
	outcome *Outcome
	// done and total count the files to send.
	done, total int
}

// archiveCaller returns as whom the record is imported or exported: whom the flags name, or else the member of the repository's archive.
func archiveCaller(seat *client.Seat) (tools.Who, error) {
	if seat.Given.Token != "" || seat.Given.Room != "" || seat.Password != "" {
		return tools.Who{}, nil
	}
	archive := seat.Archive()
	if archive == nil {
		return tools.Who{}, reason.NoArchiveHere.Err()
	}
	return tools.Who{Room: archive.Room, Token: archive.Token, Author: archive.Alias}, nil
}

// Import brings decision records and exported posts into the archive. It sends only what has changed, and can be repeated.
func Import(ctx context.Context, seat *client.Seat, options Options) (*Outcome, error) {
	who, err := archiveCaller(seat)
	if err != nil {
		return nil, err
	}
	found, err := readFolders(ctx, seat.Workspace, options.Commit, options.Paths)
	if err != nil {
		return nil, err
	}
	run := &importer{seat: seat, who: who, options: options, found: found, outcome: &Outcome{DryRun: options.DryRun, Changes: []Change{}}}
	if err := run.run(ctx); err != nil {
		return nil, err
	}
	run.outcome.Skipped = append([]Skipped{}, found.skipped...)
	slices.SortStableFunc(run.outcome.Skipped, func(a, b Skipped) int { return strings.Compare(a.Path, b.Path) })
	return run.outcome, nil
}

func (m *importer) imported(ctx context.Context) (*rooms.Imported, error) {
	args := tools.ImportedArgs{Who: m.who, Repository: m.found.tree.Names(ctx)}
	return client.As[rooms.Imported](client.CallPatiently(ctx, m.seat, "imported", args))
}

// run sends the exported entries first, since one may be an earlier version of a record, and the replies last, since one may be to a record.
func (m *importer) run(ctx context.Context) error {
	before, err := m.imported(ctx)
	if err != nil {
		return err
	}
	m.outcome.Archive = before.Room
	plan := newPlanner(ctx, m.found, before)
	isKnown := func(each *file) bool { return plan.has(each) && !m.options.DryRun } // A dry run works out the statuses itself.
	records, exported := m.found.parse(slices.DeleteFunc(slices.Clone(m.found.files), isKnown))
	if m.options.OnlyRecords {
		exported = nil
	}
	m.found.complete(ctx, records, true)
	changed := slices.DeleteFunc(slices.Clone(records), plan.has)
	m.outcome.Exported = len(exported)
	m.outcome.Unchanged = len(slices.DeleteFunc(slices.Clone(m.found.files), func(each *file) bool { return !plan.has(each) }))

	var entries, replies, versions []item
	for _, each := range exported {
		one := item{each.path, rooms.Incoming{Exported: each.read.Post, Edited: !isAsExported(string(each.data))}}
		if each.read.Post.IsEntry() {
			entries = append(entries, one)
		} else {
			replies = append(replies, one)
		}
	}
	for _, record := range plan.sortOut(ctx, changed) {
		versions = append(versions, item{record.path, rooms.Incoming{Record: record.read.Post, Follows: record.follows, Restored: m.found.isDescribedByExport(record)}})
	}
	for _, name := range plan.removals(ctx, len(m.options.Paths) == 0) {
		versions = append(versions, item{name, rooms.Incoming{Removed: name}})
	}
	if err := m.send(ctx, slices.Concat(entries, versions, replies), plan); err != nil {
		return err
	}
	if m.options.DryRun {
		m.countOnBoard(records, exported)
		return nil
	}
	return m.countInArchive(ctx, before)
}

// item is one file to send.
type item struct {
	path string
	rooms.Incoming
}

// send sends items in batches. The last call, which may have none, records the commit as that of the newest import.
func (m *importer) send(ctx context.Context, items []item, plan *planner) error {
	const mostItems, mostBytes = 200, 256 << 10
	m.total = len(items)
	for first := true; first || len(items) > 0; first = false {
		count, size := 0, 0
		for count < min(len(items), mostItems) && (count == 0 || size+items[count].size() <= mostBytes) {
			size += items[count].size()
			count++
		}
		isNewest := count == len(items) && m.found.history.Commit != "" && !plan.isBehind(ctx)
		if err := m.sendBatch(ctx, items[:count], isNewest, plan); err != nil {
			return err
		}
		items = items[count:]
	}
	return nil
}

func (i item) size() int {
	const forTheRest = 1000
	for _, post := range []*sections.Post{i.Record, i.Exported} {
		if post != nil {
			return len(post.Body) + forTheRest
		}
	}
	return forTheRest
}

// sendBatch sends items in one call, or in halves if the server takes no request of that size.
func (m *importer) sendBatch(ctx context.Context, items []item, isNewest bool, plan *planner) error {
	args := tools.ImportArgs{
		Who: m.who, Repository: m.found.tree.Names(ctx), Newest: isNewest, DryRun: m.options.DryRun,
		Mark: rooms.ImportMark{Commit: m.found.history.Commit, Time: m.found.history.Time},
	}
	for _, one := range items {
		args.Files = append(args.Files, one.Incoming)
	}
	result, err := client.As[tools.ImportResult](client.CallPatiently(ctx, m.seat, "import", args))
	if reason.Of(err) == reason.RequestTooLarge && len(items) == 1 {
		m.found.skip(items[0].path, err)
		return nil
	}
	if reason.Of(err) == reason.RequestTooLarge && len(items) > 1 {
		half := len(items) / 2
		if err := m.sendBatch(ctx, items[:half], false, plan); err != nil {
			return err
		}
		return m.sendBatch(ctx, items[half:], isNewest, plan)
	}
	if err != nil {
		return err
	}
	for i, arrival := range result.Arrivals {
		m.note(items[i], arrival, plan)
		if warning := result.KeyWarnings[i]; warning != nil {
			m.outcome.Keys = append(m.outcome.Keys, FileWithKeys{items[i].path, *warning})
		}
	}
	m.done += len(items)
	if m.options.Progress != nil {
		m.options.Progress(m.done, m.total)
	}
	return nil
}

func (m *importer) note(one item, arrival rooms.Arrival, plan *planner) {
	change := Change{Path: one.path, What: "added", ID: arrival.ID}
	_, isRenamed := plan.renamedFrom[one.path]
	// In a dry run, the thread of a reply has not been stored.
	awaitsItsThread := m.options.DryRun && arrival.Refusal != nil && arrival.Refusal.Reason == reason.NoPost
	switch {
	case arrival.Refusal != nil && !awaitsItsThread:
		m.found.skip(one.path, arrival.Refusal)
		return
	case arrival.Outcome == rooms.OutcomeUnchanged:
		m.outcome.Unchanged++
		return
	case one.Removed != "":
		change.What = "removed"
	case arrival.Outcome == rooms.OutcomeRevised && isRenamed:
		change.What = "renamed"
	case arrival.Outcome == rooms.OutcomeRevised:
		change.What = "revised"
	}
	m.outcome.Changes = append(m.outcome.Changes, change)
}

// countInArchive counts the statuses that the archive gives to the records that were read. If nothing changed, those are as before.
func (m *importer) countInArchive(ctx context.Context, imported *rooms.Imported) (err error) {
	if len(m.outcome.Changes) > 0 {
		imported, err = m.imported(ctx)
		if err != nil {
			return err
		}
	}
	wasRead := map[string]bool{}
	for _, each := range m.found.files {
		wasRead[each.path] = true
	}
	m.outcome.Statuses = map[sections.Status]int{}
	for _, head := range imported.Records {
		if wasRead[head.Path] {
			m.outcome.Statuses[head.Status]++
		}
	}
	return nil
}

// countOnBoard counts the statuses that the records have among themselves.
func (m *importer) countOnBoard(records, exported []*file) {
	board := sections.NewBoard()
	for _, post := range boardOf(records, exported) {
		board.Put(post)
	}
	m.outcome.Statuses = map[sections.Status]int{}
	for _, record := range records {
		m.outcome.Statuses[board.Status(record.read.Post.ID)]++
	}
}
