// Package service holds what Kubernetes refuses in the Services and Ingresses that operators make.
package service

import (
	"cmp"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	nameRule = report.Declare(report.Rule{
		ID: "service.name", Stage: report.Launch,
		Summary: "A Service's name is at most 63 lower-case letters, digits and '-'. " +
			"Before Kubernetes 1.36 it starts with a letter.",
		Remedy:  "Shorten or mend the name that it is made from.",
		Example: "# RayCluster\nspec: {headGroupSpec: {headService: {metadata: {name: ray.head}}}}",
	})
	typeRule = report.Declare(report.Rule{
		ID: "service.type", Stage: report.Launch,
		Summary: "A Service has a known type, and only the fields that go with it.",
		Remedy:  "Change the type, or remove the field.",
		Example: "# RayCluster\nspec: {headGroupSpec: {serviceType: Loadbalancer}}",
	})
	trafficRule = report.Declare(report.Rule{
		ID: "service.traffic", Stage: report.Launch,
		Summary: "A Service's traffic policies and session affinity have known values.",
		Remedy:  "Write a value that the message allows.",
		Example: "# RayCluster\nspec: {headGroupSpec: {headService: {spec: {sessionAffinity: Cookie}}}}",
	})
)

// The types of Service.
const (
	clusterIP    = "ClusterIP"
	nodePort     = "NodePort"
	loadBalancer = "LoadBalancer"
	externalName = "ExternalName"
)

// Headless is the clusterIP of a Service that has no address of its own.
const Headless = "None"

const maxAffinitySeconds = 24 * 60 * 60

// Service is a Service as its operator sends it to the API server. ValidateName checks its name.
type Service struct {
	Labels      map[string]string
	Annotations map[string]string
	Finalizers  []string
	Spec        *kubev1.ServiceSpec
}

// checker holds what the rules of one Service share.
type checker struct {
	Service
	at, annotationsAt report.Field
	// serviceType is empty if the type is not known, so that nothing is concluded from it.
	serviceType string
}

// ValidateName checks the name of a Service, at the field that it is made from.
func ValidateName(at report.Field, name string) {
	const message = "the Service's name, %q, %s"
	at = at.In(report.Launch)
	if fault := label.DNSLabel.Fault(name); fault != "" {
		at.Report(nameRule, message, name, fault)
	} else if fault := label.ServiceName.Fault(name); fault != "" {
		at.OnlyIn(kubeversion.ServiceNamesStartWithDigit.Not()).Report(nameRule, message, name, fault)
	}
}

// Validate checks a Service. root has the fields metadata and spec.
func Validate(root report.Field, service Service) {
	root = root.In(report.Launch)
	metadata := root.Child("metadata")
	c := checker{Service: service, at: root.Child("spec"), annotationsAt: metadata.Child("annotations")}
	label.Validate(metadata.Child("labels"), service.Labels)
	meta.ValidateAnnotations(c.annotationsAt, service.Annotations)
	meta.ValidateCoreFinalizers(metadata.Child("finalizers"), service.Finalizers)
	label.Validate(c.at.Child("selector"), service.Spec.GetSelector())

	given, typeAt := cmp.Or(service.Spec.GetType(), clusterIP), c.at.Child("type")
	if typeAt.OneOf(typeRule, given, clusterIP, nodePort, loadBalancer, externalName) && typeAt.Intact() {
		c.serviceType = given
	}
	c.validatePorts()
	c.validateAddresses()
	c.validateLoadBalancer()
	c.validateAffinity()
	c.validateTrafficPolicies()
	c.validateTopology()
}

// needsType reports a field that a Service of this type cannot have, and returns whether it may.
func (c *checker) needsType(at report.Field, wanted string) bool {
	if c.serviceType != wanted && c.serviceType != "" {
		at.Report(typeRule,
			"only a Service of type %s can have this, and the type is %s; change the type, or remove it",
			wanted, c.serviceType)
	}
	return c.serviceType == wanted
}

