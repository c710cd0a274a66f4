package validators

import (
	"strings"

	"github.com/validatord/validatord/validators/label"
	"github.com/validatord/validatord/validators/manifest"
	"github.com/validatord/validatord/validators/report"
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
	otherOperatorRule = report.Declare(report.Rule{
		ID:      "manifest.other-operator",
		Summary: "An MPIJob is kubeflow.org/v2beta1. kubeflow.org/v1 belongs to the training operator, so it is skipped.",
		Remedy:  "Move to kubeflow.org/v2beta1 to have it checked.",
		Example: "# MPIJob\napiVersion: kubeflow.org/v1",
	})
)

// identify returns the kind whose rules apply, or nil. It reports what is almost one of the kinds,
// and says nothing of any other: their content must not be echoed.
func identify(root report.Field, node *manifest.Node, apiVersion, name string) *Kind {
	kind := kindNamed(name)
	switch {
	case kind != nil && apiVersion == kind.APIVersion:
		return kind
	case node.Kind != manifest.Object:
		root.Report(kindRule, "the document is %s; write an object with apiVersion and kind", node.Kind)
	case name == "":
		root.Child("kind").Report(kindRule, "there is no kind, or it is not a string; add one")
	case kind != nil:
		reportVersion(root.Child("apiVersion"), kind, apiVersion)
	default:
		return nearKind(root.Child("kind"), apiVersion, name)
	}
	return nil
}

func groupOf(apiVersion string) string {
	group, _, _ := strings.Cut(apiVersion, "/")
	return group
}

// mayBeAnothers reports whether a CRD could have the group.
func mayBeAnothers(group string) bool {
	return strings.Contains(group, ".") && label.Subdomain.Fault(group) == ""
}

func reportVersion(at report.Field, kind *Kind, apiVersion string) {
	group, own := groupOf(apiVersion), groupOf(kind.APIVersion)
	stem, _, _ := strings.Cut(own, ".")
	switch {
	case kind.Name == "MPIJob" && apiVersion == "kubeflow.org/v1":
		at.Report(otherOperatorRule, "kubeflow.org/v1 MPIJob belongs to the training operator, so it was not checked")
	case apiVersion == "":
		at.Suggest(versionRule, kind.APIVersion, "there is no apiVersion, or it is not a string; write %s", kind.APIVersion)
	case !mayBeAnothers(group) || strings.HasPrefix(group, stem+".") || report.Nearest(group, []string{own}) != "":
		// Any other group has a kind of its own by this name.
		at.Suggest(versionRule, kind.APIVersion, "%q does not serve %s; write %s", apiVersion, kind.Name, kind.APIVersion)
	}
}

// nearKind reports a misspelt kind. It returns the one that was meant if the version is right, so that the rest is checked too.
func nearKind(at report.Field, apiVersion, name string) *Kind {
	var names []string
	for _, kind := range kinds {
		if group := groupOf(apiVersion); group == groupOf(kind.APIVersion) || !mayBeAnothers(group) {
			names = append(names, kind.Name)
		}
	}
	meant := kindNamed(report.Nearest(name, names))
	if meant == nil {
		if label.ServiceName.Fault(strings.ToLower(name)) != "" {
			at.Report(kindRule, "%q cannot be a kind; write one in plain letters and digits", name)
		}
		return nil
	}
	at.Refuse(kindRule, meant.Name, "%q is not a kind; did you mean %s?", name, meant.Name)
	if meant.APIVersion != apiVersion {
		return nil
	}
	return meant
}

// validateType reports an apiVersion or a kind that contradicts how an object was sent. Either may be left out.
func validateType(root report.Field, kind *Kind, apiVersion, name string) {
	if name != "" && name != kind.Name {
		root.Child("kind").Suggest(kindRule, kind.Name, "the object was sent as a %s, and says %q", kind.Name, name)
	}
	if apiVersion != "" && apiVersion != kind.APIVersion {
		root.Child("apiVersion").Suggest(versionRule, kind.APIVersion, "%q does not serve %s; write %s", apiVersion, kind.Name, kind.APIVersion)
	}
}
