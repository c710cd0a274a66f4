# Only Go and make are needed for build, run and test. Other targets install their own tools.
BUF_VERSION := v1.75.0
GOLANGCI_LINT_VERSION := v2.15.0

# Tools are kept by version in the user's cache, since buf alone takes minutes to build.
TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/validatord
BUF := $(TOOLS)/buf-$(BUF_VERSION)/buf
GOLANGCI_LINT := $(TOOLS)/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

.PHONY: help build run test lint generate protos docs check-generated

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | awk -F':.*## ' '{printf "%-16s %s\n", $$1, $$2}'

build: ## Build bin/validatord
	CGO_ENABLED=0 go build -trimpath -o bin/validatord ./cmd/validatord

run: build ## Serve gRPC on 127.0.0.1:9090 and REST on 127.0.0.1:8080
	bin/validatord serve

test: ## Run the tests; TESTFLAGS=-race adds the race detector
	go test $(TESTFLAGS) ./...

lint: $(BUF) $(GOLANGCI_LINT) .proto-deps ## Run go vet, golangci-lint and buf
	go vet ./...
	go -C tools vet ./...
	$(GOLANGCI_LINT) run ./...
	cd tools && $(GOLANGCI_LINT) run ./...
	$(BUF) lint proto
	$(BUF) format --diff --exit-code proto

generate: protos docs ## Write all generated files

protos: $(BUF) .proto-deps
	go -C tools run ./podproto > proto/validatord/kube/v1/pod.proto
	$(BUF) format --write proto
	$(BUF) generate
	$(BUF) generate --template buf.gen.codec.yaml

docs:
	go run ./internal/rulesdoc > docs/rules.md

check-generated: ## Fail if a generated file is out of date
	rm -rf gen
	$(MAKE) generate
	go mod tidy -diff
	go -C tools mod tidy -diff
	git status --porcelain -- gen proto docs/rules.md server/openapi.swagger.json | (! grep .)

.proto-deps: tools/go.mod
	go -C tools run ./protodeps ../$@
	touch $@

$(BUF):
	GOBIN=$(@D) go install github.com/bufbuild/buf/cmd/buf@$(BUF_VERSION)

$(GOLANGCI_LINT):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
