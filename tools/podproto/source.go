package main

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"strings"
)

// markers holds a field's "+name=value" comments.
type markers map[string][]string

func (m markers) has(name string) bool { return len(m[name]) > 0 }

// source holds what reflection cannot see of the API types.
type source struct {
	markers map[string]markers // by "Type.Field"
}

func readSource(packages ...string) (*source, error) {
	s := &source{markers: map[string]markers{}}
	for _, path := range packages {
		dir, err := exec.CommandContext(context.Background(), "go", "list", "-f", "{{.Dir}}", path).Output() //nolint:gosec // The paths are constants of this program.
		if err != nil {
			return nil, fmt.Errorf("finding %s: %w", path, err)
		}
		name := filepath.Join(strings.TrimSpace(string(dir)), "types.go")
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for node := range ast.Preorder(file) {
			s.note(node)
		}
	}
	return s, nil
}

func (s *source) note(node ast.Node) {
	spec, ok := node.(*ast.TypeSpec)
	if !ok {
		return
	}
	if structure, ok := spec.Type.(*ast.StructType); ok {
		for _, field := range structure.Fields.List {
			for _, name := range field.Names {
				s.markers[spec.Name.Name+"."+name.Name] = parseMarkers(field.Doc.Text())
			}
		}
	}
}

func parseMarkers(doc string) markers {
	found := markers{}
	for line := range strings.Lines(doc) {
		if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
			name, value, _ := strings.Cut(marker, "=")
			found[name] = append(found[name], value)
		}
	}
	return found
}
