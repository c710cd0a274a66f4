package validators_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func bundleOf(cpus float64) *structpb.Value {
	fields := map[string]*structpb.Value{"CPU": structpb.NewNumberValue(cpus)}
	return structpb.NewStructValue(&structpb.Struct{Fields: fields})
}

// hardPacking has bundles of even sizes that would fill nodes of odd sizes exactly, were that possible.
func hardPacking() *validatordv1.MatchSelectorRequest {
	request := new(validatordv1.MatchSelectorRequest)
	for i := range 60 {
		request.Bundles = append(request.Bundles, bundleOf(float64(100+2*i)))
	}
	for i := range 12 {
		cpus := map[string]float64{"CPU": 795}
		request.Nodes = append(request.Nodes, &validatordv1.LabeledNode{Name: fmt.Sprint(i), Resources: cpus})
	}
	return request
}

func TestASearchThatIsCutShortSaysSo(t *testing.T) {
	response, err := validators.New(validators.Limits{Comparisons: 100_000}).MatchSelector(t.Context(), hardPacking())
	if !response.GetMatched() || !response.GetUncertain() || !strings.Contains(response.GetReason(), "cut short") {
		t.Error(response.GetReason(), err)
	}
}

func TestMatchStopsWhenTheCallerHasGone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := kindtest.Validator.MatchSelector(ctx, hardPacking()); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestMatchRefusesTooManyComparisons(t *testing.T) {
	_, err := validators.New(validators.Limits{Comparisons: 100}).MatchSelector(t.Context(), hardPacking())
	kindtest.ExpectRefusal(t, err, "nodes", true)
}

func TestALongReplyKeepsItsVerdicts(t *testing.T) {
	const limit = 256 << 10
	validator := validators.New(validators.Limits{ReplyBytes: limit})
	for _, name := range []string{"n", strings.Repeat("n", 32_000), strings.Repeat("\x01", 300)} {
		for _, sizes := range []int{1, 500} {
			request := new(validatordv1.MatchSelectorRequest)
			for i := range 500 {
				request.Bundles = append(request.Bundles, bundleOf(float64(1+i%sizes)))
			}
			for i := range 50 {
				cpus := map[string]float64{"CPU": float64(i % 2 * 1e6)}
				request.Nodes = append(request.Nodes, &validatordv1.LabeledNode{Name: name, Resources: cpus})
			}
			response, err := validator.MatchSelector(t.Context(), request)
			if err != nil {
				t.Fatal(err)
			}
			text, _ := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(response)
			last := response.GetBundles()[499]
			if len(text) > limit || !response.GetTruncated() || !response.GetMatched() || !last.GetMatched() {
				t.Errorf("names of %d bytes, %d sizes: %d bytes, last %v", len(name), sizes, len(text), last)
			}
		}
	}
}

func BenchmarkSearchToItsLimit(b *testing.B) {
	request := hardPacking()
	for b.Loop() {
		if response, err := kindtest.Validator.MatchSelector(b.Context(), request); !response.GetUncertain() {
			b.Fatal(response.GetReason(), err)
		}
	}
}
