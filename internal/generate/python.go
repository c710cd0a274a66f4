package main

import (
	"log"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/structpb"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
)

// pythonDescriptors returns the messages of the two calls that the Python package makes, as one FileDescriptorProto.
// Unlike generated Python code, a descriptor loads in every release of protobuf. Fields of Kubernetes' types are left
// out, since they would bring in every kind.
func pythonDescriptors() string {
	ours := validatordv1.File_validatord_v1_label_proto.Package()
	file := descriptorFile{
		proto: &descriptorpb.FileDescriptorProto{
			Name:       new("validatord/v1/python.proto"),
			Package:    new(string(ours)),
			Syntax:     new("proto3"),
			Dependency: []string{structpb.File_google_protobuf_struct_proto.Path()},
		},
		added: map[protoreflect.FullName]bool{},
	}
	for _, message := range []proto.Message{
		new(validatordv1.MatchSelectorRequest), new(validatordv1.MatchSelectorResponse),
		new(validatordv1.ValidateManifestsRequest), new(validatordv1.ValidateManifestsResponse),
	} {
		file.addMessage(message.ProtoReflect().Descriptor())
	}
	data, err := proto.MarshalOptions{Deterministic: true}.Marshal(file.proto)
	if err != nil {
		log.Fatal(err)
	}
	return string(data)
}

type descriptorFile struct {
	proto *descriptorpb.FileDescriptorProto
	added map[protoreflect.FullName]bool
}

// claim reports whether a type belongs in the file and is not there yet.
func (f descriptorFile) claim(descriptor protoreflect.Descriptor) bool {
	name := descriptor.FullName()
	isNew := !f.added[name] && string(name.Parent()) == f.proto.GetPackage()
	f.added[name] = true
	return isNew
}

func (f descriptorFile) addMessage(message protoreflect.MessageDescriptor) {
	if !f.claim(message) {
		return
	}
	described := protodesc.ToDescriptorProto(message)
	described.Field = slices.DeleteFunc(described.Field, func(field *descriptorpb.FieldDescriptorProto) bool {
		return strings.HasPrefix(field.GetTypeName(), ".validatord.kube.")
	})
	f.proto.MessageType = append(f.proto.MessageType, described)
	for i := range message.Fields().Len() {
		switch field := message.Fields().Get(i); {
		case field.Message() != nil:
			f.addMessage(field.Message())
		case field.Enum() != nil && f.claim(field.Enum()):
			f.proto.EnumType = append(f.proto.EnumType, protodesc.ToEnumDescriptorProto(field.Enum()))
		}
	}
}
