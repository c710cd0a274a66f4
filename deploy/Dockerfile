# Build from the repository's root: docker build -f deploy/Dockerfile -t validatord .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION=dev
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -tags grpcnotrace -ldflags "-s -w -X main.version=$VERSION" -o /validatord ./cmd/validatord
RUN mkdir /empty && mkdir -m 1777 /empty/tmp

FROM scratch
# `check -` keeps standard input in /tmp. Its parent is copied, so that it stays open to every user.
COPY --from=build /empty/ /
# For an OpenTelemetry collector behind TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /validatord /validatord
USER 65532:65532
ENV VALIDATORD_GRPC_ADDR=:9090 VALIDATORD_HTTP_ADDR=:8080
EXPOSE 8080 9090
HEALTHCHECK CMD ["/validatord", "healthcheck"]
ENTRYPOINT ["/validatord"]
CMD ["serve"]
