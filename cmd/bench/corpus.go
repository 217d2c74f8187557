package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
)

// corpus is natural text: the long comments in Go's own source.
type corpus struct {
	goRoot   fs.FS
	comments []post
	used     *atomic.Int64
}

type post struct {
	title, body, source string
	// pins is JSON, or empty.
	pins string
}

var (
	longComment = regexp.MustCompile(`(?m)(?:^\t*//(?: .*)?\n){4,12}`)
	commentMark = regexp.MustCompile(`(?m)^\t*// ?`)
	plainWord   = regexp.MustCompile(`[A-Za-z]{4,}`)
)

// skippedFolders hold generated code, whose comments are all alike.
var skippedFolders = []string{"testdata", "simd", "ssa"}

func (b *bench) goRoot() string {
	root, err := exec.CommandContext(b.ctx, "go", "env", "GOROOT").Output()
	b.check(err)
	return strings.TrimSpace(string(root))
}

func (b *bench) readCorpus() corpus {
	found := corpus{goRoot: os.DirFS(b.goRoot()), used: new(atomic.Int64)}
	seen := map[string]bool{}
	b.check(fs.WalkDir(found.goRoot, "src", func(name string, _ fs.DirEntry, err error) error {
		if slices.Contains(skippedFolders, path.Base(name)) {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" {
			return err
		}
		code, err := fs.ReadFile(found.goRoot, name)
		for _, comment := range longComments(name, string(code)) {
			if !seen[comment.body] {
				seen[comment.body] = true
				found.comments = append(found.comments, comment)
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

func longComments(fileName, code string) []post {
	const leastWords, titleWords = 20, 6
	var comments []post
	for _, comment := range longComment.FindAllString(code, -1) {
		body := strings.TrimSpace(commentMark.ReplaceAllString(comment, ""))
		words := plainWord.FindAllString(body, leastWords)
		if len(words) == leastWords && !strings.Contains(body, "Copyright") {
			comments = append(comments, post{title: strings.Join(words[:titleWords], " "), body: body, source: fileName + ":1"})
		}
	}
	return comments
}

// next returns a post of two comments, with a title that no other has.
func (c corpus) next() post {
	const stride = 7919 // a prime, so that the second comment is unrelated to the first
	number := int(c.used.Add(1))
	lap := number / len(c.comments)
	first := c.comments[number%len(c.comments)]
	second := c.comments[(number*stride+lap)%len(c.comments)]
	return post{title: fmt.Sprint(first.title, " ", number), body: first.body + "\n\n" + second.body, source: first.source}
}

func pick[T any](from []T) T { return from[rand.IntN(len(from))] }

// randomQuery returns three whole words of one post, however common they are.
func randomQuery(posts []post) string {
	var words []string
	for len(words) == 0 {
		for field := range strings.FieldsSeq(pick(posts).body) {
			word := strings.Trim(field, `.,;:()"`)
			if word != "" && plainWord.FindString(word) == word {
				words = append(words, word)
			}
		}
	}
	return pick(words) + " " + pick(words) + " " + pick(words)
}
