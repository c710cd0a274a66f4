package pod

import (
	"slices"
	"strings"

	kubev1 "github.com/validatord/validatord/gen/validatord/kube/v1"
	"github.com/validatord/validatord/validators/internal/kubeversion"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/report"
)

var (
	volumeNameRule = report.Declare(report.Rule{
		ID: "pod.volume.name", Stage: report.Launch,
		Summary: "A volume's name is at most 63 lower-case letters, digits and '-', and no other volume has it.",
		Remedy:  "Rename the volume and its mounts.",
		Example: "# PodSpec\nvolumes: [{name: my_data, emptyDir: {}}]",
	})
	sourceRule = report.Declare(report.Rule{
		ID: "pod.volume.source", Stage: report.Launch,
		Summary: "A volume has at most one source, with the fields that the source needs.",
		Remedy:  "Give each source a volume of its own, and fill in what the message names.",
		Example: "# PodSpec\nvolumes: [{name: data, emptyDir: {}, hostPath: {path: /data}}]",
	})
)

func (c *checker) validateVolumes() {
	at, volumes := c.at.Child("volumes"), c.Spec.GetVolumes()
	c.volumes = make(map[string]*kubev1.Volume, len(volumes))
	c.volumeNamesIntact = len(volumes) > 0 || at.Intact()
	for i, volume := range volumes {
		c.validateVolume(at.Index(i), volume)
	}
	if c.Name == "" || len(c.Name) > label.Subdomain.Max {
		return
	}
	for i, volume := range volumes {
		if volume.Ephemeral != nil || volume.PersistentVolumeClaim != nil {
			c.validateClaimName(at.In(c.podStage).Index(i), volume)
		}
	}
}

func (c *checker) validateVolume(at report.Field, volume *kubev1.Volume) {
	name := volume.GetName()
	if volume.Image != nil {
		c.validateImageVolume(at, volume)
		// The other releases drop the whole volume.
		at = at.OnlyIn(kubeversion.ImageVolumes)
	}
	validateSource(at, volume)
	named := validateName(at, volumeNameRule, name)
	c.volumeNamesIntact = c.volumeNamesIntact && (named || at.Kubernetes() != c.at.Kubernetes())
	other := c.volumes[name]
	if other.GetImage() != nil {
		at = at.OnlyIn(kubeversion.ImageVolumes)
	}
	if named && other != nil {
		at.Child("name").Report(volumeNameRule, "the pod has another volume named %q; rename one", name)
	}
	if other == nil || volume.Image == nil {
		c.volumes[name] = volume
	}
}

func (c *checker) validateImageVolume(volumeAt report.Field, volume *kubev1.Volume) {
	if c.imageVolumes == nil {
		c.imageVolumes = map[string]bool{}
	}
	c.imageVolumes[volume.GetName()] = true
	at, image, sources := Gated(volumeAt, "image", kubeversion.ImageVolumes), volume.GetImage(), sourcesOf(volume)
	exclude(at, sourceRule, "image", sources[:])
	if policy := image.GetPullPolicy(); policy != "" {
		at.Child("pullPolicy").OneOf(sourceRule, policy, "Always", "IfNotPresent", "Never")
	}
	if at.Kubernetes()&^kubeversion.ImageReferenceInTemplates != 0 {
		at = at.In(c.podStage)
	}
	at.Needs(sourceRule, "reference", image.GetReference())
}

// validateClaimName checks a volume against the claims that are made for ephemeral volumes, named POD-VOLUME.
func (c *checker) validateClaimName(at report.Field, volume *kubev1.Volume) {
	if length := len(c.Name) + 1 + len(volume.GetName()); volume.Ephemeral != nil && length > label.Subdomain.Max {
		at.Child("name").Report(volumeNameRule,
			"with the pod's name, this claim's has %d characters; the most is %d", length, label.Subdomain.Max)
	}
	claimName := volume.GetPersistentVolumeClaim().GetClaimName()
	other, isOfPod := strings.CutPrefix(claimName, c.Name+"-")
	if isOfPod && c.volumes[other].GetEphemeral() != nil {
		at.Child("persistentVolumeClaim").Child("claimName").Report(sourceRule,
			"%q is the claim that is made for volume %q; mount that volume instead", claimName, other)
	}
}

// isEmptyDir reports whether a volume is an emptyDir, as one with no source is.
func isEmptyDir(volume *kubev1.Volume) bool {
	sources := sourcesOf(volume)
	return volume.EmptyDir != nil || volume.Image == nil && !slices.ContainsFunc(sources[:], choice.isSet)
}
