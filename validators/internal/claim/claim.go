// Package claim holds what Kubernetes refuses in a PersistentVolumeClaim.
package claim

import (
	"slices"

	"google.golang.org/protobuf/proto"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/quantity"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/internal/requirement"
)

var specRule = report.Declare(report.Rule{
	ID: "claim.spec", Stage: report.Admission,
	Summary: "A PersistentVolumeClaim has an access mode and a size, and names its classes and data source validly.",
	Remedy:  "Add accessModes and resources.requests.storage, or mend what the message names.",
	Example: "# StatefulSet\nspec: {volumeClaimTemplates: [{metadata: {name: data}}]}",
})

const soleAccess = "ReadWriteOncePod"

// Validate checks a claim that the API server sees at the given stage. The name is left to the caller.
func Validate(root report.Field, stage report.Stage, claim *kubev1.PersistentVolumeClaim) {
	root = root.In(stage)
	meta.ValidateCopied(root.Child("metadata"), claim.GetMetadata())
	ValidateSpec(root.Child("spec"), withoutDroppedSources(claim.GetSpec()))
}

// withoutDroppedSources follows the API server, which drops some data sources from a claim, but none from a template.
func withoutDroppedSources(spec *kubev1.PersistentVolumeClaimSpec) *kubev1.PersistentVolumeClaimSpec {
	if spec.GetDataSource() == nil && spec.GetDataSourceRef() == nil {
		return spec
	}
	spec = proto.CloneOf(spec)
	if spec.GetDataSourceRef().GetNamespace() != "" {
		spec.DataSourceRef = nil
	}
	group, kind := spec.GetDataSource().GetApiGroup(), spec.GetDataSource().GetKind()
	isClaim := group == "" && kind == "PersistentVolumeClaim"
	isSnapshot := group == "snapshot.storage.k8s.io" && kind == "VolumeSnapshot"
	if spec.DataSourceRef == nil && !isClaim && !isSnapshot {
		spec.DataSource = nil
	}
	return spec
}

// ValidateSpec checks the spec of a claim.
func ValidateSpec(at report.Field, spec *kubev1.PersistentVolumeClaimSpec) {
	ValidateSpecUnder(specRule, at, spec)
}

// ValidateSpecUnder is ValidateSpec for a caller that has a rule of its own.
func ValidateSpecUnder(rule *report.Rule, at report.Field, spec *kubev1.PersistentVolumeClaimSpec) {
	validateAccessModes(rule, at.Child("accessModes"), spec.GetAccessModes())
	requirement.ValidateSelector(at.Child("selector"), spec.GetSelector())
	if size := quantity.Of(spec.GetResources().GetRequests()["storage"]); size.Sign() <= 0 {
		sizeAt := at.Child("resources").Child("requests").Key("storage")
		sizeAt.Report(rule, "the claim needs a size above zero, such as 10Gi")
	}
	if class := spec.GetStorageClassName(); class != "" {
		label.Subdomain.Validate(at.Child("storageClassName"), rule, class)
	}
	if class := spec.GetVolumeAttributesClassName(); class != "" {
		label.Subdomain.Validate(at.Child("volumeAttributesClassName"), rule, class)
	}
	if spec != nil && spec.VolumeMode != nil {
		at.Child("volumeMode").OneOf(rule, spec.GetVolumeMode(), "Filesystem", "Block")
	}
	validateDataSources(rule, at, spec.GetDataSource(), spec.GetDataSourceRef())
}

func validateAccessModes(rule *report.Rule, at report.Field, modes []string) {
	if len(modes) == 0 {
		at.Report(rule, "the claim needs an access mode, such as ReadWriteOnce")
	}
	for i, mode := range modes {
		at.Index(i).OneOf(rule, mode, "ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", soleAccess)
	}
	isShared := func(mode string) bool { return mode != soleAccess }
	if slices.Contains(modes, soleAccess) && slices.ContainsFunc(modes, isShared) {
		at.Report(rule, "%s excludes the other modes; keep one", soleAccess)
	}
}

func validateDataSources(
	rule *report.Rule, at report.Field, source *kubev1.TypedLocalObjectReference, ref *kubev1.TypedObjectReference,
) {
	if source != nil {
		validateDataSource(rule, at.Child("dataSource"), source)
	}
	if ref == nil {
		return
	}
	local := &kubev1.TypedLocalObjectReference{ApiGroup: ref.ApiGroup, Kind: ref.Kind, Name: ref.Name}
	validateDataSource(rule, at.Child("dataSourceRef"), local)
	namespace := ref.GetNamespace()
	if namespace != "" {
		label.DNSLabel.Validate(at.Child("dataSourceRef").Child("namespace"), rule, namespace)
	}
	if source != nil && (namespace != "" || !proto.Equal(source, local)) {
		at.Child("dataSource").Report(rule, "dataSource and dataSourceRef differ; keep one")
	}
}

func validateDataSource(rule *report.Rule, at report.Field, source *kubev1.TypedLocalObjectReference) {
	group, kind := source.GetApiGroup(), source.GetKind()
	at.Needs(rule, "name", source.GetName())
	at.Needs(rule, "kind", kind)
	switch {
	case group != "":
		label.Subdomain.Validate(at.Child("apiGroup"), rule, group)
	case kind != "" && kind != "PersistentVolumeClaim":
		at.Child("kind").Report(rule, "%q needs an apiGroup; only PersistentVolumeClaim has none", kind)
	}
}
