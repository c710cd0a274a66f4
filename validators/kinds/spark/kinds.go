package spark

import (
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/report"
)

const (
	group    = "sparkoperator.k8s.io"
	upstream = "spark-operator 38082f3 (after 2.5.2), with Spark 4.0"
)

// Kinds describes SparkApplication and ScheduledSparkApplication.
var Kinds = []*kind.Kind{
	{
		Group: group, Version: "v1beta2", Name: "SparkApplication", Resource: "sparkapplications", Namespaced: true,
		Purpose:   kind.RunsPods,
		DecodedAt: report.Admission,
		Upstream:  upstream,
		Rules:     kind.RulesOf(validate),
	},
	{
		Group: group, Version: "v1beta2", Name: "ScheduledSparkApplication",
		Resource: "scheduledsparkapplications", Namespaced: true,
		Purpose:   kind.RunsPods,
		DecodedAt: report.Admission,
		Upstream:  upstream,
		Rules:     kind.RulesOf(validateScheduled),
	},
}
