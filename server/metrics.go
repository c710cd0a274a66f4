package server

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/gen/validatord/v1/rpc"
	"github.com/validatord/validatord/validators"
)

// Labels of verdicts that are not the name of a kind. No label's value ever comes from a request.
const (
	labelsKind   = "Labels"
	selectorKind = "Selector"
	otherKind    = "Other"
)

// admissionMethod stands for the webhook among the methods.
const admissionMethod = "Admission"

var latencyBuckets = []float64{.00005, .0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10}

// metrics holds each series' handle, resolved once.
type metrics struct {
	registry   *prometheus.Registry
	methods    map[string]*method
	verdicts   map[string]*verdicts
	violations *prometheus.CounterVec
	reviews    *prometheus.CounterVec
	admission  admissionMetrics
	skipped    prometheus.Counter
	panics     prometheus.Counter
}

type verdicts struct{ valid, invalid prometheus.Counter }

// method is one RPC, with its series.
type method struct {
	name, fullName          string
	started, received, sent prometheus.Counter
	handled                 [codes.Unauthenticated + 1]func() prometheus.Counter
	handling                prometheus.Observer
	duration                [2]prometheus.Observer
}

func newMetrics(s *Server) *metrics {
	m := &metrics{registry: prometheus.NewRegistry(), methods: map[string]*method{}, verdicts: map[string]*verdicts{}}
	m.registry.MustRegister(collectors.NewGoCollector())
	m.registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(m.registry)
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m.addMethods(with, counters)
	m.violations = counters("validatord_violations_total", "Violations listed in replies.", "rule", "severity")
	m.reviews = counters("validatord_admission_reviews_total", "Admission reviews, by what was decided.", "decision")
	m.admission = newAdmissionMetrics(m.registry, s.config.Quotas)
	m.panics = counters("validatord_panics_total", "Panics that were recovered.").WithLabelValues()
	for _, decision := range [...]string{allowed, denied, warned, unchecked} {
		m.reviews.WithLabelValues(decision)
	}

	byKind := counters("validatord_verdicts_total",
		"Objects, label sets and selectors checked, by kind and verdict.", "kind", "verdict")
	names := []string{labelsKind, selectorKind, otherKind}
	for _, kind := range validators.Kinds() {
		names = append(names, kind.Name)
	}
	for _, name := range names {
		m.verdicts[name] = &verdicts{byKind.WithLabelValues(name, "valid"), byKind.WithLabelValues(name, "invalid")}
	}
	m.skipped = byKind.WithLabelValues(otherKind, "skipped")

	gauge := func(name, help string, value func() int64) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	gauge("validatord_in_flight_requests", "Requests that are being answered.", s.gate.requests.used.Load)
	gauge("validatord_in_flight_bytes",
		"Bytes held for large requests, and for large replies not yet read.", s.gate.bytes)
	with.NewCounterFunc(prometheus.CounterOpts{
		Name: "validatord_shed_total", Help: "Requests refused at the limits on those in flight.",
	}, func() float64 { return float64(s.gate.shed.Load()) })
	with.NewGauge(prometheus.GaugeOpts{
		Name: "validatord_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": s.config.Version},
	}).Set(1)
	if s.certificates != nil {
		gauge("validatord_certificate_expiry_timestamp_seconds", "When the serving certificate expires.", func() int64 {
			pair, _ := s.certificates.current()
			return pair.Leaf.NotAfter.Unix()
		})
	}
	return m
}

