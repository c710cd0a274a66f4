package karpenter

import (
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/placement"
	"github.com/validatord/validatord/validators/internal/pod"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	taintRule = report.Declare(report.Rule{
		ID: "karpenter.taint", Stage: report.Controller,
		Summary: "A taint's key, and its value if it has one, have the form of a label key, and its effect is known.",
		Remedy:  "Use at most 63 letters, digits, '-', '_' and '.', after an optional domain and a slash.",
		Example: "# Provisioner\nspec: {taints: [{key: gpu, effect: NoScheduling}]}",
	})
	repeatedTaintRule = report.Declare(report.Rule{
		ID: "karpenter.taint.duplicate", Stage: report.Controller,
		Summary: "No key and effect come twice across taints and startupTaints.",
		Remedy:  "Remove one of the two.",
		Example: "# NodePool\nspec: {template: {spec: {startupTaints: [{key: batch, effect: NoSchedule}]}}}",
	})
)

// validateTaints checks the two lists of the spec at the given field.
func validateTaints[T placement.Taint](d dialect, at report.Field, taints, startupTaints []T) {
	at = d.outsideCRD(at)
	seen := map[[2]string]bool{}
	check := func(at report.Field, taints []T) {
		for i, taint := range taints {
			at := at.Index(i)
			validateTaint(at, taint)
			pair := [2]string{taint.GetKey(), taint.GetEffect()}
			if seen[pair] {
				at.Report(repeatedTaintRule,
					"an earlier taint has key %q and effect %q; remove one of the two", pair[0], pair[1])
			}
			seen[pair] = true
		}
	}
	check(at.Child("taints"), taints)
	check(at.Child("startupTaints"), startupTaints)
}

func validateTaint(at report.Field, taint placement.Taint) {
	if fault := label.KeyFault(taint.GetKey()); fault != "" {
		at.Child("key").Suggest(taintRule, label.MendKey(taint.GetKey()), "key %q %s", taint.GetKey(), fault)
	}
	if value := taint.GetValue(); value != "" {
		if fault := label.KeyFault(value); fault != "" {
			at.Child("value").Suggest(taintRule, label.Name.Mend(value), "value %q %s", value, fault)
		} else if fault := label.ValueFault(value); fault != "" {
			at.Child("value").Lenient().Report(taintRule,
				"Karpenter takes %q, but a Node cannot have it: it %s", value, fault)
		}
	}
	if taint.GetEffect() == "" {
		at = at.Lenient()
	}
	at.Child("effect").OneOf(taintRule, taint.GetEffect(), pod.Effects...)
}
