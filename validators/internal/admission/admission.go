// Package admission decides which of an object's errors a validating webhook may deny it for.
//
// Two sorts are excused. The API server calls a webhook only after it has applied the cluster's own schema, which may
// be newer than ours. And an update is not to blame for what the stored object already had.
package admission

import (
	"slices"

	validatordv1 "github.com/validatord/validatord/gen/validatord/v1"
	"github.com/validatord/validatord/validators/internal/kind"
	"github.com/validatord/validatord/validators/internal/manifest"
	"github.com/validatord/validatord/validators/internal/report"
)

// Findings are the violations of one version of an object.
type Findings struct {
	report.Result
	// Root is nil if the object could not be read.
	Root *manifest.Node
}

// Case is an object under review. Its functions are called only if there is an error.
type Case struct {
	Kind *kind.Kind
	Findings
	// Deferred says that the object starts no pod now.
	Deferred bool
	// AsNew returns what the object draws with no stored version.
	AsNew func() Findings
	// Stored returns what the stored version draws when it is created, and when it is updated with no change.
	// It is nil unless this is an update.
	Stored func() (created, unchanged Findings)
}

// Decide returns the errors that deny the object, and all else as warnings.
func Decide(c Case) (errors, warnings []*validatordv1.Violation) {
	var cluster *clusterSchema
	var stored *storedErrors
	if !c.Valid {
		cluster, stored = newClusterSchema(c), newStoredErrors(c)
	}
	for _, v := range c.Violations {
		switch {
		case v.GetRule() == unknownFieldRule:
			// The API server has dropped the fields that the cluster does not know.
		case !isError(v):
			warnings = append(warnings, v)
		case cluster.excuses(v):
			warnings = append(warnings, excuse(v, "the cluster's own schema decides"))
		case stored.excuses(v, c):
			warnings = append(warnings, excuse(v, "it was so before this update"))
		default:
			errors = append(errors, v)
		}
	}
	return errors, warnings
}

func isError(v *validatordv1.Violation) bool { return v.Stage != nil }

func (f Findings) errors() []*validatordv1.Violation {
	return slices.DeleteFunc(slices.Clone(f.Violations), func(v *validatordv1.Violation) bool { return !isError(v) })
}

func excuse(v *validatordv1.Violation, reason string) *validatordv1.Violation {
	return &validatordv1.Violation{
		Rule: v.GetRule(), Severity: validatordv1.Severity_SEVERITY_WARNING, Field: v.GetField(),
		Message: v.GetMessage() + " (not denied: " + reason + ")", Suggestion: v.Suggestion,
	}
}
