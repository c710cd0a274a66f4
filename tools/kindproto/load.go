package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

// load reads the protos as they stand.
func load(ctx context.Context, protoDir, importDir string) (*protos, error) {
	paths, err := filepath.Glob(filepath.Join(protoDir, "validatord", "*", "v1", "*.proto"))
	if err != nil {
		return nil, err
	}
	for i, path := range paths {
		relative, _ := filepath.Rel(protoDir, path)
		paths[i] = filepath.ToSlash(relative)
	}
	resolver := &protocompile.SourceResolver{ImportPaths: []string{protoDir, importDir}}
	compiler := protocompile.Compiler{
		Resolver:       protocompile.WithStandardImports(resolver),
		SourceInfoMode: protocompile.SourceInfoStandard,
	}
	compiled, err := compiler.Compile(ctx, paths...)
	if err != nil {
		return nil, err
	}
	all := &protos{messages: map[string]*message{}}
	for _, descriptor := range compiled {
		options, _ := descriptor.Options().(*descriptorpb.FileOptions)
		loaded := &file{
			path: descriptor.Path(), protoPackage: string(descriptor.Package()), goPackage: options.GetGoPackage(),
		}
		for i := range descriptor.Messages().Len() {
			m := loadMessage(loaded, descriptor.Messages().Get(i))
			loaded.messages = append(loaded.messages, m)
			all.messages[m.fullName()] = m
		}
		all.files = append(all.files, loaded)
	}
	return all, nil
}

func commentOn(descriptor protoreflect.Descriptor) string {
	return descriptor.ParentFile().SourceLocations().ByDescriptor(descriptor).LeadingComments
}

func loadMessage(in *file, descriptor protoreflect.MessageDescriptor) *message {
	m := &message{file: in, name: string(descriptor.Name()), comment: commentOn(descriptor)}
	descriptor.Options().ProtoReflect().Range(func(_ protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		option := value.Message()
		text := func(name protoreflect.Name) string {
			return option.Get(option.Descriptor().Fields().ByName(name)).String()
		}
		m.source = &source{crd: text("crd"), goType: text("go_type")}
		return false
	})
	for i := range descriptor.Fields().Len() {
		m.fields = append(m.fields, loadField(descriptor.Fields().Get(i)))
	}
	return m
}

func loadField(descriptor protoreflect.FieldDescriptor) *field {
	f := &field{
		name:     string(descriptor.Name()),
		jsonName: descriptor.JSONName(),
		comment:  commentOn(descriptor),
		number:   int(descriptor.Number()),
		options:  flatten("", descriptor.Options().ProtoReflect()),
	}
	if descriptor.HasDefault() {
		f.options = append(f.options, "default = "+literal(descriptor, descriptor.Default()))
	}
	sortOptions(f.options)
	element := descriptor
	switch {
	case descriptor.IsMap():
		f.shape, element = entries, descriptor.MapValue()
	case descriptor.IsList():
		f.shape = list
	}
	f.element = element.Kind().String()
	if element.Message() != nil {
		f.element = string(element.Message().FullName())
	}
	return f
}

// flatten writes each value under a message of options as "path = value".
func flatten(prefix string, options protoreflect.Message) []string {
	var flat []string
	options.Range(func(descriptor protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		path := prefix + string(descriptor.Name())
		if descriptor.IsExtension() {
			path = "(" + string(descriptor.FullName()) + ")"
		}
		switch {
		case descriptor.IsList():
			for i := range value.List().Len() {
				flat = append(flat, path+" = "+literal(descriptor, value.List().Get(i)))
			}
		case descriptor.Message() != nil:
			flat = slices.Concat(flat, flatten(path+".", value.Message()))
		default:
			flat = append(flat, path+" = "+literal(descriptor, value))
		}
		return true
	})
	return flat
}

func literal(descriptor protoreflect.FieldDescriptor, value protoreflect.Value) string {
	switch descriptor.Kind() {
	case protoreflect.StringKind:
		return strconv.Quote(value.String())
	case protoreflect.EnumKind:
		return string(descriptor.Enum().Values().ByNumber(value.Enum()).Name())
	default:
		return fmt.Sprint(value.Interface())
	}
}
