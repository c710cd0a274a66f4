package spark

import (
	"strconv"

	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	ingressRule = report.Declare(report.Rule{
		ID: "spark.ingress", Stage: report.Admission,
		Summary: "Each driver ingress has a port and a URL format, and shares neither with another.",
		Remedy:  "Give each its own servicePort and ingressURLFormat.",
		Example: "# SparkApplication\nspec: {driverIngressOptions: [{servicePort: 4041, servicePortName: connect}]}",
	})
	serviceRule = report.Declare(report.Rule{
		ID:      "spark.service",
		Summary: "The Services that the operator makes for the UI and the driver's ingresses have a valid name, port and type.",
		Remedy:  "Mend the value. The operator makes these Services only when it is set up to.",
		Example: "# SparkApplication\nspec: {sparkUIOptions: {serviceType: nodeport}}",
	})
)

func (a *application) validateIngresses() {
	ports, formats := map[int32]bool{}, map[string]bool{}
	for i, ingress := range a.spec.GetDriverIngressOptions() {
		at := a.at.Child("driverIngressOptions").Index(i)
		number, format := ingress.GetServicePort(), ingress.GetIngressUrlFormat()
		if ports[number] {
			at.Child("servicePort").Report(ingressRule, "an earlier ingress has port %d; choose another", number)
		}
		if at.Needs(ingressRule, "ingressURLFormat", format) && formats[format] {
			at.Child("ingressURLFormat").Report(ingressRule, "an earlier ingress has URL %q; choose another", format)
		}
		ports[number], formats[format] = true, true

		at.Child("servicePort").Within(serviceRule, int64(number), 1, maxPort)
		if name := a.name + "-driver-" + strconv.Itoa(int(number)); len(name) > label.ServiceName.Max {
			a.nameAt.Report(serviceRule, "the Service for a driver ingress, %q, %s", name, label.ServiceName.Fault(name))
		}
		warnOfService(at, ingress)
	}
	if options := a.spec.GetSparkUiOptions(); options != nil {
		if options.ServicePort != nil {
			a.at.Child("sparkUIOptions").Child("servicePort").Within(serviceRule, int64(options.GetServicePort()), 1, maxPort)
		}
		warnOfService(a.at.Child("sparkUIOptions"), options)
	}
	a.validateDriverService()
}

// validateDriverService checks the one that Spark itself makes, and fails without.
func (a *application) validateDriverService() {
	at, own := a.at.Child(driver).In(report.Launch), a.spec.GetDriver()
	label.Validate(at.Child("serviceLabels"), own.GetServiceLabels())
	meta.ValidateAnnotations(at.Child("serviceAnnotations"), own.GetServiceAnnotations())
	for key, value := range a.confUnder("spark.kubernetes.driver.service.label.") {
		if _, overridden := own.GetServiceLabels()[key]; !overridden {
			label.ValidatePair(value.at.In(report.Launch), key, value.text)
		}
	}
	for key, value := range a.confUnder("spark.kubernetes.driver.service.annotation.") {
		meta.ValidateAnnotationKey(value.at.In(report.Launch), key)
	}
}

type service interface {
	GetServicePortName() string
	GetServiceType() string
	GetServiceLabels() map[string]string
	GetServiceAnnotations() map[string]string
	GetIngressAnnotations() map[string]string
}

func warnOfService(at report.Field, s service) {
	at = at.Lenient()
	if name := s.GetServicePortName(); name != "" {
		label.DNSLabel.Validate(at.Child("servicePortName"), serviceRule, name)
	}
	if kind := s.GetServiceType(); kind != "" {
		at.Child("serviceType").OneOf(serviceRule, kind, "ClusterIP", "NodePort", "LoadBalancer")
	}
	label.Validate(at.Child("serviceLabels"), s.GetServiceLabels())
	meta.ValidateAnnotations(at.Child("serviceAnnotations"), s.GetServiceAnnotations())
	meta.ValidateAnnotations(at.Child("ingressAnnotations"), s.GetIngressAnnotations())
}
