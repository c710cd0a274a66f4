# Decoding is most of the work of a batch of labels, and generated code does it without reflection.
# The kinds gain little from it, so they keep protobuf's own decoder.
version: v2
inputs:
  - directory: proto
    paths: [proto/validatord/v1]
plugins:
  - local: [go, -C, tools, tool, protoc-gen-go-vtproto]
    out: gen
    opt: [module=github.com/validatord/validatord/gen, features=marshal+unmarshal_unsafe+size]
