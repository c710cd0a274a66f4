package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/report"
)

// judge compares validatord's verdicts with those of an API server, on which no operator and no webhook runs.
type judge struct {
	server                    apiServer
	validator                 *validators.Validator
	kubernetes                string
	created, derived, updated tally
}

type violations = []*validatordv1.Violation

// verdict is validatord's, in the two parts that the API server can confirm.
type verdict struct {
	// covering holds the errors that may stand for a refusal. If there is one, none has been missed.
	covering violations
	// certain holds those that the API server itself must confirm. The others may come from an operator.
	certain violations
}

type tally struct {
	mu                               sync.Mutex
	compared, refused, disagreements int
}

func (t *tally) String() string {
	const format = "%d disagreements in %d, of which the API server refused %d"
	return fmt.Sprintf(format, t.disagreements, t.compared, t.refused)
}

func (t *tally) record(what, refusal string, ours verdict) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.compared++
	if refusal != "" {
		t.refused++
	}
	switch {
	case refusal != "" && len(ours.covering) == 0:
		t.disagreements++
		fmt.Printf("%s\n  only the API server refuses: %.400q\n", what, refusal)
	case refusal == "" && len(ours.certain) > 0:
		t.disagreements++
		first := ours.certain[0]
		fmt.Printf("%s\n  only validatord refuses: %s %s %q\n",
			what, first.GetRule(), first.GetField(), first.GetMessage())
	}
}

func newJudge(ctx context.Context, o options) (*judge, error) {
	server, err := connect(o.kubeconfig)
	if err != nil {
		return nil, err
	}
	j := &judge{server: server, validator: validators.New(validators.Limits{}), kubernetes: o.kubernetes}
	if j.kubernetes == "" {
		j.kubernetes, err = server.version(ctx)
	}
	return j, err
}

func inParallel(ctx context.Context, samples []sample, compare func(context.Context, sample) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for _, s := range samples {
		group.Go(func() error { return compare(ctx, s) })
	}
	return group.Wait()
}

func (j *judge) compareCreation(ctx context.Context, s sample) error {
	if needsWebhook(s) {
		return nil
	}
	request := &validatordv1.ValidateManifestsRequest{Manifests: s.text, KubernetesVersion: j.kubernetes}
	reply, err := j.validator.ValidateManifests(ctx, request)
	if err != nil {
		return err
	}
	found := reply.GetDocuments()[0].GetViolations()
	created, err := j.create(ctx, s.kind, decode(s.text), strictDryRun)
	if err != nil {
		return err
	}
	j.created.record(s.what, created.refusal, admissionVerdict(s.kind, found))
	stopsEarly := len(errorsAt(report.Admission, found))+len(errorsAt(report.Controller, found)) > 0
	if created.refusal != "" || stopsEarly || s.kind.Purpose != kind.RunsPods {
		return nil
	}
	launch := verdict{covering: errorsAt(report.Launch, found), certain: errorsAt(report.Launch, found)}
	children, independent := derive(decode(created.object))
	if !independent {
		// The rules know of Services and command lines too, and these pods show nothing of those.
		children, launch.certain = podsByRules(s), those(launch.certain, isOfPodRule)
	}
	refusal, err := j.createAll(ctx, children)
	j.derived.record(s.what+" (in what is made from it)", refusal, launch)
	return err
}

func (j *judge) create(ctx context.Context, k *kind.Kind, manifest object, query string) (answer, error) {
	if k.Name == "Pod" {
		setServiceAccount(manifest)
	}
	return j.server.send(ctx, http.MethodPost, collectionPath(k)+query, encode(manifest))
}

// createAll tries objects, and those that are made from them in turn. It returns the first refusal.
func (j *judge) createAll(ctx context.Context, objects []object) (string, error) {
	for i := 0; i < len(objects); i++ {
		created, err := j.create(ctx, builtInKind(objects[i]), objects[i], lenientDryRun)
		if err != nil || created.refusal != "" {
			return created.refusal, err
		}
		children, _ := derive(decode(created.object))
		objects = append(objects, children...)
	}
	return "", nil
}

// admissionVerdict allows for a webhook, which is what decodes a custom kind at admission. Of such a kind, the API
// server alone can confirm only what the CRD and the rules on metadata refuse.
func admissionVerdict(k *kind.Kind, found violations) verdict {
	admission := errorsAt(report.Admission, found)
	if k.BuiltIn || k.DecodedAt != report.Admission {
		return verdict{covering: admission, certain: admission}
	}
	return verdict{covering: admission, certain: those(admission, func(v *validatordv1.Violation) bool {
		switch family, _, _ := strings.Cut(v.GetRule(), "."); family {
		case "schema":
			return v.GetRule() != "schema.decode" && !isFreeForm(k, v.GetField())
		case "metadata", "label":
			return strings.HasPrefix(v.GetField(), "metadata")
		}
		return report.Rules(v.GetRule())[0].InCRD
	})}
}

func isOfPodRule(v *validatordv1.Violation) bool { return strings.HasPrefix(v.GetRule(), "pod.") }

func errorsAt(stage report.Stage, found violations) violations {
	return those(found, func(v *validatordv1.Violation) bool { return v.GetStage() == stage })
}

func those(found violations, passes func(*validatordv1.Violation) bool) violations {
	return slices.DeleteFunc(slices.Clone(found), func(v *validatordv1.Violation) bool { return !passes(v) })
}
