package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"strings"
)

// loader reads the declarations of this module's public packages. It compiles nothing and
// reads no other package, so it is quick even with an empty build cache.
type loader struct {
	root     fs.FS
	files    *token.FileSet
	packages map[string]*types.Package
	// comments has the comment of each type and field, by the position of its name.
	comments map[token.Pos]string
}

// Import implements types.Importer.
func (l *loader) Import(path string) (*types.Package, error) {
	folder, isOwn := strings.CutPrefix(path, modulePath+"/")
	if !isOwn || strings.Contains(path, "/internal/") {
		return nil, fmt.Errorf("%s is not a public package of this module", path)
	}
	if loaded := l.packages[path]; loaded != nil {
		return loaded, nil
	}
	names, err := fs.Glob(l.root, folder+"/*.go")
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := l.parse(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	// The packages that are not read cause errors here. They matter only if the protocol
	// uses one of their types, and the generator refuses that.
	config := types.Config{Importer: l, IgnoreFuncBodies: true, Error: func(error) {}}
	l.packages[path], _ = config.Check(path, l.files, files, nil)
	return l.packages[path], nil
}

func (l *loader) parse(name string) (*ast.File, error) {
	text, err := fs.ReadFile(l.root, name)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseFile(l.files, name, text, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.GenDecl:
			if node.Tok == token.TYPE && len(node.Specs) == 1 {
				l.comments[node.Specs[0].Pos()] = node.Doc.Text()
			}
		case *ast.Field:
			l.comments[node.Pos()] = node.Doc.Text()
		}
	}
	return file, nil
}
