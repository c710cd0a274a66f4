package jsonsize_test

import (
	"math"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/internal/jsonsize"
)

func TestItIsNeverShortAndNotFarOver(t *testing.T) {
	refusal := &validators.RequestError{Field: "a", Reason: `"""" is \\ wrong`, OverLimit: true}
	for _, message := range []proto.Message{
		new(validatordv1.Document),
		&validatordv1.ValidateLabelsResponse{Labels: map[string]string{"\x00\x01\x02": `""\\é`, "": ""}},
		&validatordv1.Document{Line: math.MinInt32, Violations: []*validatordv1.Violation{
			{Severity: validatordv1.Severity_SEVERITY_WARNING, Line: new(int32(0)), Fix: new(validatordv1.Fix)},
			{Severity: 1000},
		}},
		&validatordv1.Outcome{Reply: &validatordv1.Outcome_Status{Status: refusal.Status()}},
	} {
		text, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
		if size := jsonsize.Of(message); err != nil || size < len(text) || size > 2*len(text) {
			t.Errorf("got %d for the %d bytes of %s: %v", size, len(text), text, err)
		}
	}
}
