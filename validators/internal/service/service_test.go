package service_test

import (
	"testing"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kindtest"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/service"
)

func expect(t *testing.T, name, want string, validate func(report.Field)) {
	t.Helper()
	r := report.New(report.Options{MaxViolations: 10})
	validate(r.Root())
	kindtest.Expect(t, name, r.Finish(nil).Violations, want)
}

func TestSpec(t *testing.T) {
	const port, address = "launch service.port spec.", "launch service.address spec."
	const wrongType = "launch service.type spec."
	const healthCheck = "healthCheckNodePort: 30001, externalTrafficPolicy: Local"
	const web, balancer = "ports: [{port: 80}], ", "ports: [{port: 80}], type: LoadBalancer, "
	for _, c := range []struct{ fields, want string }{
		{"", port + "ports"},
		{"clusterIP: None", ""},
		{"type: ExternalName, externalName: example.com.", ""},
		{"ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]", ""},
		{"ports: [{name: a, port: 53}, {name: b, port: 53}]", port + "ports[1].port"},
		{"ports: [{name: a, port: 53}, {name: a, port: 54}]", port + "ports[1].name"},
		{"ports: [{port: 80, nodePort: 30080}]", wrongType + "ports[0].nodePort"},
		{"type: NodePort, ports: [{port: 80, nodePort: 80}]", "warning service.node-port spec.ports[0].nodePort"},
		{"type: nodeport, ports: [{port: 80, nodePort: 30080}]", wrongType + "type → NodePort"},
		{web + "externalTrafficPolicy: Local", wrongType + "externalTrafficPolicy"},
		{web + "externalTrafficPolicy: Local, externalIPs: [192.0.2.1]", ""},
		{web + "externalIPs: [127.0.0.1]", address + "externalIPs[0]"},
		{web + "externalIPs: [192.0.2.01]", "warning service.address spec.externalIPs[0] → 192.0.2.1"},
		{web + "clusterIPs: [10.0.0.1]", address + "clusterIPs"},
		{web + "clusterIP: 10.0.0.1, ipFamilies: [IPv6]", address + "ipFamilies[0]"},
		{web + "ipFamilies: [IPv4, IPv6]", address + "ipFamilyPolicy"},
		{web + "ipFamilies: [IPv4, IPv6], ipFamilyPolicy: PreferDualStack", ""},
		{web + "sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}", ""},
		{"type: LoadBalancer, ports: [{port: 80, nodePort: 30001}], " + healthCheck, port + "ports[0].nodePort"},
		{balancer + "clusterIP: None", wrongType + "clusterIP"},
		{balancer + "loadBalancerSourceRanges: [' 10.0.0.0/8', 10.0.0.1]", address + "loadBalancerSourceRanges[1]"},
		{balancer + "healthCheckNodePort: 30001", "launch service.traffic spec.healthCheckNodePort"},
		{balancer + healthCheck, ""},
	} {
		spec := kindtest.Parse(t, "{"+c.fields+"}", new(kubev1.ServiceSpec))
		expect(t, c.fields, c.want, func(root report.Field) { service.Validate(root, service.Service{Spec: spec}) })
	}
}

func TestName(t *testing.T) {
	for name, want := range map[string]string{
		"ray": "", "ray.head": "launch service.name", "7b": "warning service.name",
	} {
		expect(t, name, want, func(root report.Field) { service.ValidateName(root, name) })
	}
}

func TestIngress(t *testing.T) {
	const refused = "launch service.ingress"
	for host, want := range map[string]string{
		"": "", "*.example.com": "", "*": refused, "a:80": refused, "::1": refused,
	} {
		expect(t, host, want, func(root report.Field) { service.ValidateIngressHost(root, host) })
	}
	for _, c := range []struct{ path, pathType, want string }{
		{"", "ImplementationSpecific", ""},
		{"//a", "ImplementationSpecific", ""},
		{"", "Prefix", refused + " → /"},
		{"/a/..", "Exact", refused},
		{"/a%2Fb", "Prefix", refused},
	} {
		expect(t, c.path, c.want, func(root report.Field) { service.ValidateIngressPath(root, c.path, c.pathType) })
	}
}
