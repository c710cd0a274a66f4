package validators_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

// tight limits let a short input reach them.
var tight = validators.Limits{DocumentBytes: 128 << 10, Values: 32 << 10, Comparisons: 400_000, ReplyBytes: 64 << 10}

// allocated returns how many bytes a function allocates. Unlike time, that does not depend on the machine's load.
func allocated(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

// expectBounded fails unless a call's work is within its budget and its input's length, and its reply within its limit.
func expectBounded[Request, Reply proto.Message](
	t *testing.T, call func(context.Context, Request) (Reply, error), request Request,
) {
	t.Helper()
	// The first call also builds the tables of its kinds.
	reply, err := call(t.Context(), request)
	sound(t, reply, err)
	const bytesPerValue, bytesPerByte = 1500, 100
	most := bytesPerValue*tight.Values + bytesPerByte*proto.Size(request)
	if hasRaceDetector() {
		// It empties pools at random, so regular expressions allocate their state again and again.
		most *= 4
	}
	if work := allocated(func() { _, _ = call(t.Context(), request) }); work > most {
		t.Errorf("%d bytes were allocated, and the most is %d, for %.300v", work, most, fmt.Sprint(request))
	}
	text, _ := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(reply)
	if size := max(len(text), proto.Size(reply)); size > tight.ReplyBytes {
		t.Errorf("the reply has %d bytes, for %.300v", size, fmt.Sprint(request))
	}
}

func hasRaceDetector() bool {
	build, _ := debug.ReadBuildInfo()
	return slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// multiplier makes inputs that are long, dense or full of aliases.
type multiplier struct{ *rand.Rand }

func (m multiplier) oneOf(texts ...string) string { return texts[m.IntN(len(texts))] }

// times repeats a text, in which %d stands for a number.
func (m multiplier) times(most int, text string) string {
	var all strings.Builder
	for i := range 1 + m.IntN(most) {
		all.WriteString(strings.ReplaceAll(text, "%d", fmt.Sprint(i)))
	}
	return all.String()
}

func (m multiplier) document() string {
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n"
	switch m.IntN(6) {
	case 0:
		return m.oneOf(
			"",
			"- ",
			"a: ",
		) + m.oneOf(
			"[",
			"{",
		) + m.times(
			50_000,
			m.oneOf("a,", "[],", "a: b,", `""`, "!t "),
		)
	case 1:
		return "items:\n" + m.times(50_000, m.oneOf("-\n", "a%d:\n", "? a\n", "%TAG !a%d! b\n", "#\n"))
	case 2:
		mounts := "[&m {}" + m.times(200, ",*m") + "]"
		return pod + "  containers: [&c {volumeMounts: " + mounts + "}" + m.times(200, ",*c") + "]"
	case 3:
		variables := "&v [" + m.times(100, "{name: E%d},") + "]"
		return pod + "  containers: [{name: a, image: a, env: " + variables + "}" +
			m.times(100, ",{name: c%d, image: a, env: *v}") + "]"
	case 4:
		return `{"kind": "` + m.times(5000, "A") + `List", "items": [` + m.times(5000, "{},") + "{}]}"
	default:
		return "a: &a {" + m.times(300, "k%d,") + "}\nb: {<<: [" + m.times(300, "*a,") + "]}"
	}
}

func (m multiplier) file() []byte {
	document := m.document() + "\n---\n"
	return []byte(string(cases.Base("NodePool")) + "\n---\n" + m.times(1+200_000/len(document), document))
}

func TestWorkAndRepliesStayWithinTheBudget(t *testing.T) {
	v, all := validators.New(tight), samples(t)
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := multiplier{rand.New(rand.NewPCG(seed, 0))} //nolint:gosec // A test must repeat.
			file := &validatordv1.ValidateManifestsRequest{Manifests: m.file(), Placement: true}
			expectBounded(t, v.ValidateManifests, file)
			expectBounded(t, v.ExplainPlacement, &validatordv1.ExplainPlacementRequest{Manifests: file.GetManifests()})

			job := &validatordv1.Item{Request: &validatordv1.Item_Job{Job: &validatordv1.ValidateJobRequest{
				Job: &validatordv1.ValidateJobRequest_Manifest{Manifest: &validatordv1.Manifest{Text: m.document()}},
			}}}
			typed := all[m.IntN(len(all))].inflated(m.IntN(200), m.IntN(2) == 0).item()
			for _, items := range [][]*validatordv1.Item{slices.Repeat([]*validatordv1.Item{job}, 20), {typed}} {
				expectBounded(t, v.ValidateBatch, &validatordv1.ValidateBatchRequest{Items: items})
			}

			expectBounded(t, v.ValidateLabels, &validatordv1.ValidateLabelsRequest{
				Text: m.times(
					10_000,
					m.oneOf("k%d=v,", "!=!,", "k%d: v\n"),
				),
				Format: validatordv1.LabelFormat(1 + m.IntN(3)),
			})
			expectBounded(t, v.ValidateSelector, &validatordv1.ValidateSelectorRequest{
				Dialect: validatordv1.Dialect_DIALECT_KUBERNETES, Expression: m.times(10_000, "k%d,") + "k",
			})
			match := "bundle_label_selector: [" + m.times(300, "{zone: z%d},") + "]\n" +
				"nodes: [" + m.times(100, "{name: "+m.times(500, "n")+"%d},") + "]"
			expectBounded(t, v.MatchSelector, kindtest.Parse(t, match, new(validatordv1.MatchSelectorRequest)))
		})
	}
}

