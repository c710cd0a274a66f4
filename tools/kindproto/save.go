package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const header = `// tools/kindproto keeps the fields of this file in step with upstream; "make generate" runs it.
// Names, comments and the annotations form, unchecked and FORMAT_DURATION are ours, and may be edited.

// proto2, for its defaults: a getter returns the CRD's default, and no request is ever changed.
syntax = "proto2";

`

// save writes the files that were updated. They need "buf format" afterwards.
func (p *protos) save(dir string) error {
	for _, f := range p.files {
		if !f.updated {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, f.path), []byte(p.print(f)), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (p *protos) print(f *file) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%spackage %s;\n\n", header, f.protoPackage)
	for _, path := range p.importsOf(f) {
		fmt.Fprintf(&out, "import %q;\n", path)
	}
	fmt.Fprintf(&out, "\noption go_package = %q;\n", f.goPackage)
	for _, m := range f.messages {
		fmt.Fprintf(&out, "\n%smessage %s {\n%s", asComment(m.comment), m.name, m.printSource())
		for _, field := range m.fields {
			out.WriteString(field.print(f))
		}
		out.WriteString("}\n")
	}
	return out.String()
}

func (p *protos) importsOf(f *file) []string {
	imports := []string{"validatord/schema/v1/schema.proto"}
	for _, m := range f.messages {
		for _, field := range m.fields {
			if used := p.messages[field.element]; used != nil && used.file != f {
				imports = append(imports, used.file.path)
			}
			if field.element == anyObject {
				imports = append(imports, "google/protobuf/struct.proto")
			}
			if strings.Contains(strings.Join(field.options, ""), rulesOption) {
				imports = append(imports, "buf/validate/validate.proto")
			}
		}
	}
	slices.Sort(imports)
	return slices.Compact(imports)
}

func asComment(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString("//" + line)
	}
	return out.String()
}

func (m *message) printSource() string {
	if m.source == nil {
		return ""
	}
	const option = "option (validatord.schema.v1.source) = "
	if m.source.crd == "" {
		return fmt.Sprintf("%s{go_type: %q};\n\n", option, m.source.goType)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s{\ncrd: %q\n", option, m.source.crd)
	for _, v := range m.versions {
		lists := printList("lacks", v.lacks) + printList("requires", v.requires) + printList("waives", v.waives)
		fmt.Fprintf(&out, "versions: {\nname: %q\n%s}\n", v.name, lists)
	}
	return out.String() + "};\n\n"
}

func printList(name string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	var quoted []string
	for _, item := range slices.Compact(slices.Sorted(slices.Values(items))) {
		quoted = append(quoted, strconv.Quote(item))
	}
	return name + ": [" + strings.Join(quoted, ", ") + "]\n"
}

func (f *field) print(in *file) string {
	element := strings.TrimPrefix(f.element, in.protoPackage+".")
	declared := [...]string{
		single: "optional " + element, list: "repeated " + element, entries: "map<string, " + element + ">",
	}[f.shape]
	options := f.options
	if f.jsonName != defaultJSONName(f.name) {
		options = slices.Concat([]string{"json_name = " + strconv.Quote(f.jsonName)}, options)
	}
	bracket := ""
	if len(options) > 0 {
		bracket = " [" + strings.Join(options, ", ") + "]"
	}
	return fmt.Sprintf("%s%s %s = %d%s;\n", asComment(f.comment), declared, f.name, f.number, bracket)
}