func (c *checker) validateLoadBalancer() {
	if c.Spec.AllocateLoadBalancerNodePorts != nil {
		c.needsType(c.at.Child("allocateLoadBalancerNodePorts"), loadBalancer)
	}
	if c.Spec.LoadBalancerClass != nil && c.needsType(c.at.Child("loadBalancerClass"), loadBalancer) {
		label.ValidateKey(c.at.Child("loadBalancerClass"), c.Spec.GetLoadBalancerClass())
	}
	if ranges := c.Spec.GetLoadBalancerSourceRanges(); len(ranges) > 0 {
		at := c.at.Child("loadBalancerSourceRanges")
		c.needsType(at, loadBalancer)
		for i, block := range ranges {
			validateCIDR(at.Index(i), strings.TrimSpace(block))
		}
		return
	}
	const rangesKey = "service.beta.kubernetes.io/load-balancer-source-ranges"
	ranges, given := c.Annotations[rangesKey]
	if !given || !c.needsType(c.annotationsAt.Key(rangesKey), loadBalancer) || strings.TrimSpace(ranges) == "" {
		return
	}
	for block := range strings.SplitSeq(ranges, ",") {
		validateCIDR(c.annotationsAt.Key(rangesKey), strings.TrimSpace(block))
	}
}

func (c *checker) validateAffinity() {
	affinity := cmp.Or(c.Spec.GetSessionAffinity(), "None")
	c.at.Child("sessionAffinity").OneOf(trafficRule, affinity, "None", "ClientIP")
	config := c.Spec.GetSessionAffinityConfig().GetClientIp()
	if affinity == "ClientIP" && config != nil && config.TimeoutSeconds != nil {
		at := c.at.Child("sessionAffinityConfig").Child("clientIP").Child("timeoutSeconds")
		at.Within(trafficRule, int64(config.GetTimeoutSeconds()), 1, maxAffinitySeconds)
	}
}

func (c *checker) validateTrafficPolicies() {
	if c.Spec.InternalTrafficPolicy != nil {
		c.at.Child("internalTrafficPolicy").OneOf(trafficRule, c.Spec.GetInternalTrafficPolicy(), "Cluster", "Local")
	}
	if c.Spec.TrafficDistribution != nil {
		c.at.Child("trafficDistribution").OneOf(trafficRule, c.Spec.GetTrafficDistribution(),
			"PreferSameZone", "PreferSameNode", "PreferClose")
	}
	policy, at := c.Spec.GetExternalTrafficPolicy(), c.at.Child("externalTrafficPolicy")
	if policy != "" && !at.OneOf(trafficRule, policy, "Cluster", "Local") {
		return
	}
	if policy != "" && c.isInternal() {
		at.Report(typeRule, "nothing outside the cluster reaches this Service; remove this, or make its type %s or %s",
			nodePort, loadBalancer)
	}
	port, portAt := c.Spec.GetHealthCheckNodePort(), c.at.Child("healthCheckNodePort")
	switch {
	case port == 0 || !c.needsType(portAt, loadBalancer):
	case policy == "Local":
		validateNodePort(portAt, port)
	case at.Intact():
		portAt.Report(trafficRule, "this needs externalTrafficPolicy: Local; set that, or remove this")
	}
}

func (c *checker) isInternal() bool {
	hasExternalIPs := len(c.Spec.GetExternalIps()) > 0
	return c.serviceType == externalName || c.serviceType == clusterIP && !hasExternalIPs
}

func (c *checker) validateTopology() {
	const modeKey, hintsKey = "service.kubernetes.io/topology-mode", "service.kubernetes.io/topology-aware-hints"
	mode, hasMode := c.Annotations[modeKey]
	hints, hasHints := c.Annotations[hintsKey]
	if hasMode && hasHints && mode != hints {
		c.annotationsAt.Key(hintsKey).Report(trafficRule, "this differs from %s, which replaces it; remove it", modeKey)
	}
}
