package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// docComments returns the standard library's doc comments of three lines or
// more on functions, each titled with its function's name. No two are the same.
func (b *bench) docComments() []thread {
	const leastLines = 3
	skipped := append([]string{"cmd", "vendor"}, skippedFolders...)
	var comments []thread
	seen := map[string]bool{}
	b.check(fs.WalkDir(b.corpus.goRoot, "src", func(name string, _ fs.DirEntry, err error) error {
		if slices.Contains(skipped, path.Base(name)) {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		documented, err := functionComments(b.corpus.goRoot, name)
		for _, comment := range documented {
			if strings.Count(comment.Body, "\n") >= leastLines && !seen[comment.Title] && !seen[comment.Body] {
				seen[comment.Title] = true
				seen[comment.Body] = true
				comments = append(comments, comment)
			}
		}
		return err
	}))
	return comments
}

func functionComments(root fs.FS, name string) ([]thread, error) {
	code, err := fs.ReadFile(root, name)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, code, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	var comments []thread
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			comments = append(comments, thread{Title: file.Name.Name + "." + function.Name.Name, Body: function.Doc.Text()})
		}
	}
	return comments, nil
}
