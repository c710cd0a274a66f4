// Command kindproto brings the protos of the kinds up to date with Kubernetes' Go types and with the operators' CRDs.
//
// It edits the protos in place. Names, numbers, comments and our own annotations stay, so they may be changed by hand.
// Types and constraints follow upstream. A field that upstream dropped stays too, and is listed as lacking.
//
// Usage: kindproto PROTO-DIR IMPORT-DIR [CRD-DIR]
package main

import (
	"context"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: kindproto PROTO-DIR IMPORT-DIR [CRD-DIR]")
	}
	if err := run(context.Background(), os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, protoDir, importDir string, crdDirs []string) error {
	protos, err := load(ctx, protoDir, importDir)
	if err != nil {
		return err
	}
	if err := protos.followKubernetes(ctx); err != nil {
		return err
	}
	for _, dir := range crdDirs {
		if err := protos.followCRDs(dir); err != nil {
			return err
		}
	}
	return protos.save(protoDir)
}
