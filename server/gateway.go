package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/gen/validatord/v1/rpc"
	"github.com/validatord/validatord/internal/display"
	"github.com/validatord/validatord/validators"
)

// addGateway serves each method that the proto gives a route, in process.
func (s *Server) addGateway(ctx context.Context, mux *http.ServeMux) error {
	gateway := runtime.NewServeMux(
		runtime.WithMarshalerOption(runtime.MIMEWildcard, new(marshaler)),
		runtime.WithIncomingHeaderMatcher(func(string) (string, bool) { return "", false }),
		runtime.WithDisablePathLengthFallback(),
		runtime.WithForwardResponseOption(beforeReply),
		runtime.WithErrorHandler(keepError),
	)
	err := rpc.RegisterValidatorServiceHandlerServer(ctx, gateway, service{Validator: s.validator, server: s})
	if err != nil {
		return err
	}
	methods := rpc.File_validatord_v1_service_proto.Services().Get(0).Methods()
	for i := range methods.Len() {
		s.addRoute(mux, gateway, methods.Get(i))
	}
	return nil
}

func (s *Server) addRoute(mux *http.ServeMux, gateway http.Handler, m protoreflect.MethodDescriptor) {
	route, _ := proto.GetExtension(m.Options(), annotations.E_Http).(*annotations.HttpRule)
	if route == nil {
		return
	}
	pattern := "POST " + route.GetPost()
	if route.GetGet() != "" {
		pattern = "GET " + route.GetGet()
	}
	mux.Handle(pattern, s.handle(s.metrics.methods[string(m.Name())], func(e *exchange, r *http.Request) error {
		query, err := readQuery(r.URL.RawQuery, m.Input(), route.GetBody())
		if err != nil {
			return err
		}
		// curl calls any body a form. With these set, the gateway does not read it as one.
		r.Body, r.Form, r.PostForm = e, query, query
		r.Header.Del("X-Http-Method-Override")
		gateway.ServeHTTP(e, r)
		return e.err
	}))
}

// keepError leaves the writing of an error to the exchange.
func keepError(
	_ context.Context, _ *runtime.ServeMux, _ runtime.Marshaler, w http.ResponseWriter, _ *http.Request, err error,
) {
	// The decoder's own error, if there is one, still has its details.
	if e, ok := w.(*exchange); ok && e.err == nil {
		e.err = err
	}
}

// readQuery refuses a parameter that the gateway would drop without a word.
func readQuery(text string, request protoreflect.MessageDescriptor, bodyField string) (url.Values, error) {
	query, err := url.ParseQuery(text)
	if err != nil {
		return nil, &validators.RequestError{Reason: display.Sprintf("the query cannot be read: %s", err.Error())}
	}
	for name := range query {
		field := fieldNamed(request, name)
		if field == nil || bodyField == "*" || string(field.Name()) == bodyField {
			shown := display.Escape(display.Clip(name, 100))
			return nil, &validators.RequestError{Field: shown, Reason: "this route has no such query parameter"}
		}
	}
	return query, nil
}

func fieldNamed(message protoreflect.MessageDescriptor, name string) protoreflect.FieldDescriptor {
	if field := message.Fields().ByJSONName(name); field != nil {
		return field
	}
	return message.Fields().ByTextName(name)
}

func beforeReply(_ context.Context, w http.ResponseWriter, reply proto.Message) error {
	e, ok := w.(*exchange)
	if !ok {
		return nil
	}
	if batch, ok := reply.(*validatordv1.ValidateBatchResponse); ok {
		for i, status := range e.badItems {
			batch.Outcomes[i].Reply = &validatordv1.Outcome_Status{Status: status}
		}
	}
	e.replied(reply)
	return nil
}

// marshaler reads a request from the body that its exchange holds, and always prints `valid`.
type marshaler struct{ runtime.JSONPb }

func (*marshaler) Marshal(reply any) ([]byte, error) {
	message, _ := reply.(proto.Message)
	return marshalJSON(message)
}

func marshalJSON(message proto.Message) ([]byte, error) {
	body, err := protojson.MarshalOptions{EmitDefaultValues: true}.MarshalAppend(make([]byte, 0, 512), message)
	return append(body, '\n'), err
}

func (*marshaler) NewDecoder(body io.Reader) runtime.Decoder {
	return runtime.DecoderFunc(func(into any) error {
		e, ok := body.(*exchange)
		if !ok {
			return errors.New("the body did not come through the server")
		}
		switch into := into.(type) {
		case *[]byte:
			*into = e.body
		case proto.Message:
			e.err = e.decode(into)
		}
		return e.err
	})
}
