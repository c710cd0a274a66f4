package pod

import (
	"slices"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

var claimTemplateRule = report.Declare(report.Rule{
	ID: "pod.volume.claim-template", Stage: report.Launch,
	Summary: "An ephemeral volume's claim has an access mode and a size, and only labels and annotations as metadata.",
	Remedy:  "Add accessModes and resources.requests.storage.",
	Example: "# PodSpec\nvolumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce]}}}}]",
})

const soleAccess = "ReadWriteOncePod"

func validateClaimTemplate(at report.Field, template *kubev1.PersistentVolumeClaimTemplate) {
	if template == nil {
		at.Report(claimTemplateRule, "an ephemeral volume needs a volumeClaimTemplate; add one")
		return
	}
	metadata := template.GetMetadata()
	label.Validate(at.Child("metadata").Child("labels"), metadata.GetLabels())
	meta.ValidateAnnotations(at.Child("metadata").Child("annotations"), metadata.GetAnnotations())
	forbid(at.Child("metadata"), claimTemplateRule, "in a claim template", choice{"name", metadata.GetName() != ""},
		choice{"namespace", metadata.GetNamespace() != ""}, choice{"finalizers", len(metadata.GetFinalizers()) > 0})

	at, spec := at.Child("spec"), template.GetSpec()
	validateAccessModes(at.Child("accessModes"), spec.GetAccessModes())
	requirement.ValidateSelector(at.Child("selector"), spec.GetSelector())
	if size := quantity.Of(spec.GetResources().GetRequests()["storage"]); size.Sign() <= 0 {
		at.Child("resources").Child("requests").Key("storage").Report(claimTemplateRule, "the claim needs a size above zero, such as 10Gi")
	}
	if class := spec.GetStorageClassName(); class != "" {
		label.Subdomain.Validate(at.Child("storageClassName"), claimTemplateRule, class)
	}
	if class := spec.GetVolumeAttributesClassName(); class != "" {
		label.Subdomain.Validate(at.Child("volumeAttributesClassName"), claimTemplateRule, class)
	}
	if spec != nil && spec.VolumeMode != nil {
		at.Child("volumeMode").OneOf(claimTemplateRule, spec.GetVolumeMode(), "Filesystem", "Block")
	}
	validateDataSources(at, spec.GetDataSource(), spec.GetDataSourceRef())
}

func validateAccessModes(at report.Field, modes []string) {
	if len(modes) == 0 {
		at.Report(claimTemplateRule, "the claim needs an access mode, such as ReadWriteOnce")
	}
	for i, mode := range modes {
		at.Index(i).OneOf(claimTemplateRule, mode, "ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", soleAccess)
	}
	if slices.Contains(modes, soleAccess) && slices.ContainsFunc(modes, func(mode string) bool { return mode != soleAccess }) {
		at.Report(claimTemplateRule, "%s excludes the other modes; keep one", soleAccess)
	}
}

func validateDataSources(at report.Field, source *kubev1.TypedLocalObjectReference, ref *kubev1.TypedObjectReference) {
	if source != nil {
		validateDataSource(at.Child("dataSource"), source.GetApiGroup(), source.GetKind(), source.GetName())
	}
	if ref == nil {
		return
	}
	validateDataSource(at.Child("dataSourceRef"), ref.GetApiGroup(), ref.GetKind(), ref.GetName())
	if ref.GetNamespace() != "" {
		label.DNSLabel.Validate(at.Child("dataSourceRef").Child("namespace"), claimTemplateRule, ref.GetNamespace())
	}
	if source != nil && (ref.GetNamespace() != "" || source.GetKind() != ref.GetKind() || source.GetName() != ref.GetName() ||
		source.GetApiGroup() != ref.GetApiGroup() || (source.ApiGroup == nil) != (ref.ApiGroup == nil)) {
		at.Child("dataSource").Report(claimTemplateRule, "dataSource and dataSourceRef differ; keep one")
	}
}

func validateDataSource(at report.Field, group, kind, name string) {
	at.Needs(claimTemplateRule, "name", name)
	if group != "" {
		label.Subdomain.Validate(at.Child("apiGroup"), claimTemplateRule, group)
	}
	if at.Needs(claimTemplateRule, "kind", kind) && group == "" && kind != "PersistentVolumeClaim" {
		at.Child("kind").Report(claimTemplateRule, "%q needs an apiGroup; only PersistentVolumeClaim has none", kind)
	}
}
