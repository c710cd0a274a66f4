package admission_test

import (
	"strings"
	"testing"

	"github.com/validatord/validatord/internal/cases"
	"github.com/validatord/validatord/validators"
	"github.com/validatord/validatord/validators/internal/kindtest"
)

// change is a review of a kind's valid manifest under patches, with the rules that must deny it.
type change struct {
	name, kind string
	// stored is nil for an object that is created.
	stored, object []string
	denied         string
}

func expect(t *testing.T, changes []change) {
	t.Helper()
	for _, c := range changes {
		review := validators.Review{Kind: cases.KindNamed(c.kind), Object: string(cases.Patched(c.kind, c.object...))}
		if c.stored != nil {
			review.Stored = string(cases.Patched(c.kind, c.stored...))
		}
		decision, err := kindtest.Validator.Review(t.Context(), review)
		var rules []string
		for _, v := range decision.Errors {
			rules = append(rules, v.GetRule())
		}
		if err != nil || strings.Join(rules, " ") != c.denied {
			t.Errorf("%s: got %v, %v; want %q", c.name, kindtest.Brief(decision.Errors), err, c.denied)
		}
	}
}

func with(patches ...string) []string { return append([]string{}, patches...) }

func TestTheClustersSchemaDecides(t *testing.T) {
	const newPolicy = "spec: {disruption: {consolidationPolicy: WhenCheaper}}"
	const badBudget = "spec: {disruption: {budgets: [{nodes: '1', schedule: '99 * * * *', duration: 1h}]}}"
	const fromAPIServer = "metadata: {uid: 1a2b}"
	const badPolicy = "spec: {template: {spec: {dnsPolicy: Future}}}"
	const otherExpiry = "spec: {expireAfter: 1h}"
	requirement := func(text string) []string {
		return with("spec: {template: {spec: {requirements: [" + text + "]}}}")
	}
	container := func(text string) []string {
		return with("spec: {mpiReplicaSpecs: {Worker: {template: {spec: {containers: [{name: a, " + text + "}]}}}}}")
	}
	expect(t, []change{
		{"new field", "SparkApplication", nil, with("spec: {future: 1}"), ""},
		{"new value", "NodePool", nil, with(newPolicy), ""},
		{"wider range", "NodePool", nil, with("spec: {weight: 1000}"), ""},
		{"CEL rule", "NodePool", nil, with("spec: {replicas: 3}"), ""},
		{"new provider key", "NodePool", nil, requirement("{key: karpenter.k8s.aws/fabric, operator: Exists}"), ""},
		{"values of a new operator", "NodePool", nil, requirement("{key: a, operator: Like, values: ['b*']}"), ""},
		{"new handler", "MPIJob", nil, container("image: a, livenessProbe: {future: {}}"), ""},
		{"field in place of another", "MPIJob", nil, container("imageFrom: a"), ""},
		{"new field in a built-in kind", "Deployment", nil, with("spec: {future: 1}"), ""},
		{"passed by Kubernetes", "Deployment", nil, with(badPolicy, fromAPIServer), ""},
		{"change passed by the CRD", "NodeClaim", with(), with(otherExpiry, fromAPIServer), ""},

		{"error beside a new value", "NodePool", nil, with(newPolicy, badBudget, fromAPIServer), "schedule.syntax"},
		{
			"error beside a new field", "SparkApplication", nil,
			with("spec: {driver: {future: 1, memory: 4Gi}}"), "spark.memory.format",
		},
		{
			"wrong type where the CRD takes anything", "SparkApplication", nil,
			with("spec: {driver: {template: {spec: {containers: 1}}}}", fromAPIServer), "schema.type",
		},
		{"cannot be decoded", "NodeClaim", nil, with("spec: {expireAfter: 9999999h}"), "schema.decode"},
		{
			"rule of an operator's webhook", "Provisioner", nil,
			with("spec: {ttlSecondsAfterEmpty: -1}", fromAPIServer), "karpenter.provisioner.ttl",
		},
		{"change that no API server has seen", "NodeClaim", with(), with(otherExpiry), "karpenter.immutable"},
	})
}

func TestAnUpdateIsDeniedOnlyForNewErrors(t *testing.T) {
	const suspend, grow = "spec: {suspend: true}", "spec: {executor: {instances: 5}}"
	const badMemory, twoSelectors = "spec: {executor: {memory: 4Gi}}", "spec: {nodeSelector: {a: b}}"
	const good, bad = "{key: a, operator: Exists}", "{key: a b, operator: Exists}"
	tolerations := func(items ...string) []string {
		return with("spec: {executor: {tolerations: [" + strings.Join(items, ", ") + "]}}")
	}
	manyErrors := func(count int) []string {
		return with("spec: {executor: {labels: {" + kindtest.Repeat(count, "z %d: a, ") + "}}}")
	}
	const mendOne = "spec: {executor: {labels: {z 0: null}}}"
	const app = "SparkApplication"
	expect(t, []change{
		{"suspended", app, with(badMemory), with(badMemory, suspend), ""},
		{"resumed", app, with(badMemory, suspend), with(badMemory), ""},
		{"changed elsewhere", app, with(badMemory), with(badMemory, grow), ""},
		{"moved in its list", app, tolerations(bad), tolerations(good, bad), ""},
		{"suspended with an error of admission", app, with(twoSelectors), with(twoSelectors, suspend), ""},
		{"too many to list", app, manyErrors(400), append(manyErrors(400), mendOne), ""},

		{"second error", app, with(badMemory), with(badMemory, "spec: {driver: {memory: 2Gi}}"), "spark.memory.format"},
		{"another wrong value", app, with(badMemory), with("spec: {executor: {memory: 8Gi}}"), "spark.memory.format"},
		{"the same mistake again", app, tolerations(bad), tolerations(bad, bad), "label.key"},
	})
}
