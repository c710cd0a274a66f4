package pod

import (
	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/claim"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
)

var claimTemplateRule = report.Declare(report.Rule{
	ID: "pod.volume.claim-template", Stage: report.Launch,
	Summary: "An ephemeral volume's claim has an access mode and a size, and only labels and annotations as metadata.",
	Remedy:  "Add accessModes and resources.requests.storage.",
	Example: "# PodSpec\n" +
		"volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce]}}}}]",
})

func validateClaimTemplate(at report.Field, template *kubev1.PersistentVolumeClaimTemplate) {
	if template == nil {
		at.Report(claimTemplateRule, "an ephemeral volume needs a volumeClaimTemplate; add one")
		return
	}
	if template.Metadata != nil {
		validateClaimMetadata(at.Child("metadata"), template.GetMetadata())
	}
	claim.ValidateSpecUnder(claimTemplateRule, at.Child("spec"), template.GetSpec())
}

func validateClaimMetadata(at report.Field, metadata *kubev1.TemplateMeta) {
	label.Validate(at.Child("labels"), metadata.GetLabels())
	meta.ValidateAnnotations(at.Child("annotations"), metadata.GetAnnotations())
	forbid(at, claimTemplateRule, "in a claim template",
		choice{"name", metadata.GetName() != ""},
		choice{"generateName", metadata.GetGenerateName() != ""},
		choice{"namespace", metadata.GetNamespace() != ""},
		choice{"selfLink", metadata.GetSelfLink() != ""},
		choice{"uid", metadata.GetUid() != ""},
		choice{"resourceVersion", metadata.GetResourceVersion() != ""},
		choice{"generation", metadata.GetGeneration() != 0},
		choice{"creationTimestamp", metadata.CreationTimestamp != nil},
		choice{"deletionTimestamp", metadata.DeletionTimestamp != nil},
		choice{"deletionGracePeriodSeconds", metadata.DeletionGracePeriodSeconds != nil},
		choice{"ownerReferences", len(metadata.GetOwnerReferences()) > 0},
		choice{"finalizers", len(metadata.GetFinalizers()) > 0},
		choice{"managedFields", len(metadata.GetManagedFields()) > 0})
}
