version: v2
inputs:
  - directory: proto
plugins:
  - local: [go, -C, tools, tool, protoc-gen-go]
    out: gen
    opt: module=github.com/validatord/validatord/gen
  - local: [go, -C, tools, tool, protoc-gen-go-grpc]
    out: gen
    opt: module=github.com/validatord/validatord/gen
  - local: [go, -C, tools, tool, protoc-gen-grpc-gateway]
    out: gen
    opt: module=github.com/validatord/validatord/gen
  - local: [go, -C, tools, run, ./openapi]
    out: server
    strategy: all
