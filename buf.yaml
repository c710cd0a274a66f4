version: v2
modules:
  - path: proto
    lint:
      use: [STANDARD, COMMENT_MESSAGE, COMMENT_ENUM, COMMENT_RPC, COMMENT_SERVICE]
      ignore_only:
        # The stubs have a Go package of their own, so that the library links no gRPC.
        PACKAGE_SAME_GO_PACKAGE: [proto/validatord/v1]
  # Printed from the pinned Go modules by `make generate`; no registry is needed.
  - path: .proto-deps
