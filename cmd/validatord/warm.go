package main

import (
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/validatord/validatord/validators"
)

// warm starts the validators. It must run before any other goroutine uses protobuf.
//
// As it starts, protovalidate loads every registered message, for expressions that might name one. Ours name none,
// so it is shown only its own. A kind is then loaded only when it is used, and less of the heap stays live.
func warm(args []string) {
	registered, own := protoregistry.GlobalFiles, new(protoregistry.Files)
	for _, name := range [...]protoreflect.FullName{"buf.validate", "google.protobuf"} {
		registered.RangeFilesByPackage(name, func(file protoreflect.FileDescriptor) bool {
			return own.RegisterFile(file) == nil
		})
	}
	protoregistry.GlobalFiles = own
	if len(args) > 0 && (args[0] == "check" || args[0] == "place") {
		// These never look a message up, so another core can do the work while they read their files.
		go validators.Warm()
		return
	}
	validators.Warm()
	// gRPC's reflection needs them all.
	protoregistry.GlobalFiles = registered
}
