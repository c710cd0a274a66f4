package service

import (
	"strings"

	netutils "k8s.io/utils/net"

	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var ingressRule = report.Declare(report.Rule{
	ID: "service.ingress", Stage: report.Launch,
	Summary: "An Ingress has lower-case host names, an absolute path, and valid names for its class and its Secrets.",
	Remedy:  "Write a host with no scheme or port, and start the path with '/'.",
	Example: "# RayCluster\nspec: {headGroupSpec: {enableIngress: true, ingressOptions: {path: ray}}}",
})

// ValidateIngressClass checks the name of an Ingress's class.
func ValidateIngressClass(at report.Field, class string) {
	label.Subdomain.Validate(at, ingressRule, class)
}

// ValidateIngressHost checks the host of an Ingress's rule, which is empty for any host.
func ValidateIngressHost(at report.Field, host string) {
	if netutils.ParseIPSloppy(host) != nil {
		at.Report(ingressRule, "%q is an IP address; write a host name, or leave it out", host)
	} else if host != "" {
		validateHostName(at, host)
	}
}

func validateHostName(at report.Field, host string) {
	name := host
	if domain, isWildcard := strings.CutPrefix(host, "*."); isWildcard {
		name = "a." + domain
	}
	if fault := label.Subdomain.Fault(name); fault != "" {
		at.Report(ingressRule, "the host %q %s", host, fault)
	}
}

// ValidateIngressPath checks a path of the given type.
func ValidateIngressPath(at report.Field, path, pathType string) {
	isFree := pathType == "ImplementationSpecific"
	switch {
	case isFree && path == "":
	case !strings.HasPrefix(path, "/"):
		at.Suggest(ingressRule, "/"+path, "%q is not absolute; start it with '/'", path)
	case !isFree && !isPlainPath(path):
		at.Report(ingressRule, "%q has a part that is empty, '.' or '..', or an escaped slash; remove that", path)
	}
}

func isPlainPath(path string) bool {
	for _, part := range [...]string{"//", "/./", "/../", "%2f", "%2F"} {
		if strings.Contains(path, part) {
			return false
		}
	}
	return !strings.HasSuffix(path, "/.") && !strings.HasSuffix(path, "/..")
}

// ValidateIngressTLS checks one entry of an Ingress's tls, which has the fields hosts and secretName.
func ValidateIngressTLS(at report.Field, hosts []string, secretName string) {
	for i, host := range hosts {
		validateHostName(at.Child("hosts").Index(i), host)
	}
	if secretName != "" {
		label.Subdomain.Validate(at.Child("secretName"), ingressRule, secretName)
	}
}
