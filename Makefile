# Only Go and make are needed for build, run and test. Other targets install their own tools.
BUF_VERSION := v1.75.0
GOLANGCI_LINT_VERSION := v2.15.0
# The commit of the last release.
RELEASED := cd8df37

# Tools are kept by version in the user's cache, since buf alone takes minutes to build.
TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/validatord
BUF := $(TOOLS)/buf-$(BUF_VERSION)/buf
GOLANGCI_LINT := $(TOOLS)/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

# The settings of conformance, e2e and bench. Each leaves out what it is not given.
CRDS ?=
# A kubeconfig for a throwaway API server that has those CRDs. Never name a real cluster.
APISERVER ?=
# How many changed manifests conformance creates and updates, and of which kinds, between commas.
CHANGES ?= 12000
UPDATES ?= 3000
KINDS ?=
SEED ?= 1
KUBECONFORM ?= kubeconform
SCHEMAS ?=
WORKLOAD ?=
REPOSITORY ?=
TABLES ?= check,service,kinds,growth

# grpc-go's debug page brings html/template, which makes the linker keep every exported method: a sixth of the program.
BUILDFLAGS := -trimpath -tags grpcnotrace
VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

.PHONY: help build run test e2e fuzz conformance bench dist lint breaking generate protos docs instance-types python check-generated

help: ## List the targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | awk -F':.*## ' '{printf "%-16s %s\n", $$1, $$2}'

build: ## Build bin/validatord
	CGO_ENABLED=0 go build $(BUILDFLAGS) -o bin/validatord ./cmd/validatord

run: build ## Serve gRPC on 127.0.0.1:9090 and REST on 127.0.0.1:8080
	bin/validatord serve

test: ## Run the tests; TESTFLAGS=-race adds the race detector
	go test $(TESTFLAGS) ./...
	go -C tools test ./...

e2e: ## Test the program, clients and chart against APISERVER; needs kubectl, helm and promtool
	APISERVER=$(abspath $(APISERVER)) go test -tags e2e -count 1 $(TESTFLAGS) ./internal/e2e

FUZZTIME ?= 30s
fuzz: ## Run each fuzz target for FUZZTIME
	@grep -ro --include '*_test.go' '^func Fuzz[A-Za-z]*' validators cmd server | while IFS=': ' read -r file _ name; do \
		go test "./$$(dirname "$$file")" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x || exit 1; done

conformance: ## Compare the protos with the folder CRDS, and verdicts with APISERVER
	go run ./validators/internal/conformance -crds '$(CRDS)' -kubeconfig '$(APISERVER)' \
		-kinds '$(KINDS)' -changes $(CHANGES) -updates $(UPDATES) -seed $(SEED)

bench: build ## Time each interface against its peers; see docs/performance.md
	CGO_ENABLED=0 go build -o bin/bare ./internal/bench/bare
	go run ./internal/bench -kubeconform '$(KUBECONFORM)' -schemas '$(SCHEMAS)' -workload '$(WORKLOAD)' \
		-repository '$(REPOSITORY)' -kubeconfig '$(APISERVER)' -tables '$(TABLES)'
	go test -p 1 -run '^$$' -bench 'Label|Growth|ThousandJobs' -benchmem \
		./validators ./validators/internal/label ./validators/internal/placement

dist: ## Build a release archive for each of PLATFORMS
	rm -rf dist
	for platform in $(PLATFORMS); do \
		name=validatord_$(VERSION)_$$(echo $$platform | tr / _); mkdir -p dist/$$name && cp README.md CHANGELOG.md dist/$$name && \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} \
			go build $(BUILDFLAGS) -ldflags '-s -w -X main.version=$(VERSION)' -o dist/$$name/ ./cmd/validatord && \
		tar -C dist -czf dist/$$name.tar.gz $$name && rm -r dist/$$name || exit 1; done
	cd dist && sha256sum *.tar.gz > checksums.txt

lint: $(BUF) $(GOLANGCI_LINT) .proto-deps ## Run go vet, golangci-lint and buf
	go vet -tags e2e ./...
	go -C tools vet ./...
	$(GOLANGCI_LINT) run ./...
	cd tools && $(GOLANGCI_LINT) run ./...
	$(BUF) lint proto
	$(BUF) format --diff --exit-code proto

breaking: $(BUF) .proto-deps ## Fail if the protos would break a program built from the released ones
	released=$$(mktemp -d) && trap 'rm -rf "$$released"' EXIT && \
		git archive $(RELEASED) proto buf.yaml | tar -x -C "$$released" && cp -R .proto-deps "$$released" && \
		$(BUF) breaking proto --against "$$released/proto"

generate: protos docs ## Write all generated files; with CRDS, the protos of the custom kinds too

protos: $(BUF) .proto-deps
	go -C tools run ./kindproto ../proto ../.proto-deps $(abspath $(CRDS))
	$(BUF) format --write proto
	$(BUF) generate
	$(BUF) generate --template buf.gen.codec.yaml

docs:
	go run ./internal/generate

instance-types: ## Refresh the table from TYPES, the output of `aws ec2 describe-instance-types --output json`
	go run ./validators/internal/instance/refresh $(TYPES)

python: build ## Lint, build and test the Python package; needs micromamba
	python/check

check-generated: ## Fail if a generated file is out of date
	rm -rf gen
	$(MAKE) generate
	go mod tidy -diff
	go -C tools mod tidy -diff
	git status --porcelain -- gen proto docs/rules.md docs/kinds.md deploy/helm/validatord/kinds.yaml python server/openapi.swagger.json | (! grep .)

.proto-deps: tools/go.mod
	go -C tools run ./protodeps ../$@
	touch $@

$(BUF):
	GOBIN=$(@D) go install github.com/bufbuild/buf/cmd/buf@$(BUF_VERSION)

$(GOLANGCI_LINT):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
