package kuberay

import (
	"context"
	"math"

	"github.com/validatord/validatord/validators/internal/demand"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/ray"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

var (
	replicaSizeRule = report.Declare(report.Rule{
		ID:      "kuberay.serve.replica-size",
		Summary: "Some group of the cluster has nodes that can hold a replica of each deployment.",
		Remedy:  "Ask for less, or add a group with larger nodes.",
		Example: serveExample + "deployments: [{name: Ranker, ray_actor_options: {num_cpus: 6}}]}]'}",
	})
	replicaCountRule = report.Declare(report.Rule{
		ID: "kuberay.serve.replica-count",
		Summary: "The cluster at its largest can hold all fixed and minimum replicas at once. " +
			"Otherwise the service is never ready.",
		Remedy:  "Lower num_replicas or min_replicas, or let the cluster grow further.",
		Example: serveExample + "deployments: [{name: Ranker, num_replicas: 3, ray_actor_options: {num_gpus: 1}}]}]'}",
	})
)

// maxDemandSteps bounds the work of one object on whether things fit. Past it, nothing is said.
const maxDemandSteps = 200_000

// replicaDemand gathers what the deployments ask of the cluster.
type replicaDemand struct {
	// nodes is nil if the cluster's spec has a mistake.
	nodes []demand.Group
	// isScaled says that target_capacity lowers the numbers of replicas.
	isScaled bool
	fixed    []demand.Shape
	steps    int
}

// numberOf reads a number, or a string that holds one, as Serve does.
func numberOf(node *manifest.Node) (number float64, isNumber bool) {
	if node != nil && node.Kind == manifest.Number {
		return node.Float(), true
	}
	if node.Str() == "" {
		return 0, false
	}
	number, isNumber = parseNumber(node.Str())
	return number, isNumber && !math.IsNaN(number)
}

// countOf returns 0 for what is not a number, such as auto.
func countOf(node *manifest.Node) int64 {
	count, _ := numberOf(node)
	return int64(max(0, min(count, math.MaxInt32)))
}

// leastReplicas returns how many replicas a deployment must have, and the field that says so. It is 0 if none does.
func leastReplicas(at report.Field, deployment *manifest.Node) (int64, report.Field) {
	if count := countOf(deployment.Get("num_replicas")); count > 0 {
		return count, at.Child("num_replicas")
	}
	least := deployment.Get("autoscaling_config").Get("min_replicas")
	return countOf(least), at.Child("autoscaling_config").Child("min_replicas")
}

func amountsOf(mapping *manifest.Node) map[string]float64 {
	amounts := map[string]float64{}
	for name, value := range mapping.Members {
		amounts[name.Key()], _ = numberOf(value)
	}
	return amounts
}

// add checks one deployment. Without options or bundles, its size is in the code, which is not known.
func (d *replicaDemand) add(at report.Field, deployment *manifest.Node) {
	actor, bundles := deployment.Get("ray_actor_options"), items(deployment.Get("placement_group_bundles"))
	switch {
	case d.nodes == nil || d.steps > maxDemandSteps:
	case len(bundles) > 0:
		d.addBundles(at, bundles, deployment)
	case isGiven(actor):
		d.addActor(at, actorRequest(at.Child("ray_actor_options"), actor), deployment)
	}
}

func actorRequest(at report.Field, actor *manifest.Node) demand.Request {
	resources := amountsOf(actor.Get("resources"))
	cpus, isStated := numberOf(actor.Get("num_cpus"))
	if !isStated {
		cpus = 1
	}
	resources["CPU"] = cpus
	resources["GPU"], _ = numberOf(actor.Get("num_gpus"))
	resources["memory"], _ = numberOf(actor.Get("memory"))
	if model := actor.Get("accelerator_type").Str(); model != "" {
		name, amount := demand.AcceleratorType(model)
		resources[name] = amount
	}
	var selector []requirement.Requirement
	if labels := actor.Get("label_selector"); isGiven(labels) {
		texts := map[string]string{}
		for key, value := range labels.Members {
			texts[key.Key()] = value.Text
		}
		selector = ray.ReadSelector(at.Lenient().Child("label_selector"), texts)
	}
	if isGiven(actor.Get("fallback_strategy")) {
		// The replica may then run elsewhere.
		selector = nil
	}
	return demand.NewRequest(resources, selector)
}

func (d *replicaDemand) addActor(at report.Field, request demand.Request, deployment *manifest.Node) {
	d.steps += request.Steps(d.nodes)
	if d.steps > maxDemandSteps {
		return
	}
	count, countAt := leastReplicas(at, deployment)
	switch most := d.capacity(request, countOf(deployment.Get("max_replicas_per_node"))); {
	case request.Fit(d.nodes) == demand.No:
		at.Child("ray_actor_options").Report(replicaSizeRule,
			"no replica ever starts: each %s", request.Explain(d.nodes))
	case count == 0 || d.isScaled:
	case count > most:
		countAt.Report(replicaCountRule,
			"the cluster at its largest holds %d of these replicas, not %d; lower this, or add workers", most, count)
	default:
		d.fixed = append(d.fixed, demand.Shape{Request: request, Count: count})
	}
}

// capacity returns how many replicas the cluster can hold. perNode is 0 if the deployment sets no such limit.
func (d *replicaDemand) capacity(request demand.Request, perNode int64) int64 {
	if perNode == 0 {
		return request.Capacity(d.nodes)
	}
	var total int64
	for i, group := range d.nodes {
		allowed := min(group.Count, math.MaxInt32) * perNode
		total += min(request.Capacity(d.nodes[i:i+1]), allowed, math.MaxInt32)
	}
	return total
}

func (d *replicaDemand) addBundles(at report.Field, bundles []manifest.Node, deployment *manifest.Node) {
	shapes := make([]demand.Shape, len(bundles))
	for i := range bundles {
		shapes[i] = demand.Shape{Request: demand.NewRequest(amountsOf(&bundles[i]), nil), Count: 1, Index: i}
	}
	verdict := d.place(shapes, deployment.Get("placement_group_strategy").Str())
	if verdict.Answer == demand.No {
		at.Child("placement_group_bundles").Report(replicaSizeRule, "no replica ever starts: %s", verdict.Reason)
		return
	}
	if count, _ := leastReplicas(at, deployment); count > 0 && !d.isScaled {
		for _, shape := range shapes {
			shape.Count = count
			d.fixed = append(d.fixed, shape)
		}
	}
}

// place gives each search a share of the object's steps.
func (d *replicaDemand) place(shapes []demand.Shape, strategy string) demand.Verdict {
	const share = maxDemandSteps / 20
	d.steps += share
	return demand.Place(shapes, strategy, d.nodes, demand.NewEffort(context.Background(), share))
}

func (d *replicaDemand) warnOfTotal(at report.Field) {
	if len(d.fixed) > 0 && d.place(d.fixed, demand.Pack).Answer == demand.No {
		at.Report(replicaCountRule,
			"the cluster at its largest cannot hold all these replicas at once; lower their numbers, or add workers")
	}
}
