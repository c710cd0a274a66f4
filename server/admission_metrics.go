package server

import (
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
)

// admissionMetrics are the series that only the webhook has.
type admissionMetrics struct {
	errors *prometheus.CounterVec
}

func newAdmissionMetrics(registry prometheus.Registerer, quotas QuotaSource) admissionMetrics {
	with := promauto.With(registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "validatord_quota_cache_stale_seconds",
		Help: "How long the watch on ResourceQuotas has been lost. It is 0 while that works, or is not asked for.",
	}, func() float64 { return staleFor(quotas).Seconds() })
	return admissionMetrics{errors: with.NewCounterVec(prometheus.CounterOpts{
		Name: "validatord_admission_errors_total",
		Help: "Errors for which the webhook denied an object, or would have in warn mode.",
	}, []string{"kind", "rule", "decision"})}
}

func (m admissionMetrics) countErrors(kind string, result reviewResult) {
	for _, v := range result.Errors {
		m.errors.WithLabelValues(kind, v.GetRule(), result.decision).Inc()
	}
}

// staleFor returns how long a source has been cut off from its cluster, if it can tell.
func staleFor(quotas QuotaSource) time.Duration {
	if source, canTell := quotas.(interface{ StaleFor() time.Duration }); canTell {
		return source.StaleFor()
	}
	return 0
}

// GetValid and GetViolations let a result be counted as any other verdict is.
func (r reviewResult) GetValid() bool { return len(r.Errors) == 0 }

func (r reviewResult) GetViolations() []*validatordv1.Violation {
	return slices.Concat(r.Errors, r.Warnings)
}
