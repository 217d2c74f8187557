package sections

import (
	"maps"
	"path"
	"slices"
)

// Records finds a board's decision records, and knows which supersede which by the links that they state.
// Only a head states links or answers to them. That is a record's current version: one that no imported post revises.
type Records struct {
	heads map[ID]*head
	named index[recordName]
	// scopes counts the heads of each scope, by each name of their repository.
	scopes map[string]map[string]int

	// mentions holds each stated link under every name by which it may resolve.
	mentions map[recordName]map[*statement]bool
	// stated counts the statements behind each succession, since both ends may state it.
	stated     map[succession]int
	successors index[ID]
}

// head is the current version of a record, with those of its links that count.
type head struct {
	post       *Post
	supersedes bool // true if its Record.Supersedes counts
	statements []*statement
}

// recordName is one thing that a link may call a record. It has a path, a former path or a number.
type recordName struct {
	scope, path, formerPath, number string
	// folder is set on a number that is meant within one folder.
	folder string
}

// statement is one link that a head states.
type statement struct {
	by      *Post
	byOlder bool         // true for "superseded by"
	names   []recordName // in the order in which they are tried
	target  *Post        // nil while it is no link
}

// succession is one record superseding another.
type succession struct{ older, newer *Post }

func newRecords() *Records {
	return &Records{
		heads:      map[ID]*head{},
		named:      index[recordName]{},
		scopes:     map[string]map[string]int{},
		mentions:   map[recordName]map[*statement]bool{},
		stated:     map[succession]int{},
		successors: index[ID]{},
	}
}

// Records returns the board's decision records.
func (b *Board) Records() *Records { return b.links.records }

// Head returns the current version of the record that is now at a path, even if it is removed, or nil.
// Of several it returns the newest. A former path finds nothing, since a new file there is a new record.
func (r *Records) Head(scope, path string) *Post {
	found := r.named[recordName{scope: scope, path: path}]
	if len(found) == 0 {
		return nil
	}
	return found[len(found)-1]
}

// HeadWithID returns a post if it is the current version of a record of a scope, and otherwise nil.
func (r *Records) HeadWithID(scope string, id ID) *Post {
	current := r.heads[id]
	if current == nil || current.post.Record.scope() != scope {
		return nil
	}
	return current.post
}

// Heads returns the current version of each record of a scope, removed ones included, oldest first.
func (r *Records) Heads(scope string) []*Post {
	var found []*Post
	for _, current := range r.heads {
		if current.post.Record.scope() == scope {
			found = append(found, current.post)
		}
	}
	slices.SortFunc(found, Compare)
	return found
}

// Scope returns the first name of the repository that has any of these names, or "". An earlier name wins over a later one.
func (r *Records) Scope(names []string) string {
	for _, name := range names {
		if scopes := r.scopes[name]; len(scopes) > 0 {
			return slices.Min(slices.Collect(maps.Keys(scopes)))
		}
	}
	return ""
}

// Displaced returns the records that a head supersedes by its own links, and that do not say so themselves, oldest first.
func (r *Records) Displaced(post *Post) []*Post {
	current := r.heads[post.ID]
	if current == nil {
		return nil
	}
	var found []*Post
	for _, link := range current.statements {
		if link.target != nil && !link.byOlder && !link.target.saysItIsSuperseded() {
			found = append(found, link.target)
		}
	}
	slices.SortFunc(found, Compare)
	return slices.Compact(found)
}

// isSuperseded reports whether another record supersedes a post, or the post names a successor that may be missing.
func (r *Records) isSuperseded(post *Post) bool {
	return post.isRecord() && (len(r.successors[post.ID]) > 0 || len(post.Record.SupersededBy) > 0)
}

// update says whether a record is a head, and whether it can supersede others.
// It returns the posts whose successors may have changed by that.
func (r *Records) update(post *Post, isHead, supersedes bool) []*Post {
	known := r.heads[post.ID]
	if known != nil && isHead && known.supersedes == supersedes {
		return nil
	}
	var affected []*Post
	if known != nil {
		affected = r.removeHead(known)
	}
	if isHead {
		affected = append(affected, r.addHead(post, supersedes)...)
	}
	return affected
}

