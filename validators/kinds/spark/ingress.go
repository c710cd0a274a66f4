package spark

import (
	"cmp"
	"strconv"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/service"
)

var (
	ingressRule = report.Declare(report.Rule{
		ID: "spark.ingress", Stage: report.Admission,
		Summary: "Each driver ingress has a port and a URL format, and shares neither with another.",
		Remedy:  "Give each its own servicePort and ingressURLFormat.",
		Example: "# SparkApplication\nspec: {driverIngressOptions: [{servicePort: 4041, servicePortName: connect}]}",
	})
	serviceRule = report.Declare(report.Rule{
		ID: "spark.service",
		Summary: "The Services that the operator makes for the UI and the driver's ingresses " +
			"have a valid name, port and type.",
		Remedy:  "Mend the value. The operator makes these Services only when it is set up to.",
		Example: "# SparkApplication\nspec: {sparkUIOptions: {serviceType: nodeport}}",
	})
)

// serviceOptions is what sparkUIOptions and a driver ingress share.
type serviceOptions interface {
	GetServicePortName() string
	GetServiceType() string
	GetServiceLabels() map[string]string
	GetServiceAnnotations() map[string]string
	GetIngressAnnotations() map[string]string
}

func (a *application) validateIngresses() {
	ports, formats := map[int32]bool{}, map[string]bool{}
	for i, ingress := range a.spec.GetDriverIngressOptions() {
		at := a.at.Child("driverIngressOptions").Index(i)
		number, format := ingress.GetServicePort(), ingress.GetIngressUrlFormat()
		if ports[number] {
			at.Child("servicePort").Report(ingressRule, "an earlier ingress has port %d; choose another", number)
		}
		at.Needs(ingressRule, "ingressURLFormat", format)
		if format != "" && formats[format] {
			at.Child("ingressURLFormat").Report(ingressRule, "an earlier ingress has this URL; choose another")
		}
		ports[number], formats[format] = true, true

		at.Child("servicePort").Within(serviceRule, int64(number), 1, maxPort)
		a.warnOfIngressName(a.name + "-driver-" + strconv.Itoa(int(number)))
		warnOfService(at, ingress)
	}
}

func (a *application) warnOfIngressName(name string) {
	const what = "the Service for a driver ingress"
	if len(name) > label.ServiceName.Max {
		a.nameAt.Report(serviceRule, what+", %q, %s", name, label.ServiceName.Fault(name))
	}
	a.warnOfGrownName(serviceRule, what, name)
}

func (a *application) warnOfUIService() {
	options, at := a.spec.GetSparkUiOptions(), a.at.Child("sparkUIOptions")
	if options == nil {
		return
	}
	if options.ServicePort != nil {
		at.Child("servicePort").Within(serviceRule, int64(options.GetServicePort()), 1, maxPort)
	}
	warnOfService(at, options)
}

func warnOfService(at report.Field, options serviceOptions) {
	at = at.Lenient()
	if name := options.GetServicePortName(); name != "" {
		label.DNSLabel.Validate(at.Child("servicePortName"), serviceRule, name)
	}
	meta.ValidateAnnotations(at.Child("ingressAnnotations"), options.GetIngressAnnotations())
	serviceType := cmp.Or(options.GetServiceType(), "ClusterIP")
	known := at.Child("serviceType").OneOf(serviceRule, serviceType, "ClusterIP", "NodePort", "LoadBalancer")
	labels, annotations := options.GetServiceLabels(), options.GetServiceAnnotations()
	if !known || len(labels)+len(annotations) == 0 {
		return
	}
	root := at.Derived()
	root.Child("metadata").Child("labels").From(at.Child("serviceLabels"))
	root.Child("metadata").Child("annotations").From(at.Child("serviceAnnotations"))
	spec := &kubev1.ServiceSpec{Type: &serviceType, Ports: []*kubev1.ServicePort{{Port: uiPort.ContainerPort}}}
	service.Validate(root, service.Service{Labels: labels, Annotations: annotations, Spec: spec})
}

// validateDriverService checks the one that Spark itself makes, and fails without.
func (r *role) validateDriverService() {
	own, root := r.application.spec.GetDriver(), r.at.Derived()
	labels := entries{at: root.Child("metadata").Child("labels")}
	labels.addConf(r, "spark.kubernetes.driver.service.label.")
	labels.add(own.GetServiceLabels(), r.at.Child("serviceLabels"))
	annotations := entries{at: root.Child("metadata").Child("annotations")}
	annotations.addConf(r, "spark.kubernetes.driver.service.annotation.")
	annotations.add(own.GetServiceAnnotations(), r.at.Child("serviceAnnotations"))
	if len(labels.all)+len(annotations.all) == 0 {
		return
	}
	annotations.at.MadeFrom(r.at.Child("serviceAnnotations"))
	spec := &kubev1.ServiceSpec{ClusterIp: new(service.Headless)}
	service.Validate(root, service.Service{Labels: labels.all, Annotations: annotations.all, Spec: spec})
}
