package main

import (
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/validatord/validatord/validators"
)

// warm starts the validators. It must run before any other goroutine uses protobuf.
//
// As it starts, protovalidate loads every registered message, for expressions that might name one. Ours name none.
// Hiding the registry from it means that a kind is loaded only when it is used, and halves the heap that stays live.
func warm() {
	registered := protoregistry.GlobalFiles
	protoregistry.GlobalFiles = new(protoregistry.Files)
	validators.Warm()
	protoregistry.GlobalFiles = registered
}