func (r *Records) addHead(post *Post, supersedes bool) []*Post {
	added := &head{post: post, supersedes: supersedes, statements: statementsOf(post, supersedes)}
	r.heads[post.ID] = added
	r.countScope(post.Record, 1)
	affected := r.setNames(post, true)
	for _, link := range added.statements {
		for _, name := range link.names {
			if r.mentions[name] == nil {
				r.mentions[name] = map[*statement]bool{}
			}
			r.mentions[name][link] = true
		}
		affected = append(affected, r.point(link, r.resolve(link))...)
	}
	return affected
}

func (r *Records) removeHead(removed *head) []*Post {
	delete(r.heads, removed.post.ID)
	r.countScope(removed.post.Record, -1)
	var affected []*Post
	for _, link := range removed.statements {
		for _, name := range link.names {
			delete(r.mentions[name], link)
			if len(r.mentions[name]) == 0 {
				delete(r.mentions, name)
			}
		}
		affected = append(affected, r.point(link, nil)...)
	}
	return append(affected, r.setNames(removed.post, false)...)
}

func (r *Records) countScope(record *Record, change int) {
	for _, name := range record.Repository {
		if r.scopes[name] == nil {
			r.scopes[name] = map[string]int{}
		}
		r.scopes[name][record.scope()] += change
		if r.scopes[name][record.scope()] == 0 {
			delete(r.scopes[name], record.scope())
		}
	}
}

// setNames gives a head its names or takes them away, and resolves again the links that this can change.
func (r *Records) setNames(post *Post, present bool) []*Post {
	names := namesOf(post.Record)
	for _, name := range names {
		r.named.set(name, post, present)
	}
	var affected []*Post
	for _, name := range names {
		if len(r.named[name]) > 2 {
			continue // The name is ambiguous with or without this record.
		}
		for link := range r.mentions[name] {
			affected = append(affected, r.point(link, r.resolve(link))...)
		}
	}
	return affected
}

// resolve returns the head that a link means, or nil. The first of its names that any head has decides.
func (r *Records) resolve(link *statement) *Post {
	for _, name := range link.names {
		found := r.named[name]
		if len(found) == 0 {
			continue
		}
		if len(found) > 1 || found[0] == link.by {
			return nil
		}
		return found[0]
	}
	return nil
}

// point gives a link its target, which may be nil. It returns the posts whose successors may have changed.
func (r *Records) point(link *statement, target *Post) []*Post {
	if link.target == target {
		return nil
	}
	var affected []*Post
	if link.target != nil {
		affected = append(affected, r.countSuccession(link, -1))
	}
	link.target = target
	if target != nil {
		affected = append(affected, r.countSuccession(link, 1))
	}
	return affected
}

// countSuccession counts a resolved link in or out, and returns its older end.
func (r *Records) countSuccession(link *statement, change int) *Post {
	pair := succession{older: link.target, newer: link.by}
	if link.byOlder {
		pair = succession{older: link.by, newer: link.target}
	}
	r.stated[pair] += change
	r.successors.set(pair.older.ID, pair.newer, r.stated[pair] > 0)
	if r.stated[pair] == 0 {
		delete(r.stated, pair)
	}
	return pair.older
}

func statementsOf(post *Post, supersedes bool) []*statement {
	record := post.Record
	var statements []*statement
	for _, link := range record.SupersededBy {
		statements = append(statements, &statement{by: post, byOlder: true, names: namesMeantBy(record, link)})
	}
	if supersedes {
		for _, link := range record.Supersedes {
			statements = append(statements, &statement{by: post, names: namesMeantBy(record, link)})
		}
	}
	return statements
}

// namesOf returns all that a link may call a record.
func namesOf(record *Record) []recordName {
	names := []recordName{{scope: record.scope(), path: record.Path}}
	for _, former := range record.Formerly {
		names = append(names, recordName{scope: record.scope(), formerPath: former})
	}
	return append(names, numberNames(record, record.Number)...)
}

// namesMeantBy returns what a record's link may mean, the most exact first.
func namesMeantBy(record *Record, link RecordLink) []recordName {
	var names []recordName
	if link.Path != "" {
		names = []recordName{{scope: record.scope(), path: link.Path}, {scope: record.scope(), formerPath: link.Path}}
	}
	return append(names, numberNames(record, link.Number)...)
}

// numberNames returns a number as it is meant in a record's folder, and then in its whole scope.
func numberNames(record *Record, number string) []recordName {
	if number == "" {
		return nil
	}
	return []recordName{{scope: record.scope(), number: number, folder: path.Dir(record.Path)}, {scope: record.scope(), number: number}}
}
