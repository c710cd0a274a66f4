package validators

import (
	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/validatord/validatord/internal/display"
)

// RequestError says that a request itself is wrong, so that nothing was checked.
type RequestError struct {
	// Field is the request's field that is wrong.
	Field  string
	Reason string
	// OverLimit says that the request is well formed, and too large.
	OverLimit bool
}

func (e *RequestError) Error() string {
	if e.Field == "" {
		return e.Reason
	}
	return e.Field + ": " + e.Reason
}

// Status returns the error as the API sends it.
func (e *RequestError) Status() *status.Status {
	result := &status.Status{Code: int32(code.Code_INVALID_ARGUMENT), Message: e.Error()}
	var detail proto.Message = &errdetails.BadRequest{
		FieldViolations: []*errdetails.BadRequest_FieldViolation{{Field: e.Field, Description: e.Reason}},
	}
	if e.OverLimit {
		result.Code = int32(code.Code_RESOURCE_EXHAUSTED)
		detail = &errdetails.QuotaFailure{
			Violations: []*errdetails.QuotaFailure_Violation{{Subject: e.Field, Description: e.Reason}},
		}
	}
	if packed, err := anypb.New(detail); err == nil {
		result.Details = append(result.Details, packed)
	}
	return result
}

func badRequest(field, format string, args ...any) error {
	return &RequestError{Field: field, Reason: display.Sprintf(format, args...)}
}

func overLimit(field, format string, args ...any) error {
	return &RequestError{Field: field, Reason: display.Sprintf(format, args...), OverLimit: true}
}

// checkEnum refuses a number that protobuf lets through, though the enum does not have it.
func checkEnum[E protoreflect.Enum](field string, value E) error {
	if number := value.Number(); number != 0 && value.Descriptor().Values().ByNumber(number) == nil {
		return badRequest(field, "%d is not one of its values", number)
	}
	return nil
}
