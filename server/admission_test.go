package server_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/server"
	"github.com/validatord/validatord/validators"
)

// quotaSource is a cluster that is always in sync.
type quotaSource func() []*kubev1.ResourceQuota

func (quotaSource) Run(context.Context)                 {}
func (quotaSource) Synced() bool                        { return true }
func (q quotaSource) In(string) []*kubev1.ResourceQuota { return q() }

func review(operation string, object, old json.RawMessage) []byte {
	var head struct{ APIVersion, Kind string }
	_ = json.Unmarshal(object, &head)
	group, version := path.Split(head.APIVersion)
	if old == nil {
		old = []byte("null")
	}
	const form = `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
		"uid": "u1", "namespace": "default", "operation": %q, "kind": {"group": %q, "version": %q, "kind": %q},
		"object": %s, "oldObject": %s}}`
	return fmt.Appendf(nil, form, operation, strings.TrimSuffix(group, "/"), version, head.Kind, object, old)
}

type reviewResponse struct {
	UID              string
	Allowed          bool
	Warnings         []string
	AuditAnnotations map[string]string
	Status           struct {
		Details struct{ Causes []struct{ Field string } }
	}
}

func (r running) respondTo(t *testing.T, body []byte) reviewResponse {
	t.Helper()
	var reply struct{ Response reviewResponse }
	if err := json.Unmarshal(r.post(t, "/v1/admission", body), &reply); err != nil || reply.Response.UID != "u1" {
		t.Fatal(reply, err)
	}
	return reply.Response
}

// admit returns "allowed" or "denied", the field of each cause, and the start of each warning.
func (r running) admit(t *testing.T, body []byte) string {
	t.Helper()
	response := r.respondTo(t, body)
	parts := []string{map[bool]string{true: "allowed", false: "denied"}[response.Allowed]}
	for _, cause := range response.Status.Details.Causes {
		parts = append(parts, cause.Field)
	}
	for _, warning := range response.Warnings {
		start, _, _ := strings.Cut(warning, ":")
		parts = append(parts, "("+start+")")
	}
	return strings.Join(parts, " ")
}

func spark(patches ...string) []byte { return cases.Patched("SparkApplication", patches...) }

const badMemory, bareFile = "spec: {driver: {memory: 4Gi}}", "spec: {mainApplicationFile: /a.py}"

func warnOnly(c *server.Config) { c.AdmissionWarnOnly = true }

