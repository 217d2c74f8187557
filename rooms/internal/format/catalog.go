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
	references map[sections.ID]int     // from other posts, to posts that may be missing
	size       int64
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
	}
}

// Set records what is at a path now: a file, a failure to read one, or with
// neither nothing. It also returns the posts whose stamps may now be wrong.
func (c *Catalog) Set(name string, file *File, failure error) (changes []Change, touched []sections.ID) {
	var ids []sections.ID
	if old := c.byPath[name]; old != nil {
		id := old.Post.ID
		ids, c.size = append(ids, id), c.size-old.Size
		c.byID[id] = slices.DeleteFunc(c.byID[id], func(other *File) bool { return other == old })
		delete(c.byPath, name)
	}
	delete(c.unreadable, name)
	if failure != nil {
		c.unreadable[name] = Cause(failure)
	} else if file != nil {
		id := file.Post.ID
		ids, c.size = append(ids, id), c.size+file.Size
		c.byPath[name], c.byID[id] = file, append(c.byID[id], file)
	}
	for _, id := range slices.Compact(ids) {
		change, around := c.elect(id)
		if touched = append(touched, around...); change.Before != change.After {
			changes = append(changes, change)
		}
	}
	return changes, append(touched, ids...)
}

// Cause returns why a file could not be read, without its path.
func Cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err.Error()
	}
	return err.Error()
}

// elect puts one of an id's files on the board: one named after it, and of those
// the shortest name, since a copy's is longer.
func (c *Catalog) elect(id sections.ID) (Change, []sections.ID) {
	files, before := c.byID[id], c.Board.Post(id)
	misnamed := func(file *File) int { return 1 - min(1, strings.Count(file.Path, string(id))) }
	slices.SortFunc(files, func(a, b *File) int {
		return cmp.Or(misnamed(a)-misnamed(b), len(a.Path)-len(b.Path), cmp.Compare(a.Path, b.Path))
	})
	delete(c.conflicted, id)
	if len(files) == 0 {
		delete(c.byID, id)
		c.countReferences(before, -1)
		return Change{Before: before}, c.Board.Remove(id)
	}
	after := files[0].Post
	if slices.ContainsFunc(files[1:], func(other *File) bool { return !other.Post.Equal(after) }) {
		c.conflicted[id] = true
	}
	if before != nil && before.Equal(after) {
		files[0].Post = before
		return Change{before, before}, nil
	}
	c.countReferences(before, -1)
	return Change{before, after}, append(c.countReferences(after, +1), c.Board.Put(after)...)
}

func (c *Catalog) countReferences(post *sections.Post, delta int) []sections.ID {
	if post == nil {
		return nil
	}
	ids := slices.Concat([]sections.ID{post.Thread, post.ReplyTo}, post.Supersedes, sections.CitedPosts(post.Sources))
	ids = slices.DeleteFunc(ids, func(id sections.ID) bool { return id == "" })
	for _, id := range ids {
		if c.references[id] += delta; c.references[id] == 0 {
			delete(c.references, id)
		}
	}
	return ids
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
