package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/internal/report"
)

type tally struct{ slips, disagreements, objectsRefused, jobsLaunched, podsRefused int }

// judge asks an API server, only ever by dry run.
type judge struct {
	client *http.Client
	host   string

	mu sync.Mutex
	tally
}

func compareSlips(ctx context.Context, kubeconfig string, count int, seed uint64) (tally, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return tally{}, err
	}
	j := &judge{host: config.Host}
	if j.client, err = rest.HTTPClientFor(config); err != nil {
		return tally{}, err
	}
	slips, err := makeSlips(count, seed)
	if err != nil {
		return tally{}, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for _, s := range slips {
		group.Go(func() error { return j.compare(ctx, s) })
	}
	err = group.Wait()
	j.slips = count
	return j.tally, err
}

func (j *judge) compare(ctx context.Context, s slip) error {
	reply, err := validators.New(validators.Limits{}).ValidateManifests(ctx, &validatordv1.ValidateManifestsRequest{Manifests: s.text})
	if err != nil {
		return err
	}
	document := reply.GetDocuments()[0]
	refusal, err := j.create(ctx, s.text, "Strict")
	if err != nil {
		return err
	}
	j.record(s, "object", refusal, find(document, byAPIServer), &j.objectsRefused)
	if refusal != "" || find(document, beforePods) != nil {
		return nil
	}
	derived := derivePods(document.GetKind(), s.text)
	if len(derived) == 0 {
		return nil
	}
	for i := 0; i < len(derived) && refusal == "" && err == nil; i++ {
		refusal, err = j.create(ctx, encode(derived[i]), "Ignore")
	}
	j.record(s, "pods", refusal, find(document, func(_ string, v *validatordv1.Violation) bool { return v.Stage != nil }), &j.podsRefused)
	return err
}

func (j *judge) record(s slip, what, refusal string, ours *validatordv1.Violation, refused *int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if what == "pods" {
		j.jobsLaunched++
	}
	if refusal != "" {
		*refused++
	}
	if (refusal != "") != (ours != nil) {
		j.disagreements++
		fmt.Printf("%s\n  API server, on the %s: %.400q\n  validatord: %s %q\n", s.what, what, refusal, ours.GetField(), ours.GetMessage())
	}
}

func find(document *validatordv1.Document, test func(kind string, v *validatordv1.Violation) bool) *validatordv1.Violation {
	if i := slices.IndexFunc(document.GetViolations(), func(v *validatordv1.Violation) bool { return test(document.GetKind(), v) }); i >= 0 {
		return document.GetViolations()[i]
	}
	return nil
}

// byAPIServer leaves out the errors of Spark's and the Provisioner's webhooks, which do not run here.
func byAPIServer(kind string, v *validatordv1.Violation) bool {
	rule, field := v.GetRule(), v.GetField()
	switch {
	case v.GetStage() != report.Admission || rule == "schema.decode":
		return false
	case kind != "Provisioner" && !strings.Contains(kind, "Spark"):
		return true
	case strings.HasPrefix(field, "metadata"):
		return rule != "spark.name" && rule != "karpenter.name"
	}
	freeForm := strings.Contains(field, "driver.template.") || strings.Contains(field, "executor.template.")
	return strings.HasPrefix(rule, "schema.") && !freeForm
}

// beforePods reports whether an error stops a job before the API server sees a pod, or strikes something other than a pod.
func beforePods(_ string, v *validatordv1.Violation) bool {
	return v.Stage != nil && (v.GetStage() != report.Launch || strings.HasPrefix(v.GetRule(), "spark.") ||
		strings.HasPrefix(v.GetRule(), "schedule.") || strings.Contains(v.GetField(), "driver.serviceLabels") ||
		strings.Contains(v.GetField(), "driver.serviceAnnotations"))
}

// create returns why the API server refuses an object, or "".
func (j *judge) create(ctx context.Context, text []byte, fieldValidation string) (string, error) {
	var head struct{ APIVersion, Kind string }
	if err := json.Unmarshal(text, &head); err != nil {
		return "", err
	}
	path := "/apis/" + head.APIVersion
	if head.APIVersion == "v1" {
		path = "/api/v1"
	}
	if !strings.HasPrefix(head.APIVersion, "karpenter.sh") {
		path += "/namespaces/default"
	}
	url := j.host + path + "/" + strings.ToLower(head.Kind) + "s?dryRun=All&fieldValidation=" + fieldValidation
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(text))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := j.client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var status struct{ Message string }
	if err := json.NewDecoder(response.Body).Decode(&status); err != nil {
		return "", fmt.Errorf("%s: %s: %w", url, response.Status, err)
	}
	switch response.StatusCode {
	case http.StatusCreated:
		return "", nil
	case http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError:
		return status.Message, nil
	}
	return "", fmt.Errorf("%s: %s: %s", url, response.Status, status.Message)
}
