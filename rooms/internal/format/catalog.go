package format

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"whiteboard/sections"
)

// ErrCannotStamp means that a stamp would change what a file says.
var ErrCannotStamp = errors.New("cannot take a stamp; write its front matter as one key a line")

// Catalog is a room's files and the board that they make. Like the board, it
// is a function of the set of files, and is not safe for concurrent use.
type Catalog struct {
	Board *sections.Board

	byPath     map[string]*File
	byID       map[sections.ID][]*File // the first is on the board
	conflicted map[sections.ID]bool    // ids with two texts
	unreadable map[string]string       // cause, by path
	passedOver map[string]string       // what a template or an index is, by path
	references map[sections.ID]int     // from other posts, to posts that may be missing
	size       int64

	adopted        AdoptedStamps
	adoptedChanged bool
}

// Change is what one file did to the board. Before or After may be nil.
type Change struct {
	Before, After *sections.Post
}

// Problem is a file that the board does not show.
type Problem struct {
	Path  string `json:"path"`
	Cause string `json:"cause"`
}

// NewCatalog returns an empty catalog.
func NewCatalog() *Catalog {
	return &Catalog{
		Board: sections.NewBoard(), byPath: map[string]*File{}, byID: map[sections.ID][]*File{},
		conflicted: map[sections.ID]bool{}, unreadable: map[string]string{}, references: map[sections.ID]int{},
		adopted: AdoptedStamps{}, passedOver: map[string]string{},
	}
}

// Set records what is at a path now: a file, a failure to read one, or with
// neither nothing. It also returns the posts whose stamps may now be wrong.
func (c *Catalog) Set(name string, file *File, failure error) (changes []Change, touched []sections.ID) {
	var ids []sections.ID
	if old := c.byPath[name]; old != nil {
		c.removeFile(name, old)
		ids = append(ids, old.Post.ID)
	}
	delete(c.unreadable, name)
	delete(c.passedOver, name)
	switch {
	case errors.Is(failure, ErrNotARecord):
		c.passedOver[name] = Cause(failure)
	case failure != nil:
		c.unreadable[name] = Cause(failure)
	case file != nil:
		c.addFile(name, file)
		ids = append(ids, file.Post.ID)
	}
	update := func(id sections.ID) {
		change, affected := c.updateBoard(id)
		touched = append(touched, affected...)
		if change.Before != change.After {
			changes = append(changes, change)
		}
	}
	for _, id := range slices.Compact(ids) {
		c.adopt(id)
		c.forgetAdopted(id)
		update(id)
	}
	if file != nil {
		for _, id := range referencesOf(file.Post) { // the new post may explain their stamps
			if c.adopt(id) {
				update(id)
			}
		}
	}
	return changes, append(touched, ids...)
}

func (c *Catalog) addFile(name string, file *File) {
	id := file.Post.ID
	c.byPath[name] = file
	c.byID[id] = append(c.byID[id], file)
	c.size += file.Size
}

func (c *Catalog) removeFile(name string, file *File) {
	id := file.Post.ID
	delete(c.byPath, name)
	c.byID[id] = slices.DeleteFunc(c.byID[id], func(other *File) bool { return other == file })
	c.size -= file.Size
}

// Cause returns why a file could not be read, without its path.
func Cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err.Error()
	}
	return err.Error()
}

// updateBoard puts the preferred one of an id's files on the board, or takes the
// post off if it has none. It also returns the posts that this may affect.
func (c *Catalog) updateBoard(id sections.ID) (Change, []sections.ID) {
	files := c.byID[id]
	before := c.Board.Post(id)
	delete(c.conflicted, id)
	if len(files) == 0 {
		delete(c.byID, id)
		c.countReferences(referencesOf(before), -1)
		return Change{Before: before}, c.Board.Remove(id)
	}
	slices.SortFunc(files, preferredFirst)
	after := files[0].Post
	if slices.ContainsFunc(files[1:], func(other *File) bool { return !other.Post.Equal(after) }) {
		c.conflicted[id] = true
	}
	if before != nil && before.Equal(after) {
		files[0].Post = before
		return Change{Before: before, After: before}, nil
	}
	referred := referencesOf(after)
	c.countReferences(referencesOf(before), -1)
	c.countReferences(referred, +1)
	affected := c.Board.Put(after)
	return Change{Before: before, After: after}, append(referred, affected...)
}

// preferredFirst orders the files of one id: those that are named after it come
// first, and then the shorter name, since a copy's is longer.
func preferredFirst(a, b *File) int {
	rank := func(file *File) int {
		if strings.Contains(file.Path, string(file.Post.ID)) {
			return 0
		}
		return 1
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(len(a.Path), len(b.Path)), cmp.Compare(a.Path, b.Path))
}

// referencesOf returns the posts that a post names. It may be nil.
func referencesOf(post *sections.Post) []sections.ID {
	if post == nil {
		return nil
	}
	ids := slices.Concat([]sections.ID{post.Thread, post.ReplyTo}, post.Supersedes, sections.CitedPosts(post.Sources))
	return slices.DeleteFunc(ids, func(id sections.ID) bool { return id == "" })
}

func (c *Catalog) countReferences(ids []sections.ID, delta int) {
	for _, id := range ids {
		c.references[id] += delta
		if c.references[id] == 0 {
			delete(c.references, id)
		}
	}
}

func (c *Catalog) referredTo(id sections.ID) bool { return c.references[id] > 0 }

// File returns the file of a post on the board, or nil.
func (c *Catalog) File(id sections.ID) *File {
	if files := c.byID[id]; len(files) > 0 {
		return files[0]
	}
	return nil
}

// IDs returns the id of every post, in no order.
func (c *Catalog) IDs() []sections.ID {
	return slices.AppendSeq(make([]sections.ID, 0, len(c.byID)), maps.Keys(c.byID))
}

// Size returns the bytes that the posts take.
func (c *Catalog) Size() int64 { return c.size }

// Cuts lists the values that YAML cut at a #, by path. Their posts are on the board.
func (c *Catalog) Cuts() []Problem {
	var cuts []Problem
	for _, name := range slices.Sorted(maps.Keys(c.byPath)) {
		for _, cut := range c.byPath[name].Cuts {
			cuts = append(cuts, Problem{name, cut.String()})
		}
	}
	return cuts
}

// PassedOver lists the templates and indexes among the decisions, by path. They are neither posts nor problems.
func (c *Catalog) PassedOver() []Problem {
	var passed []Problem
	for _, name := range slices.Sorted(maps.Keys(c.passedOver)) {
		passed = append(passed, Problem{name, c.passedOver[name]})
	}
	return passed
}

// Problems lists the files that the board does not show, by path.
func (c *Catalog) Problems() []Problem {
	var problems []Problem
	for name, cause := range c.unreadable {
		problems = append(problems, Problem{name, cause})
	}
	for id := range c.conflicted {
		files := c.byID[id]
		for _, file := range files[1:] {
			if !file.Post.Equal(files[0].Post) {
				problems = append(problems, Problem{file.Path,
					fmt.Sprintf("has the id %s of %s, with another text; remove the id from one of them", id, files[0].Path)})
			}
		}
	}
	for _, reply := range c.Board.Orphans() {
		cause := fmt.Sprintf("replies to thread %s, which is not here", reply.Thread)
		if target := c.Board.Post(reply.Thread); target != nil {
			cause = fmt.Sprintf("names the reply %s as its thread; write thread: %s and reply_to: %[1]s", target.ID, target.Thread)
		}
		problems = append(problems, Problem{c.File(reply.ID).Path, cause})
	}
	slices.SortFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Path, b.Path) })
	return problems
}