func TestAdmission(t *testing.T) {
	const muted = "metadata: {annotations: {validatord/disable: spark}}"
	const deleted = "metadata: {deletionTimestamp: '2027-01-01T00:00:00Z'}"
	respaced := bytes.ReplaceAll(spark(badMemory), []byte(`":`), []byte(`": `))
	r := start(t)
	for name, test := range map[string]struct {
		body []byte
		want string
	}{
		"good": {review("CREATE", spark(), nil), "allowed"},
		"error": {
			review("CREATE", spark(badMemory, bareFile), nil), "denied spec.driver.memory (spec.mainApplicationFile)",
		},
		"annotation":     {review("CREATE", spark(badMemory, bareFile, muted), nil), "denied spec.driver.memory"},
		"delete":         {review("DELETE", []byte("null"), spark(badMemory)), "allowed"},
		"spec unchanged": {review("UPDATE", spark(badMemory, "metadata: {finalizers: [a b]}"), respaced), "allowed"},
		"being deleted":  {review("UPDATE", spark(badMemory, deleted), spark()), "allowed"},
		"spec changed":   {review("UPDATE", spark(badMemory), spark()), "denied spec.driver.memory"},
		"core group": {
			review("CREATE", cases.Patched("Pod", "spec: {restartPolicy: Now}"), nil), "denied spec.restartPolicy",
		},
		"other kind": {
			review("CREATE", []byte(`{"apiVersion": "batch.volcano.sh/v1alpha1", "kind": "Job"}`), nil),
			`allowed (validatord does not check "Job" of "batch.volcano.sh/v1alpha1")`,
		},
	} {
		if got := r.admit(t, test.body); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
	for _, c := range cases.Manifests() {
		if c.OldObject == nil {
			continue
		}
		if r.respondTo(t, review("UPDATE", c.Object, c.OldObject)).Allowed != (c.RefusedAt == "") {
			t.Errorf("%s: upstream refused at %q", c.ID, c.RefusedAt)
		}
	}
}

func TestEveryVersionOfEveryKindIsReviewed(t *testing.T) {
	r := start(t)
	for _, kind := range validators.Kinds() {
		for _, version := range kind.Versions {
			typed := "apiVersion: " + path.Join(kind.Group, version)
			good := cases.Patched(kind.Name, typed)
			bad := cases.Patched(kind.Name, typed, "metadata: {labels: {a b: c}}")
			if !r.respondTo(t, review("CREATE", good, nil)).Allowed {
				t.Errorf("%s %s: a valid object was denied", kind.Name, version)
			}
			if r.respondTo(t, review("CREATE", bad, nil)).Allowed {
				t.Errorf("%s %s: a bad object was allowed", kind.Name, version)
			}
		}
	}
}

func TestAdmissionForARollout(t *testing.T) {
	body := review("CREATE", spark(badMemory), nil)
	if got := start(t, warnOnly).admit(t, body); got != "allowed (would be denied)" {
		t.Error(got)
	}
	disabling := start(t, func(c *server.Config) { c.AdmissionDisable = []string{"spark.memory"} })
	if got := disabling.admit(t, body); got != "allowed" {
		t.Error(got)
	}
}

func TestWarnModeSaysWhoseObjectWouldBeDenied(t *testing.T) {
	var log bytes.Buffer
	r := start(t, warnOnly, func(c *server.Config) { c.Logger = slog.New(slog.NewTextHandler(&log, nil)) })
	response := r.respondTo(t, review("CREATE", spark(badMemory, "metadata: {name: null, generateName: etl-}"), nil))
	want := map[string]string{"decision": "warned", "rules": "spark.memory.format"}
	if !maps.Equal(response.AuditAnnotations, want) {
		t.Error(response.AuditAnnotations)
	}
	const labels = `{decision="warned",kind="SparkApplication",rule="spark.memory.format"}`
	if got := r.metric(t, "validatord_admission_errors_total"+labels); got != 1 {
		t.Error(got)
	}
	r.stop()
	const line = "decision=warned operation=CREATE kind=SparkApplication namespace=default name=etl- " +
		"rules=spark.memory.format dry_run=false\n"
	if !strings.Contains(log.String(), line) || strings.Contains(log.String(), "4Gi") {
		t.Error(log.String())
	}
}

func TestWarningsFitWhatTheAPIServerPassesOn(t *testing.T) {
	var labels []string
	for i := range 100 {
		labels = append(labels, fmt.Sprintf("%s %d: a", strings.Repeat("é", 200), i))
	}
	object := spark("spec: {driver: {labels: {" + strings.Join(labels, ", ") + "}}}")
	warnings := start(t, warnOnly).respondTo(t, review("CREATE", object, nil)).Warnings
	listed := len(warnings) - 1
	if len(strings.Join(warnings, "")) > 4096 || !strings.HasPrefix(warnings[listed], fmt.Sprint("and ", 100-listed)) {
		t.Error(warnings)
	}
}

func TestAnObjectOverALimitCanBeShrunk(t *testing.T) {
	large := spark("spec: {arguments: [" + strings.Repeat("argument, ", 2000) + "]}")
	for name, limit := range map[string]func(*server.Config){
		"bytes":  func(c *server.Config) { c.Limits.DocumentBytes = 8 << 10 },
		"values": func(c *server.Config) { c.Limits.Values = 2000 },
	} {
		r := start(t, limit)
		if r.respondTo(t, review("CREATE", large, nil)).Allowed {
			t.Errorf("%s: an object over the limit was created", name)
		}
		if !r.respondTo(t, review("UPDATE", spark(), large)).Allowed {
			t.Errorf("%s: the update that shrinks it was denied", name)
		}
		if !start(t, limit, warnOnly).respondTo(t, review("CREATE", large, nil)).Allowed {
			t.Errorf("%s: warn mode denied it", name)
		}
	}
}

func podQuotas(count int) quotaSource {
	quota := &kubev1.ResourceQuota{Spec: &kubev1.ResourceQuotaSpec{Hard: map[string]string{"pods": "4"}}}
	return func() []*kubev1.ResourceQuota { return slices.Repeat([]*kubev1.ResourceQuota{quota}, count) }
}

func TestAClusterMayHaveAnyNumberOfQuotas(t *testing.T) {
	r := start(t, func(c *server.Config) { c.Quotas = podQuotas(101) })
	if got := r.admit(t, review("CREATE", spark(), nil)); got != "denied spec.executor" {
		t.Error(got)
	}
}

type staleSource struct{ quotaSource }

func (staleSource) StaleFor() time.Duration { return time.Hour }

func TestStaleQuotasDenyNothing(t *testing.T) {
	r := start(t, func(c *server.Config) { c.Quotas = staleSource{podQuotas(1)} })
	if got := r.admit(t, review("CREATE", spark(), nil)); !strings.HasPrefix(got, "allowed (validatord did not check") {
		t.Error(got)
	}
	if got := r.metric(t, "validatord_quota_cache_stale_seconds"); got != time.Hour.Seconds() {
		t.Error(got)
	}
}

type lateSource struct {
	quotaSource
	synced atomic.Bool
}

func (s *lateSource) Synced() bool { return s.synced.Load() }

func TestNotReadyUntilQuotasAreSynced(t *testing.T) {
	source := &lateSource{quotaSource: podQuotas(1)}
	withSource := func(c *server.Config) { c.Quotas = source }
	r, body := start(t, withSource), review("CREATE", spark(), nil)
	ready, _ := r.send(t.Context(), "/readyz", nil)
	reviewed, _ := r.send(t.Context(), "/v1/admission", bytes.NewReader(body))
	if ready != http.StatusServiceUnavailable || reviewed != ready {
		t.Error(ready, reviewed)
	}
	if !start(t, withSource, warnOnly).respondTo(t, body).Allowed {
		t.Error("warn mode denied an object")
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
