package main

import (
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
	markers   map[string]markers // by "Type.Field"
	constants map[string]string
}

func readSource(packages ...string) (*source, error) {
	s := &source{markers: map[string]markers{}, constants: map[string]string{}}
	for _, path := range packages {
		dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", path).Output()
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
	switch node := node.(type) {
	case *ast.ValueSpec:
		for i, value := range node.Values {
			if literal, ok := value.(*ast.BasicLit); ok {
				s.constants[node.Names[i].Name] = literal.Value
			}
		}
	case *ast.TypeSpec:
		if structure, ok := node.Type.(*ast.StructType); ok {
			for _, field := range structure.Fields.List {
				for _, name := range field.Names {
					s.markers[node.Name.Name+"."+name.Name] = parseMarkers(field.Doc.Text())
				}
			}
		}
	}
}

// resolve turns a default written as ref(Constant) into the constant's value.
func (s *source) resolve(value string) string {
	if name, ok := strings.CutPrefix(value, "ref("); ok {
		return s.constants[strings.TrimSuffix(name, ")")]
	}
	return value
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
