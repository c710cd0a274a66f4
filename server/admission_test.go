package server_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/server"
)

// quotaSource is a cluster that is always in sync.
type quotaSource func() []*kubev1.ResourceQuota

func (quotaSource) Run(context.Context)                 {}
func (quotaSource) Synced() bool                        { return true }
func (q quotaSource) In(string) []*kubev1.ResourceQuota { return q() }

func review(operation string, object, old json.RawMessage) []byte {
	var head struct{ APIVersion, Kind string }
	_ = json.Unmarshal(object, &head)
	group, version, _ := strings.Cut(head.APIVersion, "/")
	if old == nil {
		old = []byte("null")
	}
	return fmt.Appendf(nil, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "u1", "namespace": "default",
		"operation": %q, "kind": {"group": %q, "version": %q, "kind": %q}, "object": %s, "oldObject": %s}}`, operation, group, version, head.Kind, object, old)
}

// admit returns "allowed" or "denied", the field of each cause, and the start of each warning.
func (r running) admit(t *testing.T, body []byte) string {
	t.Helper()
	var reply struct {
		Response struct {
			UID      string
			Allowed  bool
			Warnings []string
			Status   struct {
				Details struct{ Causes []struct{ Field string } }
			}
		}
	}
	if err := json.Unmarshal(r.post(t, "/v1/admission", body), &reply); err != nil || reply.Response.UID != "u1" {
		t.Fatal(reply, err)
	}
	parts := []string{map[bool]string{true: "allowed", false: "denied"}[reply.Response.Allowed]}
	for _, cause := range reply.Response.Status.Details.Causes {
		parts = append(parts, cause.Field)
	}
	for _, warning := range reply.Response.Warnings {
		start, _, _ := strings.Cut(warning, ":")
		parts = append(parts, "("+start+")")
	}
	return strings.Join(parts, " ")
}

func spark(patches ...string) []byte { return cases.Patched("SparkApplication", patches...) }

const badMemory, bareFile = "spec: {driver: {memory: 4Gi}}", "spec: {mainApplicationFile: /a.py}"

func TestAdmission(t *testing.T) {
	r := start(t)
	for name, test := range map[string]struct {
		body []byte
		want string
	}{
		"good":           {review("CREATE", spark(), nil), "allowed"},
		"error":          {review("CREATE", spark(badMemory, bareFile), nil), "denied spec.driver.memory (spec.mainApplicationFile)"},
		"newer CRD":      {review("CREATE", spark("spec: {future: 1}"), nil), "allowed"},
		"annotation":     {review("CREATE", spark(badMemory, bareFile, "metadata: {annotations: {validatord/disable: spark}}"), nil), "denied spec.driver.memory"},
		"delete":         {review("DELETE", []byte("null"), spark(badMemory)), "allowed"},
		"spec unchanged": {review("UPDATE", spark(badMemory, "metadata: {finalizers: [a b]}"), bytes.ReplaceAll(spark(badMemory), []byte(`":`), []byte(`": `))), "allowed"},
		"being deleted":  {review("UPDATE", spark(badMemory, "metadata: {deletionTimestamp: '2027-01-01T00:00:00Z'}"), spark()), "allowed"},
		"spec changed":   {review("UPDATE", spark(badMemory), spark()), "denied spec.driver.memory"},
		"other kind":     {review("CREATE", []byte(`{"apiVersion": "apps/v1", "kind": "Deployment"}`), nil), `allowed (validatord does not check "Deployment" of "apps/v1")`},
	} {
		if got := r.admit(t, test.body); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
	for _, c := range cases.Manifests() {
		if c.OldObject != nil && strings.HasPrefix(r.admit(t, review("UPDATE", c.Object, c.OldObject)), "allowed") != (c.RefusedAt == "") {
			t.Errorf("%s: upstream refused at %q", c.ID, c.RefusedAt)
		}
	}
}

func TestAdmissionForARollout(t *testing.T) {
	body := review("CREATE", spark(badMemory), nil)
	if got := start(t, func(c *server.Config) { c.AdmissionWarnOnly = true }).admit(t, body); got != "allowed (would be denied)" {
		t.Error(got)
	}
	if got := start(t, func(c *server.Config) { c.AdmissionDisable = []string{"spark.memory"} }).admit(t, body); got != "allowed" {
		t.Error(got)
	}
}

type lateSource struct {
	quotaSource
	synced atomic.Bool
}

func (s *lateSource) Synced() bool { return s.synced.Load() }

func TestNotReadyUntilQuotasAreSynced(t *testing.T) {
	source := &lateSource{quotaSource: func() []*kubev1.ResourceQuota {
		return []*kubev1.ResourceQuota{{Spec: &kubev1.ResourceQuotaSpec{Hard: map[string]string{"pods": "4"}}}}
	}}
	r, body := start(t, func(c *server.Config) { c.Quotas = source }), review("CREATE", spark(), nil)
	ready, _ := r.send(t.Context(), "/readyz", nil)
	if reviewed, _ := r.send(t.Context(), "/v1/admission", bytes.NewReader(body)); ready != http.StatusServiceUnavailable || reviewed != ready {
		t.Error(ready, reviewed)
	}
	source.synced.Store(true)
	eventually(t, "ready", func() bool {
		code, _ := r.send(t.Context(), "/readyz", nil)
		return code == http.StatusOK
	})
	if got := r.admit(t, body); got != "denied spec.executor" {
		t.Error(got)
	}
}
