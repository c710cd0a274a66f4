package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
)

const (
	metaPackage  = "k8s.io/apimachinery/pkg/apis/meta/v1"
	goObjectMeta = metaPackage + ".ObjectMeta"

	// inlineStride keeps numbers stable: an inlined struct's field is numbered by both protobuf tags.
	inlineStride = 100
)

// goTypes holds the declarations of one release by "IMPORT-PATH.Name". They are read as text, since a program can
// link only one release.
type goTypes map[string]declaration

type declaration struct {
	expression ast.Expr
	// imports holds the paths that the declaring file imports, by name. Its own is under "".
	imports map[string]string
}

func readGoTypes(ctx context.Context, version string) (goTypes, error) {
	types := goTypes{}
	for module, packages := range map[string][]string{
		"k8s.io/api":          {"core/v1", "apps/v1", "batch/v1", "scheduling/v1alpha3"},
		"k8s.io/apimachinery": {"pkg/apis/meta/v1"},
	} {
		//nolint:gosec // Both are constants of this program.
		listing, err := exec.CommandContext(ctx, "go", "mod", "download", "-json", module+"@"+version).Output()
		if err != nil {
			return nil, fmt.Errorf("downloading %s@%s: %w", module, version, err)
		}
		var downloaded struct{ Dir string }
		if err := json.Unmarshal(listing, &downloaded); err != nil {
			return nil, err
		}
		for _, name := range packages {
			// An older release may lack the package.
			paths, _ := filepath.Glob(filepath.Join(downloaded.Dir, name, "types.go"))
			for _, path := range paths {
				if err := types.read(module+"/"+name, path); err != nil {
					return nil, err
				}
			}
		}
	}
	return types, nil
}

func (t goTypes) read(importPath, filePath string) error {
	parsed, err := parser.ParseFile(token.NewFileSet(), filePath, nil, parser.ParseComments)
	if err != nil {
		return err
	}
	imports := map[string]string{"": importPath}
	for _, spec := range parsed.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		if spec.Name != nil {
			imports[spec.Name.Name] = path
		} else {
			imports[filepath.Base(path)] = path
		}
	}
	for node := range ast.Preorder(parsed) {
		if spec, ok := node.(*ast.TypeSpec); ok {
			t[importPath+"."+spec.Name.Name] = declaration{spec.Type, imports}
		}
	}
	return nil
}

// goField is a field of a struct, with what controller-gen would put in a CRD for it.
type goField struct {
	jsonName string
	number   int
	required bool
	schema   *schema
	// structType names the type of the field, or of its items, if that is a struct.
	structType string
}

// fields lists a struct's fields, those of inlined structs included.
func (t goTypes) fields(goType string, base int) []goField {
	owner := t[goType]
	structure, ok := owner.expression.(*ast.StructType)
	if !ok {
		panic(goType + " is not a struct of the packages that are read")
	}
	var all []goField
	for _, from := range structure.Fields.List {
		tag := reflect.StructTag(strings.Trim(from.Tag.Value, "`"))
		jsonName, flags, _ := strings.Cut(tag.Get("json"), ",")
		f := goField{jsonName: jsonName}
		if numbers := strings.Split(tag.Get("protobuf"), ","); len(numbers) > 1 {
			number, _ := strconv.Atoi(numbers[1])
			f.number = base + number
		}
		f.schema, f.structType = t.resolve(from.Type, owner.imports)
		if jsonName == "" {
			all = append(all, t.fields(f.structType, cmp.Or(f.number, 1)*inlineStride)...)
			continue
		}
		marks := readMarkers(from.Doc.Text())
		marks.applyTo(f.schema)
		f.required = marks.requires(flags)
		all = append(all, f)
	}
	return all
}

// resolve returns the schema of a type, and the name of the struct in it, if there is one.
func (t goTypes) resolve(expression ast.Expr, imports map[string]string) (_ *schema, structType string) {
	var name string
	switch e := expression.(type) {
	case *ast.StarExpr:
		return t.resolve(e.X, imports)
	case *ast.ArrayType:
		items, structType := t.resolve(e.Elt, imports)
		return &schema{Items: items}, structType
	case *ast.MapType:
		values, structType := t.resolve(e.Value, imports)
		return &schema{AdditionalProperties: values}, structType
	case *ast.SelectorExpr:
		name = imports[fmt.Sprint(e.X)] + "." + e.Sel.Name
	case *ast.Ident:
		name = imports[""] + "." + e.Name
	}
	declared, isDeclared := t[name]
	if !isDeclared {
		return leafSchema(name[strings.LastIndexByte(name, '.')+1:]), ""
	}
	if _, isStruct := declared.expression.(*ast.StructType); isStruct {
		return &schema{Type: "object"}, name
	}
	return t.resolve(declared.expression, declared.imports)
}

// leafSchema describes Go's own types, and those of Kubernetes that JSON writes as one scalar.
func leafSchema(name string) *schema {
	switch name {
	case "string", "UID":
		return &schema{Type: "string"}
	case "bool":
		return &schema{Type: "boolean"}
	case "int32", "int64":
		return &schema{Type: "integer", Format: name}
	case "Quantity":
		return &schema{IntOrString: true, Pattern: quantityPattern}
	case "IntOrString":
		return &schema{IntOrString: true}
	case "Time":
		return &schema{Type: "string", Format: "date-time"}
	}
	panic("no schema is known for the Go type " + name)
}
