package validators

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/meta"
	"github.com/validatord/validatord/validators/internal/report"
	"github.com/validatord/validatord/validators/kinds"
)

// Kind describes a kind of object that validatord checks.
type Kind struct {
	// Group is empty for Kubernetes' core group.
	Group, Name string
	// APIVersion is the current version with its group.
	APIVersion string
	// Versions are all that are checked, the current one first.
	Versions []string
	// Resource is the name in the API server's paths, such as "mpijobs".
	Resource string
	// IsJob says that the kind runs pods, and goes to ValidateJob. The others go to ValidateProvisioning.
	IsJob bool
	// BuiltIn says that the kind is Kubernetes' own.
	BuiltIn    bool
	Namespaced bool
	// Upstream names the release whose verdicts are given.
	Upstream string

	described *kind.Kind
}

// Kinds returns the kinds that are checked.
func Kinds() []Kind {
	var all []Kind
	for _, k := range kinds.All {
		if k.Purpose == kind.Context {
			continue
		}
		all = append(all, Kind{
			Group: k.Group, Name: k.Name, APIVersion: k.APIVersion(),
			Versions: slices.Concat([]string{k.Version}, k.Deprecated), Resource: k.Resource,
			IsJob: k.Purpose == kind.RunsPods, BuiltIn: k.BuiltIn, Namespaced: k.Namespaced,
			Upstream: k.Upstream, described: k,
		})
	}
	return all
}

// New returns an empty message of the kind.
func (k Kind) New() proto.Message { return k.described.New() }

// Parse reads one YAML or JSON object into the kind's message, to be sent typed.
// It fails if the message has no place for one of the fields or values.
func (k Kind) Parse(text []byte) (proto.Message, error) {
	v := New(Limits{})
	document, err := v.onlyDocument("text", string(text))
	if err != nil {
		return nil, err
	}
	parsed := settings{Options: report.Options{MaxViolations: v.limits.Violations}}.fromDocument(k.described, &document)
	result := parsed.finish()
	// In a part that the CRD leaves free-form, an unknown field is only a warning.
	result.Valid = result.Valid && !slices.ContainsFunc(result.Violations, func(v *validatordv1.Violation) bool {
		return strings.HasPrefix(v.GetRule(), "schema.")
	})
	return parsed.message, firstError("text", result)
}

// findKind returns the first kind that passes a test, or nil.
func findKind(passes func(*kind.Kind) bool) *kind.Kind {
	if i := slices.IndexFunc(kinds.All, passes); i >= 0 {
		return kinds.All[i]
	}
	return nil
}

// kindServed returns the kind that upstream serves under an apiVersion and a name, or nil.
func kindServed(apiVersion, name string) *kind.Kind {
	group, version := splitAPIVersion(apiVersion)
	return findKind(func(k *kind.Kind) bool { return k.Name == name && k.Serves(group, version) })
}

// checkedKindNamed is for a caller who gives no group. A test keeps the names of the checked kinds distinct.
func checkedKindNamed(name string) *kind.Kind {
	return findKind(func(k *kind.Kind) bool { return k.Name == name && k.Purpose != kind.Context })
}

func kindOf(message meta.Object) *kind.Kind {
	return findKind(func(k *kind.Kind) bool { return k.Describes(message) })
}

func splitAPIVersion(apiVersion string) (group, version string) {
	group, version, hasGroup := strings.Cut(apiVersion, "/")
	if !hasGroup {
		return "", apiVersion
	}
	return group, version
}
