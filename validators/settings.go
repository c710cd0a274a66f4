package validators

import (
	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/instance"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
)

// settings are a request's options for each of its objects.
type settings struct {
	report.Options
	unknownFields validatordv1.UnknownFields
	// namespace is that of objects which name none.
	namespace string
	// text bounds the documents that an object holds inside strings.
	text manifest.Limits
	// instanceTypes is nil for the built-in table.
	instanceTypes *instance.Table
}

// objectOptions are the fields that all requests which check objects have.
type objectOptions interface {
	GetDisable() []string
	GetUnknownFields() validatordv1.UnknownFields
	GetKubernetesVersion() string
}

func (v *Validator) newSettings(request objectOptions, namespace string) (settings, error) {
	options, err := v.reportOptions(request.GetDisable())
	if err != nil {
		return settings{}, err
	}
	options.Kubernetes, err = v.parseKubernetesVersion(request.GetKubernetesVersion())
	if err != nil {
		return settings{}, err
	}
	unknownFields := request.GetUnknownFields()
	s := settings{Options: options, unknownFields: unknownFields, namespace: namespace, text: v.text}
	s.instanceTypes = v.instanceTypes
	return s, checkEnum("unknown_fields", unknownFields)
}

// checkNamespace refuses a default namespace that no cluster can have.
func checkNamespace(namespace string) error {
	if fault := label.DNSLabel.Fault(namespace); namespace != "" && fault != "" {
		return badRequest("namespace", "%q %s", namespace, fault)
	}
	return nil
}

func (v *Validator) parseKubernetesVersion(version string) (kubeversion.Set, error) {
	if version == "" && v.kubernetes != 0 {
		return v.kubernetes, nil
	}
	releases, supported := kubeversion.Parse(version)
	if !supported {
		return 0, badRequest("kubernetes_version",
			"%q is not supported; write one from %s, or leave it out", version, kubeversion.All)
	}
	return releases, nil
}
