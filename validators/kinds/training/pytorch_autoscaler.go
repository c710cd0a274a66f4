package training

import (
	"slices"
	"strings"

	pytorchv1 "github.com/validatord/validatord/gen/validatord/pytorch/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
)

// This file holds the HorizontalPodAutoscaler that the operator makes for an elastic job with metrics.
// It makes no pod until the API server has taken that.

var autoscalerRule = report.Declare(report.Rule{
	ID: "pytorch.autoscaler", Stage: report.Launch,
	Summary: "An elastic job's bounds and metrics make a valid HorizontalPodAutoscaler.",
	Remedy:  "Give each metric the one source that its type names, with a positive target.",
	Example: "# PyTorchJob\nspec: {elasticPolicy: {metrics: [{type: Resource}]}}",
})

func validateAutoscaler(at report.Field, metrics []*pytorchv1.Metric, least, most bound) {
	needsNoPod := func(metric *pytorchv1.Metric) bool {
		return metric.GetType() == "Object" || metric.GetType() == "External"
	}
	switch {
	case most.nodes < 1:
		most.at.AtLeast(autoscalerRule, int64(most.nodes), 1)
	case most.nodes < least.nodes:
		most.at.Report(autoscalerRule, "%d is below minReplicas; write %d or more", most.nodes, least.nodes)
	case least.nodes == 0 && slices.ContainsFunc(metrics, needsNoPod):
		least.at.OnlyIn(kubeversion.Before(37)).AtLeast(autoscalerRule, 0, 1)
	default:
		least.at.AtLeast(autoscalerRule, int64(least.nodes), 1)
	}
	for i, metric := range metrics {
		validateMetric(at.Index(i), metric)
	}
}

func validateMetric(at report.Field, metric *pytorchv1.Metric) {
	kind := metric.GetType()
	if !at.Child("type").OneOf(autoscalerRule, kind, "Resource", "ContainerResource", "Pods", "Object", "External") {
		return
	}
	sources := [...]struct {
		kind, field string
		given       bool
	}{
		{"Resource", "resource", metric.Resource != nil},
		{"ContainerResource", "containerResource", metric.ContainerResource != nil},
		{"Pods", "pods", metric.Pods != nil},
		{"Object", "object", metric.Object != nil},
		{"External", "external", metric.External != nil},
	}
	for _, source := range sources {
		sourceAt := at.Child(source.field)
		switch {
		case source.kind == kind && source.given:
			validateMetricSource(sourceAt, metric)
		case source.kind == kind:
			sourceAt.Report(autoscalerRule, "a metric of type %s needs %s; add it", kind, source.field)
		case source.given:
			sourceAt.OnKey().Report(autoscalerRule, "a metric of type %s cannot have %s; remove it", kind, source.field)
		}
	}
}

func validateMetricSource(at report.Field, metric *pytorchv1.Metric) {
	targetAt := at.Child("target")
	switch metric.GetType() {
	case "Resource":
		at.Needs(autoscalerRule, "name", metric.GetResource().GetName())
		validateResourceTarget(targetAt, metric.GetResource().GetTarget())
	case "ContainerResource":
		source := metric.GetContainerResource()
		if fault := pod.ResourceNameFault(source.GetName()); fault != "" {
			at.Child("name").Report(autoscalerRule, "%q %s", source.GetName(), fault)
		}
		label.DNSLabel.Validate(at.Child("container"), autoscalerRule, source.GetContainer())
		validateResourceTarget(targetAt, source.GetTarget())
	case "Pods":
		target := pod.OrEmpty(metric.GetPods().GetTarget())
		validatePathSegment(at.Child("metric"), "name", metric.GetPods().GetMetric().GetName())
		validateTarget(targetAt, target, target.AverageValue != nil, "averageValue")
	case "Object":
		target := pod.OrEmpty(metric.GetObject().GetTarget())
		validateDescribedObject(at.Child("describedObject"), metric.GetObject().GetDescribedObject())
		validatePathSegment(at.Child("metric"), "name", metric.GetObject().GetMetric().GetName())
		validateTarget(targetAt, target, target.Value != nil || target.AverageValue != nil, "value or averageValue")
	case "External":
		target := pod.OrEmpty(metric.GetExternal().GetTarget())
		validatePathSegment(at.Child("metric"), "name", metric.GetExternal().GetMetric().GetName())
		hasOne := (target.Value != nil) != (target.AverageValue != nil)
		validateTarget(targetAt, target, hasOne, "exactly one of value and averageValue")
	}
}

func validateResourceTarget(at report.Field, target *pytorchv1.MetricTarget) {
	target = pod.OrEmpty(target)
	hasOne := (target.AverageUtilization != nil) != (target.AverageValue != nil)
	validateTarget(at, target, hasOne, "exactly one of averageUtilization and averageValue")
}

// validateTarget checks a target, given whether it has the amounts that its source needs.
func validateTarget(at report.Field, target *pytorchv1.MetricTarget, hasNeeded bool, needed string) {
	if !hasNeeded {
		at.Report(autoscalerRule, "this target needs %s", needed)
	}
	at.Child("type").OneOf(autoscalerRule, target.GetType(), "Utilization", "Value", "AverageValue")
	if target.AverageUtilization != nil {
		at.Child("averageUtilization").AtLeast(autoscalerRule, int64(target.GetAverageUtilization()), 1)
	}
	validatePositive(at.Child("value"), target.Value)
	validatePositive(at.Child("averageValue"), target.AverageValue)
}

func validatePositive(at report.Field, text *string) {
	if text == nil {
		return
	}
	if amount := quantity.Of(*text); amount.Sign() <= 0 {
		at.Report(autoscalerRule, "%q is not a target; write an amount above 0", *text)
	}
}

func validateDescribedObject(at report.Field, object *pytorchv1.DescribedObject) {
	validatePathSegment(at, "kind", object.GetKind())
	validatePathSegment(at, "name", object.GetName())
	if version := object.GetApiVersion(); strings.Count(version, "/") > 1 {
		at.Child("apiVersion").Report(autoscalerRule, "%q is not a version; write one such as v1 or apps/v1", version)
	}
}

// validatePathSegment checks a name that becomes a part of a URL's path.
func validatePathSegment(at report.Field, field, name string) {
	at.Needs(autoscalerRule, field, name)
	if name == "." || name == ".." || strings.ContainsAny(name, "/%") {
		at.Child(field).Report(autoscalerRule, "%q cannot stand in a URL's path; write it with no '/' or '%%'", name)
	}
}
