package workload_test

import (
	"os"
	"testing"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

func TestDeployments(t *testing.T) {
	kindtest.ExpectAll(t, "Deployment", []kindtest.Edit{
		{"apiVersion: extensions/v1beta1", "admission manifest.api-version apiVersion → apps/v1"},
		{"apiVersion: apps/v1beta2", "admission manifest.api-version apiVersion → apps/v1"},
		{"spec: {replicas: 2147483648}", "admission schema.decode spec.replicas"},
		{"spec: {Replicas: 2}", "admission schema.unknown-field spec.Replicas → replicas"},
		{"metadata: {annotations: {deprecated.deployment.rollback.to: ''}}", ""},
		{
			"spec: {template: {spec: {containers: [{name: a, image: a, resources: {limits: {a.io/b: 1e19}}}]}}}",
			"admission pod.resources.amount spec.template.spec.containers[0].resources.limits[a.io/b]",
		},
		{"spec: {minReadySeconds: 600}", "admission workload.rollout spec.minReadySeconds"},
		{"spec: {strategy: {rollingUpdate: {maxSurge: 200%}}}", ""},
		{"spec: {strategy: {rollingUpdate: {maxSurge: null, maxUnavailable: 0}}}", ""},
		{
			"spec: {strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 0}}}",
			"admission workload.rollout spec.strategy.rollingUpdate.maxUnavailable",
		},
		{
			"spec: {strategy: {rollingUpdate: {maxSurge: '1'}}}",
			"admission workload.rollout spec.strategy.rollingUpdate.maxSurge → 1",
		},
		{
			"spec: {selector: {matchExpressions: [{key: pod-template-hash, operator: DoesNotExist}]}}",
			"launch workload.selector spec.selector.matchExpressions[0]",
		},
		{
			"metadata: {annotations: {deprecated.deployment.rollback.to: last}}",
			"admission workload.rollout metadata.annotations[deprecated.deployment.rollback.to]",
		},
	})
}

func TestDaemonSets(t *testing.T) {
	kindtest.ExpectAll(t, "DaemonSet", []kindtest.Edit{
		{
			"metadata: {annotations: {deprecated.daemonset.template.generation: ''}}",
			"admission workload.rollout metadata.annotations[deprecated.daemonset.template.generation]",
		},
		{"spec: {updateStrategy: {type: OnDelete}}", ""},
		{"spec: {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}", ""},
		{
			"spec: {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: null}}}",
			"admission workload.rollout spec.updateStrategy.rollingUpdate.maxSurge",
		},
		{
			"spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 0}}}",
			"admission workload.rollout spec.updateStrategy.rollingUpdate.maxUnavailable",
		},
	})
}

func TestCronJobs(t *testing.T) {
	kindtest.ExpectAll(t, "CronJob", []kindtest.Edit{
		{"apiVersion: batch/v1beta1", "admission manifest.api-version apiVersion → batch/v1"},
		{"spec: {timeZone: ''}", "admission cronjob.time-zone spec.timeZone"},
		{"spec: {schedule: TZ=UTC}", "admission cronjob.time-zone spec.schedule"},
		{"spec: {jobTemplate: {spec: {selector: {}}}}", "admission job.selector spec.jobTemplate.spec.selector"},
		{
			"spec: {jobTemplate: {spec: {completionMode: Indexed}}}",
			"admission job.indexed spec.jobTemplate.spec.completions",
		},
		{
			"spec: {jobTemplate: {metadata: {labels: {a: b c}}}}",
			"launch label.value spec.jobTemplate.metadata.labels[a] → b-c",
		},
		{
			"{metadata: {name: a.b}, spec: {jobTemplate: {spec: {completionMode: Indexed, completions: 1}}}}",
			"launch job.name metadata.name",
		},
		{
			"spec: {jobTemplate: {spec: {template: {metadata: {labels: {job-name: report}}}}}}",
			"launch job.selector spec.jobTemplate.spec.template.metadata.labels[job-name]",
		},
	})
}

func TestRoles(t *testing.T) {
	for _, test := range []struct {
		kind, patch string
		pods        int32
	}{
		{"Pod", "{}", 1},
		{"Job", "{}", 2},
		{"Job", "spec: {parallelism: 20}", 8},
		{"CronJob", "{}", 1},
		{"Deployment", "spec: {replicas: 0}", 0},
		{"Deployment", "spec: {replicas: null}", 1},
		{"StatefulSet", "{}", 3},
		{"DaemonSet", "{}", 1},
	} {
		request := new(validatordv1.ValidateJobRequest)
		cases.Set(request, "job", &validatordv1.Manifest{Text: string(cases.Patched(test.kind, test.patch))})
		reply, err := kindtest.Validator.ValidateJob(t.Context(), request)
		if err != nil || len(reply.GetRoles()) != 1 || reply.GetRoles()[0].GetPods() != test.pods {
			t.Errorf("%+v: got %v, %v", test, reply, err)
		}
	}
}

func TestObjectsAsAClusterPrintsThem(t *testing.T) {
	for name, want := range map[string]string{"pod": "", "job": "warning job.selector spec.selector"} {
		text, err := os.ReadFile("testdata/stored/" + name + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		document := kindtest.Check(t, text).GetDocuments()[0]
		kindtest.Expect(t, name, document.GetViolations(), want)
		kindtest.Expect(t, name+" as an update", kindtest.Update(t, document.GetKind(), text, text), "")
	}
}
