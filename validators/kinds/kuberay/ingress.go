package kuberay

import (
	"cmp"

	"github.com/validatord/validatord/validators/internal/service"
)

// validateIngress checks the user's parts of the Ingress that leads to the dashboard.
func (c *cluster) validateIngress() {
	if !c.spec.GetHeadGroupSpec().GetEnableIngress() {
		return
	}
	const classAnnotation = "kubernetes.io/ingress.class"
	if class, given := c.annotations[classAnnotation]; given {
		service.ValidateIngressClass(c.annotationAt(classAnnotation), class)
	}
	options := c.spec.GetHeadGroupSpec().GetIngressOptions()
	if options == nil {
		return
	}
	at := c.head().at.Child("ingressOptions")
	service.ValidateIngressHost(at.Child("host"), options.GetHost())
	if options.Path != nil && at.Child("pathType").Intact() {
		service.ValidateIngressPath(at.Child("path"), options.GetPath(), cmp.Or(options.GetPathType(), "Prefix"))
	}
	for i, tls := range options.GetTls() {
		service.ValidateIngressTLS(at.Child("tls").Index(i), tls.GetHosts(), tls.GetSecretName())
	}
}
