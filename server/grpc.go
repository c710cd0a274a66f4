package server

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/otel/propagation"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/gen/validatord/v1/rpc"
	"github.com/validatord/validatord/validators"
)

const (
	maxStreamsPerConnection = 256
	maxHeaderBytes          = 32 << 10
	// workersPerCore keeps goroutines whose stacks have grown, instead of starting one for each call.
	workersPerCore = 24
)

// service is the validators under the generated interface.
type service struct {
	*validators.Validator
	rpc.UnsafeValidatorServiceServer
	server *Server
}

func (s *Server) newGRPC() *grpc.Server {
	c := &s.config
	options := []grpc.ServerOption{
		grpc.ForceServerCodecV2(codec{encoding.GetCodecV2(grpcproto.Name)}),
		grpc.ConnectionTimeout(c.HeaderTimeout),
		grpc.MaxHeaderListSize(maxHeaderBytes),
		grpc.MaxConcurrentStreams(maxStreamsPerConnection),
		grpc.NumStreamWorkers(uint32(workersPerCore * runtime.GOMAXPROCS(0))),
		// A fixed window bounds what a client can send before its request has room.
		grpc.StaticStreamWindowSize(smallRequest), grpc.StaticConnWindowSize(16 * smallRequest),
		grpc.KeepaliveParams(keepalive.ServerParameters{
			MaxConnectionIdle: c.IdleTimeout, MaxConnectionAge: c.ConnectionAge, Time: time.Minute, Timeout: c.ReadTimeout,
		}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}),
	}
	if s.certificates != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(s.certificates.tlsConfig(tls.RequireAndVerifyClientCert, "h2"))))
	}
	server := grpc.NewServer(options...)

	description := rpc.ValidatorService_ServiceDesc
	description.Methods = slices.Clone(description.Methods)
	for i, unary := range description.Methods {
		description.Methods[i].Handler = s.unaryHandler(s.metrics.methods[unary.MethodName], unary.Handler)
	}
	server.RegisterService(&description, service{Validator: s.validator, server: s})
	healthv1.RegisterHealthServer(server, s.health)
	reflection.Register(server)
	return server
}

// unaryHandler stands where an interceptor would, but before the request is read.
func (s *Server) unaryHandler(m *method, generated grpc.MethodHandler) grpc.MethodHandler {
	return func(implementation any, ctx context.Context, _ func(any) error, _ grpc.UnaryServerInterceptor) (reply any, err error) {
		c := &call{server: s, method: m, protocol: overGRPC, headers: incoming{ctx}}
		err = c.run(ctx, func(ctx context.Context) (err error) {
			reply, err = generated(implementation, ctx, func(request any) error {
				message, _ := request.(proto.Message)
				if err := c.receive(ctx, message); !errors.Is(err, io.EOF) {
					return err
				}
				return status.Error(codes.InvalidArgument, "the call has no request")
			}, nil)
			if message, ok := reply.(proto.Message); ok && err == nil {
				c.replied(message)
			}
			return err
		})
		return reply, err
	}
}

func (c *call) replied(reply proto.Message) {
	c.method.sent.Inc()
	c.server.metrics.countReply(reply)
}

// ValidateStream answers each message as a batch. An open stream takes no room while it is silent.
func (s service) ValidateStream(stream rpc.ValidatorService_ValidateStreamServer) error {
	c := &call{server: s.server, method: s.server.metrics.methods["ValidateStream"], protocol: overGRPC, headers: incoming{stream.Context()}}
	return c.run(stream.Context(), func(ctx context.Context) error {
		for {
			request := new(validatordv1.ValidateStreamRequest)
			if err := c.receive(ctx, request); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			batch, err := s.ValidateBatch(ctx, &validatordv1.ValidateBatchRequest{Items: request.GetItems()})
			if c.release(); err != nil {
				return err
			}
			c.replied(batch)
			if err := stream.Send(&validatordv1.ValidateStreamResponse{Outcomes: batch.GetOutcomes()}); err != nil {
				return err
			}
		}
	})
}

// incoming reads a call's metadata, and only when asked.
type incoming struct {
	ctx context.Context //nolint:containedctx // The metadata lives in it.
}

var _ propagation.TextMapCarrier = incoming{}

func (in incoming) Get(key string) string {
	return strings.Join(metadata.ValueFromIncomingContext(in.ctx, strings.ToLower(key)), ",")
}
func (incoming) Set(string, string) {}
func (incoming) Keys() []string     { return nil }