// addMethods makes the usual grpc_server series by hand, since the usual interceptors would not see REST calls.
func (m *metrics) addMethods(
	with promauto.Factory, counters func(name, help string, labels ...string) *prometheus.CounterVec,
) {
	labels := []string{"grpc_type", "grpc_service", "grpc_method"}
	started := counters("grpc_server_started_total", "Calls started.", labels...)
	received := counters("grpc_server_msg_received_total", "Messages received.", labels...)
	sent := counters("grpc_server_msg_sent_total", "Messages sent.", labels...)
	handled := counters("grpc_server_handled_total", "Calls completed, by status code.",
		"grpc_type", "grpc_service", "grpc_method", "grpc_code")
	handling := with.NewHistogramVec(prometheus.HistogramOpts{
		Name: "grpc_server_handling_seconds", Help: "Time to complete a call.", Buckets: latencyBuckets,
	}, labels)
	duration := with.NewHistogramVec(prometheus.HistogramOpts{
		Name: "validatord_request_duration_seconds", Help: "Time to complete a call, by protocol.",
		Buckets: latencyBuckets,
	}, []string{"method", "protocol"})

	service := rpc.ValidatorService_ServiceDesc
	add := func(kind, name string) {
		own := []string{kind, service.ServiceName, name}
		added := &method{
			name: name, fullName: service.ServiceName + "/" + name,
			started:  started.WithLabelValues(own...),
			received: received.WithLabelValues(own...),
			sent:     sent.WithLabelValues(own...),
			handling: handling.WithLabelValues(own...),
			duration: [...]prometheus.Observer{
				duration.WithLabelValues(name, overGRPC.String()),
				duration.WithLabelValues(name, overHTTP.String()),
			},
		}
		for code := range codes.Code(len(added.handled)) {
			added.handled[code] = sync.OnceValue(func() prometheus.Counter {
				return handled.WithLabelValues(kind, service.ServiceName, name, code.String())
			})
		}
		// A rate needs a zero to start from.
		added.handled[codes.OK]()
		added.handled[codes.Internal]()
		m.methods[name] = added
	}
	for _, unary := range service.Methods {
		add("unary", unary.MethodName)
	}
	for _, stream := range service.Streams {
		add("bidi_stream", stream.StreamName)
	}
	add("unary", admissionMethod)
}

func (m *method) observe(over protocol, code codes.Code, elapsed time.Duration) {
	m.handled[min(code, codes.Unauthenticated)]().Inc()
	m.handling.Observe(elapsed.Seconds())
	m.duration[over].Observe(elapsed.Seconds())
}

// result is any message with a verdict.
type result interface {
	GetValid() bool
	GetViolations() []*validatordv1.Violation
}

// countReply counts the verdicts in a reply of any method.
func (m *metrics) countReply(reply proto.Message) {
	switch reply := reply.(type) {
	case *validatordv1.ValidateLabelsResponse:
		m.count(labelsKind, reply)
	case *validatordv1.ValidateSelectorResponse:
		m.count(selectorKind, reply)
	case *validatordv1.MatchSelectorResponse:
		m.count(selectorKind, reply)
	case *validatordv1.ValidateJobResponse:
		m.count(reply.GetKind(), reply)
	case *validatordv1.ValidateProvisioningResponse:
		m.count(reply.GetKind(), reply)
	case *validatordv1.ValidateManifestsResponse:
		for _, document := range reply.GetDocuments() {
			if document.GetSkipped() {
				m.skipped.Inc()
			} else {
				m.count(document.GetKind(), document)
			}
		}
	case interface {
		GetOutcomes() []*validatordv1.Outcome
	}:
		for _, outcome := range reply.GetOutcomes() {
			m.countReply(replyOf(outcome))
		}
	}
}

func replyOf(outcome *validatordv1.Outcome) proto.Message {
	switch reply := outcome.GetReply().(type) {
	case *validatordv1.Outcome_Labels:
		return reply.Labels
	case *validatordv1.Outcome_Selector:
		return reply.Selector
	case *validatordv1.Outcome_Job:
		return reply.Job
	case *validatordv1.Outcome_Provisioning:
		return reply.Provisioning
	case *validatordv1.Outcome_Manifests:
		return reply.Manifests
	}
	return nil
}

func (m *metrics) count(kind string, r result) {
	counters := m.verdicts[kind]
	if counters == nil {
		counters = m.verdicts[otherKind]
	}
	if r.GetValid() {
		counters.valid.Inc()
	} else {
		counters.invalid.Inc()
	}
	for _, violation := range r.GetViolations() {
		severity := "warning"
		if violation.GetSeverity() == validatordv1.Severity_SEVERITY_ERROR {
			severity = "error"
		}
		m.violations.WithLabelValues(violation.GetRule(), severity).Inc()
	}
}
