package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// corpus is natural text: the long comments in Go's own source.
type corpus struct {
	goRoot   fs.FS
	comments []post
	used     *atomic.Int64
}

type post struct{ title, body, source string }

var (
	longComment = regexp.MustCompile(`(?m)(?:^\t*//(?: .*)?\n){4,12}`)
	commentMark = regexp.MustCompile(`(?m)^\t*// ?`)
	plainWord   = regexp.MustCompile(`[A-Za-z]{4,}`)
)

func (b *bench) readCorpus() corpus {
	root, err := exec.CommandContext(b.ctx, "go", "env", "GOROOT").Output()
	b.check(err)
	found, seen := corpus{goRoot: os.DirFS(strings.TrimSpace(string(root))), used: new(atomic.Int64)}, map[string]bool{}
	b.check(fs.WalkDir(found.goRoot, "src", func(name string, _ fs.DirEntry, err error) error {
		if base := path.Base(name); base == "testdata" || base == "simd" || base == "ssa" { // generated, and all alike
			return fs.SkipDir
		} else if err != nil || path.Ext(name) != ".go" {
			return err
		}
		text, err := fs.ReadFile(found.goRoot, name)
		for _, comment := range longComment.FindAll(text, -1) {
			body := commentMark.ReplaceAllString(string(comment), "")
			if words := plainWord.FindAllString(body, 20); len(words) == 20 && !seen[body] && !strings.Contains(body, "Copyright") {
				seen[body] = true
				found.comments = append(found.comments, post{strings.Join(words[:6], " "), strings.TrimSpace(body), name + ":1"})
			}
		}
		return err
	}))
	if len(found.comments) == 0 {
		b.fail(errors.New("this Go installation has no source"))
		found.comments = []post{{body: "nothing"}}
	}
	return found
}

// next returns a post of two comments, with a title that no other has.
func (c corpus) next() post {
	number := int(c.used.Add(1))
	first, second := c.comments[number%len(c.comments)], c.comments[(number*7919+number/len(c.comments))%len(c.comments)]
	return post{fmt.Sprint(first.title, " ", number), first.body + "\n\n" + second.body, first.source}
}

func pick[T any](from []T) T { return from[rand.IntN(len(from))] }

// query returns three whole words of one post, however common they are.
func query(posts []post) string {
	var words []string
	for len(words) == 0 {
		for field := range strings.FieldsSeq(pick(posts).body) {
			if word := strings.Trim(field, `.,;:()"`); word != "" && plainWord.FindString(word) == word {
				words = append(words, word)
			}
		}
	}
	return pick(words) + " " + pick(words) + " " + pick(words)
}

// fill writes posts into a room's folder, as a clone of an archive would bring them.
func (b *bench) fill(dir string, count int) []post {
	kinds := slices.Concat(slices.Repeat([]string{"finding"}, 5), []string{"decision", "decision", "contract", "note", "lesson"})
	posts, yesterday := make([]post, count), time.Now().Add(-24*time.Hour)
	for i := range posts {
		kind := kinds[i%len(kinds)]
		if posts[i] = b.corpus.next(); i < len(kinds) {
			b.check(os.MkdirAll(filepath.Join(dir, kind+"s"), 0o700))
		}
		id := fmt.Sprintf("%c-%08s", kind[0], strconv.FormatInt(int64(i), 36))
		text := fmt.Sprintf("---\nid: %s\ntype: %s\ntitle: %s\nauthor: author-%d\nvia: member\ncreated: %s\nsources:\n  - %s\n---\n%s\n",
			id, kind, posts[i].title, i%20, yesterday.Add(time.Duration(i)*time.Millisecond).UTC().Format(time.RFC3339Nano), posts[i].source, posts[i].body)
		name := filepath.Join(dir, kind+"s", fmt.Sprintf("%s-%s.%s.md", yesterday.Format(time.DateOnly), strings.ReplaceAll(strings.ToLower(posts[i].title), " ", "-"), id))
		b.check(errors.Join(os.WriteFile(name, []byte(text), 0o600), os.Chtimes(name, yesterday, yesterday)))
	}
	return posts
}