func TestTheItemsOfABatchShareOneBudget(t *testing.T) {
	v := validators.New(tight)
	file := &validatordv1.ValidateManifestsRequest{Manifests: []byte("a: [" + strings.Repeat("x,", 1500) + "]")}
	item := &validatordv1.Item{Request: &validatordv1.Item_Manifests{Manifests: file}}
	if _, err := v.ValidateBatch(
		t.Context(),
		&validatordv1.ValidateBatchRequest{Items: []*validatordv1.Item{item}},
	); err != nil {
		t.Error(err)
	}
	_, err := v.ValidateBatch(
		t.Context(),
		&validatordv1.ValidateBatchRequest{Items: []*validatordv1.Item{item, item, item}},
	)
	kindtest.ExpectRefusal(t, err, "", true)
}

func TestALongReplyKeepsEveryVerdictAndCountsWhatItLeavesOut(t *testing.T) {
	const documents, mistakes = 150, 5
	broken := cases.Patched("NodePool", "spec: {"+kindtest.Repeat(mistakes, "extra%d: 1,")+"}")
	request := &validatordv1.ValidateManifestsRequest{
		Manifests: cases.Stream(slices.Repeat([][]byte{broken}, documents)...),
	}
	response, err := validators.New(validators.Limits{ReplyBytes: 80 << 10}).ValidateManifests(t.Context(), request)
	if len(response.GetDocuments()) != documents || response.GetDocuments()[documents-1].GetOmitted() == 0 {
		t.Fatal(len(response.GetDocuments()), err)
	}
	for _, document := range response.GetDocuments() {
		listed := len(document.GetViolations())
		if document.GetValid() || listed == 0 || listed+int(document.GetOmitted()) != mistakes {
			t.Fatal(document)
		}
	}
}

func TestAnObjectWhoseRulesAreCutShortIsNeverValid(t *testing.T) {
	base := cases.YAML(cases.Base("MPIJob"))
	job, _ := cases.Typed("MPIJob", base)
	request := &validatordv1.ValidateJobRequest{Disable: []string{"manifest.limit", "pod", "mpi", "schema", "label"}}
	cases.Set(request, "job", sample{message: job}.inflated(300, true).message)
	response, err := validators.New(validators.Limits{DocumentBytes: 1 << 10}).ValidateJob(t.Context(), request)
	if response.GetValid() || !kindtest.HasRule(response.GetViolations(), "manifest.limit") {
		t.Error(response, err)
	}
}

// queue is a validators.Queue.
type queue func() error

func (q queue) Wait(context.Context) error { return q() }

func TestOnlyACostlyRequestWaitsAndItEndsWithItsCaller(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	ctx = context.WithValue(ctx, validators.QueueKey{}, queue(func() error {
		leave()
		return nil
	}))
	request := &validatordv1.ValidateManifestsRequest{Manifests: cases.Base("MPIJob")}
	if _, err := kindtest.Validator.ValidateManifests(ctx, request); err != nil {
		t.Error(err)
	}
	request.Manifests = []byte("a: [" + strings.Repeat("x,", 60_000) + "]")
	var err error
	work := allocated(func() { _, err = kindtest.Validator.ValidateManifests(ctx, request) })
	if !errors.Is(err, context.Canceled) || work > 2<<20 {
		t.Error(err, work)
	}
}

func TestBytesThatAreNotUTF8AreNeverSentBack(t *testing.T) {
	v := kindtest.Validator
	_, err := v.ValidateBatch(
		t.Context(),
		&validatordv1.ValidateBatchRequest{Items: []*validatordv1.Item{{Id: "\xff"}}},
	)
	kindtest.ExpectRefusal(t, err, "items", false)
	_, err = v.ValidateLabels(t.Context(), &validatordv1.ValidateLabelsRequest{Text: "a=\xff", Format: 1})
	kindtest.ExpectRefusal(t, err, "text", false)
	selector, err := v.ValidateSelector(t.Context(), &validatordv1.ValidateSelectorRequest{
		LabelSelector: map[string]string{"\xff": "\xff"}, Disable: []string{"ray", "label"},
	})
	sound(t, selector, err)
	match, err := v.MatchSelector(t.Context(), &validatordv1.MatchSelectorRequest{
		LabelSelector: map[string]string{"\xff": "\xff"}, Disable: []string{"ray", "label"},
		Nodes: []*validatordv1.LabeledNode{{Name: "a"}},
	})
	sound(t, match, err)
	match, err = v.MatchSelector(
		t.Context(),
		&validatordv1.MatchSelectorRequest{Nodes: []*validatordv1.LabeledNode{{Name: "\xff"}}},
	)
	sound(t, match, err)
}

func TestAnAssumedKubernetesVersionYieldsToTheRequests(t *testing.T) {
	if _, err := kindtest.Validator.ForKubernetes("1.20"); err == nil {
		t.Error("an unsupported version was taken")
	}
	old, err := kindtest.Validator.ForKubernetes("1.34")
	if err != nil {
		t.Fatal(err)
	}
	pod := cases.Patched("Pod", "spec: {schedulingGroup: {podGroupName: a}}")
	for version, want := range map[string]bool{"": false, "1.37": true} {
		request := &validatordv1.ValidateManifestsRequest{Manifests: pod, KubernetesVersion: version}
		if response, err := old.ValidateManifests(t.Context(), request); response.GetValid() != want {
			t.Errorf("%q: %v %v", version, response, err)
		}
	}
}
