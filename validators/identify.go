package validators

import (
	"slices"
	"strings"

	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/label"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/kinds"
)

var (
	kindRule = report.Declare(report.Rule{
		ID: "manifest.kind", Stage: report.Admission,
		Summary: "A document is an object with a kind, which is not a near miss of one that validatord checks.",
		Remedy:  "Add the kind, or mend its spelling and case.",
		Example: "# NodePool\nkind: Nodepool",
	})
	versionRule = report.Declare(report.Rule{
		ID: "manifest.api-version", Stage: report.Admission,
		Summary: "apiVersion is one that upstream still serves for the kind.",
		Remedy:  "Write the suggestion, and move any field that the version changed.",
		Example: "# NodePool\napiVersion: karpenter.sh/v1beta1",
	})
	deprecatedRule = report.Declare(report.Rule{
		ID:      "manifest.deprecated-version",
		Summary: "apiVersion is the kind's current one. An older one that is still served may go in any release.",
		Remedy:  "Write the suggestion.",
		Example: "# file\n{apiVersion: ray.io/v1alpha1, kind: RayCluster, metadata: {name: old}}",
	})
	otherOperatorRule = report.Declare(report.Rule{
		ID:      "manifest.other-operator",
		Summary: "An object that belongs to another operator, under the name of a kind that is checked, is skipped.",
		Remedy:  "Move to the version that the message names to have it checked.",
		Example: "# MPIJob\napiVersion: kubeflow.org/v1",
	})
)

// identify is for a document of no kind that is served. It reports what is almost one, and says nothing of any other,
// whose content must not be echoed. It returns the kind that was meant if the rest can be checked as that.
func identify(root report.Field, document *manifest.Document) *kind.Kind {
	switch namesake := checkedKindNamed(document.Kind); {
	case document.Root.Kind != manifest.Object:
		root.Report(kindRule, "the document is %s; write an object with apiVersion and kind", document.Root.Kind)
	case document.Kind == "":
		root.Child("kind").Report(kindRule, "there is no kind, or it is not a string; add one")
	case namesake != nil:
		reportVersion(root.Child("apiVersion"), namesake, document.APIVersion)
	default:
		return reportNearKind(root.Child("kind"), document.APIVersion, document.Kind)
	}
	return nil
}

// mayBeCustom reports whether a CRD could have the group of an apiVersion. What has no version is taken as the group.
func mayBeCustom(apiVersion string) bool {
	group, _, _ := strings.Cut(apiVersion, "/")
	return strings.Contains(group, ".") && label.Subdomain.Fault(group) == ""
}

// meansGroupOf reports whether an apiVersion is meant for a kind. Any other group has its own kind of that name.
func meansGroupOf(k *kind.Kind, apiVersion string) bool {
	if !mayBeCustom(apiVersion) || slices.Contains(k.Retired, apiVersion) {
		return true
	}
	if k.BuiltIn {
		return false
	}
	group, _, _ := strings.Cut(apiVersion, "/")
	project, _, _ := strings.Cut(k.Group, ".")
	return strings.HasPrefix(group, project+".") || report.Nearest(group, []string{k.Group}) != ""
}

func reportVersion(at report.Field, k *kind.Kind, apiVersion string) {
	current := k.APIVersion()
	switch owner := k.Foreign[apiVersion]; {
	case owner != "":
		at.Report(otherOperatorRule, "%s %s belongs to %s, so it was not checked; %s would be",
			apiVersion, k.Name, owner, current)
	case apiVersion == "":
		at.Suggest(versionRule, current, "there is no apiVersion, or it is not a string; write %s", current)
	case meansGroupOf(k, apiVersion):
		reportNotServed(at, k, apiVersion)
	}
}

func reportNotServed(at report.Field, k *kind.Kind, apiVersion string) {
	current := k.APIVersion()
	at = at.CertainIfCase(apiVersion, current)
	at.Suggest(versionRule, current, "%q does not serve %s; write %s", apiVersion, k.Name, current)
}

// reportNearKind reports a misspelt kind. It returns the one that was meant if the version is right.
func reportNearKind(at report.Field, apiVersion, name string) *kind.Kind {
	group, version := splitAPIVersion(apiVersion)
	var names []string
	for _, k := range kinds.All {
		if k.Purpose != kind.Context && (group == k.Group || !mayBeCustom(apiVersion)) {
			names = append(names, k.Name)
		}
	}
	meant := checkedKindNamed(report.Nearest(name, names))
	if meant == nil {
		if label.ServiceName.Fault(strings.ToLower(name)) != "" {
			at.Report(kindRule, "%q cannot be a kind; write one in plain letters and digits", name)
		}
		return nil
	}
	at = at.CertainIfCase(name, meant.Name)
	at.Refuse(kindRule, meant.Name, "%q is not a kind; did you mean %s?", name, meant.Name)
	if !meant.Serves(group, version) {
		return nil
	}
	return meant
}

// validateType reports an apiVersion or a kind that contradicts what an object is read as. Either may be left out.
// It returns the version whose schema applies.
func validateType(root report.Field, k *kind.Kind, apiVersion, name string) string {
	if name != "" && name != k.Name {
		root.Child("kind").Suggest(kindRule, k.Name, "the object was sent as a %s, and says %q", k.Name, name)
	}
	switch group, version := splitAPIVersion(apiVersion); {
	case apiVersion == "", group == k.Group && version == k.Version:
	case k.Serves(group, version):
		current := k.APIVersion()
		root.Child("apiVersion").Suggest(deprecatedRule, current, "%s is deprecated; write %s", apiVersion, current)
		return version
	default:
		reportNotServed(root.Child("apiVersion"), k, apiVersion)
	}
	return k.Version
}
