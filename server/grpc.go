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
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/encoding"
	grpcproto "google.golang.org/grpc/encoding/proto"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/reflection"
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
		grpc.MaxRecvMsgSize(c.mostMessageBytes()),
		//nolint:staticcheck // Its successor is set for the whole process, and cannot follow this server's limit.
		grpc.RPCDecompressor(&gunzip{mostBytes: int64(c.mostMessageBytes())}),
		grpc.ConnectionTimeout(c.HeaderTimeout),
		grpc.MaxHeaderListSize(maxHeaderBytes),
		grpc.MaxConcurrentStreams(maxStreamsPerConnection),
		grpc.NumStreamWorkers(uint32(workersPerCore * runtime.GOMAXPROCS(0))),
		// A fixed window bounds what a client can send before its handler reads.
		grpc.StaticStreamWindowSize(smallRequest), grpc.StaticConnWindowSize(16 * smallRequest),
		grpc.KeepaliveParams(keepalive.ServerParameters{
			MaxConnectionIdle: c.IdleTimeout, MaxConnectionAge: c.ConnectionAge,
			Time: time.Minute, Timeout: c.ReadTimeout,
		}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{
			MinTime: 5 * time.Second, PermitWithoutStream: true,
		}),
	}
	if s.certificates != nil {
		secure := s.certificates.tlsConfig(tls.RequireAndVerifyClientCert, "h2")
		options = append(options, grpc.Creds(credentials.NewTLS(secure)))
	}
	server := grpc.NewServer(append(options, c.GRPCOptions...)...)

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

func (s *Server) newGRPCCall(ctx context.Context, m *method) *call {
	c := s.newCall(m, overGRPC, incoming{ctx})
	c.connection = connectionOf(ctx)
	return &c
}

// unaryHandler stands outside any interceptor, since the gate must see a request before it is decoded.
func (s *Server) unaryHandler(m *method, handler grpc.MethodHandler) grpc.MethodHandler {
	return func(service any, ctx context.Context, receive receiver, next grpc.UnaryServerInterceptor) (any, error) {
		c := s.newGRPCCall(ctx, m)
		var sent any
		err := c.run(ctx, func(ctx context.Context) error {
			decode := func(request any) error {
				message, _ := request.(proto.Message)
				return c.receiveUnary(ctx, receive, message)
			}
			answer, err := handler(service, ctx, decode, next)
			if err != nil {
				return err
			}
			reply, _ := answer.(generated)
			sent, err = c.encode(reply)
			if err != nil {
				return err
			}
			if _, isCounted := sent.(*encoded); isCounted {
				sendUncompressed(ctx)
			}
			c.replied(reply)
			return nil
		})
		return sent, err
	}
}

// sendUncompressed keeps grpc-go from queueing a compressed copy of a reply, which its connection could not count.
func sendUncompressed(ctx context.Context) {
	// It fails only once headers have been sent.
	_ = grpc.SetSendCompressor(ctx, encoding.Identity)
}

func (c *call) replied(reply proto.Message) {
	c.method.sent.Inc()
	c.server.metrics.countReply(reply)
}

// ValidateStream answers each message as a batch. An open stream takes no room while it is silent.
func (s service) ValidateStream(stream rpc.ValidatorService_ValidateStreamServer) error {
	c := s.server.newGRPCCall(stream.Context(), s.server.metrics.methods["ValidateStream"])
	sendUncompressed(stream.Context())
	return c.run(stream.Context(), func(ctx context.Context) error {
		for {
			reply, err := c.answerNext(ctx, stream)
			c.release()
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return err
			}
			if err := stream.SendMsg(reply); err != nil {
				return err
			}
		}
	})
}

func (c *call) answerNext(ctx context.Context, stream grpc.ServerStream) (any, error) {
	request := new(validatordv1.ValidateStreamRequest)
	if err := c.receive(ctx, stream.RecvMsg, request, nil); err != nil {
		return nil, err
	}
	batch, err := c.server.validator.ValidateBatch(ctx, &validatordv1.ValidateBatchRequest{Items: request.GetItems()})
	if err != nil {
		return nil, err
	}
	reply, err := c.encode(&validatordv1.ValidateStreamResponse{Outcomes: batch.GetOutcomes()})
	if err == nil {
		c.replied(batch)
	}
	return reply, err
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
